"""A few lines that show whether a run is sound."""

import numpy as np
from rich.table import Table

from spinodal.runs.reader import Run

_TERMS = ["ground_state_energy", "pressure_energy", "negative_flux_energy"]
_BRANCHES = [
    *["elab", "eos", "clumping", "participants", "initial_energy", "final_energy"],
    *["surface_baryon_number", "surface_energy", *_TERMS],
]


def summary(run: Run) -> Table:
    """Tabulate the clumping and the budgets for each beam energy and equation of state."""
    fluid = run.read("fluid", _BRANCHES)
    table = Table(
        box=None, caption="B and E: change from the participants' totals, over all events"
    )
    for title in (
        *["A GeV", "EoS", "events", "mean\nclumping"],
        *["B through\nsurface", "E through\nsurface", "E booked\nin terms", "E left\nunbooked"],
    ):
        table.add_column(title, justify="right")
    for elab in run.settings["elab"]:
        for eos in run.settings["eos"]:
            events = fluid[(fluid.elab == elab) & (fluid.eos == eos)]
            if len(events) == 0:
                continue
            total = {name: np.sum(events[name].to_numpy()) for name in _BRANCHES[2:]}
            terms = sum(total[name] for name in _TERMS)
            energy = total["initial_energy"]
            table.add_row(
                *[f"{elab:g}", eos, str(len(events)), f"{total['clumping'] / len(events):.1f}"],
                _share(
                    total["surface_baryon_number"] - total["participants"], total["participants"]
                ),
                _share(total["surface_energy"] - energy, energy),
                _share(terms, energy),
                _share(total["final_energy"] - energy - terms, energy),
            )
    return table


def _share(part: float, whole: float) -> str:
    return f"{part / whole:+.2%}" if whole else "none"

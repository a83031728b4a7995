"""A few lines that show whether a run is sound."""

from typing import Any

from rich.table import Table
from rich.text import Text

from spinodal.runs.reader import Run

_TERMS = ["ground_state_energy", "pressure_energy", "negative_flux_energy"]
_SUMMED = [
    *["clumping", "participants", "initial_energy", "final_energy"],
    *["surface_baryon_number", "surface_energy", *_TERMS],
]
_SHARES = {
    "surface_baryon_number": "B through\nsurface",
    "surface_energy": "E through\nsurface",
    "booked_energy": "E booked\nin terms",
    "unbooked_energy": "E left\nunbooked",
}


def budgets(run: Run) -> list[dict[str, Any]]:
    """Return the mean clumping and the budgets for each beam energy and equation of state.

    A budget is a share of the participants' total over all events, or None without participants.
    """
    fluid = run.read("fluid", ["elab", "eos", *_SUMMED])
    rows = []
    for elab in run.settings["elab"]:
        for eos in run.settings["eos"]:
            events = fluid[(fluid.elab == elab) & (fluid.eos == eos)]
            if len(events) == 0:
                continue
            total = {name: float(events[name].to_numpy().sum()) for name in _SUMMED}
            terms = sum(total[name] for name in _TERMS)
            baryons, energy = total["participants"], total["initial_energy"]
            rows.append(
                {
                    "elab": elab,
                    "eos": eos,
                    "events": len(events),
                    "clumping": total["clumping"] / len(events),
                    "surface_baryon_number": _share(
                        total["surface_baryon_number"] - baryons, baryons
                    ),
                    "surface_energy": _share(total["surface_energy"] - energy, energy),
                    "booked_energy": _share(terms, energy),
                    "unbooked_energy": _share(total["final_energy"] - energy - terms, energy),
                }
            )
    return rows


def tabulate(rows: list[dict[str, Any]]) -> Table:
    """Lay out the rows of `budgets`."""
    table = Table(
        box=None, caption="B and E: change from the participants' totals, over all events"
    )
    for title in "A GeV", "EoS", "events", "mean\nclumping", *_SHARES.values():
        table.add_column(title, justify="right")
    for row in rows:
        table.add_row(
            f"{row['elab']:g}",
            Text(row["eos"]),
            *[str(row["events"]), f"{row['clumping']:.1f}"],
            *["none" if row[name] is None else f"{row[name]:+z.2%}" for name in _SHARES],
        )
    return table


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None

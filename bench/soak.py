"""Collisions of every kind, to see whether any fails and how far their budgets stray.

    python bench/soak.py FOLDER

Repeating the command resumes it. The exit code is 1 if any event failed.
"""

import sys
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path

import awkward as ak
import numpy as np
from timing import heading, row

import spinodal
from spinodal.runs.failures import outstanding
from spinodal.runs.generate import FailedEventsError

_ENERGIES = [1, 2, 3.5, 6, 10, 15]
_SYSTEMS = [
    *[(name, name) for name in ("He", "C", "Ca", "Xe", "Au", "U")],
    *[("Ar", "Sc"), ("C", "Pb"), ("Pb", "O"), ([1, 1], "Pb")],
]
# Classes of impact parameter, in units of the sum of the radii. In the last, many nuclei miss.
_EDGES = [0, 0.3, 0.6, 0.9, 1.4]
_STATES = 6
_SIZES = [(1, 9), (10, 99), (100, 999)]


def soak(folder: Path) -> bool:
    """Run each system and class, print the budgets, and return whether all held."""
    events, failed = [], 0
    for seed, ((projectile, target), edges) in enumerate(product(_SYSTEMS, pairwise(_EDGES))):
        settings = spinodal.settings.resolve({"projectile": projectile, "target": target})
        touching = sum(1.2 * settings[side][0] ** (1 / 3) for side in ("projectile", "target"))
        settings |= {"elab": _ENERGIES, "events": _STATES, "seed": seed, "keep": []}
        settings["impact_parameter"] = [round(edge * touching, 2) for edge in edges]
        out = folder / str(seed)
        with suppress(FailedEventsError):
            spinodal.generate(out, settings, workers=1)
        for failure in outstanding(out):
            print(f"{out}: {failure}")
            failed += 1
        events.append(spinodal.open_run(out).fluid)
    fluid = ak.concatenate(events)
    empty = np.sum(fluid.participants == 0)
    print(f"{len(fluid)} evolved events, {empty} without participants. Failed states: {failed}.")
    _print_budgets(fluid)
    return failed == 0


def _print_budgets(fluid: ak.Array) -> None:
    heading(
        "participants",
        "evolved events",
        *["B through surface", "E through surface", "E booked in terms", "E left unbooked"],
    )
    for low, high in _SIZES:
        some = fluid[(fluid.participants >= low) & (fluid.participants <= high)]
        booked = some.ground_state_energy + some.pressure_energy + some.negative_flux_energy
        shares = [
            some.surface_baryon_number / some.participants - 1,
            some.surface_energy / some.initial_energy - 1,
            booked / some.initial_energy,
            (some.final_energy - booked) / some.initial_energy - 1,
        ]
        cells = [f"{np.mean(s):+.2%}, {s[int(np.argmax(abs(s)))]:+.2%}" for s in shares]
        row(f"{low} to {high}", len(some), *cells)


if __name__ == "__main__":
    sys.exit(0 if soak(Path(sys.argv[1])) else 1)

"""The measurements whose results are in the manual. Each takes minutes."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from spinodal.cores import worker_count
from spinodal.measurements import clumping, final_state, initial_state
from spinodal.measurements.findings import Findings
from spinodal.plots import figure_of
from spinodal.progress import progress_bar
from spinodal.validation.ensemble import Ensemble

#: Each one's function, its usual number of events, and how many ensembles it goes through.
MEASUREMENTS: dict[str, tuple[Callable[[Ensemble], Findings], int, int]] = {
    "initial-state": (initial_state.against_urqmd, 100, 2 * len(initial_state.ENERGIES)),
    "clumping": (clumping.against_energy, 100, len(clumping.PUBLISHED)),
    "causes": (clumping.causes, 24, len(clumping.CAUSE_ENERGIES)),
    "convergence": (clumping.convergence, 16, 1),
    "adaptive-grid": (clumping.adaptive_grid, 100, 1),
    "hadrons": (final_state.against_urqmd, 16, 2 * len(final_state.ENERGIES)),
    "data": (final_state.against_data, 200, 2),
}


def measure(name: str, out: Path, events: int | None = None, workers: int | None = None) -> str:
    """Write a measurement's ``NAME.md`` and ``NAME-1.png`` … into `out`, and return its tables."""
    if name not in MEASUREMENTS:
        raise ValueError(f"there is no measurement {name!r}, only {', '.join(MEASUREMENTS)}")
    function, usual, ensembles = MEASUREMENTS[name]
    events = usual if events is None else events
    workers = worker_count(workers)
    if events < 3:
        raise ValueError(f"events = {events} is not allowed: a measurement takes at least 3")
    out.mkdir(parents=True, exist_ok=True)
    done = count(1)
    with progress_bar("events") as progress:
        findings = function(
            Ensemble(events, workers, lambda: progress(next(done), events * ensembles))
        )
    for number, plot in enumerate(findings.plots, 1):
        figure_of(plot).savefig(out / f"{name}-{number}.png", dpi=100)
    text = "\n".join(findings.tables)
    (out / f"{name}.md").write_text(text, encoding="utf-8")
    return text

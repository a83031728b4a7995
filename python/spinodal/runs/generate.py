"""Generating a run."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

from spinodal import _core
from spinodal.fluid import usable_cores
from spinodal.initial import require_urqmd
from spinodal.runs.folder import FAILURES, open_folder
from spinodal.runs.reader import Run, open_run
from spinodal.runs.workers import outcomes
from spinodal.settings import checked

MAX_WORKERS = 1024


class FailedEventsError(RuntimeError):
    """Some events of a run failed. The others are stored."""


def plan(settings: Mapping[str, object], workers: int | None = None) -> tuple[dict[str, Any], int]:
    """Return the resolved settings and number of workers. Raise ValueError if they cannot run."""
    core = checked(settings)
    resolved = json.loads(core.to_json())
    workers = usable_cores() if workers is None else workers
    if not 1 <= workers <= MAX_WORKERS:
        raise ValueError(f"workers = {workers} is not allowed: it takes 1 to {MAX_WORKERS}")
    _core.require_memory(core, min(workers, resolved["events"] * len(resolved["elab"])))
    if resolved["initial"] == "urqmd":
        require_urqmd()
    return resolved, workers


def generate(
    out: str | PathLike[str],
    settings: Mapping[str, object] | None = None,
    *,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Generate the events of a run that the folder `out` does not hold yet, and open it.

    `workers` is the number of cores to use, by default all, and does not change the events. More
    than one starts processes, so a script must call this under ``if __name__ == "__main__":``.
    `progress` is told how many initial states are done, out of how many.
    """
    resolved, workers = plan(settings or {}, workers)
    requested, energies = resolved["events"], resolved["elab"]
    total = requested * len(energies)
    failures = []
    with open_folder(Path(out), resolved) as folder:
        done = sum(event < requested for _, event in folder.stored)
        missing = (
            (elab, event)
            for elab in energies
            for event in range(requested)
            if (elab, event) not in folder.stored
        )
        processes = max(min(workers, total - done), 1)
        progress(done, total)
        with closing(
            outcomes(json.dumps(resolved), missing, processes, workers // processes)
        ) as finished:
            for outcome in finished:
                folder.add(outcome)
                if outcome.failure is not None:
                    failures.append(outcome)
                done += 1
                progress(done, total)
    if failures:
        first = failures[0]
        raise FailedEventsError(
            f"{len(failures)} of {total} initial states failed, and are listed in "
            f"{Path(out) / FAILURES}. The first was event {first.event} at {first.elab} A GeV: "
            f"{first.failure}"
        )
    return open_run(out)

"""Turning the executable's raw files into a run."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np

from spinodal.runs.contents import Contents
from spinodal.runs.event import Outcome, replay
from spinodal.runs.folder import open_folder
from spinodal.runs.reader import Run, open_run
from spinodal.runs.shards import Shard
from spinodal.runs.states import States


def finish(
    out: str | PathLike[str], *, progress: Callable[[int, int], None] = lambda done, total: None
) -> Run:
    """Decay the events of ``spinodal-sim`` that no ROOT file holds yet, and open the run.

    The raw files are left, since the executable resumes by them.
    """
    path = Path(out)
    contents = Contents(path)
    if not contents.raw or not contents.recipe:
        raise FileNotFoundError(f"{path} holds no raw file of spinodal-sim")
    everything = States(contents.raw)

    with open_folder(path, contents.recipe, Shard()) as folder:
        missing = {
            elab: set(np.setdiff1d(everything.at(elab), folder.stored.at(elab)).tolist())
            for elab in contents.recipe.settings["elab"]
        }

        def report() -> None:
            progress(len(everything) - sum(map(len, missing.values())), len(everything))

        def add(outcome: Outcome) -> None:
            # Two jobs may have made the same event.
            missing[outcome.elab].remove(outcome.event)
            folder.add(outcome)
            report()

        report()
        for raw in contents.raw:
            if not missing[raw.elab].isdisjoint(raw.events.tolist()):
                replay(raw, missing[raw.elab], add)
    return open_run(path)

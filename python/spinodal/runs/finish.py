"""Turning the executable's raw files into a run."""

import json
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from spinodal import _core
from spinodal.runs.event import replay
from spinodal.runs.folder import open_folder
from spinodal.runs.reader import Run, open_run
from spinodal.settings import differences


def finish(
    out: str | PathLike[str], *, progress: Callable[[int, int], None] = lambda done, total: None
) -> Run:
    """Decay the events of ``spinodal-sim`` that no ROOT file holds yet, and open the run.

    The raw files are left, since the executable resumes by them.
    """
    path = Path(out)
    headers = {file: _core.read_raw_header(file) for file in sorted(path.glob("*.raw"))}
    if not headers:
        raise FileNotFoundError(f"{path} holds no raw file of spinodal-sim")
    settings = max((json.loads(h.settings) for h in headers.values()), key=lambda s: s["events"])
    for file, header in headers.items():
        if changes := differences(settings, json.loads(header.settings)):
            raise ValueError(f"{file} belongs to another run than its neighbours: {changes}")

    with open_folder(path, settings) as folder:
        everything = {(h.elab, event) for h in headers.values() for event in h.events}
        missing = everything - folder.stored
        progress(len(everything) - len(missing), len(everything))
        for file, header in headers.items():
            if missing.isdisjoint((header.elab, event) for event in header.events):
                continue
            for outcome in replay(file, header):
                # Two jobs may have made the same event.
                if (outcome.elab, outcome.event) in missing:
                    missing.remove((outcome.elab, outcome.event))
                    folder.add(outcome)
                    progress(len(everything) - len(missing), len(everything))
    return open_run(path)

"""How far a run has come."""

from os import PathLike
from pathlib import Path
from typing import Any

from spinodal.runs.contents import Contents, read_request
from spinodal.runs.failures import outstanding
from spinodal.runs.summary import budgets


def status(folder: str | PathLike[str]) -> dict[str, Any]:
    """Describe the run in a folder, without changing or holding up anything.

    ``requested``, ``complete`` and ``failed`` count initial states, over all beam energies.
    ``awaiting_finish`` counts the complete ones that only the executable's raw files hold.
    ``failures`` has the ``elab``, ``ev`` and ``cause`` of each failed one, and ``budgets`` a row
    for each beam energy and equation of state in the ROOT files.
    """
    path = Path(folder)
    if not path.is_dir():
        fault = "is no folder" if path.exists() else "does not exist"
        raise FileNotFoundError(f"there is no run in {path}: it {fault}")
    contents, request = Contents(path), read_request(path)
    recipe = contents.recipe or request
    if recipe is None:
        raise FileNotFoundError(f"there is no run in {path}: no job has started there")
    events = recipe.settings["events"]
    if request and not request.differences(recipe):
        events = max(events, request.settings["events"])
    failures = outstanding(path)
    return {
        "requested": events * len(recipe.settings["elab"]),
        "complete": len(contents.done),
        "failed": len(failures),
        "awaiting_finish": len(contents.done) - len(contents.stored),
        "failures": [failure._asdict() for failure in failures],
        "budgets": budgets(contents.run) if contents.run else [],
    }

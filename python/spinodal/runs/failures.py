"""The record of the events that failed."""

import fcntl
import json
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from spinodal.runs.contents import Contents

FAILURES = "failures.jsonl"


class Failure(NamedTuple):
    """An initial state that could not be taken through its stages."""

    elab: float
    ev: int
    cause: str


def record(folder: Path, failure: Failure) -> None:
    """Add a line to the folder's record."""
    with (folder / FAILURES).open("a", encoding="utf-8") as file:
        # Appending alone is not atomic on NFS.
        fcntl.lockf(file, fcntl.LOCK_EX)
        file.write(json.dumps(failure._asdict()) + "\n")


def outstanding(folder: str | PathLike[str]) -> list[Failure]:
    """Return the latest failure of each event that is still missing, by energy and number.

    It opens no other file if nothing has ever failed.
    """
    latest = {}
    for path in Path(folder).rglob(FAILURES):
        for line in path.read_bytes().splitlines():
            # A full disk can cut a line short, and the next record then continues that line.
            with suppress(ValueError, TypeError):
                failure = Failure(**json.loads(line[line.rindex(b'{"elab"') :]))
                latest[failure.elab, failure.ev] = failure
    if not latest:
        return []
    done = Contents(Path(folder)).done
    return sorted(failure for key, failure in latest.items() if key not in done)

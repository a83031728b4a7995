"""A run's folder while events are added to it."""

import fcntl
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spinodal.runs.event import Outcome
from spinodal.runs.layout import ALWAYS_KEPT, FORMAT_VERSION
from spinodal.runs.reader import Run, root_files
from spinodal.runs.writer import write_file
from spinodal.settings import differences

FAILURES = "failures.jsonl"

# A file is closed at whichever comes first. They bound the memory and what a kill can lose.
_FILE_SECONDS = 50
_FILE_BYTES = 50e6


class Folder:
    """Collects finished events, in their order, and writes them a file at a time."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self._path = path
        self._settings = settings
        self._waiting: list[Outcome] = []
        self._waiting_bytes = 0
        self._last_write = time.monotonic()
        #: The beam energy and number of each initial state that the folder held at the start.
        self.stored: set[tuple[float, int]] = set()
        if files := root_files(path):
            run = Run(files)
            if changes := differences(run.settings, settings):
                raise ValueError(
                    f"{path} holds a run with other settings: {changes}. Choose another folder."
                )
            self.stored = set(run.events)

    def add(self, outcome: Outcome) -> None:
        """Keep an event for the next file, or record why it failed."""
        if outcome.failure is not None:
            record = {"elab": outcome.elab, "ev": outcome.event, "cause": outcome.failure}
            with (self._path / FAILURES).open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
            return
        if self._waiting and self._waiting[0].elab != outcome.elab:
            self.flush()
        self._waiting.append(outcome)
        self._waiting_bytes += sum(
            getattr(value, "nbytes", 8)
            for entries in outcome.entries.values()
            for entry in entries
            for value in entry.values()
        )
        if self._waiting_bytes > _FILE_BYTES or time.monotonic() > self._last_write + _FILE_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write the waiting events. The first, which no other file holds, names the file."""
        if not self._waiting:
            return
        first = self._waiting[0]
        trees = {
            name: [entry for outcome in self._waiting for entry in outcome.entries[name]]
            for name in [*ALWAYS_KEPT, *self._settings["keep"]]
        }
        metadata = {
            "format_version": FORMAT_VERSION,
            "version": version("spinodal"),
            "settings": self._settings,
            "eos_checksums": first.eos_checksums,
            "elab": first.elab,
            "events": [outcome.event for outcome in self._waiting],
        }
        write_file(self._path / f"elab{first.elab}-ev{first.event:09}.root", trees, metadata)
        self._waiting, self._waiting_bytes, self._last_write = [], 0, time.monotonic()


@contextmanager
def open_folder(path: Path, settings: dict[str, Any]) -> Iterator[Folder]:
    """Lock a folder against other jobs. On leaving, for whatever reason, write what is waiting."""
    path.mkdir(parents=True, exist_ok=True)
    with (path / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another job is writing to {path}") from None
        folder = Folder(path, settings)
        try:
            yield folder
        finally:
            folder.flush()

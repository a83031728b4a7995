"""Getting finished events into few files, soon."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from spinodal.runs.event import Outcome
from spinodal.runs.states import Recipe
from spinodal.runs.writer import GrowingFile

# A file ends at whichever comes first. Its size bounds what a checkpoint has to copy.
_FILE_STATES = 1000
_FILE_BYTES = 300e6
# The time between checkpoints doubles up to the longest, which bounds what a kill can lose.
_FIRST_SECONDS, _LONGEST_SECONDS = 3, 40


class Store:
    """Writes in a thread of its own, which neither a slow event nor Ctrl-C interrupts."""

    def __init__(
        self, folder: Path, recipe: Recipe, suffix: str, on_close: Callable[[], None]
    ) -> None:
        """`suffix` marks this job's unfinished files, and `on_close` follows its last write."""
        self._folder = folder
        self._recipe = recipe
        self._suffix = suffix
        self._on_close = on_close
        self._files: dict[float, GrowingFile] = {}
        self._latest_elab = 0.0
        self._error: Exception | None = None
        self._writer = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._clock = threading.Thread(target=self._keep_time, daemon=True)
        self._clock.start()

    def add(self, outcome: Outcome) -> None:
        """Keep an event for the next checkpoint. Raise OSError once any write has failed."""
        self._writer.submit(self._attempt, self._add, outcome).result()
        self._raise_error()

    def close(self) -> None:
        """Publish everything. The thread goes on with it if the caller is interrupted."""
        closed = self._writer.submit(self._close)
        self._closing.set()
        closed.result()
        self._clock.join()
        self._writer.shutdown()
        self._raise_error()

    def _keep_time(self) -> None:
        seconds = _FIRST_SECONDS
        while not self._closing.wait(seconds):
            self._writer.submit(self._attempt, self._checkpoint)
            seconds = min(2 * seconds, _LONGEST_SECONDS)

    def _attempt(self, step: Callable[..., None], *arguments: object) -> None:
        # After an error the working files may be half written, so none is published any more.
        if self._error is None:
            try:
                step(*arguments)
            except Exception as error:
                self._error = error

    def _raise_error(self) -> None:
        if self._error is not None:
            raise self._error

    def _add(self, outcome: Outcome) -> None:
        elab = self._latest_elab = outcome.elab
        if elab not in self._files:
            # No other file holds the first event, so none has this name.
            path = self._folder / f"elab{elab}-ev{outcome.event:09}.root"
            self._files[elab] = GrowingFile(path, self._suffix, self._recipe, elab)
        file = self._files[elab]
        file.add(outcome.event, outcome.entries)
        if len(file) >= _FILE_STATES or file.size >= _FILE_BYTES:
            self._finish(elab)

    def _checkpoint(self) -> None:
        for elab, file in list(self._files.items()):
            if elab == self._latest_elab:
                file.checkpoint()
            else:
                self._finish(elab)

    def _finish(self, elab: float) -> None:
        self._files[elab].finish()
        del self._files[elab]

    def _close(self) -> None:
        try:
            for elab in list(self._files):
                self._attempt(self._finish, elab)
            while self._files:
                self._files.popitem()[1].discard()
        finally:
            self._on_close()

"""Writing entries into one ROOT file."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

from spinodal.runs.layout import ALWAYS_KEPT, FORMAT_VERSION, TREES, Entry, Tree
from spinodal.runs.states import Recipe
from spinodal.whole_file import publish

# Entries wait in memory up to this size, since a few large baskets are quicker than many small.
_WAITING_BYTES = 30e6
# ROOT cannot read a basket of more than 1 GB, and a reader holds a whole one in memory.
_BASKET_VALUES = 2_000_000


class GrowingFile:
    """A ROOT file that grows under another name. Only whole copies of it ever appear at `path`."""

    def __init__(self, path: Path, suffix: str, recipe: Recipe, elab: float) -> None:
        self._path = path
        self._working = path.with_name(path.name + suffix)
        self._copy = path.with_name(f"{path.name}.copy{suffix}")
        self._events: list[int] = []
        self._published = 0
        self._metadata = {
            "format_version": FORMAT_VERSION,
            "version": version("spinodal"),
            "settings": recipe.settings,
            "eos_checksums": recipe.eos_checksums,
            "elab": elab,
            "events": self._events,
        }
        names = [*ALWAYS_KEPT, *recipe.settings["keep"]]
        self._waiting: dict[str, list[Entry]] = {name: [] for name in names}
        self._waiting_bytes = 0
        self._trees: dict[str, Any] = {}
        self._file: Any = None
        #: The bytes written so far.
        self.size = 0
        self._stream = self._working.open("w+b")

    def __len__(self) -> int:
        """The number of initial states."""
        return len(self._events)

    def add(self, event: int, entries: Mapping[str, list[Entry]]) -> None:
        """Append an initial state's entries, given by tree."""
        self._events.append(event)
        for name, waiting in self._waiting.items():
            waiting += entries[name]
            self._waiting_bytes += sum(
                getattr(value, "nbytes", 8) for entry in entries[name] for value in entry.values()
            )
        if self._waiting_bytes > _WAITING_BYTES:
            self._write_waiting()

    def checkpoint(self) -> None:
        """Publish a copy, if there is anything new."""
        if self._published < len(self):
            self._make_whole()
            shutil.copyfile(self._working, self._copy)
            publish(self._copy, self._path)
            self._published = len(self)

    def finish(self) -> None:
        """Publish the file itself."""
        self._make_whole()
        self._file.close()
        publish(self._working, self._path)

    def discard(self) -> None:
        """Remove what is not published."""
        # On a full disk, closing fails to write the buffer, but still closes.
        with suppress(OSError):
            self._stream.close()
        self._working.unlink(missing_ok=True)
        self._copy.unlink(missing_ok=True)

    def _make_whole(self) -> None:
        self._write_waiting()
        if self._published:
            del self._file["metadata"]
        self._file["metadata"] = json.dumps(self._metadata)
        self._stream.flush()

    def _write_waiting(self) -> None:
        if self._file is None:
            # An open file, since uproot would read a colon in a path as a protocol or an object.
            self._file = uproot.recreate(self._stream, compression=uproot.ZSTD(1))
            self._trees = {name: _make_tree(self._file, name) for name in self._waiting}
        for name, entries in self._waiting.items():
            _extend(self._trees[name], TREES[name], entries)
            entries.clear()
        self._waiting_bytes = 0
        self.size = self._stream.seek(0, os.SEEK_END)


def _make_tree(file: Any, name: str) -> Any:
    layout = TREES[name]
    types: dict[str, Any] = {
        branch: "string" if kind is str else np.dtype(kind) for branch, kind in layout.fixed.items()
    }
    types |= {branch: f"var * {np.dtype(kind).name}" for branch, kind in layout.arrays.items()}
    return file.mktree(name, types, counter_name=lambda _: layout.counter)


def _extend(tree: Any, layout: Tree, entries: list[Entry]) -> None:
    first, values = 0, 0
    for last, entry in enumerate(entries, 1):
        values += _length(layout, entry)
        if values >= _BASKET_VALUES or last == len(entries):
            tree.extend(_columns(layout, entries[first:last]))
            first, values = last, 0


def _length(layout: Tree, entry: Entry) -> int:
    return len(entry[next(iter(layout.arrays))]) if layout.arrays else 0


def _columns(layout: Tree, entries: list[Entry]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for branch, kind in layout.fixed.items():
        values = [entry[branch] for entry in entries]
        columns[branch] = ak.Array(values) if kind is str else np.array(values, np.dtype(kind).base)
    counts = np.array([_length(layout, entry) for entry in entries])
    for branch in layout.arrays:
        columns[branch] = ak.unflatten(np.concatenate([entry[branch] for entry in entries]), counts)
    return columns

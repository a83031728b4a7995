"""Writing entries into one ROOT file."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

from spinodal.runs.layout import TREES, Entry, Tree

UNFINISHED = ".unfinished"

# ROOT cannot read a basket of more than 1 GB, and a reader holds a whole one in memory.
_BASKET_VALUES = 2_000_000


def write_file(path: Path, trees: Mapping[str, list[Entry]], metadata: Mapping[str, Any]) -> None:
    """Write a file that appears under its name only once it is complete and on the disk."""
    unfinished = path.with_name(path.name + UNFINISHED)
    try:
        # An open file, since uproot would read a colon in a path as a protocol or an object's name.
        with uproot.recreate(unfinished.open("w+b"), compression=uproot.ZSTD(1)) as file:
            file["metadata"] = json.dumps(metadata)
            for name, entries in trees.items():
                _write_tree(file, name, entries)
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _write_tree(file: Any, name: str, entries: list[Entry]) -> None:
    layout = TREES[name]
    types: dict[str, Any] = {
        branch: "string" if kind is str else np.dtype(kind) for branch, kind in layout.fixed.items()
    }
    types |= {branch: f"var * {np.dtype(kind).name}" for branch, kind in layout.arrays.items()}
    tree = file.mktree(name, types, counter_name=lambda _: layout.counter)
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

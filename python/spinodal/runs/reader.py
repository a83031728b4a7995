"""Reading a stored run."""

import json
import os
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

from spinodal.runs.layout import ALWAYS_KEPT, FORMAT_VERSION, TREES
from spinodal.runs.states import Header, Recipe, States, common_recipe

# Unpacked. A chunk is larger only if one initial state is.
_CHUNK_BYTES = 32_000_000


class ForeignFileError(ValueError):
    """A ROOT file is whole, but another program's."""


class Run:
    """The ROOT files of a run. Entries come as Awkward arrays, in the order of the files.

    It keeps to the events that the files had when it was opened, even while a job adds to them.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        #: What each file says about itself.
        self.headers = sorted(map(_header, files), key=lambda h: (h.elab, h.events[0]))
        #: The paths of the files.
        self.files = [header.path for header in self.headers]
        recipe = common_recipe({header.path: header.recipe for header in self.headers})
        #: The resolved settings.
        self.settings: dict[str, Any] = recipe.settings
        #: A checksum of each equation of state's table, by name.
        self.eos_checksums: dict[str, str] = recipe.eos_checksums
        #: The trees that this run has.
        self.trees: list[str] = [*ALWAYS_KEPT, *self.settings["keep"]]
        if len(States(self.headers)) < len(self):
            raise next(
                ValueError(f"{header.path} and {other} hold the same events")
                for header in self.headers
                for event in header.events.tolist()
                if (other := self.events[header.elab, event]) != header.path
            )

    def __repr__(self) -> str:
        return f"<Run of {len(self)} initial states in {self.files[0].parent}>"

    def __len__(self) -> int:
        """The number of initial states."""
        return sum(len(header.events) for header in self.headers)

    @cached_property
    def events(self) -> dict[tuple[float, int], Path]:
        """The file that holds each initial state, by its beam energy and number."""
        return {(h.elab, event): h.path for h in self.headers for event in h.events.tolist()}

    @cached_property
    def fluid(self) -> ak.Array:
        """One entry for each initial state and equation of state, with its budget."""
        return self.read("fluid")

    @cached_property
    def samples(self) -> ak.Array:
        """One entry for each sample, with its histograms."""
        return self.read("samples")

    @cached_property
    def particles(self) -> ak.Array:
        """One entry for each sample, with its hadrons. Use `iterate` for a large run."""
        return self.read("particles")

    def read(self, tree: str, branches: Sequence[str] | None = None) -> ak.Array:
        """Return all entries of a tree, with all or some of its branches."""
        return ak.concatenate(list(self.iterate(tree, branches)))

    def iterate(self, tree: str, branches: Sequence[str] | None = None) -> Iterator[ak.Array]:
        """Yield the entries of a tree in chunks of whole initial states, of up to about 32 MB."""
        if tree not in self.trees:
            hint = f"; it needs --keep {tree}" if tree in TREES else ""
            raise ValueError(f"this run has no tree {tree!r}, only {', '.join(self.trees)}{hint}")
        known = TREES[tree].branches
        if unknown := [name for name in branches or () if name not in known]:
            raise ValueError(f"{tree} has no branch {unknown[0]!r}, only {', '.join(known)}")
        names = list(branches or known)
        for header in self.headers:
            with _opened(header.path) as file:
                stored = file[tree]
                states = len(json.loads(str(file["metadata"]))["events"])
                entries_a_state = stored.num_entries // states
                size = sum(stored[name].uncompressed_bytes for name in names)
                yield from stored.iterate(
                    filter_name=names,
                    step_size=entries_a_state * max(_CHUNK_BYTES * states // size, 1),
                    entry_stop=entries_a_state * len(header.events),
                )


def open_run(path: str | PathLike[str]) -> Run:
    """Open the run in a folder, or one of its files."""
    location = Path(path)
    files = [location] if location.is_file() else root_files(location)
    if not files:
        fault = "holds no ROOT file" if location.exists() else "does not exist"
        raise FileNotFoundError(f"there is no run in {location}: it {fault}")
    return Run(files)


def root_files(folder: Path) -> list[Path]:
    """Return the ROOT files below a folder."""
    return sorted(path for path in folder.rglob("*.root") if path.is_file())


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    # An open file, since uproot would read a colon in a path as a protocol or an object's name.
    with path.open("rb") as stream:
        try:
            with uproot.open(stream, array_cache=None) as file:
                if file.file.fEND > os.fstat(stream.fileno()).st_size:
                    raise OSError("it is cut short")
                yield file
        except (ValueError, OSError, struct.error, uproot.DeserializationError) as error:
            raise ValueError(f"{path} is damaged, or is not a ROOT file") from error


def _header(path: Path) -> Header:
    with _opened(path) as file:
        text = str(file.get("metadata", ""))
    if not text.startswith('{"format_version"'):
        raise ForeignFileError(f"{path} was not written by spinodal")
    metadata: dict[str, Any] = json.loads(text)
    if metadata["format_version"] > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {metadata['format_version']}, "
            f"and needs spinodal {metadata['version']} or later"
        )
    recipe = Recipe(metadata["settings"], metadata["eos_checksums"])
    return Header(path, recipe, metadata["elab"], np.array(metadata["events"], np.int64))

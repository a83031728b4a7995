"""Reading a stored run."""

import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import awkward as ak
import uproot

from spinodal.runs.layout import ALWAYS_KEPT, FORMAT_VERSION, TREES
from spinodal.settings import differences


class Run:
    """The ROOT files of a run. Entries come as Awkward arrays, in the order of the files."""

    def __init__(self, files: Sequence[Path]) -> None:
        metadata = {file: _metadata(file) for file in files}
        #: The paths of the files.
        self.files = sorted(files, key=lambda f: (metadata[f]["elab"], metadata[f]["events"]))
        #: The resolved settings.
        self.settings: dict[str, Any] = max(
            (entry["settings"] for entry in metadata.values()), key=lambda s: s["events"]
        )
        for file, entry in metadata.items():
            if changes := differences(self.settings, entry["settings"]):
                raise ValueError(f"{file} belongs to another run than its neighbours: {changes}")
        #: The file that holds each initial state, by its beam energy and number.
        self.events: dict[tuple[float, int], Path] = {}
        for file, entry in metadata.items():
            for event in entry["events"]:
                if (other := self.events.setdefault((entry["elab"], event), file)) != file:
                    raise ValueError(f"{file} and {other} hold the same events")
        #: A checksum of each equation of state's table, by name.
        self.eos_checksums: dict[str, str] = metadata[self.files[0]]["eos_checksums"]
        #: The trees that this run has.
        self.trees: list[str] = [*ALWAYS_KEPT, *self.settings["keep"]]

    def __repr__(self) -> str:
        return f"<Run of {len(self)} initial states in {self.files[0].parent}>"

    def __len__(self) -> int:
        """The number of initial states."""
        return len(self.events)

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
        """Yield the entries of a tree one file at a time."""
        if tree not in self.trees:
            hint = f"; it needs --keep {tree}" if tree in TREES else ""
            raise ValueError(f"this run has no tree {tree!r}, only {', '.join(self.trees)}{hint}")
        known = TREES[tree].branches
        if unknown := [name for name in branches or () if name not in known]:
            raise ValueError(f"{tree} has no branch {unknown[0]!r}, only {', '.join(known)}")
        for path in self.files:
            with _opened(path) as file:
                entries = file[tree].arrays(filter_name=list(branches or known))
            yield entries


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
                if file.file.fEND > path.stat().st_size:
                    raise OSError("it is cut short")
                yield file
        except (ValueError, OSError, struct.error, uproot.DeserializationError) as error:
            raise ValueError(f"{path} is damaged, or is not a ROOT file") from error


def _metadata(path: Path) -> dict[str, Any]:
    with _opened(path) as file:
        text = str(file.get("metadata", ""))
    if not text.startswith('{"format_version"'):
        raise ValueError(f"{path} was not written by spinodal")
    metadata: dict[str, Any] = json.loads(text)
    if metadata["format_version"] > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {metadata['format_version']}, "
            f"and needs spinodal {metadata['version']} or later"
        )
    return metadata

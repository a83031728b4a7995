"""The events that an analysis reads, from runs, other programs' files, or arrays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal.analysis.estimators import Blocks
from spinodal.analysis.listed import ListedPart, from_file
from spinodal.analysis.parts import Hadrons, Part, Table
from spinodal.analysis.stored import StoredPart, failure_notes, is_run_file, require_same_physics
from spinodal.arrays import Mask
from spinodal.runs.reader import Run, open_run

Rows = NDArray[np.intp]


class Events:
    """Samples of hadrons in named classes. Only a short row for each is in memory."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        #: The runs among the sources.
        self.runs = [part.run for part in parts if isinstance(part, StoredPart)]
        require_same_physics(self.runs)
        #: The names of the classes, which for runs are the equations of state.
        self.names = list(dict.fromkeys(name for part in parts for name in part.names))
        #: For ``"samples"`` and ``"fluid"``, rows of `parts.ENTRY`.
        self.tables = {tree: self._joined(tree) for tree in ("samples", "fluid")}
        #: What a reader of the results should know.
        self.notes = [note for run in self.runs for note in failure_notes(run)]
        self._fresh = {tree: _first_copies(table) for tree, table in self.tables.items()}

    def __repr__(self) -> str:
        return f"<Events: {self._fresh['samples'].sum()} samples of {', '.join(self.names)}>"

    @cached_property
    def blocks(self) -> Blocks:
        """The division of the initial states that pairs all errors."""
        return Blocks(self.tables["samples"]["state"])

    def values(self, field: str) -> list[Any]:
        """Return the different values of ``"elab"`` or ``"test_p"``, in rising order."""
        values: list[Any] = np.unique(self.tables["samples"][field]).tolist()
        return values

    def only(self, field: str, given: float | None) -> Any:
        """Return the value of ``"elab"`` or ``"test_p"`` that is given, or else the only one."""
        values = self.values(field)
        close = [v for v in values if given is None or abs(v - given) <= 1e-3 * given]
        if len(close) == 1 or given in close:
            return close[0] if len(close) == 1 else given
        key = {"test_p": "test_particles"}.get(field, field)
        fault = f"choose one {key}" if given is None else f"there is no {key} = {given:g}"
        raise ValueError(f"{fault}: these events have {', '.join(f'{v:g}' for v in values)}")

    def pair(self, names: Sequence[str] | None = None) -> tuple[str, str]:
        """Return the two classes to compare: those given, or else the first two."""
        if names is None:
            # The order of a run's equations of state must not turn the sign of a difference.
            names = sorted(self.names, key=lambda name: name.endswith("maxwell"))[:2]
            if len(names) == 1 or len(self.names) > 2:
                fault = "choose two" if len(names) == 2 else "a comparison takes two"
                raise ValueError(
                    f"{fault} equations of state: these events have {', '.join(self.names)}"
                )
        if len(names) != 2 or names[0] == names[1]:
            raise ValueError(f"a comparison takes two different names, not {', '.join(names)}")
        for name in names:
            self._number(name)
        return names[0], names[1]

    def select(
        self, eos: str, elab: float, test_particles: int | None, *, listed: bool = False
    ) -> Rows:
        """Return rows of the samples, or without `test_particles` of the fluid.

        With `listed`, only those whose hadrons were kept.
        """
        tree = "fluid" if test_particles is None else "samples"
        table = self.tables[tree]
        chosen = self._fresh[tree] & (table["eos"] == self._number(eos)) & (table["elab"] == elab)
        chosen &= table["test_p"] == (test_particles or 0)
        if listed and chosen.any() and not (chosen := chosen & table["listed"]).any():
            raise ValueError(f"this needs the particles of {eos}: make a run with --keep particles")
        return np.flatnonzero(chosen)

    def read(self, tree: str, branch: str, rows: Rows) -> Iterator[NDArray[Any]]:
        """Yield a branch for rising `rows`, a few at a time."""
        for part, wanted in self._masks(tree, rows):
            yield from part.read(tree, branch, wanted)

    def column(self, tree: str, branch: str, rows: Rows) -> NDArray[Any]:
        """Return a small branch for `rows`, which may be in any order."""
        rising, place = np.unique(rows, return_inverse=True)
        return np.concatenate(list(self.read(tree, branch, rising)))[place]

    def hadrons(self, rows: Rows) -> Iterator[Hadrons]:
        """Yield the participants of rising `rows`, a few samples at a time."""
        for part, wanted in self._masks("samples", rows):
            yield from part.hadrons(wanted)

    def _number(self, name: str) -> int:
        if name not in self.names:
            raise ValueError(
                f"there is no equation of state {name!r} here, only {', '.join(self.names)}"
            )
        return self.names.index(name)

    def _joined(self, tree: str) -> Table:
        tables = [part.tables[tree].copy() for part in self._parts]
        for part, table in zip(self._parts, tables, strict=True):
            table["eos"] = np.array([self._number(name) for name in part.names])[table["eos"]]
        return np.concatenate(tables)

    def _masks(self, tree: str, rows: Rows) -> Iterator[tuple[Part, Mask]]:
        wanted = np.zeros(len(self.tables[tree]), bool)
        wanted[rows] = True
        ends = np.cumsum([len(part.tables[tree]) for part in self._parts])
        for part, own in zip(self._parts, np.split(wanted, ends[:-1]), strict=True):
            if own.any():
                yield part, own


Source = Events | Run | str | PathLike[str]


def load(
    sources: Source | Sequence[Source],
    *,
    test_particles: int | None = None,
    complete_events: bool = False,
) -> Events:
    """Open runs, their folders, or other programs' particle lists, as one set of events.

    Runs may differ in their seeds, energies, equations of state and samples, but not in their
    physics. What two of them share counts once. A particle list is a class of its own, unless it
    is given as ``"NAME=FILE"``. `test_particles` is for lists that do not record that number,
    and `complete_events` takes what is whole of a list that is cut.
    """
    if isinstance(sources, Events | Run | str | PathLike):
        sources = [sources]
    if not sources:
        raise ValueError("an analysis takes at least one run or file")
    if len(sources) == 1 and isinstance(sources[0], Events):
        return sources[0]
    return Events(
        [p for source in sources for p in _parts(source, test_particles, complete_events)]
    )


def from_particles(
    classes: Mapping[str, Iterable[Any]], *, test_particles: int | None = None, elab: float = 0
) -> Events:
    """Take events from anywhere, as an iterable for each class.

    An event is `Particles`, or anything else with the arrays ``pdgcode``, ``p0``, ``px``, ``py``
    and ``pz``, in GeV. It may have ``baryon_number`` and ``spectator``. Events that come from one
    initial state must have the same integer ``state_id``.
    """
    if not classes:
        raise ValueError("an analysis takes at least one class of events")
    parts = []
    for name, events in classes.items():
        named = ((name, f"{name}, event {n}", event) for n, event in enumerate(events))
        parts.append(_not_empty(ListedPart(named, test_particles, elab), name))
    return Events(parts)


def _parts(source: Source, test_particles: int | None, complete_events: bool) -> Sequence[Part]:
    if isinstance(source, Events):
        return source._parts
    if isinstance(source, Run):
        return [StoredPart(source)]
    name, path = None, Path(source)
    if isinstance(source, str) and "=" in source and not path.exists():
        name, _, rest = source.partition("=")
        path = Path(rest)
    if path.is_file() and not is_run_file(path):
        return [_not_empty(from_file(path, name, test_particles, complete_events), str(path))]
    run = open_run(path)
    if name:
        raise ValueError(f"{source}: a run names its own classes, so give just {path}")
    return [StoredPart(run)]


def _not_empty(part: ListedPart, name: str) -> ListedPart:
    if not part.names:
        raise ValueError(f"{name} has no events")
    return part


def _first_copies(table: Table) -> Mask:
    """Two runs with one seed hold the same entries. The copy with its hadrons is preferred."""
    keys = [table[name] for name in ("sample", "test_p", "eos", "elab", "seed", "ev", "state")]
    order = np.lexsort([~table["listed"], *keys])
    fresh = np.ones(len(table), bool)
    fresh[order[1:]] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    return fresh

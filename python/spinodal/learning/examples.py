"""Labelled examples, and their division by initial state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b, sha256
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from spinodal.analysis.events import Events, Rows
from spinodal.analysis.uncertain import UndeterminedError
from spinodal.learning.inputs import Input
from spinodal.spool import Spool

#: The shares of the initial states. The rest is for training.
TEST_SHARE, VALIDATION_SHARE = 0.2, 0.1
#: Of each class: two to test, one to validate and two to train.
MIN_STATES = 5

_BATCH_BYTES = 4_000_000


@dataclass(frozen=True, eq=False)
class Examples:
    """A selection of inputs, which wait in a temporary file."""

    spool: Spool
    #: For each example: its ``place`` in the spool, its ``row`` of the events, its ``state``, its
    #: ``multiplicity``, and its ``label``, which is a place in the list of classes.
    table: NDArray[np.void]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, chosen: Any) -> "Examples":
        return replace(self, table=self.table[chosen])

    @property
    def states(self) -> NDArray[np.int64]:
        """The initial state of each example."""
        return self.table["state"]

    @property
    def is_first(self) -> NDArray[np.bool_]:
        """Whether each belongs to the first class, which a positive log-odds stands for."""
        first: NDArray[np.bool_] = self.table["label"] == 0
        return first

    def relabelled(self, labels: NDArray[Any]) -> "Examples":
        """Return the same inputs under other labels."""
        table = self.table.copy()
        table["label"] = labels
        return replace(self, table=table)

    def tensor(self) -> torch.Tensor:
        """Stack the inputs. Shorter ones are padded with zeros."""
        arrays = [self.spool[place] for place in self.table["place"]]
        stacked = np.zeros((len(arrays), max(1, *map(len, arrays)), *arrays[0].shape[1:]), "f4")
        for row, array in zip(stacked, arrays, strict=True):
            row[: len(array)] = array
        return torch.from_numpy(stacked)

    def tensors(self) -> Iterator[torch.Tensor]:
        """Yield all inputs in their order, in batches of a bounded size."""
        size = int(np.clip(_BATCH_BYTES / (self.spool.largest + 1), 1, 1024))
        for start in range(0, len(self), size):
            yield self[start : start + size].tensor()

    def digest(self) -> str:
        """Return a hash of the inputs, their labels and their initial states."""
        digest = sha256(self.states.tobytes() + self.table["label"].tobytes())
        for place in self.table["place"]:
            digest.update(self.spool[place].tobytes())
        return digest.hexdigest()


def collect(
    events: Events, kind: Input, names: Sequence[str], elab: float, test_particles: int | None
) -> Examples:
    """Read the examples of some classes, in one pass."""
    if kind.tree == "fluid" and not events.runs:
        raise ValueError("this model reads the fluid's density, which only a run has")
    chosen: list[Rows] = [
        events.select(name, elab, test_particles, listed=kind.needs_lists) for name in names
    ]
    rows = np.concatenate(chosen)
    fields = [("place", "i8"), ("row", "i8"), ("state", "i8"), ("label", "i8")]
    table = np.zeros(len(rows), [*fields, ("multiplicity", "f8")])
    table["row"], table["state"] = rows, events.tables[kind.tree]["state"][rows]
    table["label"] = np.repeat(np.arange(len(names)), list(map(len, chosen)))
    table = table[np.argsort(rows)]
    spool = Spool()
    for place, (values, multiplicity) in enumerate(kind.examples(events, table["row"])):
        spool.append(values)
        table["place"][place], table["multiplicity"][place] = place, multiplicity
    # So that the order of the files and of the runs does not change the training.
    return Examples(spool, table[np.lexsort([table["label"], table["state"]])])


@dataclass(frozen=True, eq=False)
class Split:
    """Three sets of examples, no two of which share an initial state."""

    training: Examples
    validation: Examples
    test: Examples


def split(examples: Examples) -> Split:
    """Divide two classes by a hash of their initial states, whatever the seed.

    So no choice of seed or model moves a state between the test set and the others.
    """
    states, state = np.unique(examples.states, return_inverse=True)
    members = np.zeros((2, len(states)), bool)
    members[examples.table["label"], state] = True
    if (fewest := members.sum(axis=1).min()) < MIN_STATES:
        raise UndeterminedError(
            f"too few events: training takes at least {MIN_STATES} initial states in each class, "
            f"and one has {fewest}"
        )
    keys = np.array([blake2b(b"%d" % s, digest_size=8).digest() for s in states.tolist()])
    part = np.zeros(len(states), int)
    kinds = members[0] + 2 * members[1]
    for kind in np.unique(kinds):
        own = np.flatnonzero(kinds == kind)
        own = own[np.argsort(keys[own])]
        tested = max(round(TEST_SHARE * len(own)), 2 * (len(own) >= MIN_STATES))
        validated = max(round(VALIDATION_SHARE * len(own)), len(own) >= MIN_STATES)
        part[own[: tested + validated]] = 1
        part[own[:tested]] = 2
    if not all(members[:, part == p].any(axis=1).all() for p in range(3)):
        raise UndeterminedError("too few events to have both classes in each of the three sets")
    return Split(*(examples[part[state] == p] for p in range(3)))

"""What every source of events offers to the analyses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from spinodal.arrays import Mask
from spinodal.particles import COLUMNS, Particles

Table = NDArray[np.void]

#: A row for each entry of a tree. ``eos`` is a place in the source's ``names``, ``elab`` is 0 where
#: it is not known, and ``listed`` says whether the hadrons are there. A fluid has ``test_p`` 0,
#: and a list has ``seed`` and ``ev`` 0.
ENTRY = np.dtype(
    [
        *[("state", "i8"), ("elab", "f8"), ("eos", "i4"), ("test_p", "i4"), ("sample", "i4")],
        *[("participants", "i4"), ("listed", "?"), ("seed", "i8"), ("ev", "i8")],
    ]
)
HADRON = np.dtype(
    [("pdgcode", "i4"), ("baryon_number", "i4"), *((p, "f4") for p in ("p0", "px", "py", "pz"))]
)


@dataclass(frozen=True, eq=False)
class Hadrons:
    """The participants of consecutive samples, with the fields of `HADRON` as flat columns."""

    counts: NDArray[np.intp]
    columns: dict[str, NDArray[Any]]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def owner(self) -> NDArray[np.intp]:
        """The sample of each hadron."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def rapidity(self) -> NDArray[np.float32]:
        """Along the beam. It is finite even for a massless particle on the axis."""
        speed = self["pz"] / np.maximum(self["p0"], 1e-30)
        rapidity: NDArray[np.float32] = np.arctanh(speed.clip(-1 + 1e-7, 1 - 1e-7))
        return rapidity

    @cached_property
    def pt(self) -> NDArray[np.float32]:
        """The transverse momentum."""
        pt: NDArray[np.float32] = np.sqrt(self["px"] ** 2 + self["py"] ** 2)
        return pt

    def where(self, mask: Mask) -> "Hadrons":
        """Return the same samples with only some of their hadrons."""
        chosen = np.flatnonzero(mask)
        counts = np.diff(np.searchsorted(chosen, np.cumsum(self.counts)), prepend=0)
        return Hadrons(counts, {name: column[chosen] for name, column in self.columns.items()})

    def split(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        """Divide a value for each hadron among the samples."""
        return np.split(values, np.cumsum(self.counts)[:-1])

    def samples(self) -> Iterator[Particles]:
        """Yield each sample alone, with zeros in the columns that are not kept."""
        for end, count in zip(np.cumsum(self.counts), self.counts, strict=True):
            columns: dict[str, Any] = dict.fromkeys(COLUMNS, np.zeros(count))
            columns |= {name: column[end - count : end] for name, column in self.columns.items()}
            yield Particles(**columns)


class Part(Protocol):
    """One run or one list of events. `wanted` has an element for each row of a table."""

    #: The equations of state, or whatever else the classes of events are.
    names: list[str]
    #: The rows of ``"samples"`` and of ``"fluid"``.
    tables: dict[str, Table]

    def read(self, tree: str, branch: str, wanted: Mask) -> Iterator[NDArray[Any]]:
        """Yield a branch's wanted rows, a few at a time."""

    def hadrons(self, wanted: Mask) -> Iterator[Hadrons]:
        """Yield the wanted samples' participants, a few samples at a time."""

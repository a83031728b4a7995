"""Counting baryons and protons in windows of rapidity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spinodal.analysis.events import Events, Rows
from spinodal.analysis.parts import Hadrons
from spinodal.features import RAPIDITY_EDGES
from spinodal.particles import PROTON

SPECIES = ("net-baryons", "net-protons", "baryons", "protons")
_CHARGED_MESONS = (211, 321)


class Window(NamedTuple):
    """A range of rapidity."""

    low: float
    high: float

    @classmethod
    def of(cls, given: float | Sequence[float]) -> "Window":
        """Read a pair, or the half-width of a window around zero."""
        limits = np.atleast_1d(np.asarray(given, float)).tolist()
        limits = [-limits[0], limits[0]] if len(limits) == 1 else limits
        if len(limits) != 2 or not -math.inf < limits[0] < limits[1] < math.inf:
            raise ValueError(
                f"the window {given} is empty or endless: it takes a positive half-width, or a "
                "lower and a higher rapidity"
            )
        return cls(round(limits[0], 9), round(limits[1], 9))

    def __str__(self) -> str:
        return f"|y| < {self.high:g}" if self.centred else f"{self.low:g} < y < {self.high:g}"

    @property
    def centred(self) -> bool:
        """Whether it is symmetric around zero."""
        return self.low == -self.high

    @property
    def bins(self) -> slice | None:
        """The bins of the stored histograms that make it up, if any do."""
        # The outermost bins also hold everything beyond them.
        edges = [np.flatnonzero(np.isclose(RAPIDITY_EDGES[1:-1], limit)) + 1 for limit in self]
        return slice(edges[0][0], edges[1][0]) if edges[0].size and edges[1].size else None


@dataclass(frozen=True, eq=False)
class Counts:
    """Test particles of each row, and its charged pions and kaons if its hadrons were read."""

    #: By species, indexed [row, window].
    particles: dict[str, NDArray[np.int32]]
    antiparticles: dict[str, NDArray[np.int32]]
    multiplicity: NDArray[np.intp] | None = None


def in_windows(histograms: NDArray[Any], windows: Sequence[Window]) -> NDArray[Any]:
    """Sum rows of stored rapidity histograms over each window."""
    sums = [histograms[:, window.bins].sum(axis=1, dtype=histograms.dtype) for window in windows]
    return np.stack(sums, axis=1)


def from_histograms(
    events: Events, rows: Rows, species: Sequence[str], windows: Sequence[Window]
) -> Counts:
    """Read net numbers from the stored histograms, which is quick."""
    net = {}
    for name in species:
        chunks = events.read("samples", name.replace("net-", "rapidity_"), rows)
        net[name] = np.concatenate([in_windows(chunk, windows) for chunk in chunks])
    return Counts(net, {name: np.zeros_like(counts) for name, counts in net.items()})


def from_lists(
    events: Events,
    rows: Rows,
    species: Sequence[str],
    windows: Sequence[Window],
    pt: tuple[float, float],
) -> Counts:
    """Count the hadrons themselves."""
    found, multiplicity = [], []
    for hadrons in events.hadrons(rows):
        multiplicity.append(hadrons.where(np.isin(abs(hadrons["pdgcode"]), _CHARGED_MESONS)).counts)
        carriers = hadrons.where(hadrons["baryon_number"] != 0)
        carriers = carriers.where((carriers.pt >= pt[0]) & (carriers.pt < pt[1]))
        found.append([[_count(carriers, s, sign, windows) for s in species] for sign in (1, -1)])
    particles, antiparticles = (
        dict(zip(species, counts, strict=True)) for counts in np.concatenate(found, axis=2)
    )
    return Counts(particles, antiparticles, np.concatenate(multiplicity))


def _count(
    carriers: Hadrons, species: str, sign: int, windows: Sequence[Window]
) -> NDArray[np.int32]:
    weights = np.maximum(sign * carriers["baryon_number"], 0)
    if species.endswith("protons"):
        weights *= abs(carriers["pdgcode"]) == PROTON
    if sign < 0 and not species.startswith("net-"):
        weights *= 0
    edges, limits = np.unique(windows, return_inverse=True)
    counted = np.flatnonzero(weights)
    cells = carriers.owner[counted] * (len(edges) + 1)
    cells += np.searchsorted(edges, carriers.rapidity[counted], "right")
    below = np.bincount(cells, weights[counted], len(carriers) * (len(edges) + 1))
    below = below.reshape(len(carriers), -1).cumsum(axis=1)
    return np.array(below[:, limits[:, 1]] - below[:, limits[:, 0]], np.int32)

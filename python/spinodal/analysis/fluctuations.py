"""The cumulants of a set of events against window, energy and equation of state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from spinodal.analysis import counting, series
from spinodal.analysis.counting import SPECIES, Counts, Window
from spinodal.analysis.estimators import Cumulants, Errors, Estimator, require_known_errors
from spinodal.analysis.events import Events, Rows, Source, load
from spinodal.analysis.uncertain import Uncertain, UndeterminedError
from spinodal.arrays import Floats

WINDOWS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
MAX_WINDOWS = 100
#: With fewer initial states the errors of K₃ and K₄ are too uncertain for any conclusion. At ten,
#: two equal Gaussians differ in K₃/K₂ by three errors about five times too often.
MIN_STATES = 100

#: All events together, or the mean over bins of the participant number or of the multiplicity.
Volume = Literal["raw", "fixed", "binned"]
VOLUMES = {
    "raw": "raw",
    "fixed": "at fixed participant number",
    "binned": "with the bin-width correction",
}
#: From the sampled hadrons, from each event's expected distribution, or the baseline.
Method = Literal["sampled", "expected", "binomial"]


class Scan:
    """Counts in windows of rapidity, from which any of their cumulants can be asked.

    Parameters
    ----------
    sources
        What `load` takes.
    windows
        Half-widths around zero, or pairs of rapidities.
    species
        Any of net-baryons, net-protons, baryons and protons.
    pt
        A range of transverse momentum in GeV.
    centrality
        A range in percent, from 0 for the most charged pions and kaons.
    detector
        Simulates a detector that counts each particle with this chance, drawn from `seed`.
    efficiency
        Corrects for a detector that counted each particle with this chance.
    errors
        As for `cumulants`.
    """

    def __init__(
        self,
        sources: Source | Sequence[Source],
        windows: Sequence[float | Sequence[float]] = WINDOWS,
        species: Sequence[str] = SPECIES[:2],
        *,
        pt: tuple[float, float] | None = None,
        centrality: tuple[float, float] | None = None,
        detector: float = 1,
        efficiency: float = 1,
        errors: Errors = "resample",
        seed: int = 1,
    ) -> None:
        self.windows = list(dict.fromkeys(map(Window.of, windows)))
        self.species = list(dict.fromkeys([species] if isinstance(species, str) else species))
        self.pt, self.centrality, self.errors = pt, centrality, errors
        self.detector, self.efficiency = detector, efficiency
        self._check()
        self.events: Events = load(sources)
        #: Whether the stored histograms serve, so that no hadron is read.
        self.from_histograms = (
            (pt, centrality, detector, efficiency) == (None, None, 1, 1)
            and all(window.bins for window in self.windows)
            and all(name.startswith("net-") for name in self.species)
            and bool(self.events.runs)
        )
        classes = [
            self.events.select(eos, elab, n, listed=not self.from_histograms)
            for elab in self.events.values("elab")
            for n in self.events.values("test_p")
            for eos in self.events.names
        ]
        self._rows = np.sort(np.concatenate(classes))
        self._counts = self._count(np.random.default_rng(seed))
        self._estimators: dict[Any, tuple[Rows, Estimator]] = {}

    def cumulants(
        self,
        eos: str,
        elab: float | None = None,
        window: float | Sequence[float] = 0.5,
        species: str | None = None,
        test_particles: float | None = None,
        volume: Volume = "raw",
        method: Method = "sampled",
    ) -> Cumulants:
        """Return K₁ to K₄. The method "expected" takes any `test_particles`, even infinity."""
        elab, species = self.events.only("elab", elab), species or self.species[0]
        for what, given, known in (
            ("window", Window.of(window), self.windows),
            ("species", species, self.species),
            ("volume", volume, ["raw", "fixed", *["binned"] * (self.centrality is not None)]),
            ("method", method, ["sampled", "expected", "binomial"]),
        ):
            if given not in known:
                raise ValueError(f"this scan has no {what} {given}: {', '.join(map(str, known))}")
        column = self.windows.index(Window.of(window))
        if method == "expected":
            if test_particles is None:
                test_particles = self.events.only("test_p", None)
            return self._expected(eos, elab, column, species, test_particles, volume)

        n = self.events.only("test_p", test_particles)
        rows, estimator = self._estimator(eos, elab, n, volume)
        places = np.searchsorted(self._rows, rows)
        particles = self._counts.particles[species][places, column].astype(float)
        antiparticles = self._counts.antiparticles[species][places, column].astype(float)
        if not particles.any() and not antiparticles.any():
            raise UndeterminedError(
                f"the window {self.windows[column]} is empty: {eos} has no {species} in it"
            )
        if method == "sampled":
            return estimator.of_counts(particles, antiparticles, n, self.efficiency)
        baryons = self.events.tables["samples"]["participants"][rows]
        inside = (particles - antiparticles).sum() / n / self.efficiency
        if baryons.min() < 0 or not 0 < inside <= baryons.sum():
            raise UndeterminedError("a binomial baseline takes more baryons than antibaryons")
        return estimator.of_mixture(_drawn(baryons, inside / baryons.sum(), n), n)

    def offers_expected(self, species: str) -> bool:
        """Whether the method "expected" can be asked."""
        return self.from_histograms and species == "net-baryons"

    def _expected(
        self, eos: str, elab: float, column: int, species: str, n: float, volume: Volume
    ) -> Cumulants:
        if not self.offers_expected(species):
            raise ValueError(
                "a run stores expected numbers only for net-baryons, in windows that end on "
                "multiples of 0.1, without cuts or losses"
            )
        if not n >= 1:
            raise ValueError(f"test_particles = {n} is not allowed: it starts at 1")
        rows, estimator = self._estimator(eos, elab, None, volume)
        baryons = self.events.tables["fluid"]["participants"][rows]
        share = self._expected_counts[rows, column] / np.maximum(baryons, 1)
        return estimator.of_mixture(_drawn(baryons, share, n), n)

    @cached_property
    def _expected_counts(self) -> Floats:
        rows = np.arange(len(self.events.tables["fluid"]))
        chunks = self.events.read("fluid", "expected_rapidity", rows)
        return np.concatenate([counting.in_windows(chunk, self.windows) for chunk in chunks])

    def _estimator(
        self, eos: str, elab: float, n: int | None, volume: Volume
    ) -> tuple[Rows, Estimator]:
        if (key := (eos, elab, n, volume)) not in self._estimators:
            rows = self.events.select(eos, elab, n, listed=not self.from_histograms)
            if not rows.size:
                raise UndeterminedError(f"there are no such events of {eos} at {elab:g} A GeV")
            bins = None
            if n and self.centrality and self._counts.multiplicity is not None:
                found = self._counts.multiplicity[np.searchsorted(self._rows, rows)]
                higher = 100 * np.searchsorted(np.sort(-found), -found) / len(found)
                inside = (higher >= self.centrality[0]) & (higher < self.centrality[1])
                rows, bins = rows[inside], found[inside] // n
            table = self.events.tables["samples" if n else "fluid"][rows]
            bins = {"raw": None, "fixed": table["participants"], "binned": bins}[volume]
            try:
                estimator = Estimator(self.events.blocks, table["state"], bins, errors=self.errors)
            except UndeterminedError as error:
                what = "" if volume == "raw" else f"no results {VOLUMES[volume]}: "
                raise UndeterminedError(f"{what}{error}") from None
            self._estimators[key] = rows, estimator
        return self._estimators[key]

    def _count(self, random: np.random.Generator) -> Counts:
        arguments = self.events, self._rows, self.species, self.windows
        if self.from_histograms:
            return counting.from_histograms(*arguments)
        counts = counting.from_lists(*arguments, self.pt or (0, math.inf))
        for table in (*counts.particles.values(), *counts.antiparticles.values()):
            table[...] = random.binomial(table, self.detector)
        return counts

    def _check(self) -> None:
        if not 1 <= len(self.windows) <= MAX_WINDOWS:
            raise ValueError(f"a scan takes 1 to {MAX_WINDOWS} windows, not {len(self.windows)}")
        if not self.species or not set(self.species) <= set(SPECIES):
            raise ValueError(f"species = {self.species} is not allowed: {', '.join(SPECIES)}")
        require_known_errors(self.errors)
        for name, limits, top in ("pt", self.pt, math.inf), ("centrality", self.centrality, 100):
            if limits is not None and not (len(limits) == 2 and 0 <= limits[0] < limits[1] <= top):
                raise ValueError(
                    f"{name} = {limits} is not allowed: it takes a lower and a higher limit from "
                    f"0 to {top:g}"
                )
        for name, chance in ("detector", self.detector), ("efficiency", self.efficiency):
            if not 0 < chance <= 1:
                raise ValueError(f"{name} = {chance} is not allowed: it takes above 0 to 1")


def _drawn(baryons: NDArray[Any], share: Floats | float, test_particles: float) -> Floats:
    """The cumulants of the weight that falls into a window, when test baryons fall at random."""
    return series.binomial(baryons, share, 4) * float(test_particles) ** -np.arange(4.0)[:, None]


@dataclass(frozen=True)
class Reach:
    """How many events tell a difference from zero by three standard errors."""

    #: Initial states, each evolved both ways.
    paired: float
    #: Events of the first kind, against a known value for the second. That is an experiment's task.
    single: float
    #: The difference is within two errors of zero, so these are lower limits, from its upper one.
    at_least: bool

    def __str__(self) -> str:
        return f"{'> ' * self.at_least}{float(f'{max(self.single, 1):.2g}'):,.0f}"


def reach(first: Uncertain, second: Uncertain, events: int) -> Reach:
    """Extrapolate the errors of one quantity in two classes, which fall as 1/√events."""
    if events < MIN_STATES:
        raise UndeterminedError(
            f"with under {MIN_STATES} initial states the errors are rough, so the events that "
            "3σ would take are left out"
        )
    size, error = (first - second).estimate()
    at_least = abs(size) <= 2 * error
    size = abs(size) + 2 * error * at_least
    if size == 0:
        raise UndeterminedError("the two classes are identical")
    paired, single = (events * (3 * e / size) ** 2 for e in (error, float(first.error)))
    return Reach(paired, single, at_least)

"""Unbiased cumulants of samples that come in correlated groups, with their errors."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from math import factorial, prod
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal.analysis import series
from spinodal.analysis.uncertain import Uncertain, UndeterminedError
from spinodal.arrays import Floats

Errors = Literal["resample", "delta"]
MAX_ORDER = 6

# The jackknife leaves out each of this many blocks of groups. Its errors are good to 2%.
_BLOCKS = 1024

Powers = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Cumulants(Uncertain):
    """``value[0]`` is K₁, and ``error`` is alike. Differences and ratios keep the correlations."""

    #: How many samples and groups were used.
    samples: int
    groups: int
    test_particles: float = 1

    def ratio(self, above: int, below: int) -> Uncertain:
        """Return K_above / K_below."""
        if not 1 <= min(above, below) <= max(above, below) <= len(self.value):
            raise ValueError(f"these cumulants have the orders 1 to {len(self.value)}")
        return self[above - 1] / self[below - 1]

    def factorial(self) -> Uncertain:
        """Return the factorial cumulants of the integer counts, which have no weights."""
        if np.isinf(self.test_particles):
            raise UndeterminedError("infinitely many test particles have no integer counts")
        order = len(self.value)
        matrix = series.falling_factorials(order) * self.test_particles ** np.arange(1, order + 1)
        return self.mapped(lambda cumulants: cumulants @ matrix.T)


def cumulants(
    values: ArrayLike,
    groups: ArrayLike | None = None,
    order: int = 4,
    *,
    errors: Errors = "resample",
    bins: ArrayLike | None = None,
    test_particles: int = 1,
    antiparticles: ArrayLike = 0,
    efficiency: float = 1,
) -> Cumulants:
    """Estimate the cumulants of a distribution without bias.

    Parameters
    ----------
    values
        One number for each sample, such as a count in a window.
    groups
        A label for each sample. Samples with the same label, such as a ``state_id``, may be
        correlated. Two results with the same set of labels are paired.
    errors
        ``"resample"`` leaves out whole groups in turn. ``"delta"`` is the delta theorem, which
        takes all samples to be independent.
    bins
        A label for each sample, such as its multiplicity. The cumulants are taken within each bin
        and averaged, which is the centrality bin-width correction. A bin with no more groups than
        `order` is left out.
    test_particles
        Each count weighs one over this.
    antiparticles
        Counts to subtract. The efficiency correction needs them apart.
    efficiency
        The chance with which a particle was counted. The result is corrected for it.
    """
    counts = np.asarray(values, float)
    if counts.ndim != 1:
        raise ValueError(f"values has the shape {counts.shape}: it takes one number a sample")
    opposite = np.broadcast_to(np.asarray(antiparticles, float), counts.shape)
    if bad := np.flatnonzero(~np.isfinite(counts + opposite)).tolist():
        raise ValueError(f"sample {bad[0]} is not a finite number")
    labels = np.arange(len(counts)) if groups is None else np.asarray(groups)
    for name, given in (("groups", labels), ("bins", bins)):
        if given is not None and np.shape(given) != counts.shape:
            raise ValueError(f"{name} has the shape {np.shape(given)}, and values {counts.shape}")
    blocks = Blocks(labels, named=groups is not None)
    estimator = Estimator(blocks, labels, bins, order, errors)
    return estimator.of_counts(counts, opposite, test_particles, efficiency)


def require_known_errors(errors: str) -> None:
    """Raise ValueError unless this names a way to estimate errors."""
    if errors not in ("resample", "delta"):
        raise ValueError(f"errors = {errors!r} is not allowed: it takes resample or delta")


class Blocks:
    """A division of groups for the jackknife. Estimates that share it are paired."""

    def __init__(self, labels: NDArray[Any], named: bool = True) -> None:
        self._labels = np.unique(labels)
        self.count = min(len(self._labels), _BLOCKS)
        self.key: Hashable = object()
        if named:
            self.key = blake2b(repr(self._labels.tolist()).encode()).digest()

    def place(self, labels: NDArray[Any]) -> NDArray[np.intp]:
        """Return each label's number. Its block is that modulo `count`."""
        return np.searchsorted(self._labels, labels)

    def jackknife(self, value: Floats, blocks: NDArray[np.intp], without: Floats) -> Uncertain:
        """Attach errors to a value, from the values `without` each of `blocks`."""
        shifts = np.zeros((self.count, *np.shape(value)))
        shifts[blocks] = (without - without.mean(axis=0)) * np.sqrt(1 - 1 / len(blocks))
        return Uncertain(value, {self.key: shifts})

    def mean(self, labels: NDArray[Any], values: ArrayLike) -> Uncertain:
        """Return the mean along the first axis."""
        blocks, block = np.unique(self.place(labels) % self.count, return_inverse=True)
        if len(blocks) < 2:
            raise UndeterminedError("an error takes at least 2 initial states")
        sums = np.zeros((len(blocks), *np.shape(values)[1:]))
        np.add.at(sums, block, values)
        without = ((sums.sum(axis=0) - sums).T / (len(block) - np.bincount(block))).T
        return self.jackknife(sums.sum(axis=0) / len(block), blocks, without)


class Estimator:
    """Cumulants of any quantity over one arrangement of samples into groups and bins."""

    def __init__(
        self,
        blocks: Blocks,
        groups: NDArray[Any],
        bins: ArrayLike | None = None,
        order: int = 4,
        errors: Errors = "resample",
    ) -> None:
        if order not in range(1, MAX_ORDER + 1):
            raise ValueError(f"order = {order} is not allowed: it takes 1 to {MAX_ORDER}")
        require_known_errors(errors)
        self.order, self._errors, self._blocks = order, errors, blocks
        place = blocks.place(groups)
        bin_of = np.zeros_like(place) if bins is None else np.unique(bins, return_inverse=True)[1]
        cells = np.unique(bin_of * _BLOCKS + place % _BLOCKS)
        self._used = np.flatnonzero(np.bincount(cells // _BLOCKS)[bin_of] > order)
        if not self._used.size:
            where = "" if bins is None else " in one bin"
            raise UndeterminedError(
                f"too few events, as K{order} and its error take at least {order + 1} independent "
                f"ones{where}, and there are {len(np.unique(place))} in all"
            )
        place = place[self._used]
        self._group_count = len(np.unique(place))
        self._bin = np.unique(bin_of[self._used], return_inverse=True)[1]
        # A unit is a group's part of a bin, and a cell is a block's part of a bin.
        _, first, self._unit = np.unique(
            self._bin * (place.max() + 1) + place, return_index=True, return_inverse=True
        )
        cells, self._cell = np.unique(
            (self._bin * _BLOCKS + place % _BLOCKS)[first], return_inverse=True
        )
        self._cell_bin = cells // _BLOCKS
        self._filled_blocks, self._cell_block = np.unique(cells % _BLOCKS, return_inverse=True)

    def of_counts(
        self, particles: Floats, antiparticles: Floats, test_particles: int, efficiency: float
    ) -> Cumulants:
        """Return the cumulants of the weighted net number, before losses."""
        if not 0 < efficiency <= 1:
            raise ValueError(f"efficiency = {efficiency} is not allowed: it takes above 0 to 1")
        if not test_particles >= 1:
            raise ValueError(f"test_particles = {test_particles} is not allowed: it starts at 1")
        both = np.array([particles, antiparticles])
        if efficiency < 1 and np.any((both < 0) | (both % 1 != 0)):
            raise ValueError("an efficiency acts on whole counts from 0: give antiparticles apart")
        own = series.before_losses(particles, antiparticles, efficiency, self.order)
        weights = float(test_particles) ** -np.arange(1, self.order + 1)[:, None]
        return self.of_mixture(own * weights, test_particles)

    def of_mixture(self, own: Floats, test_particles: float) -> Cumulants:
        """Mix distributions whose own cumulants are indexed [order, sample]."""
        own = own[:, self._used]
        sizes = np.bincount(self._bin)
        centres = np.bincount(self._bin, own[0]) / sizes
        own[0] -= centres[self._bin]
        # What is left of a constant is rounding, which a ratio would blow up.
        own[0, np.abs(own[0]) < 1e-10 * np.abs(centres[self._bin])] = 0
        moments = series.moments_of(own)
        powers = [np.bincount(self._unit), *(np.bincount(self._unit, m) for m in moments)]

        @cache
        def sums(key: Powers) -> Floats:
            """Over each bin, followed by the same without each cell."""
            cells = np.bincount(self._cell, prod((powers[r] for r in key), start=1.0))
            whole = np.bincount(self._cell_bin, cells)
            return np.concatenate([whole, whole[self._cell_bin] - cells])

        found = _k_statistics(sums, self.order, uneven=bool(np.ptp(powers[0])))
        found[0] += np.concatenate([centres, centres[self._cell_bin]])
        weighted, bins = np.vstack([found, np.ones(found.shape[1])]) * sums((0,)), len(sizes)
        total = weighted[:, :bins].sum(axis=1)
        value = total[:-1] / total[-1]
        if self._errors == "delta":
            shifts = self._delta_theorem(moments, found[:, :bins] - value[:, None])
        else:
            changes = weighted[:, bins:] - weighted[:, self._cell_bin]
            rest = total + np.transpose([np.bincount(self._cell_block, row) for row in changes])
            without = rest[:, :-1] / rest[:, -1:]
            shifts = self._blocks.jackknife(value, self._filled_blocks, without).shifts
        return Cumulants(value, shifts, len(self._used), self._group_count, test_particles)

    def _delta_theorem(self, moments: Floats, bin_offsets: Floats) -> dict[Hashable, Floats]:
        means = np.array([np.bincount(self._bin, m) for m in moments]) / np.bincount(self._bin)
        means = means[:, self._bin]
        influence = series.cumulant_changes(means, moments - means) + bin_offsets[:, self._bin]
        # The triangular factor has the same covariance in a few rows.
        return {object(): np.asarray(np.linalg.qr(influence.T / len(self._bin), mode="r"))}


def _k_statistics(sums: Callable[[Powers], Floats], order: int, uneven: bool) -> Floats:
    """Estimate each product of moments from different groups, which leaves it without bias.

    `sums` gives Σ over groups of the product of their power sums. With one sample a group, these
    are Fisher's k-statistics.
    """

    @cache
    def distinct(factors: tuple[Powers, ...]) -> Floats:
        first, *rest = factors
        if not rest:
            return sums(tuple(sorted(first)))
        total = sums(tuple(sorted(first))) * distinct(tuple(rest))
        for i, other in enumerate(rest):
            total = total - distinct((*rest[:i], first + other, *rest[i + 1 :]))
        return total

    def term(parts: Powers) -> Floats:
        ways = factorial(sum(parts)) / prod(map(factorial, [*parts, *Counter(parts).values()]))
        # Groups of uneven size must weigh the same in every term, or a shift would not cancel.
        padded = parts + (0,) * (sum(parts) - len(parts)) * uneven
        product = distinct(tuple((r,) for r in padded)) / distinct(((0,),) * len(padded))
        return (-1.0) ** (len(parts) - 1) * factorial(len(parts) - 1) * ways * product

    return np.array([sum(map(term, _partitions(n, n))) for n in range(1, order + 1)])


def _partitions(total: int, largest: int) -> Iterator[Powers]:
    if total == 0:
        yield ()
    for first in range(min(total, largest), 0, -1):
        for rest in _partitions(total - first, first):
            yield first, *rest

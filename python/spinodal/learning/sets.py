"""Classifying a set of events by the sum of their log-odds, as an experiment could."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from spinodal.arrays import Floats, Mask
from spinodal.estimate import Estimate
from spinodal.learning.scores import States
from spinodal.plots import COLOURS, Curve, Plot

_SHUFFLES, _RESAMPLINGS = 200, 60
# The largest set is at most this share of a class's test events.
_LARGEST = 1 / 5


@dataclass(frozen=True)
class SetAccuracy:
    """The accuracy against the number of independent events in a set."""

    sizes: list[int]
    accuracies: list[float]
    errors: list[float]
    #: The distance between the classes' mean log-odds, in units of their spread.
    separation: Estimate
    #: From Φ(√events × separation / 2), with the threshold at its best. None if the classes' means
    #: are not clearly apart.
    events_for_95_percent: int | None

    def plot(self) -> Plot:
        """Draw the measured accuracies and their Gaussian extrapolation."""
        sizes = np.geomspace(1, max(3 * (self.events_for_95_percent or 0), self.sizes[-1], 10), 60)
        value, error = self.separation
        low, middle, high = (
            stats.norm.cdf(np.sqrt(sizes) * (value + k * error) / 2) for k in (-1, 0, 1)
        )
        band = np.minimum((high - low) / 2, 1 - middle)
        curves = [
            Curve("measured", self.sizes, self.accuracies, self.errors, colour=COLOURS[0]),
            Curve("Gaussian sums", sizes, middle, band, style="-", colour=COLOURS[1]),
        ]
        return Plot("events in a set", "accuracy", curves, log="x")


def set_accuracy(odds: Floats, is_first: Mask, states: States) -> SetAccuracy:
    """Score sets of test events, each from another initial state. The threshold is zero."""
    labels, state = np.unique(states, return_inverse=True)
    # Indexed [class, state], positive where right, and NaN where a state lacks that class.
    margins = np.full((2, len(labels)), np.nan)
    margins[(~is_first).astype(int), state] = np.where(is_first, odds, -odds)
    fewest = np.isfinite(margins).sum(axis=1).min()
    sizes = [2**k for k in range(int(math.log2(max(_LARGEST * fewest, 1))) + 1)]
    random = np.random.default_rng(0)

    def measure(chosen: Floats, shuffles: int) -> Floats:
        classes = [row[np.isfinite(row)] for row in chosen]
        if min(map(len, classes)) < sizes[-1]:
            return np.full(len(sizes) + 1, np.nan)
        right = np.zeros(len(sizes))
        for row in classes:
            shuffled = random.permuted(np.tile(row, (shuffles, 1)), axis=1)
            sums = np.pad(shuffled.cumsum(axis=1), ((0, 0), (1, 0)))
            right += [(1 + np.sign(np.diff(sums[:, ::m])).mean()) / 4 for m in sizes]
        spread = math.sqrt(np.mean([row.var() for row in classes]))
        return np.append(right, sum(row.mean() for row in classes) / (spread or math.inf))

    *accuracies, separation = measure(margins, _SHUFFLES).tolist()
    picks = random.integers(len(labels), size=(_RESAMPLINGS, len(labels)))
    *errors, error = np.nanstd([measure(margins[:, p], 20) for p in picks], axis=0).tolist()
    found, needed = Estimate(separation, error), None
    if separation > 0 and found.is_clear(len(labels)):
        needed = math.ceil((2 * stats.norm.ppf(0.95) / separation) ** 2)
    return SetAccuracy(sizes, accuracies, errors, found, needed)

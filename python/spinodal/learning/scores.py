"""How well log-odds tell two classes apart, with intervals that allow for shared initial states."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from spinodal.arrays import Floats, Mask
from spinodal.estimate import Estimate, Z

States = NDArray[np.int64]
Interval = tuple[float, float]

# The paper looks at the 2,000 most confident of 70,000 events.
_CONFIDENT_SHARE = 2000 / 70_000


@dataclass(frozen=True)
class Score:
    """The accuracy with both classes weighted alike, and the AUC, with 95% intervals."""

    accuracy: float
    interval: Interval
    auc: float
    auc_interval: Interval
    states: int

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> "Score":
        """Read the score out of a training's result."""
        return cls(**{field.name: result[field.name] for field in fields(cls)})

    def __str__(self) -> str:
        (low, high), (least, most) = self.interval, self.auc_interval
        return (
            f"{self.accuracy:.1%} ({low:.1%} to {high:.1%}), "
            f"AUC {self.auc:.3f} ({least:.3f} to {most:.3f})"
        )


def class_weights(is_first: Mask) -> Floats:
    """Return weights that add up to a half in each class."""
    weights: Floats = 0.5 / np.bincount(is_first, minlength=2)[is_first.astype(int)]
    return weights


def score(odds: Floats, is_first: Mask, states: States) -> Score:
    """Score examples of both classes."""
    weights = class_weights(is_first)
    right = ((odds > 0) == is_first).astype(float)
    # DeLong's placements: the share of the other class that each example is on the right side of.
    below = stats.rankdata(odds)
    for own in is_first, ~is_first:
        below[own] = (below[own] - stats.rankdata(odds[own])) / (~own).sum()
    placements = np.where(is_first, below, 1 - below)
    accuracy, auc = float(weights @ right), float(weights @ placements)
    return Score(
        accuracy,
        _wilson(accuracy, weights * _residuals(right, is_first), weights, states),
        auc,
        _wilson(auc, 2 * weights * _residuals(placements, is_first), weights, states),
        len(np.unique(states)),
    )


def midpoint(odds: Floats, is_first: Mask, states: States) -> Estimate:
    """Return the log-odds halfway between the two classes' means."""
    weights = class_weights(is_first)
    variance, _ = _variance(weights * _residuals(odds, is_first), states)
    return Estimate(float(weights @ odds), math.sqrt(variance))


def _residuals(values: Floats, is_first: Mask) -> Floats:
    means: Floats = np.where(is_first, values[is_first].mean(), values[~is_first].mean())
    return values - means


def _variance(influence: Floats, states: States) -> tuple[float, int]:
    """Of a sum whose terms are correlated only within an initial state, and how many those are."""
    sums = np.bincount(np.unique(states, return_inverse=True)[1], influence)
    return float(sums @ sums) * len(sums) / max(len(sums) - 1, 1), len(sums)


def _wilson(share: float, influence: Floats, weights: Floats, states: States) -> Interval:
    """Wilson's interval, for as many independent examples as would have the same variance.

    That number is never above the examples' own, and is that of the states if no variance shows.
    """
    variance, state_count = _variance(influence, states)
    count = share * (1 - share) / variance if variance > 1e-20 else state_count
    count = min(count, 1 / float(weights @ weights))
    centre = (share + Z**2 / 2 / count) / (1 + Z**2 / count)
    half = Z * math.sqrt(abs(share * (1 - share)) / count + (Z / 2 / count) ** 2)
    half /= 1 + Z**2 / count
    return max(min(centre - half, share), 0), min(max(centre + half, share), 1)


def most_confident(odds: Floats) -> NDArray[np.intp]:
    """Return the places of the 1.4% highest and the 1.4% lowest log-odds."""
    order, count = np.argsort(odds, kind="stable"), math.ceil(_CONFIDENT_SHARE / 2 * len(odds))
    return np.concatenate([order[:count], order[-count:]])


def confident_accuracy(odds: Floats, is_first: Mask, states: States) -> tuple[float, Interval]:
    """Return the accuracy among the most confident examples, with its interval."""
    chosen = most_confident(odds)
    weights = class_weights(is_first)[chosen]
    weights /= weights.sum()
    right = (odds[chosen] > 0) == is_first[chosen]
    accuracy = float(weights @ right)
    return accuracy, _wilson(accuracy, weights * (right - accuracy), weights, states[chosen])

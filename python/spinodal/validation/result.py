"""What a check reports."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from spinodal.arrays import Floats
from spinodal.plots import Curve, Plot

#: A statistical test fails below this p-value. With some sixty of them, a sound build on another
#: processor, whose random numbers may differ, fails by chance less than once in a hundred.
LEAST_P_VALUE = 1e-4


@dataclass(frozen=True)
class Criterion:
    """A measured number, and the range in which it passes."""

    label: str
    value: float
    low: float = -np.inf
    high: float = np.inf

    @property
    def passed(self) -> bool:
        """A NaN fails."""
        return bool(self.low <= self.value <= self.high)

    @property
    def allowed(self) -> str:
        """The range in words."""
        if np.isinf(self.low):
            return f"at most {self.high:.3g}"
        if np.isinf(self.high):
            return f"at least {self.low:.3g}"
        return f"{self.low:.3g} to {self.high:.3g}"


@dataclass(eq=False)
class Result:
    """The outcome of one check. A skipped one says why, and has no criteria."""

    criteria: list[Criterion] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    skipped: str | None = None

    @property
    def failures(self) -> list[Criterion]:
        """The criteria that do not hold."""
        return [criterion for criterion in self.criteria if not criterion.passed]

    def within(self, label: str, deviation: float, tolerance: float) -> None:
        """Require a deviation to be at most `tolerance` on either side."""
        self.criteria.append(Criterion(label, float(deviation), -tolerance, tolerance))

    def at_most(self, label: str, value: float, limit: float) -> None:
        """Require an upper limit."""
        self.criteria.append(Criterion(label, float(value), high=limit))

    def at_least(self, label: str, value: float, limit: float) -> None:
        """Require a lower limit."""
        self.criteria.append(Criterion(label, float(value), low=limit))

    def counts_match(self, label: str, observed: ArrayLike, expected: ArrayLike) -> None:
        """Require Poisson counts to pass a χ² test. Bins that expect under ten are pooled."""
        seen, mean = np.ravel(observed).astype(float), np.ravel(expected).astype(float)
        rare = mean < 10
        seen = np.append(seen[~rare], seen[rare].sum())
        mean = np.append(mean[~rare], mean[rare].sum())
        chi_squared = ((seen - mean) ** 2 / np.maximum(mean, 1)).sum()
        self.at_least(f"{label}: p-value", stats.chi2.sf(chi_squared, len(mean)), LEAST_P_VALUE)

    def compare_histogram(
        self, label: str, axis: str, values: ArrayLike, edges: Floats, expected: Floats
    ) -> None:
        """Test and plot a histogram of `values` against its expected counts."""
        observed = np.histogram(values, edges)[0]
        self.counts_match(label, observed, expected)
        centres = (edges[1:] + edges[:-1]) / 2
        curves = [
            Curve(label, centres, observed, np.sqrt(observed)),
            Curve("expected", centres, expected, reference=True),
        ]
        self.plots.append(Plot(axis, "count", curves))

"""A number with its error."""

from typing import NamedTuple

import numpy as np

#: Half of a 95% interval, in standard errors.
Z = 1.959964


class Estimate(NamedTuple):
    """A value with its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        if self.error <= 1e-9 * abs(self.value):
            return f"{self.value:.3g}"
        digits = max(1 - int(np.floor(np.log10(self.error / 0.3))), 0)
        return f"{self.value:z.{digits}f} ± {self.error:.{digits}f}"

    def excess_over(self, other: "Estimate") -> "Estimate":
        """Return this over an independent estimate, less one."""
        ratio = self.value / other.value
        return Estimate(
            ratio - 1, float(np.hypot(self.error, ratio * other.error) / abs(other.value))
        )

    def is_clear(self, states: int) -> bool:
        """Whether it is two errors from zero, or more if the error comes from few `states`."""
        from scipy import stats

        return bool(abs(self.value) > stats.t.ppf(stats.norm.cdf(2), states - 1) * self.error)

    def percent(self) -> "Estimate":
        """Return a hundred times this."""
        return Estimate(100 * self.value, 100 * self.error)

"""Numbers whose errors are correlated, and arithmetic that keeps track of that."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinodal.arrays import Floats
from spinodal.estimate import Estimate


class UndeterminedError(ValueError):
    """The events at hand do not determine a quantity."""


@dataclass(frozen=True, eq=False)
class Uncertain:
    """An array of estimates. Errors propagate to first order."""

    value: Floats
    #: For each source of error, how its independent parts, along the first axis, move the value.
    #: Two estimates are correlated through the sources that they share.
    shifts: dict[Hashable, Floats]

    @property
    def error(self) -> Floats:
        """The standard errors."""
        error: Floats = np.sqrt(sum((shift**2).sum(axis=0) for shift in self.shifts.values()))
        return error

    def estimate(self) -> Estimate:
        """Return a single number with its error."""
        return Estimate(float(self.value), float(self.error))

    def mapped(self, linear: Callable[[Floats], Floats]) -> "Uncertain":
        """Apply a linear function, which acts on the last axis."""
        return Uncertain(linear(self.value), {key: linear(s) for key, s in self.shifts.items()})

    def __getitem__(self, index: Any) -> "Uncertain":
        return self.mapped(lambda array: array[..., index])

    def __mul__(self, factor: ArrayLike) -> "Uncertain":
        return self.mapped(lambda array: np.multiply(array, factor))

    def __add__(self, other: "Uncertain") -> "Uncertain":
        shifts = dict(self.shifts)
        for key, shift in other.shifts.items():
            shifts[key] = shifts.get(key, 0) + shift
        return Uncertain(self.value + other.value, shifts)

    def __sub__(self, other: "Uncertain") -> "Uncertain":
        return self + other * -1

    def __truediv__(self, other: "Uncertain") -> "Uncertain":
        if np.any(other.value == 0):
            raise UndeterminedError("a ratio has the denominator zero")
        ratio = self.value / other.value
        return Uncertain(ratio, ((self - other * ratio) * (1 / other.value)).shifts)

"""What every equation of state can do."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal import _core
from spinodal.arrays import Floats

MAX_TEMPERATURE = 1.5


@dataclass(frozen=True, eq=False)
class Isotherm:
    """Uniform matter at one temperature, with one entry for each baryon density."""

    pressure: Floats
    energy_density: Floats
    entropy_density: Floats
    chemical_potential: Floats
    free_energy_density: Floats


@dataclass(frozen=True)
class Transition:
    """The baryon densities that bound a first-order transition at one temperature."""

    coexistence: tuple[float, float]
    spinodal: tuple[float, float]


class EquationOfState:
    """A free energy f(T, ρ), and the table p(ε, ρ) that the fluid reads."""

    def __init__(self, core: _core.EquationOfState) -> None:
        self._core = core

    def __repr__(self) -> str:
        return f"<EquationOfState {self.name}>"

    @property
    def name(self) -> str:
        """Such as ``"spinodal"`` or ``"maxwell"``."""
        return self._core.name

    @property
    def is_stable(self) -> bool:
        """Whether this is a Maxwell partner."""
        return self._core.is_stable

    @property
    def max_temperature(self) -> float:
        """The highest temperature at which the free energy is known."""
        return self._core.max_temperature

    @property
    def max_density(self) -> float:
        """The highest density at which the free energy is known. A built-in one has no limit."""
        return self._core.max_density

    @cached_property
    def checksum(self) -> str:
        """A digest of the table."""
        return self._core.checksum

    def maxwell(self) -> "EquationOfState":
        """Return the stable partner, which differs only inside phase coexistence."""
        return self._partner

    def maxwell_above(self, temperature: float) -> "EquationOfState":
        """Return this equation of state up to a temperature, and its partner above.

        The free energy jumps there, so this only shows which temperatures an effect comes from.
        """
        self._check_temperature(temperature)
        return EquationOfState(self._core.maxwell_above(temperature))

    def pressure(self, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        """Return the tabulated pressure, or NaN beyond `max_temperature` or `max_density`."""
        return self._look_up("pressure", energy_density, density)

    def sound_speed_squared(self, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        """Return the table's isentropic c_s², which is negative where the fluid is unstable."""
        values = self._look_up("sound_speed_squared", energy_density, density)
        # A convex free energy has c_s² ≥ 0. Interpolation across its kinks can undershoot that.
        return np.maximum(values, 0.0) if self.is_stable else values

    def off_table(self, energy_density: ArrayLike, density: ArrayLike) -> NDArray[np.bool_]:
        """Return whether states lie below the T = 0 curve, above 100 GeV/fm³ or out of range."""
        return self._look_up("off_table", energy_density, density) > 0

    def isotherm(self, temperature: float, density: ArrayLike) -> Isotherm:
        """Evaluate the free energy and its derivatives directly, without the table."""
        self._check_temperature(temperature)
        n = finite("density", density)
        require_range("density", abs(n).max(initial=0), 0, self.max_density, "fm^-3")
        states = self._core.isotherm(temperature, n).reshape(n.shape)
        return Isotherm(**{name: states[name].copy()[()] for name in states.dtype.names or ()})

    def transitions(self, temperature: float) -> list[Transition]:
        """Return the unstable transitions at a temperature. A Maxwell partner has none."""
        self._check_temperature(temperature)
        return [
            Transition(coexistence=row[2:], spinodal=row[:2])
            for row in self._core.transitions(temperature).tolist()
        ]

    @cached_property
    def _partner(self) -> "EquationOfState":
        return self if self.is_stable else EquationOfState(self._core.maxwell())

    def _check_temperature(self, temperature: float) -> None:
        require_range("temperature", temperature, 0, self.max_temperature, "GeV")

    def _look_up(self, field: str, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        e, n = np.broadcast_arrays(
            finite("energy_density", energy_density), finite("density", density)
        )
        if (e < 0).any():
            raise ValueError(f"energy_density must not be negative, but holds {e.min()}")
        values = self._core.look_up(np.maximum(e, 1e-300), n).reshape(e.shape)
        result: Floats = np.where((e == 0) & (n == 0), 0.0, values[field])[()]
        return result


def finite(name: str, values: ArrayLike) -> Floats:
    """Return an array. Raise ValueError, naming the argument, for a NaN or an infinity."""
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds a value that is not finite")
    return array


def require_range(name: str, value: float, low: float, high: float, unit: str) -> None:
    """Raise ValueError, naming the argument, for a value outside its range."""
    if not low <= value <= high:
        raise ValueError(f"{name} = {value} is not allowed: it takes {low:g} to {high:g} {unit}")

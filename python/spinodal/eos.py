"""Equations of state. Densities are in GeV/fm³ and fm⁻³, temperatures in GeV."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal import _core

Floats = NDArray[np.float64]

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
        _check_temperature(temperature)
        return EquationOfState(self._core.maxwell_above(temperature))

    def pressure(self, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        """Return the tabulated pressure."""
        return self._look_up("pressure", energy_density, density)

    def sound_speed_squared(self, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        """Return the table's isentropic c_s², which is negative where the fluid is unstable."""
        values = self._look_up("sound_speed_squared", energy_density, density)
        # A convex free energy has c_s² ≥ 0. Interpolation across its kinks can undershoot that.
        return np.maximum(values, 0.0) if self.name == "maxwell" else values

    def off_table(self, energy_density: ArrayLike, density: ArrayLike) -> NDArray[np.bool_]:
        """Return whether states lie below the T = 0 curve, or above 100 GeV/fm³."""
        return self._look_up("off_table", energy_density, density) > 0

    def isotherm(self, temperature: float, density: ArrayLike) -> Isotherm:
        """Evaluate the free energy and its derivatives directly, without the table."""
        _check_temperature(temperature)
        n = _finite("density", density)
        states = self._core.isotherm(temperature, n).reshape(n.shape)
        return Isotherm(**{name: states[name].copy()[()] for name in states.dtype.names or ()})

    def transitions(self, temperature: float) -> list[Transition]:
        """Return the unstable transitions at a temperature. A Maxwell partner has none."""
        _check_temperature(temperature)
        return [
            Transition(coexistence=row[2:], spinodal=row[:2])
            for row in self._core.transitions(temperature).tolist()
        ]

    @cached_property
    def _partner(self) -> "EquationOfState":
        return self if self.name == "maxwell" else EquationOfState(self._core.maxwell())

    def _look_up(self, field: str, energy_density: ArrayLike, density: ArrayLike) -> Floats:
        e, n = np.broadcast_arrays(
            _finite("energy_density", energy_density), _finite("density", density)
        )
        if (e < 0).any():
            raise ValueError(f"energy_density must not be negative, but holds {e.min()}")
        values = self._core.look_up(np.maximum(e, 1e-300), n).reshape(e.shape)
        result: Floats = np.where((e == 0) & (n == 0), 0.0, values[field])[()]
        return result


@cache
def two_phase(crossover_width: float = _core.crossover_width) -> EquationOfState:
    """Return the hadron-plasma equation of state, with its mechanically unstable region.

    `crossover_width` shapes the matter above 120 MeV, which the published model leaves open.
    """
    if not _core.crossover_width <= crossover_width <= 0.03:
        raise ValueError(
            f"crossover_width = {crossover_width} is not allowed: "
            f"it takes {_core.crossover_width} to 0.03 GeV/fm^3"
        )
    return EquationOfState(_core.EquationOfState.two_phase(crossover_width))


@cache
def conformal() -> EquationOfState:
    """Return massless quarks and gluons, p = ε/3, for which flows are known exactly."""
    return EquationOfState(_core.EquationOfState.named("conformal"))


def partners() -> tuple[EquationOfState, EquationOfState]:
    """Return `two_phase` and its Maxwell partner."""
    return two_phase(), two_phase().maxwell()


def _finite(name: str, values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds a value that is not finite")
    return array


def _check_temperature(temperature: float) -> None:
    if not 0 <= temperature <= MAX_TEMPERATURE:
        raise ValueError(
            f"temperature = {temperature} is not allowed: it takes 0 to {MAX_TEMPERATURE} GeV"
        )

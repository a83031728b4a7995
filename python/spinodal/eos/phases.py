"""Where an equation of state changes phase."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from spinodal.arrays import Floats
from spinodal.eos.model import EquationOfState, Transition

#: Transitions with their temperatures, which rise.
Region = list[tuple[float, Transition]]

#: How far below a critical point its transition is measured, in GeV.
_APPROACH = 2e-4


@dataclass(frozen=True)
class CriticalPoint:
    """Where a first-order transition ends as the temperature rises."""

    temperature: float
    density: float


def scan_temperatures(model: EquationOfState) -> Floats:
    """Return temperatures over the whole range, 1 MeV apart up to 200 MeV."""
    scan = np.append(np.arange(0, 0.2, 0.001), np.geomspace(0.2, 1.5, 100))
    return np.append(scan[scan < model.max_temperature - 1e-4], model.max_temperature)


def unstable_regions(model: EquationOfState) -> list[Region]:
    """Return the transitions at those temperatures, split wherever a temperature has none."""
    return [
        [(t, transition) for t, transitions in group for transition in transitions]
        for unstable, group in groupby(_scan(model), lambda entry: bool(entry[1]))
        if unstable
    ]


def critical_points(model: EquationOfState) -> list[CriticalPoint]:
    """Return the critical points by rising temperature, apart from that of liquid and gas."""
    points = []
    for (low, below), (high, above) in pairwise(_scan(model)):
        if len(above) >= len(below):
            continue
        while high - low > _APPROACH / 10:
            middle = (low + high) / 2
            if len(found := model.transitions(middle)) > len(above):
                low, below = middle, found
            else:
                high = middle
        middle, width = _narrowest(below)
        _, wider = _narrowest(model.transitions(max(low - _APPROACH, 0)) or below)
        # Two transitions that merge, or one that leaves the table, are still wide.
        if width < 0.1 * middle and wider > 1.01 * width:
            # The search misses the narrowest transitions. The width closes as √(T_c − T).
            points.append(CriticalPoint(low + _APPROACH / ((wider / width) ** 2 - 1), middle))
    return points


def _scan(model: EquationOfState) -> list[tuple[float, list[Transition]]]:
    return [(t, model.transitions(t)) for t in scan_temperatures(model).tolist()]


def _narrowest(transitions: list[Transition]) -> tuple[float, float]:
    """The middle and the width of the narrowest spinodal."""
    low, high = min((t.spinodal for t in transitions), key=lambda edges: edges[1] - edges[0])
    return (low + high) / 2, high - low


def isentropic_spinodal(
    model: EquationOfState, temperature: float, transition: Transition
) -> tuple[float, float]:
    """Return the densities between which the fluid's table has c_s² < 0, or else two NaNs."""
    density = np.linspace(*transition.spinodal, 500)
    energy = model.isotherm(temperature, np.minimum(density, model.max_density)).energy_density
    unstable = density[model.sound_speed_squared(energy, density) < 0]
    return (unstable[0], unstable[-1]) if unstable.size else (np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class Survey:
    """Uniform matter over the whole range of a free energy, indexed [temperature, density]."""

    temperature: Floats
    density: Floats
    pressure: Floats
    energy_density: Floats
    entropy_density: Floats
    #: Isentropic.
    sound_speed_squared: Floats


def survey(model: EquationOfState) -> Survey:
    """Evaluate the free energy on a grid, without the fluid's table."""
    temperatures = scan_temperatures(model)
    # Thinner matter has long frozen out, and an even table does not resolve it.
    scan = np.append(np.arange(0.022, 2, 0.004), np.geomspace(2, 15, 100))
    densities = scan[scan <= model.max_density]
    isotherms = [model.isotherm(t, densities) for t in temperatures]
    pressure = np.array([isotherm.pressure for isotherm in isotherms])
    energy = np.array([isotherm.energy_density for isotherm in isotherms])
    entropy = np.array([isotherm.entropy_density for isotherm in isotherms])
    temperature, density = np.meshgrid(temperatures, densities, indexing="ij")
    # (ε + p) c_s² = n ∂p/∂n + T (∂p/∂T)² / (∂ε/∂T)
    by_temperature, by_density = np.gradient(pressure, temperatures, densities)
    capacity = np.gradient(energy, temperatures, axis=0)
    heating = temperature * by_temperature**2 / np.where(capacity > 0, capacity, np.inf)
    sound = (density * by_density + heating) / (energy + pressure)
    return Survey(temperature, density, pressure, energy, entropy, sound)

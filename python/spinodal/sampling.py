"""Cooper-Frye sampling: from a surface to hadrons."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from spinodal import _core, hadrons
from spinodal.particles import Particles
from spinodal.settings import checked
from spinodal.surface import Surface


class EnergyTerms(NamedTuple):
    """What the hadrons' expected energy has beyond the surface's, in GeV."""

    ground_state: float
    pressure: float
    negative_flux: float


@dataclass(frozen=True, eq=False)
class Expectation:
    """What a surface emits on average, computed without sampling."""

    #: The energy of the participants' hadrons: the surface's, plus the `energy_terms`.
    energy: float
    energy_terms: EnergyTerms
    #: Their net baryons after decays, in the bins of `spinodal.features.RAPIDITY_EDGES`.
    rapidity: NDArray[np.float64]


class GasState(NamedTuple):
    """The temperature and chemical potentials of the resonance gas, in GeV."""

    temperature: float
    mu_b: float
    mu_q: float
    mu_s: float


def sample(
    surface: Surface,
    test_particles: int = 1,
    seed: int = 1,
    *,
    number: int = 0,
    conserve: Literal["all", "baryon_number", "none"] = "all",
) -> Particles:
    """Draw hadrons from a surface, and append each spectator `test_particles` times.

    The hadrons hold exactly `test_particles` times the participants' charges that `conserve`
    names. Each `seed` and `number` gives an independent sample. The surface is prepared once, so
    further samples of it are cheap.
    """
    if conserve not in _core.Conservation.__members__:
        raise ValueError(f"conserve = {conserve!r} is not one of all, baryon_number and none")
    settings = checked({"test_particles": [test_particles], "seed": seed})
    records = _sampler(surface).sample(settings, _core.Conservation.__members__[conserve], number)
    return Particles.from_records(records, int(test_particles))


def expectation(surface: Surface) -> Expectation:
    """Return the expected energy and baryon rapidity distribution of a surface's hadrons."""
    expected = _sampler(surface).expectation()
    terms = EnergyTerms(*(getattr(expected.energy_terms, name) for name in EnergyTerms._fields))
    return Expectation(surface.energy + sum(terms), terms, np.array(expected.rapidity))


def gas_state(
    energy_density: float, density: float, charge_density: float, strangeness_density: float = 0
) -> GasState:
    """Return the resonance gas that has these rest-frame densities."""
    if not energy_density > 0:
        raise ValueError(f"energy_density = {energy_density} is not allowed: it must be positive")
    temperature, alpha = _gas().solve(
        energy_density, (density, charge_density, strangeness_density)
    )
    return GasState(temperature, *(temperature * a for a in alpha))


@cache
def _gas() -> _core.ResonanceGas:
    return _core.ResonanceGas(hadrons.table())


_samplers: WeakKeyDictionary[Surface, _core.Sampler] = WeakKeyDictionary()


def _sampler(surface: Surface) -> _core.Sampler:
    if surface not in _samplers:
        _samplers[surface] = _core.Sampler(_gas(), surface._core)
    return _samplers[surface]

"""A slow and obvious resonance gas, which shares only the hadron table with the sampler."""

import numpy as np

from spinodal import _core, hadrons
from spinodal.arrays import Floats
from spinodal.sampling import GasState
from spinodal.surface import Surface

_HBAR_C = 0.1973269804
_STATISTICS = dict.fromkeys([211, -211, 111, 321, -321, 311, -311], -1) | dict.fromkeys(
    [2212, -2212, 2112, -2112], 1
)


def emitted_species() -> list[_core.Species]:
    """Return every species but the photon."""
    return [species for species in hadrons.species() if species.mass > 0]


def masses(species: _core.Species, points: int = 200) -> tuple[Floats, Floats]:
    """Return evenly spaced masses, and the share of the line shape at each."""
    if species.max_mass == species.min_mass:
        return np.array([species.mass]), np.ones(1)
    share = (np.arange(points) + 0.5) / points
    mass = species.min_mass + share * (species.max_mass - species.min_mass)
    return mass, species.line_shape(mass) / species.line_shape(mass).sum()


def occupation(species: _core.Species, state: GasState, energy: Floats) -> Floats:
    """Return dN/(d³x d³p) at a rest-frame energy."""
    mu = np.dot(state[1:], [species.baryon_number, species.charge, species.strangeness])
    factor = np.exp((mu - energy) / state.temperature)
    quantum = factor / (1 + _STATISTICS.get(species.pdgcode, 0) * factor)
    density: Floats = species.degeneracy * quantum / (2 * np.pi * _HBAR_C) ** 3
    return density


def densities(species: _core.Species, state: GasState) -> tuple[Floats, Floats]:
    """Return the number and energy density at each of the species' `masses`."""
    mass, share = masses(species)
    step = 0.01
    momentum = np.arange(step / 2, 4, step)
    energy = np.hypot(mass[:, None], momentum)
    shells = 4 * np.pi * momentum**2 * step * occupation(species, state, energy) * share[:, None]
    return shells.sum(axis=1), (shells * energy).sum(axis=1)


def elements(
    energy_density: float,
    density: float,
    velocities: Floats,
    normals: Floats,
    charges: tuple[int, int, int],
) -> Surface:
    """Return a surface of like matter, from a row of spatial uⁱ and one of dσ^μ an element."""
    u, normal = np.atleast_2d(velocities).T, np.atleast_2d(normals).T
    columns = dict.fromkeys(["t", "x", "y", "z", "size", "energy"], np.zeros(1))
    columns |= dict(
        zip(["u0", "ux", "uy", "uz"], [np.sqrt(1 + (u**2).sum(axis=0)), *u], strict=True)
    )
    columns |= dict(zip(["dsigma0", "dsigmax", "dsigmay", "dsigmaz"], normal, strict=True))
    matter = {"energy_density": np.array(energy_density), "rest_density": np.array(density)}
    return Surface.from_elements(columns | matter, charges)

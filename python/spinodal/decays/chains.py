"""Decay chains, followed one generation at a time for all hadrons at once."""

import operator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from spinodal import hadrons as hadron_table
from spinodal.arrays import Floats
from spinodal.decays.masses import DaughterMasses, momentum_squared
from spinodal.decays.splits import Splits
from spinodal.particles import Particles

MOMENTUM = ("p0", "px", "py", "pz")
INHERITED = ("t", "x", "y", "z", "spectator")
IDENTITY = ("pdgcode", "baryon_number", "charge", "strangeness")


def decay(hadrons: Particles, seed: int = 1) -> Particles:
    """Decay all resonances, and return the stable hadrons and photons.

    A resonance decays at the invariant mass of its four-momentum, through the channels open at
    that mass, with flat phase space. Four-momentum, baryon number, charge and strangeness are
    conserved. Products take the position and the spectator flag of their ancestor, and follow
    the hadrons that were already stable. Σ⁰ decays; η, π⁰ and weakly decaying hadrons do not.

    Raises ValueError for a PDG code that is not in the hadron table, and for a resonance that is
    too light for all of its channels.
    """
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    return _chains().decay(hadrons, np.random.default_rng(seed))


class Chains:
    """The tables that decays need, built once."""

    def __init__(self) -> None:
        species = hadron_table.species()
        self._splits = Splits(species)
        self._masses = DaughterMasses(species, self._splits)
        self._identity = {
            name: np.array([getattr(s, name) for s in species], np.int32) for name in IDENTITY
        }
        self._by_code = np.argsort(self._identity["pdgcode"])
        self._sorted_codes = self._identity["pdgcode"][self._by_code]

    def decay(self, hadrons: Particles, random: np.random.Generator) -> Particles:
        nodes = self._nodes(hadrons.pdgcode)
        is_unstable = self._splits.is_unstable[nodes]
        kept, resonances = (~is_unstable).nonzero()[0], is_unstable.nonzero()[0]
        momenta = np.array([hadrons[name][resonances] for name in MOMENTUM])
        nodes = nodes[resonances]
        masses = self._checked_masses(nodes, momenta, resonances)
        nodes, momenta, ancestors = self._follow(nodes, masses, momenta, resonances, random)

        origins = np.concatenate([kept, ancestors])
        columns = {name: hadrons[name][origins] for name in INHERITED}
        for name, values in zip(MOMENTUM, momenta, strict=True):
            columns[name] = np.concatenate([hadrons[name][kept], values])
        for name, of_species in self._identity.items():
            columns[name] = np.concatenate([hadrons[name][kept], of_species[nodes]])
        return Particles(**columns, test_particles=hadrons.test_particles)

    def _follow(
        self,
        nodes: NDArray[np.intp],
        masses: Floats,
        momenta: Floats,
        ancestors: NDArray[np.intp],
        random: np.random.Generator,
    ) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
        """Return the species, four-momenta and ancestors of the stable ends of the chains."""
        generations = [(nodes, momenta, ancestors)]
        while len(nodes):
            daughters = self._splits.choose(nodes, masses, random)
            daughter_masses = self._masses.draw(masses, daughters, random)
            momenta = split_momenta(momenta, masses, daughter_masses, random)
            nodes, ancestors = daughters.ravel(), np.concatenate([ancestors, ancestors])
            generations.append((nodes, momenta, ancestors))

            unstable = self._splits.is_unstable[nodes].nonzero()[0]
            nodes, ancestors = nodes[unstable], ancestors[unstable]
            masses, momenta = daughter_masses.take(unstable), momenta.take(unstable, axis=1)

        nodes, momenta, ancestors = (
            np.concatenate(parts, axis=-1) for parts in zip(*generations, strict=True)
        )
        stable = (~self._splits.is_unstable[nodes]).nonzero()[0]
        return nodes[stable], momenta.take(stable, axis=1), ancestors[stable]

    def _nodes(self, codes: NDArray[np.int32]) -> NDArray[np.intp]:
        nodes = self._by_code.take(self._sorted_codes.searchsorted(codes), mode="clip")
        is_unknown = self._identity["pdgcode"][nodes] != codes
        if is_unknown.any():
            first = is_unknown.argmax()
            raise ValueError(
                f"PDG code {codes[first]} of hadron {first} is not in the hadron table"
            )
        return nodes

    def _checked_masses(
        self, nodes: NDArray[np.intp], momenta: Floats, positions: NDArray[np.intp]
    ) -> Floats:
        with np.errstate(all="ignore"):
            squares = momenta**2
            masses: Floats = np.sqrt(squares[0] - squares[1] - squares[2] - squares[3])
        is_physical = np.isfinite(masses) & (momenta[0] > 0)
        can_decay = is_physical & (masses > self._splits.lowest_threshold[nodes])
        if can_decay.all():
            return masses

        first = can_decay.argmin()
        species = hadron_table.species()[nodes[first]]
        fault = (
            f"its mass of {masses[first]:.6f} GeV is not above its lowest threshold, "
            f"{self._splits.lowest_threshold[nodes[first]]:.6f} GeV"
            if is_physical[first]
            else f"{momenta[:, first].tolist()} GeV is not the four-momentum of a massive particle"
        )
        raise ValueError(
            f"hadron {positions[first]}, {species.name} (PDG code {species.pdgcode}), "
            f"cannot decay: {fault}"
        )


@cache
def _chains() -> Chains:
    return Chains()


def split_momenta(
    parent: Floats, mass: Floats, daughter_masses: Floats, random: np.random.Generator
) -> Floats:
    """Split four-momenta, shape (4, n), isotropically. The n first daughters precede the others."""
    count = len(mass)
    mass_sum = daughter_masses[0] + daughter_masses[1]
    mass_difference = daughter_masses[0] - daughter_masses[1]
    momentum = np.sqrt(momentum_squared(np.maximum(mass - mass_sum, 0), mass_sum, mass_difference))
    rest_energy = 0.5 * (mass + mass_sum * mass_difference / mass)

    cosine, azimuth = random.uniform(-1, 1, (2, count))
    azimuth *= np.pi
    transverse = momentum * np.sqrt(1 - cosine**2)
    at_rest = np.array(
        [transverse * np.cos(azimuth), transverse * np.sin(azimuth), momentum * cosine]
    )

    daughters = np.empty((4, 2 * count))
    energy = (parent[0] * rest_energy + (parent[1:] * at_rest).sum(axis=0)) / mass
    daughters[0, :count] = energy
    daughters[1:, :count] = at_rest + parent[1:] * ((rest_energy + energy) / (parent[0] + mass))
    daughters[:, count:] = parent - daughters[:, :count]
    return daughters

"""Hadrons as SMASH's List modus takes them without dropping, changing or refusing one."""

from dataclasses import replace

import numpy as np

from spinodal.decays import decay
from spinodal.particles import Particles

#: h₁(1415), Δ(1600) and a₂(1700), which SMASH 3.3 would drop.
UNKNOWN_CODES = (10333, 31114, 32114, 32214, 32224, 9000115, 9000215)
#: SMASH resets a stable particle to the one mass that it has for the multiplet.
STABLE_MASSES = {
    0.0: (22,),
    0.138: (111, 211),
    0.494: (311, 321),
    0.548: (221,),
    0.938: (2112, 2212),
    1.116: (3122,),
    1.189: (3112, 3212, 3222),
    1.318: (3312, 3322),
    1.672: (3334,),
}
#: The largest shift along each axis, in fm, of a hadron that shares its point with another.
MAX_SHIFT = 0.05
# The file has this many decimals of a position or a mass, and SMASH compares as many.
_DECIMALS = 6


def for_smash(hadrons: Particles, seed: int) -> Particles:
    """Decay what SMASH does not know, use its masses, and give each hadron its own point."""
    unknown = np.isin(abs(hadrons.pdgcode), UNKNOWN_CODES)
    parts = [hadrons[~unknown], decay(hadrons[unknown], seed)]
    known = Particles.from_records(
        np.concatenate([part.to_records() for part in parts]), hadrons.test_particles
    )
    return _apart(_on_shell(known), np.random.default_rng([seed, 1]))


def _on_shell(hadrons: Particles) -> Particles:
    mass = hadrons.mass.round(_DECIMALS)
    for stable_mass, pdgcodes in STABLE_MASSES.items():
        mass[np.isin(abs(hadrons.pdgcode), pdgcodes)] = stable_mass
    return replace(hadrons, p0=np.sqrt(mass**2 + hadrons.px**2 + hadrons.py**2 + hadrons.pz**2))


def _apart(hadrons: Particles, random: np.random.Generator) -> Particles:
    points = np.column_stack([hadrons.t, hadrons.x, hadrons.y, hadrons.z]).round(_DECIMALS)
    while len(firsts := np.unique(points, axis=0, return_index=True)[1]) < len(points):
        others = np.delete(np.arange(len(points)), firsts)
        points[others, 1:] += random.uniform(-MAX_SHIFT, MAX_SHIFT, (len(others), 3))
        points = points.round(_DECIMALS)
    t, x, y, z = points.T
    return replace(hadrons, t=t, x=x, y=y, z=z)

"""Resonance decays against kinematics, isospin and the hadron table."""

import numpy as np

from spinodal import _core, hadrons
from spinodal.arrays import Floats
from spinodal.decays import decay
from spinodal.particles import Particles
from spinodal.plots import Curve, Plot
from spinodal.sampling import gas_state, sample
from spinodal.validation import thermal
from spinodal.validation.result import Result

_MOMENTA = "p0", "px", "py", "pz"
_ENERGY, _DENSITY = 0.586, 0.3


def kinematics(quick: bool) -> Result:
    """A thermal gas, decayed: what each chain conserves, and the Δ⁺⁺'s πN mass spectrum."""
    volume = 1e5 if quick else 1e6
    gas = thermal.elements(_ENERGY, _DENSITY, np.zeros(3), np.array([volume, 0, 0, 0]), (5, 2, 0))
    parents = _numbered(sample(gas, conserve="none"))
    daughters = decay(parents)
    result = Result()
    for name in (*_MOMENTA, "baryon_number", "charge", "strangeness"):
        gap = abs(_by_parent(daughters, daughters[name]) - parents[name]).max()
        result.at_most(f"largest change of {name} in one decay chain", gap, 1e-9)
    stable = [species.pdgcode for species in hadrons.species() if not species.channels]
    result.at_most("resonances left", np.isin(daughters.pdgcode, stable, invert=True).sum(), 0)

    delta = hadrons.find(2224)
    pairs = np.array([_by_parent(daughters, daughters[name]) for name in _MOMENTA])
    pairs = pairs[:, parents.pdgcode == delta.pdgcode]
    state = gas_state(_ENERGY, _DENSITY, 0.4 * _DENSITY)
    expected = volume * thermal.densities(delta, state)[0].reshape(20, -1).sum(axis=1)
    mass = np.sqrt(pairs[0] ** 2 - (pairs[1:] ** 2).sum(axis=0))
    edges = np.linspace(delta.min_mass, delta.max_mass, 21)
    result.compare_histogram("Δ⁺⁺", "mass of π⁺ p (GeV)", mass, edges, expected)

    count = int(volume) // 10
    pions = decay(_at_rest(2224, delta.mass, count))
    pions = pions[pions.pdgcode == 211]
    size = np.sqrt(pions.px**2 + pions.py**2 + pions.pz**2)
    proton, pion = hadrons.find(2212).mass, hadrons.find(211).mass
    exact = np.sqrt(((delta.mass**2 + pion**2 - proton**2) / (2 * delta.mass)) ** 2 - pion**2)
    result.at_most("Δ⁺⁺ at rest: gap from the two-body momentum", abs(size - exact).max(), 1e-9)
    result.compare_histogram(
        "π⁺ from Δ⁺⁺", "cos θ", pions.pz / size, np.linspace(-1, 1, 21), np.full(20, count / 20)
    )
    return result


def branching(quick: bool) -> Result:
    """Isospin ratios, and how often each channel with stable products is taken."""
    count = 20_000 if quick else 200_000
    result = Result(
        plots=[
            Plot("expected", "decayed", [Curve("equal", [1, count], [1, count], None, True)], "xy")
        ]
    )
    for code, favoured, other in (2214, 111, 211), (2114, 111, -211):
        final = decay(_at_rest(code, hadrons.find(code).mass, count), seed=code).pdgcode
        seen = np.array([(final == favoured).sum(), (final == other).sum()])
        result.counts_match(
            f"{hadrons.find(code).name}: π⁰ and charged π as 2:1",
            seen,
            seen.sum() * np.array([2, 1]) / 3,
        )

    table = hadrons.species()
    # A daughter's code stands for a random number, so that a sum tells the channel.
    tags = np.random.default_rng(0).integers(1, 2**40, len(table))
    codes = np.array([species.pdgcode for species in table])
    order = np.argsort(codes)
    for code in 223, 323, 333, 3324:
        parent = hadrons.find(code)
        daughters = decay(_at_rest(code, parent.mass, count), seed=code)
        sums = _by_parent(daughters, tags[order[np.searchsorted(codes[order], daughters.pdgcode)]])
        # Channels with a resonance among their products end in one of the others, or in none.
        direct = [c for c in parent.channels if not any(table[i].channels for i in c.products)]
        ratios: dict[int, float] = {int(tags[c.products].sum()): c.ratio for c in direct}
        fed = {
            int(tags[c.products].sum())
            for c in direct
            if len(c.products) > 2 and len(direct) < len(parent.channels)
        }
        clean = sorted(ratios.keys() - fed)
        seen, expected = np.transpose([((sums == tag).sum(), count * ratios[tag]) for tag in clean])
        result.counts_match(f"channels of {parent.name}", seen, expected)
        result.plots[0].curves.append(Curve(parent.name, expected[seen > 0], seen[seen > 0]))
    return result


def _numbered(parents: Particles) -> Particles:
    """Daughters inherit their parent's position, so x can carry its number."""
    records = parents.to_records()
    records["x"] = np.arange(len(records))
    return Particles.from_records(records)


def _by_parent(daughters: Particles, values: np.typing.ArrayLike) -> Floats:
    return np.bincount(daughters.x.astype(int), np.asarray(values, float)).astype(float)


def _at_rest(code: int, mass: float, count: int) -> Particles:
    species = hadrons.find(code)
    records = np.zeros(count, _core.particle_dtype)
    for name in "pdgcode", "baryon_number", "charge", "strangeness":
        records[name] = getattr(species, name)
    records["p0"] = mass
    return _numbered(Particles.from_records(records))

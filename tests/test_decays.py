"""Decays against analytic kinematics and slow, obvious phase-space calculations."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from spinodal import hadrons
from spinodal.decays import decay
from spinodal.particles import COLUMNS, Particles

SPECIES = hadrons.species()
RESONANCES = [s for s in SPECIES if s.channels]
STABLE_CODES = [s.pdgcode for s in SPECIES if not s.channels]
MOMENTUM = ("p0", "px", "py", "pz")
CHARGES = ("baryon_number", "charge", "strangeness")
# The chance that one statistical comparison fails although the code is right.
FALSE_ALARM = 1e-4


def mass_of(code):
    return hadrons.find(code).mass


def make(codes, masses=None, momentum=(0, 0, 0), copies=1):
    """Hadrons whose time is their index, by which their products are recognised."""
    species = [hadrons.find(code) for code in np.atleast_1d(codes)]
    masses = np.repeat([s.mass for s in species] if masses is None else masses, copies)
    p = np.broadcast_to(momentum, (len(masses), 3)).T
    index = np.arange(len(masses))
    return Particles(
        *(index, index + 0.25, -index, index / 2),
        *(np.sqrt(masses**2 + (p**2).sum(axis=0)), *p),
        **{
            name: np.repeat([getattr(s, name) for s in species], copies)
            for name in ("pdgcode", *CHARGES)
        },
        spectator=index % 3 == 0,
    )


def final_states(final, *codes):
    """Four-momenta [product, component, parent] of the parents that ended as exactly `codes`."""
    final = final[np.lexsort((final.pdgcode, final.t))]
    counts = np.bincount(final.t.astype(int))
    rows = (counts.cumsum() - counts)[counts == len(codes), None] + np.arange(len(codes))
    rows = rows[(final.pdgcode[rows] == sorted(codes)).all(axis=1)]
    rows = rows[:, np.argsort(np.argsort(codes, kind="stable"))]
    return np.array([final[name][rows] for name in MOMENTUM]).transpose(2, 0, 1)


def invariant_mass(p):
    return np.sqrt(np.maximum(p[0] ** 2 - (p[1:] ** 2).sum(axis=0), 0))


def two_body_momentum(mass, first, second):
    kallen = (mass**2 - (first + second) ** 2) * (mass**2 - (first - second) ** 2)
    return np.sqrt(np.where(mass > first + second, kallen, 0)) / (2 * mass)


def assert_follows_density(values, grid, density):
    cumulative = np.concatenate([[0], np.cumsum(density[1:] + density[:-1])])
    result = stats.kstest(values, lambda x: np.interp(x, grid, cumulative / cumulative[-1]))
    assert result.pvalue > FALSE_ALARM


def assert_follows_weighted(values, reference, weights):
    """Compare in twenty equally filled bins, with the errors of both samples."""
    edges = np.quantile(values, np.linspace(0, 1, 21)[1:-1])
    found = np.bincount(np.digitize(values, edges)) / len(values)
    bins, weights = np.digitize(reference, edges), weights / weights.sum()
    variance = found / len(values) + np.bincount(bins, weights**2)
    chi_squared = ((found - np.bincount(bins, weights)) ** 2 / variance).sum()
    assert stats.chi2.sf(chi_squared, 19) > FALSE_ALARM


def assert_conserved(parents, final):
    ancestor = final.t.astype(int)
    assert np.isin(final.pdgcode, STABLE_CODES).all()
    for name in MOMENTUM:
        error = np.bincount(ancestor, final[name], len(parents)) - parents[name]
        assert (abs(error) <= 1e-14 * parents.p0).all(), name
    for name in CHARGES:
        assert (np.bincount(ancestor, final[name], len(parents)) == parents[name]).all(), name
    for name in ("x", "y", "z", "spectator"):
        assert (final[name] == parents[name][ancestor]).all(), name
    for code in np.unique(final.pdgcode):
        of_kind, species = final[final.pdgcode == code], hadrons.find(code)
        scale = parents.p0[of_kind.t.astype(int)] ** 2
        assert (abs(of_kind.mass**2 - species.mass**2) < 1e-11 * scale).all(), species.name
        assert (of_kind.p0 > 0).all()
        assert all((of_kind[name] == getattr(species, name)).all() for name in CHARGES)


@pytest.mark.parametrize("mass", [1.08, 1.232, 2.5])
def test_two_body_momentum_follows_from_the_actual_mass(mass):
    proton, pion = final_states(decay(make(2224, [mass], copies=100)), 2212, 211)
    assert proton.shape == (4, 100)
    expected = two_body_momentum(mass, mass_of(2212), mass_of(211))
    np.testing.assert_allclose(np.linalg.norm(pion[1:], axis=0), expected, rtol=1e-11)


def test_delta_at_its_pole_gives_the_published_momentum():
    final = decay(make(2224))
    np.testing.assert_allclose(np.hypot(np.hypot(final.px, final.py), final.pz), 0.227, atol=5e-4)


def test_moving_parent_decays_isotropically_in_its_rest_frame():
    momentum = np.array([0.9, -2.0, 1.4])
    _, pion = final_states(decay(make(2224, momentum=momentum, copies=20_000)), 2212, 211)
    u = momentum / 1.232
    gamma = np.sqrt(1 + u @ u)
    x, y, z = (np.eye(3) + np.outer(u, u) / (1 + gamma)) @ pion[1:] - np.outer(u, pion[0])
    cosine, azimuth = z / np.sqrt(x**2 + y**2 + z**2), np.arctan2(y, x)
    counts = np.histogram2d(cosine, azimuth, 8, [(-1, 1), (-np.pi, np.pi)])[0]
    assert stats.chisquare(counts.ravel()).pvalue > FALSE_ALARM


def test_pion_nucleon_mass_is_the_mass_of_the_delta():
    masses = np.linspace(1.08, 1.8, 500)
    parents = make([2224] * len(masses), masses, momentum=(0.3, 0, -1))
    proton, pion = final_states(decay(parents), 2212, 211)
    np.testing.assert_allclose(invariant_mass(proton + pion), masses, rtol=1e-13)


@pytest.mark.parametrize(
    ("parent", "favoured", "other"),
    [(2214, (2212, 111), (2112, 211)), (2114, (2112, 111), (2212, -211))],
)
def test_delta_isospin_ratio_is_two_to_one(parent, favoured, other):
    final = decay(make(parent, copies=30_000))
    first, second = (final_states(final, *codes).shape[-1] for codes in (favoured, other))
    assert stats.binomtest(first, first + second, 2 / 3).pvalue > FALSE_ALARM


@pytest.mark.parametrize(("parent", "mass"), [(223, 0.78266), (225, 1.275), (225, 0.9)])
def test_branching_frequencies_among_the_open_channels(parent, mass):
    final = decay(make(parent, [mass], copies=50_000))
    channels = [c for c in hadrons.find(parent).channels if c.threshold < mass]
    counts = [
        final_states(final, *(SPECIES[i].pdgcode for i in c.products)).shape[-1] for c in channels
    ]
    assert sum(counts) == 50_000
    ratios = np.array([c.ratio for c in channels])
    assert stats.chisquare(counts, 50_000 * ratios / ratios.sum()).pvalue > FALSE_ALARM


def test_eta_appears_only_above_its_threshold():
    threshold = mass_of(2212) + mass_of(221)
    assert 221 not in decay(make(22212, [threshold - 1e-6], copies=1000)).pdgcode
    assert 221 in decay(make(22212, [threshold + 1e-6], copies=1000)).pdgcode


def test_chain_through_sigma_zero_ends_in_lambda_and_photon():
    final = decay(make(13122, copies=9000))
    hyperon, photon, _ = final_states(final, 3122, 22, 111)
    np.testing.assert_allclose(invariant_mass(hyperon + photon), mass_of(3212), rtol=1e-12)
    assert stats.binomtest(photon.shape[-1], 9000, 1 / 3).pvalue > FALSE_ALARM


@pytest.mark.parametrize(("parent", "codes"), [(223, (211, 111, -211)), (331, (211, 221, -211))])
def test_dalitz_plot_is_flat(parent, codes):
    a, b, c = final_states(decay(make(parent, copies=60_000)), *codes)
    total, masses = mass_of(parent), np.array([mass_of(code) for code in codes])[:, None]

    # The plot is linear in two energies. Its inside is where the momenta can form a triangle.
    energies = masses + np.random.default_rng(1).uniform(0, total - masses.sum(), (3, 600_000))
    energies[2] = total - energies[0] - energies[1]
    energies = energies[:, energies[2] > masses[2]]
    momenta = np.sqrt(energies**2 - masses**2)
    flat = energies[:, 2 * momenta.max(axis=0) < momenta.sum(axis=0)]

    edges = [np.linspace(energy.min(), energy.max(), 9) for energy in flat[:2]]
    table = np.array([np.histogram2d(*e, edges)[0].ravel() for e in ((a[0], b[0]), flat[:2])])
    assert stats.chi2_contingency(table[:, table[1] > 100]).pvalue > FALSE_ALARM
    assert (
        stats.kstest(c[3] / np.linalg.norm(c[1:], axis=0), "uniform", (-1, 2)).pvalue > FALSE_ALARM
    )


def test_four_body_phase_space():
    """Two momenta are drawn in a box, with weight 1/E each; the other two add p*/m."""
    codes, total = (211, -211, 111, 111), 0.95
    products = final_states(decay(make(225, [total], copies=400_000)), *codes)
    random = np.random.default_rng(1)

    for i, j in combinations(range(4), 2):
        masses = np.array([mass_of(codes[k]) for k in (i, j)])
        others = [mass_of(codes[k]) for k in range(4) if k not in (i, j)]
        largest = two_body_momentum(total, masses, sum(others) + masses[::-1]).max()
        p = random.uniform(-largest, largest, (2, 3, 500_000))
        energies = np.sqrt(masses[:, None] ** 2 + (p**2).sum(axis=1))
        pair = np.vstack([energies.sum(axis=0), p.sum(axis=0)])
        rest = invariant_mass(np.vstack([np.maximum(total - pair[0], 0), pair[1:]]))
        inside = rest > sum(others)
        pair, rest, energies = pair[:, inside], rest[inside], energies[:, inside]
        weights = two_body_momentum(rest, *others) / rest / energies.prod(axis=0)

        found = invariant_mass(products[i] + products[j])
        assert_follows_weighted(found, invariant_mass(pair), weights)
        assert_follows_weighted(products[i, 0], energies[0], weights)


@pytest.mark.parametrize("mass", [0.6, 0.95778])
def test_broad_daughter_follows_its_line_shape_times_phase_space(mass):
    plus, minus, _ = final_states(decay(make(331, [mass], copies=60_000)), 211, -211, 22)
    # η′ → ω γ adds to the same final state, at the level of one in a thousand.
    rho = hadrons.find(113)
    grid = np.linspace(rho.min_mass, mass, 4000)
    density = rho.line_shape(grid) * two_body_momentum(mass, grid, 0)
    assert_follows_density(invariant_mass(plus + minus), grid, density)


def test_two_broad_daughters_share_the_available_energy():
    """f₂(1950) → K* K̄*, at a mass that leaves both below their poles."""
    final = decay(make(9050225, [1.7], copies=200_000))
    kaon, pion, _, _ = final_states(final, 321, -211, -321, 211)
    assert kaon.shape[-1] > 10_000
    # Which pion goes with which kaon is certain, since K⁺ π⁺ is no resonance.
    k_star = hadrons.find(313)
    grid = np.linspace(k_star.min_mass, k_star.max_mass, 1000)
    shape = k_star.line_shape(grid)
    density = shape * (two_body_momentum(1.7, grid[:, None], grid) @ shape)
    assert_follows_density(invariant_mass(kaon + pion), grid, density)


def test_broad_daughter_among_three():
    """a₀(1450) → ω π π, with the ω recognised in π⁰ γ. The mass is too low for η′ π to mimic it."""
    final = decay(make(10111, [1.08], copies=200_000))
    neutral, photon, _, _ = final_states(final, 111, 22, 211, -211)
    omega_mass = invariant_mass(neutral + photon)
    omega, pion = hadrons.find(223), mass_of(211)
    grid, pair = np.linspace(omega.min_mass, omega.max_mass, 1000), np.linspace(2 * pion, 0.4, 1000)
    phase_space = two_body_momentum(1.08, grid[:, None], pair) @ two_body_momentum(pair, pion, pion)
    assert_follows_density(omega_mass, grid, omega.line_shape(grid) * phase_space)


@pytest.mark.parametrize("mass", ["min_mass", "mass", "max_mass", "far above"])
def test_every_resonance_decays_and_conserves(mass):
    masses = [getattr(s, mass, 2 * s.max_mass) for s in RESONANCES]
    parents = make([s.pdgcode for s in RESONANCES], masses, (0.4, -0.2, 1.5), copies=50)
    assert_conserved(parents, decay(parents))


@pytest.mark.parametrize("excess", [2e-9, 1e-6, 1e-3])
def test_every_channel_just_above_its_threshold(excess):
    codes, masses = zip(
        *((s.pdgcode, c.threshold + excess) for s in RESONANCES for c in s.channels), strict=True
    )
    parents = make(codes, masses, copies=5)
    assert_conserved(parents, decay(parents))


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(SPECIES), st.floats(0, 1.5), st.tuples(*[st.floats(-20, 20)] * 3)
        ).filter(lambda hadron: hadron[0].mass > 0),
        min_size=1,
        max_size=30,
    ),
    st.integers(0, 2**64 - 1),
)
def test_any_event_conserves(event, seed):
    parents = make(
        [s.pdgcode for s, _, _ in event],
        [s.min_mass + reach * (s.max_mass - s.min_mass) for s, reach, _ in event],
        [momentum for _, _, momentum in event],
    )
    assert_conserved(parents, decay(parents, seed))


def test_seed_decides_the_result_and_the_input_is_untouched():
    parents = replace(make([2212, 223, 12212], copies=20), test_particles=20)
    before = parents.to_records()
    first, other, again = (decay(parents, seed) for seed in (0, 2**64 - 1, np.uint64(0)))
    assert np.array_equal(first.to_records(), again.to_records())
    assert not np.array_equal(first.px, other.px)
    assert np.array_equal(parents.to_records(), before)
    assert first.test_particles == 20


@pytest.mark.parametrize("count", [0, len(STABLE_CODES)])
def test_stable_hadrons_and_empty_events_pass_through(count):
    parents = make(STABLE_CODES, momentum=(0.1, 0.2, 0.3))[:count]
    final = decay(parents)
    assert np.array_equal(final.to_records(), parents.to_records())
    assert not any(np.shares_memory(final[name], parents[name]) for name in COLUMNS)


@pytest.mark.parametrize("code", [0, 310, -111, 1000822080, -(2**31)])
def test_unknown_code_is_named(code):
    with pytest.raises(ValueError, match=f"PDG code {code} of hadron 1 is not in the hadron table"):
        decay(replace(make([2212, 211]), pdgcode=[2212, code]))


def test_resonance_below_every_threshold_is_named():
    with pytest.raises(ValueError, match=r"hadron 1, Delta\(1232\)\+\+ .*2224.*1\.05.*1\.0778"):
        decay(make([2212, 2224], [0.938, 1.05]))


@pytest.mark.parametrize("energy", [np.nan, np.inf, -3.0, 0.5])
def test_impossible_four_momentum_is_refused(energy):
    with pytest.raises(ValueError, match=r"rho\(770\)0 .* is not the four-momentum"):
        decay(replace(make(113, momentum=(0, 0, 1)), p0=[energy]))


@pytest.mark.parametrize("seed", [-1, 2**64])
def test_seed_out_of_range_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be"):
        decay(make(113), seed)

"""The sampler. Yields, spectra and cumulants are among the checks of test_validation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from spinodal import decay, hadrons, sample
from spinodal.features import RAPIDITY_EDGES
from spinodal.sampling import expectation, gas_state
from spinodal.validation.thermal import elements

CHARGES = "baryon_number", "charge", "strangeness"


def totals(particles):
    emitted = particles[~particles.spectator]
    return tuple(emitted[name].sum() for name in CHARGES)


def one_element(energy, density, volume, charges):
    return elements(energy, density, np.zeros(3), np.array([volume, 0, 0, 0]), charges)


@pytest.mark.parametrize("test_particles", [1, 3, 20, 500])
def test_every_sample_has_the_exact_charges_and_spectators(fluid, history, test_particles):
    for number in range(3):
        drawn = sample(history.surface, test_particles, number=number)
        expected = tuple(test_particles * total for total in fluid.charges)
        assert totals(drawn) == totals(decay(drawn)) == expected
        assert drawn.spectator.sum() == test_particles * len(fluid.spectators)
        assert drawn.test_particles == test_particles


@given(
    st.floats(1e-6, 1),
    st.floats(0.5, 5),
    st.integers(-8, 40).filter(bool),
    st.floats(0, 1),
    st.integers(1, 30),
    st.integers(0, 2**53),
)
def test_any_matter_gives_exact_charges(energy, per_baryon, baryons, proton_share, tests, seed):
    charges = (baryons, round(proton_share * baryons), 0)
    density = np.sign(baryons) * energy / per_baryon
    drawn = sample(one_element(energy, density, baryons / density, charges), tests, seed)
    assert totals(drawn) == tuple(tests * total for total in charges)
    assert np.isfinite(drawn.rapidity).all()


def test_exact_charges_bias_nothing_against_brute_force_rejection():
    """The element expects other totals than are asked for, which a biased method would show."""
    charges, draws, tries = (2, 1, 0), 6000, 120_000
    surface = one_element(0.586, 0.2, 13, charges)

    def observe(particles, owner, count):
        kinds = [particles.pdgcode == code for code in (2212, 2112, 211, -211, 111)]
        weights = [*kinds, particles.strangeness != 0, np.ones(len(particles)), particles.p0]
        return np.array([np.bincount(owner, weight, count) for weight in weights]).T

    exact = [sample(surface, number=number) for number in range(draws)]
    exact = np.concatenate([observe(drawn, np.zeros(len(drawn), int), 1) for drawn in exact])
    # Dealing one large Poisson sample out at random gives independent Poisson samples.
    free = sample(one_element(0.586, 0.2, 13 * tries, charges), conserve="none")
    owner = np.random.default_rng(1).integers(tries, size=len(free))
    sums = np.array([np.bincount(owner, free[name], tries) for name in CHARGES]).T
    rejected = observe(free, owner, tries)[(sums == charges).all(axis=1)]

    assert len(rejected) > 2000
    for ours, theirs in zip(exact.T[:-1], rejected.T[:-1], strict=True):
        top = np.quantile(theirs, 0.99)
        table = np.array(
            [
                np.bincount(np.minimum(v, top).astype(int), minlength=int(top) + 1)
                for v in (ours, theirs)
            ]
        )
        assert stats.chi2_contingency(table[:, table.sum(axis=0) > 0]).pvalue > 1e-3
    assert stats.ks_2samp(exact[:, -1], rejected[:, -1]).pvalue > 1e-3


def test_matter_below_the_ground_state_keeps_its_baryons_and_books_the_energy():
    surface = one_element(0.13, 0.153, 1000 / 0.153, (1000, 500, 0))
    drawn = sample(surface, 20)
    assert set(drawn.pdgcode) == {2212, 2112}
    fermi_momentum = 0.19733 * (1.5 * np.pi**2 * 0.153) ** (1 / 3)
    assert np.mean(drawn.px**2 + drawn.py**2 + drawn.pz**2) == pytest.approx(
        0.6 * fermi_momentum**2, rel=0.02
    )
    missing = drawn.p0.sum() / 20 - 1000 * 0.13 / 0.153
    assert expectation(surface).energy_terms.ground_state == pytest.approx(missing, rel=0.01)


def test_inflow_is_taken_from_the_outflow_that_resembles_it():
    """Forward: 30 baryons leave, 20 come back. Backward: 10 leave. So each side emits 10."""
    flows = np.array([[0, 0, 3], [0, 0, 3], [0, 0, -3]])
    normals = np.outer([30, -20, 10], [1, 0, 0, 0]) / (0.1 * np.hypot(1, 3))
    drawn = sample(elements(0.11, 0.1, flows, normals, (20, 8, 0)), 2000)
    assert drawn.baryon_number[drawn.pz > 0].sum() / 2000 == pytest.approx(10, abs=0.2)


def test_the_expectation_is_the_mean_of_many_samples(history):
    expected = expectation(history.surface)
    final = decay(sample(history.surface, 1000))
    final = final[~final.spectator]
    assert final.p0.sum() / 1000 == pytest.approx(expected.energy, rel=0.003)
    baryons = np.histogram(final.rapidity, RAPIDITY_EDGES, weights=final.baryon_number)[0] / 1000
    np.testing.assert_allclose(baryons, expected.rapidity, atol=0.02 * baryons.max())
    assert baryons[25:35].sum() == pytest.approx(expected.rapidity[25:35].sum(), rel=0.008)


def test_hadrons_are_on_shell_and_no_two_share_a_place(history):
    drawn = sample(history.surface, 20)
    drawn = drawn[~drawn.spectator]
    ranges = {s.pdgcode: (s.min_mass - 1e-9, s.max_mass + 1e-9) for s in hadrons.species()}
    low, high = np.transpose([ranges[code] for code in drawn.pdgcode])
    assert ((drawn.mass > low) & (drawn.mass < high)).all()
    assert len(np.unique(drawn.x)) == len(drawn)
    assert drawn.t.min() == 0


def test_the_seed_and_number_decide_a_sample(history):
    first, again, *others = (
        sample(history.surface, seed=seed, number=number).px.tolist()
        for seed, number in [(0, 0), (0, 0), (1, 0), (0, 1)]
    )
    assert first == again
    assert first not in others


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: sample(s, 0), "test_particles"),
        (lambda s: sample(s, 1.5), "test_particles"),
        (lambda s: sample(s, seed=-1), "seed"),
        (lambda s: sample(s, conserve="energy"), "conserve"),
        (lambda s: sample(one_element(0.5, 0.3, 1e12, (5, 2, 0)), conserve="none"), "memory"),
        (lambda s: sample(one_element(0.5, 0.3, -1, (5, 2, 0))), "cannot emit"),
        (lambda s: gas_state(50, 0.1, 0.04), "no hadron gas"),
    ],
)
def test_bad_arguments_are_named(history, call, message):
    with pytest.raises(ValueError, match=message):
        call(history.surface)

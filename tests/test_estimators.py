"""Cumulants of plain numbers, against exact enumerations, SciPy and known distributions."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from spinodal.analysis import UndeterminedError, cumulants, reach


def exact_cumulants(values, chances):
    mean = chances @ values
    m2, m3, m4 = (chances @ (values - mean) ** n for n in (2, 3, 4))
    return np.array([mean, m2, m3, m4 - 3 * m2**2])


@given(st.lists(st.integers(-50, 50), min_size=5, max_size=40), st.integers(-(10**6), 10**6))
def test_independent_samples_give_the_k_statistics(values, shift):
    expected = [stats.kstat(values, n) + shift * (n == 1) for n in (1, 2, 3, 4)]
    assert cumulants(np.add(values, shift)).value == pytest.approx(expected, rel=1e-7, abs=1e-5)


def test_groups_of_unequal_size_leave_no_bias():
    # Each group is of one of two kinds, and all of its samples have that kind's value.
    sizes, levels, chances = [1, 2, 3, 1, 4], np.array([0.0, 3.0]), np.array([0.7, 0.3])
    groups = np.repeat(np.arange(5), sizes)
    mean, naive = 0, 0
    for kinds in itertools.product((0, 1), repeat=5):
        values, chance = np.repeat(levels[list(kinds)], sizes), chances[list(kinds)].prod()
        mean += chance * cumulants(values, groups).value
        naive += chance * stats.kstat(values, 2)
    assert mean == pytest.approx(exact_cumulants(levels, chances))
    assert naive < 0.85 * mean[1]


def test_orders_five_and_six_have_no_bias():
    chance = 0.25
    mean = sum(
        stats.binom.pmf(k, 7, chance) * cumulants([1] * k + [0] * (7 - k), order=6).value
        for k in range(8)
    )
    v = chance * (1 - chance)
    assert mean[4:] == pytest.approx(
        [v * (1 - 2 * chance) * (1 - 12 * v), v - 30 * v**2 + 120 * v**3]
    )


@pytest.mark.parametrize("binned", [False, True])
def test_errors_are_those_of_leaving_out_each_group(binned):
    random = np.random.default_rng(1)
    groups = np.repeat(np.arange(30), random.integers(1, 4, 30))
    values = random.gamma(2, size=len(groups)) + groups % 7
    bins = random.integers(2, size=len(groups)) * binned
    without = np.array(
        [
            cumulants(values[groups != g], groups[groups != g], bins=bins[groups != g]).value
            for g in range(30)
        ]
    )
    found = cumulants(values, [f"state {g}" for g in groups], bins=bins)
    assert found.error == pytest.approx(np.sqrt(29 * without.var(axis=0)))


def test_the_delta_theorem_matches_its_textbook_formulas():
    values = np.random.default_rng(2).gamma(3, size=5000)
    m = [np.mean((values - values.mean()) ** n) for n in range(9)]
    variances = [
        m[2],
        m[4] - m[2] ** 2,
        m[6] - m[3] ** 2 - 6 * m[4] * m[2] + 9 * m[2] ** 3,
        m[8]
        - 12 * m[6] * m[2]
        - 8 * m[5] * m[3]
        - m[4] ** 2
        + 48 * m[4] * m[2] ** 2
        + 64 * m[3] ** 2 * m[2]
        - 36 * m[2] ** 4,
    ]
    assert cumulants(values, errors="delta").error == pytest.approx(
        np.sqrt(np.divide(variances, 5000))
    )


def covered(draw, truth, repeats=300, **options):
    """How often K1 to K4 and K3/K2 lie within one error of the truth."""
    random, hits = np.random.default_rng(3), []
    for _ in range(repeats):
        found = cumulants(*draw(random), **options)
        ratio = found.ratio(3, 2)
        pulls = np.append(found.value - truth, ratio.value - truth[2] / truth[1])
        hits.append(np.abs(pulls) < np.append(found.error, ratio.error))
    return np.mean(hits, axis=0)


@pytest.mark.parametrize("errors", ["resample", "delta"])
def test_errors_cover_a_skellam_distribution(errors):
    def draw(random):
        return (random.poisson(20, 3000) - random.poisson(5, 3000),)

    assert covered(draw, np.array([15, 25, 15, 25]), errors=errors) == pytest.approx(
        0.683, abs=0.08
    )


def test_only_resampling_covers_many_samples_a_surface():
    def draw(random):
        means = np.repeat(random.uniform(20, 60, 400), 20)
        return random.poisson(means), np.arange(8000) // 20

    k1, k2, k4 = 40, 40**2 / 12, -(40**4) / 120
    truth = np.array([k1, k1 + k2, k1 + 3 * k2, k1 + 7 * k2 + k4])
    assert covered(draw, truth) == pytest.approx(0.683, abs=0.08)
    assert covered(draw, truth, errors="delta")[0] < 0.3


def test_a_paired_difference_has_the_error_of_its_scatter():
    random, found = np.random.default_rng(4), []
    for _ in range(200):
        common, labels = random.normal(0, 5, 1500), np.arange(1500)
        first, second = (cumulants(common + random.normal(size=1500), labels) for _ in range(2))
        found.append((first.ratio(3, 2) - second.ratio(3, 2)).estimate())
    values, errors = np.transpose(found)
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)
    assert errors.mean() < 0.6 * first.ratio(3, 2).error


def test_results_without_common_labels_are_independent():
    values = np.random.default_rng(5).normal(size=100)
    first, second = cumulants(values), cumulants(values)
    assert (first - second).error == pytest.approx(np.sqrt(2) * first.error)


def test_factorial_cumulants_of_a_binomial_ignore_the_weights():
    counts = np.random.default_rng(6).binomial(6, 0.5, 200_000)
    found = cumulants(counts, test_particles=20)
    assert found.value[1] == pytest.approx(1.5 / 400, rel=0.02)
    exact = 6 * np.array([0.5, -(0.5**2), 2 * 0.5**3, -6 * 0.5**4])
    assert np.all(np.abs(found.factorial().value - exact) < 4 * found.factorial().error)
    assert found.factorial().error[3] < 0.1


def test_the_efficiency_correction_undoes_binomial_losses():
    random = np.random.default_rng(7)
    level = random.integers(2, size=400_000)
    seen = random.binomial([2 + 4 * level, 1 + level], 0.6)
    truth = exact_cumulants(np.array([1.0, 4.0]), np.array([0.5, 0.5]))
    found = cumulants(seen[0], antiparticles=seen[1], efficiency=0.6)
    assert np.all(np.abs(found.value - truth) < 4 * found.error)
    assert np.all(np.abs(cumulants(seen[0] - seen[1]).value - truth) > 10 * found.error)


def test_bins_remove_the_fluctuations_of_the_volume():
    random = np.random.default_rng(8)
    volume = random.integers(10, 30, 50_000)
    counts = random.poisson(volume)
    # A bin with a single event has no cumulants, and is left out.
    volume[0] = 99
    for errors in "resample", "delta":
        found = cumulants(counts, bins=volume, errors=errors)
        assert found.samples == 49_999
        assert np.all(np.abs(found.value - 19.5) < 4 * found.error)
        assert found.error[0] == pytest.approx(counts.std() / np.sqrt(50_000), rel=0.1)
    assert cumulants(counts).value[1] == pytest.approx(19.5 + 399 / 12, rel=0.03)


def test_the_reach_is_where_a_difference_has_three_errors():
    random = np.random.default_rng(9)
    first, second = (cumulants(random.normal(mean, 1, 40_000))[0] for mean in (0.3, 0))
    found = reach(first, second, 40_000)
    assert (found.single, found.paired) == pytest.approx((100, 200), rel=0.15)
    assert not found.at_least
    assert reach(second, cumulants(random.normal(0, 1, 40_000))[0], 40_000).at_least
    with pytest.raises(UndeterminedError, match="under 100"):
        reach(first, second, 99)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([], {}, "too few events"),
        ([1, 2, 3, 4], {}, "at least 5"),
        (range(20), {"groups": [0, 1] * 10}, "there are 2 in all"),
        (range(20), {"bins": range(20)}, "in one bin"),
        (range(20), {"groups": [1]}, "groups has the shape"),
        ([1, 2, np.nan, 4, 5], {}, "sample 2"),
        (np.ones((5, 5)), {}, "one number a sample"),
        (range(20), {"order": 7}, "order = 7"),
        (range(20), {"errors": "bootstrap"}, "resample or delta"),
        (range(20), {"efficiency": 0}, "efficiency = 0"),
        (range(-5, 5), {"efficiency": 0.5}, "antiparticles apart"),
    ],
)
def test_bad_input_is_named(values, options, message):
    with pytest.raises(ValueError, match=message):
        cumulants(values, **options)


def test_a_constant_has_no_ratio():
    found = cumulants([0.1] * 30)
    assert found.value == pytest.approx([0.1, 0, 0, 0], abs=1e-15)
    with pytest.raises(UndeterminedError, match="denominator zero"):
        found.ratio(3, 2)

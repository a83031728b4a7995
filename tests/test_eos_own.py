"""An equation of state from a user's function, against exact results and the built-in one."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import spatial, special

import spinodal
from spinodal import eos

HBAR_C = 0.1973269804


def built_in(temperature, n):
    return eos.two_phase().isotherm(temperature, n).free_energy_density


def classical(temperature, n):
    """A gas without antibaryons, for which p = nT and ε = n (m + 3T/2)."""
    wavelength = HBAR_C * np.sqrt(2 * np.pi / (0.94 * temperature))
    return n * (0.94 + temperature * (np.log(n * wavelength**3 / 4) - 1))


def dipped(*dips):
    """Matter whose f'' is 0.6 GeV fm³, less a Gaussian 0.04 fm⁻³ wide for each (centre, depth)."""

    def free_energy(temperature, n):
        total = n * (0.94 + 0.3 * n - 10 * temperature**2)
        for centre, depth in dips:
            x = (n - centre) / 0.04
            ramp = np.sqrt(2 * np.pi) * x * special.ndtr(x) + np.exp(-(x**2) / 2)
            total -= depth * 0.04**2 * ramp
        return total

    return free_energy


SOUND = dipped((0.75, 1))


@pytest.fixture(scope="module")
def copy():
    return eos.from_function(built_in, "copy", max_temperature=0.3)


@pytest.fixture(scope="module")
def gas():
    return eos.from_function(classical, max_temperature=0.1, max_density=1)


@given(st.floats(0, 0.29), st.floats(0, 2.4))
def test_the_built_in_free_energy_gives_the_built_in_pressure(copy, temperature, n):
    for own, model in zip((copy, copy.maxwell()), eos.partners(), strict=True):
        energy = max(model.isotherm(temperature, n).energy_density, 0)
        expected = model.pressure(energy, n)
        assert own.pressure(energy, n) == pytest.approx(expected, abs=1e-3 * energy + 1e-8)


def test_a_saved_table_reads_back_exactly(copy, tmp_path):
    copy.save(tmp_path / "My copy (2).txt")
    read = eos.from_table(tmp_path / "My copy (2).txt")
    assert (read.checksum, read.maxwell().checksum) == (copy.checksum, copy.maxwell().checksum)
    assert (read.name, read.maxwell().name) == ("my_copy_2", "my_copy_2-maxwell")
    assert len(list(tmp_path.iterdir())) == 1


def test_a_collision_evolves_as_with_the_built_in_one(copy):
    fluid = spinodal.Fluid.from_particles(spinodal.initial.cascade(projectile="Ca", target="Ca"))
    own, model = (spinodal.evolve(fluid, m, until=2, threads=1) for m in (copy, eos.two_phase()))
    np.testing.assert_allclose(own.records["moments"], model.records["moments"], rtol=1e-3)


@given(st.floats(0.005, 0.095), st.floats(-9, -0.1))
def test_a_classical_gas_is_exact_down_to_the_vacuum(gas, temperature, log_n):
    n = 10**log_n
    state = gas.isotherm(temperature, n)
    assert state.pressure == pytest.approx(n * temperature, rel=1e-4)
    assert state.energy_density == pytest.approx(n * (0.94 + 1.5 * temperature), rel=1e-4)


@pytest.mark.parametrize(("energy", "n"), [(0.7, 0.5), (1.5, 1.5)], ids=["hot", "dense"])
def test_matter_beyond_the_range_gives_no_number(gas, energy, n):
    assert gas.off_table(energy, n)
    assert np.isnan([gas.pressure(energy, n), gas.sound_speed_squared(energy, n)]).all()
    box = spinodal.Fluid.from_fields(np.full((4, 4, 4), energy), n)
    with pytest.raises(RuntimeError, match=rf"t = 0 .* {energy} GeV/fm\^3 .* extend its table"):
        spinodal.evolve(box, gas, until=0.2, threads=1)


def test_frozen_out_matter_beyond_the_range_is_counted(gas):
    for energy, beyond in (0.1, False), (0.2, True):
        box = spinodal.Fluid.from_fields(np.full((4, 4, 4), energy), 0.1)
        assert (spinodal.evolve(box, gas, until=0.2, threads=1).off_table > 0) == beyond


@settings(max_examples=5)
@given(st.floats(0.15, 0.5), st.floats(0.8, 2), st.floats(0.8, 2))
def test_the_partner_of_two_transitions_is_their_convex_hull(gap, first, second):
    free_energy = dipped((0.6, first), (0.6 + gap, second))
    model = eos.from_function(free_energy, max_temperature=0.01, max_density=2)
    n = np.linspace(0.05, 2, 4000)
    values = free_energy(0.005, n)
    corners = np.sort(spatial.ConvexHull(np.transpose([n, values])).vertices)
    hull = np.interp(n, n[corners], values[corners])
    assert (values - hull).max() > 1e-5
    partner = model.maxwell().isotherm(0.005, n).free_energy_density
    np.testing.assert_allclose(partner, hull, atol=5e-7, rtol=0)


@pytest.mark.parametrize("temperature", [0.02, 0.15])
def test_a_dilute_fermi_gas_is_classical_with_its_pairs(temperature):
    x = 1.5 / temperature
    neutral = 2 * 1.5**2 * temperature * special.kn(2, x) / (2 * np.pi**2 * HBAR_C**3)
    n = np.array([0, 1e-6, 1e-5])
    mu = temperature * np.arcsinh(n / (2 * neutral))
    expected = mu * n - temperature * np.hypot(n, 2 * neutral)
    np.testing.assert_allclose(eos.fermi_gas(temperature, n, 1.5, 2), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("free_energy", "topic"),
    [
        (lambda t, n: SOUND(t, n) + t * n, "entropy"),
        (lambda t, n: SOUND(t, n) + (20 * t**2 - t) * n, "heat capacity"),
        (lambda t, n: SOUND(t, n) + n**8, "causality"),
        (lambda t, n: SOUND(t, n) + 1e-6 * n * np.sin(300 * n), "smoothness"),
        (dipped((0.4, 3)), "pressure"),
        (dipped((0.95, 1)), "partner"),
        (dipped((0.5, 1)), "freeze-out"),
        (dipped(), "instability"),
    ],
)
def test_the_check_finds_each_fault(free_energy, topic):
    report = eos.check(eos.from_function(free_energy, max_temperature=0.03, max_density=1))
    assert topic in report.problems
    assert f"PROBLEM  {topic}:" in str(report)


def test_the_check_passes_a_sound_model_and_the_plot_shows_it():
    model = eos.from_function(SOUND, max_temperature=0.03, max_density=1)
    assert eos.check(model).problems == []
    [low, high] = model.transitions(0)[0].spinodal
    # 0.6 = exp(−x²/2) at the edges.
    assert high - low == pytest.approx(0.08 * np.sqrt(-2 * np.log(0.6)), rel=0.01)
    bars = {bars.get_label(): bars for bars in eos.plot(model).axes[0].containers}
    coldest = bars["isothermal spinodal"][0]
    assert (coldest.get_x(), coldest.get_width()) == pytest.approx((low, high - low))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eos.from_function(lambda t, n: 0.1 * n), "rest mass"),
        (lambda: eos.from_function(lambda t, n: 940 * n), "unit"),
        (lambda: eos.from_function(lambda t, n: n + 0.3), "vacuum"),
        (lambda: eos.from_function(lambda t, n: 1.0), r"shape \(\)"),
        (lambda: eos.from_function(lambda t, n: np.where(n > 3, np.nan, n)), r"nan at .* n = 3\."),
        (lambda: eos.from_function(classical, max_temperature=300), "max_temperature .* GeV"),
        (lambda: eos.fermi_gas(0.1, 0.16, 938, 4), "mass = 938 .* GeV"),
    ],
)
def test_a_bad_function_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_isotherm_beyond_the_range_is_refused(gas):
    with pytest.raises(ValueError, match=r"temperature = 0\.2 .* 0 to 0\.1 GeV"):
        gas.isotherm(0.2, 0.5)
    with pytest.raises(ValueError, match=r"density = 1\.5 .* 0 to 1 fm"):
        gas.isotherm(0.05, [0.5, 1.5])


def test_a_function_of_one_density_is_told_the_cure():
    with pytest.raises(TypeError, match=r"numpy\.vectorize"):
        eos.from_function(lambda t, n: n * math.log(n))

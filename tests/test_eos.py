"""The equation of state. Its phase diagram is among the checks of test_validation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize

from spinodal import eos

RHO_S, HBAR_C = 0.153, 0.1973269804
SPINODAL, MAXWELL = eos.partners()
both = pytest.mark.parametrize("model", [SPINODAL, MAXWELL], ids=lambda model: model.name)


def gas(mass, states, sign, temperature, mu):
    """The density and pressure of an ideal gas, by adaptive quadrature."""

    def moment(weight):
        def integrand(p):
            energy = np.hypot(mass, p)
            return p**2 * weight(p, energy) / (np.exp((energy - mu) / temperature) + sign)

        return states / (2 * np.pi**2 * HBAR_C**3) * integrate.quad(integrand, 0, 5, epsabs=0)[0]

    return np.array([moment(lambda p, e: 1), moment(lambda p, e: p**2 / (3 * e))])


@pytest.mark.parametrize(("temperature", "c"), [(0.03, 0.2), (0.03, 2.5), (0.08, 1.0), (0.1, 0.01)])
def test_hadronic_pressure_is_that_of_the_ideal_gases_and_the_mean_field(temperature, c):
    def nucleons(mu):
        return gas(0.94, 4, 1, temperature, mu) + [-1, 1] * gas(0.94, 4, 1, temperature, -mu)

    density = c * RHO_S
    mu = optimize.brentq(lambda mu: nucleons(mu)[0] - density, 0, 1.5, xtol=1e-14)
    mean_field = density * (-0.052127 * c + 2 * 0.019105 * c**2)
    expected = nucleons(mu)[1] + gas(0.14, 3, -1, temperature, 0)[1] + mean_field
    assert SPINODAL.isotherm(temperature, density).pressure == pytest.approx(expected, rel=1e-4)


def test_nuclear_matter_saturates_with_its_compressibility():
    density = np.linspace(0.1, 2, 1901) * RHO_S
    saturated = density[SPINODAL.isotherm(0, density).pressure < 1e-7].max()
    assert saturated == pytest.approx(RHO_S, rel=0.02)
    slope = np.diff(SPINODAL.isotherm(0, [RHO_S, 1.001 * RHO_S]).pressure) / (0.001 * RHO_S)
    assert 9 * slope == pytest.approx(0.300, rel=0.02)


@both
def test_the_plasma_is_a_bag_up_to_and_beyond_the_table(model):
    energy = np.array([3.0, 10, 40, 99])
    np.testing.assert_allclose(model.pressure(energy, 1.0), (energy - 1.2) / 3, rtol=1e-4)
    np.testing.assert_allclose(model.sound_speed_squared(energy, 1.0), 1 / 3, atol=2e-3)
    assert not model.off_table(energy, 1.0).any()
    assert model.off_table(200, 1.0)
    assert model.pressure(200, 1.0) == pytest.approx(200 / 3, rel=0.02)


@both
def test_entropy_rises_without_jumps(model):
    density = np.append(1e-4, np.linspace(0, 14, 57) * RHO_S)
    temperatures = np.arange(0, 0.22, 1e-4)
    rise = np.diff([model.isotherm(t, density).entropy_density for t in temperatures], axis=0)
    assert rise.min() >= 0
    # A jump would stand out against the steps on either side of it.
    assert (rise[1:-1] <= 2 * np.maximum(rise[:-2], rise[2:]) + 1e-6).all()


@pytest.mark.parametrize("temperature", [0, 0.005, 0.05, 0.1, 0.135, 0.153, 0.2])
def test_the_partner_is_convex_and_differs_only_in_coexistence(temperature):
    density = np.linspace(0.01, 14, 1400) * RHO_S
    unstable, stable = (model.isotherm(temperature, density) for model in (SPINODAL, MAXWELL))
    assert np.diff(stable.free_energy_density, 2).min() > -1e-12
    assert not MAXWELL.transitions(temperature)
    mixed = np.zeros(len(density), bool)
    for transition in SPINODAL.transitions(temperature):
        # The entropy is a difference over 0.1 MeV, in which the edges move a little.
        mixed |= (density > transition.coexistence[0] - 3e-3) & (
            density < transition.coexistence[1] + 3e-3
        )
        edges = SPINODAL.isotherm(temperature, transition.coexistence)
        assert edges.pressure[0] == pytest.approx(edges.pressure[1], rel=1e-5)
        assert edges.chemical_potential[0] == pytest.approx(edges.chemical_potential[1], rel=1e-6)
    assert mixed.any() == (temperature < 0.14)
    for field in "pressure", "energy_density", "entropy_density":
        np.testing.assert_allclose(
            getattr(stable, field)[~mixed], getattr(unstable, field)[~mixed], atol=1e-7
        )


@both
@given(st.floats(0.02, 0.4), st.floats(0, 14))
def test_the_table_follows_the_free_energy(model, temperature, c):
    state = model.isotherm(temperature, c * RHO_S)
    heat = temperature * state.entropy_density + state.chemical_potential * c * RHO_S
    assert state.energy_density + state.pressure == pytest.approx(heat, rel=1e-9, abs=1e-12)
    tabulated = model.pressure(state.energy_density, c * RHO_S)
    assert tabulated == pytest.approx(state.pressure, abs=3e-3 * state.energy_density + 1e-6)
    assert model.pressure(state.energy_density, -c * RHO_S) == tabulated


def test_the_sound_speed_is_the_slope_along_an_isentrope():
    energy, density = np.array([0.3, 0.9, 1.438, 2.0]), np.array([0.2, 0.55, 0.918, 0.3])
    enthalpy = energy + SPINODAL.pressure(energy, density)
    high, low = (SPINODAL.pressure(energy + s * enthalpy, density * (1 + s)) for s in (0.01, -0.01))
    slope = (high - low) / (0.02 * enthalpy)
    np.testing.assert_allclose(SPINODAL.sound_speed_squared(energy, density), slope, atol=0.006)
    assert slope[2] == pytest.approx(-0.13, abs=0.005)


def test_matter_below_the_ground_state_has_the_cold_pressure_and_is_flagged():
    cold = SPINODAL.isotherm(0, 3 * RHO_S)
    assert SPINODAL.off_table(cold.energy_density, [2.9 * RHO_S, 3.1 * RHO_S]).tolist() == [
        False,
        True,
    ]
    assert SPINODAL.pressure(cold.energy_density, 5 * RHO_S) == pytest.approx(
        cold.pressure, rel=1e-3
    )


def test_a_splice_follows_each_partner_on_its_side():
    spliced = SPINODAL.maxwell_above(0.1)
    for temperature, model in (0.09, SPINODAL), (0.11, MAXWELL):
        expected = model.isotherm(temperature, 5 * RHO_S).pressure
        assert spliced.isotherm(temperature, 5 * RHO_S).pressure == pytest.approx(expected)


def test_arrays_broadcast_and_vacuum_has_no_pressure():
    assert SPINODAL.pressure(np.ones((3, 1)), np.zeros(4)).shape == (3, 4)
    assert SPINODAL.pressure([], []).shape == (0,)
    assert SPINODAL.pressure(0, 0) == 0
    assert SPINODAL.checksum != MAXWELL.checksum


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SPINODAL.pressure(-1, 0), "energy_density"),
        (lambda: SPINODAL.pressure(1, np.nan), "density"),
        (lambda: SPINODAL.isotherm(100, 0.1), "temperature = 100 .* GeV"),
        (lambda: eos.two_phase(0.013), "crossover_width"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

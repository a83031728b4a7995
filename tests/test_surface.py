"""The freeze-out surface. Analytic shapes and budgets are among the checks of test_validation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinodal import Surface, eos, evolve


@given(st.integers(0, 2**32), st.floats(0.05, 0.9))
def test_any_tangle_of_clumps_gives_a_closed_surface(seed, filling):
    """Nothing is dense at the first time, so all four components of dσ sum to zero."""
    noise = np.random.default_rng(seed).random((4, 5, 5, 5))
    energy = np.pad(0.586 + 0.5 * (filling - noise), 1)
    elements = Surface.from_energy_density(energy, 0.2, surface_patch=0).elements
    assert len(elements) > 0
    # Matter at rest crosses no piece that lies along the time axis, and those are left out.
    assert elements["dsigma0"].sum() == pytest.approx(0, abs=1e-6)
    assert elements["energy_density"] == pytest.approx(0.586, rel=1e-6)


def test_a_clump_at_a_wall_or_at_the_last_time_is_refused():
    with pytest.raises(ValueError, match="touches a wall"):
        Surface.from_energy_density(np.ones((2, 3, 3, 3)), 0.2)
    with pytest.raises(ValueError, match="last time"):
        Surface.from_energy_density(np.pad(np.ones((2, 1, 1, 1)), [(0, 0), *[(1, 1)] * 3]), 0.2)


def test_merging_keeps_the_fluxes(fluid, history):
    merged, unmerged = history.surface, evolve(fluid, eos.two_phase(), surface_patch=0).surface
    assert len(unmerged) > 10 * len(merged)
    assert merged.baryon_number == pytest.approx(unmerged.baryon_number, rel=1e-9)
    assert merged.energy == pytest.approx(unmerged.energy, rel=1e-9)


def test_the_surface_has_its_initial_slice_and_then_one_energy_density(history):
    elements = history.surface.elements
    first = elements["t"] == 0
    assert (elements["energy_density"][first] < 0.6).all()
    assert elements["energy_density"][~first] == pytest.approx(0.586, rel=0.15)
    assert 0 < elements["t"].max() <= history.surface.end_time
    volume = elements["u0"] * elements["dsigma0"] - sum(
        elements[f"u{a}"] * elements[f"dsigma{a}"] for a in "xyz"
    )
    assert volume @ elements["rest_density"] == pytest.approx(history.surface.baryon_number)


def test_elements_can_be_given_and_are_checked(history):
    elements = history.surface.elements.copy()
    assert Surface.from_elements(elements, (1, 0, 0)).energy == history.surface.energy
    elements["u0"][3] = 0.5
    with pytest.raises(ValueError, match="four-velocity"):
        Surface.from_elements(elements, (1, 0, 0))

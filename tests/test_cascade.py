"""The built-in cascade, against exact kinematics, measured cross sections and UrQMD's means."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import erf

from spinodal import hadrons
from spinodal.initial import cascade, observables, run_cascade
from spinodal.particles import Particles
from spinodal.settings import checked

SPECIES = {species.pdgcode: species for species in hadrons.table().species}
PROTON_MASS, NEUTRON_MASS = SPECIES[2212].mass, SPECIES[2112].mass
NUCLEON_MASS = (PROTON_MASS + NEUTRON_MASS) / 2

# UrQMD 3.4 for head-on Pb+Pb: means of 12 to 30 events.
COLUMNS = ["rms_x", "rms_z", "rms_pz", "rms_pt", "z_pz"]
COLUMNS += ["mean_density", "central_density", "central_energy"]
URQMD = {
    2.0: (9.1, [3.63, 2.04, 0.547, 0.613, 0.74, 2.20, 4.7, 6.7]),
    3.5: (9.5, [3.41, 1.73, 0.671, 0.679, 0.77, 2.80, 6.4, 10.7]),
    6.0: (10.9, [3.28, 1.46, 0.842, 0.724, 0.84, 3.32, 7.2, 14.5]),
}

nuclei = st.integers(1, 60).flatmap(lambda a: st.tuples(st.just(a), st.integers(0, a)))


def rest_mass(nucleus):
    mass_number, charge = nucleus
    return charge * PROTON_MASS + (mass_number - charge) * NEUTRON_MASS


def check_event(start, elab, projectile, target):
    assert start.baryon_number.sum() == projectile[0] + target[0]
    assert start.charge.sum() == projectile[1] + target[1]
    assert start.strangeness.sum() == 0
    assert np.all(start.t == start.t[0])
    assert np.isfinite([start.x, start.y, start.z]).all()

    speed = np.sqrt(elab / (2 * NUCLEON_MASS))
    momentum = [0, 0, speed * (rest_mass(projectile) - rest_mass(target))]
    np.testing.assert_allclose(
        [p.sum() for p in (start.px, start.py, start.pz)], momentum, atol=1e-4
    )
    # Putting the two remnants on their mass shell adds the kinetic energy of their recoil.
    excess = start.p0.sum() - np.hypot(1, speed) * (rest_mass(projectile) + rest_mass(target))
    assert -1e-4 < excess < (0.3 if start.spectator.any() else 1e-4)

    species = [SPECIES[code] for code in start.pdgcode]
    for name in ("baryon_number", "charge", "strangeness"):
        assert list(start[name]) == [getattr(s, name) for s in species]
    assert np.all(start.mass > np.array([s.min_mass for s in species]) - 1e-8)
    assert np.all(start.mass < np.array([s.max_mass for s in species]) + 1e-8)
    assert set(start.pdgcode[start.spectator]) <= {2212, 2112}
    assert 22 not in start.pdgcode


@pytest.mark.parametrize("elab", [0.5, 3.5, 15])
def test_lead_events_conserve_everything(elab):
    for event in range(3):
        check_event(cascade(elab, event=event), elab, (208, 82), (208, 82))


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.floats(0.5, 15), nuclei, nuclei, st.floats(0, 8), st.integers(0, 2**53))
def test_any_collision_conserves_everything(elab, projectile, target, impact, seed):
    start = cascade(elab, seed, projectile=projectile, target=target, impact_parameter=impact)
    check_event(start, elab, projectile, target)


@pytest.mark.parametrize("elab", URQMD)
def test_means_are_within_a_tenth_of_urqmd(elab):
    measured = observables.of_events((cascade(elab, event=i) for i in range(150)), spacing=0.5)
    spectators, means = URQMD[elab]
    assert measured["spectators"].mean() == pytest.approx(spectators, abs=3)
    for name, expected in zip(COLUMNS, means, strict=True):
        # The central values vary by 15% between events, so 150 of them leave an error of 1%.
        error = measured[name].std() / np.sqrt(len(measured[name]))
        assert abs(measured[name].mean() - expected) < 0.1 * expected + 3 * error, name


def test_starting_moments_are_near_the_published_ones():
    measured = observables.of_events((cascade(3.0, event=i) for i in range(150)), spacing=0.5)
    moments = [measured[f"M{order}"].mean() for order in range(2, 8)]
    np.testing.assert_allclose(moments, [1.47, 2.61, 5.16, 11.0, 24.9, 59.1], rtol=0.15)


@pytest.mark.parametrize("spacing", [0.2, 0.3])
def test_density_observables_match_integrals_of_gaussians(spacing):
    start = cascade(projectile="Ca", target="Ca")
    inside = start[~start.spectator]
    places = np.array([inside.x, inside.y, inside.z])
    widths = np.ones_like(places)
    widths[2] = np.sqrt(1 - (inside.pz / inside.p0) ** 2)
    edges = [erf((edge - places) / (widths * np.sqrt(2))) / 2 for edge in (-1, 1)]
    central = np.prod(edges[1] - edges[0], axis=0) / 8
    variance = widths[:, None] ** 2 + widths[..., None] ** 2
    offsets = places[:, None] - places[..., None]
    overlap = np.prod(
        np.exp(-(offsets**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance), axis=0
    )
    baryons = inside.baryon_number

    measured = observables.of_densities(start, spacing)
    assert measured["central_density"] * 0.153 == pytest.approx(central @ baryons, rel=0.01)
    assert measured["central_energy"] * 0.1438 == pytest.approx(central @ inside.p0, rel=0.01)
    mean = baryons @ overlap @ baryons / baryons.sum()
    assert measured["mean_density"] * 0.153 == pytest.approx(mean, rel=0.01)


@pytest.mark.parametrize(
    ("elab", "target", "millibarn"), [(1.0, (1, 1), 47.5), (0.6, (1, 0), 36), (9.0, (1, 1), 40)]
)
def test_two_nucleons_collide_with_their_measured_total_cross_section(elab, target, millibarn):
    given = checked(
        {"elab": elab, "projectile": (1, 1), "target": target, "impact_parameter": (0, 2)}
    )
    events = [run_cascade(given, event) for event in range(1000)]
    impacts = np.array([impact for _, impact in events])
    hit = np.array([not records["spectator"].any() for records, _ in events])
    assert 10 * np.pi * impacts[hit].max() ** 2 == pytest.approx(millibarn, rel=0.03)
    assert impacts[~hit].min() > impacts[hit].max()
    assert np.mean(impacts**2) == pytest.approx(2, abs=4 * 4 / np.sqrt(12 * len(events)))


def test_proton_on_lead_has_the_measured_reaction_cross_section():
    given = checked({"elab": 10, "projectile": (1, 1), "impact_parameter": (0, 12)})
    hit = [not run_cascade(given, event)[0]["spectator"].all() for event in range(2000)]
    barn = np.mean(hit) * np.pi * 12**2 / 100
    assert barn == pytest.approx(1.8, rel=0.1)


def test_nuclei_that_miss_stay_whole_and_fly_on():
    start = cascade(3.5, impact_parameter=30)
    assert start.spectator.all()
    assert start.t[0] == pytest.approx(2 * 6.53 * np.sqrt(2 * NUCLEON_MASS / 3.5), rel=1e-6)
    assert start.t[0] == pytest.approx(9.57, abs=0.005)
    gamma = np.sqrt(1 + 3.5 / (2 * NUCLEON_MASS))
    np.testing.assert_allclose(start.p0, gamma * start.mass, rtol=1e-6)
    for sign in (1, -1):
        nucleus = start[sign * start.pz > 0]
        assert len(nucleus) == 208
        assert nucleus.x.mean() == pytest.approx(sign * 15)
        # From -(R + 1.5 fm) / γ it has moved 2R / γ.
        assert nucleus.z.mean() == pytest.approx(sign * (6.53 - 1.5) / gamma, rel=1e-6)
        assert nucleus.z.std() * gamma == pytest.approx(nucleus.y.std(), rel=0.2)
    densities = observables.of_densities(start)
    assert densities["central_density"] == 0
    assert np.isnan(densities["M7"])


def same(first: Particles, second: Particles) -> bool:
    return np.array_equal(first.to_records(), second.to_records())


def test_an_event_depends_on_its_seed_and_number_alone():
    alone = [cascade(event=event) for event in range(4)]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda event: cascade(3.5, 1, event), [3, 2, 1, 0]))
    assert all(map(same, alone, reversed(together)))
    assert not same(alone[0], alone[1])
    assert not same(alone[0], cascade(seed=0))


def test_sqrt_s_may_replace_elab():
    start = cascade(sqrt_s=3.0, projectile=(1, 1), target=(1, 1))
    assert start.p0.sum() == pytest.approx(3.0, rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"elab": [2, 3]}, "one beam energy"),
        ({"sqrt_s": [3, 4]}, "one beam energy"),
        ({"elab": 0.1}, "elab"),
        ({"elab": float("nan")}, "elab"),
        ({"event": -1}, "event"),
        ({"event": 1.5}, "event"),
        ({"projectile": (4, 5)}, "projectile"),
        ({"impact_paramter": 3}, "impact_parameter"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        cascade(**arguments)

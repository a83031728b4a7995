"""Smearing and evolution. Exact flows and growth rates are among the checks of test_validation."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spinodal import Fluid, eos, evolve, initial, sample

SPINODAL, MAXWELL = eos.partners()


def test_smearing_is_a_sum_of_contracted_gaussians():
    start = initial.cascade(elab=6, projectile="C", target="C")
    snapshot = Fluid.from_particles(start).snapshot()
    expected = np.zeros((2, *snapshot.baryon_density.shape))
    for h in start[~start.spectator].to_records():
        width_z = np.sqrt(1 - (h["pz"] / h["p0"]) ** 2)
        x, y, z = np.ix_(snapshot.x - h["x"], snapshot.y - h["y"], (snapshot.z - h["z"]) / width_z)
        cloud = np.exp(-(x**2 + y**2 + z**2) / 2)
        expected += np.multiply.outer([h["baryon_number"], h["p0"]], cloud / cloud.sum() / 0.2**3)
    for field, exact in zip(
        [snapshot.baryon_density, snapshot.lab_energy_density], expected, strict=True
    ):
        np.testing.assert_allclose(field, exact, atol=1e-3 * exact.max())


def test_the_grid_holds_the_participants_to_the_end(start, fluid, history):
    participants = start[~start.spectator]
    names = "baryon_number", "charge", "strangeness"
    assert fluid.charges == tuple(participants[name].sum() for name in names)
    assert len(fluid.spectators) == start.spectator.sum()
    np.testing.assert_allclose(history.records["baryon_number"], fluid.charges[0], rtol=1e-6)
    np.testing.assert_allclose(history.records["energy"], participants.p0.sum(), rtol=1e-6)
    for snapshot in history.snapshots:
        assert snapshot.baryon_density.sum(dtype=float) * 0.2**3 == pytest.approx(
            fluid.charges[0], rel=1e-5
        )
    assert history.snapshots[1].baryon_density.size > history.snapshots[0].baryon_density.size


def test_moments_and_image_are_those_of_the_snapshots(fluid):
    history = evolve(fluid, SPINODAL, until=1, snapshots=[1], image_time=1, grid="uniform")
    [snapshot] = history.snapshots
    density = snapshot.baryon_density.astype(float)
    means = np.array([(density ** (n + 1)).sum() / density.sum() for n in range(8)])
    np.testing.assert_allclose(
        history.records["moments"][-1], means / means[1] ** np.arange(8), rtol=1e-5
    )
    assert history.records["time"] == pytest.approx(np.linspace(0, 1, 6))
    seventh = history.records["moments"][:, 7]
    assert history.clumping == pytest.approx(seventh.max() / seventh[0])

    middle = density[np.ix_(abs(snapshot.x) < 10, abs(snapshot.y) < 10, abs(snapshot.z) < 0.2)]
    np.testing.assert_allclose(history.image, middle.mean(axis=2), atol=1e-6)


def test_the_spinodal_fluid_clumps_and_its_partner_hardly(fluid, history):
    partner = evolve(fluid, MAXWELL, snapshots=[3.0])
    assert history.clumping > 3 * partner.clumping
    assert (
        history.snapshots[1].clumps().baryon_number.sum()
        > partner.snapshots[0].clumps().baryon_number.sum()
    )


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_and_snapshots_change_nothing(fluid, history, threads):
    again = evolve(fluid, SPINODAL, threads=threads)
    assert again.surface.elements.tobytes() == history.surface.elements.tobytes()
    assert (again.clumping, again.floors) == (history.clumping, history.floors)


def test_the_axes_of_a_box_are_alike():
    rng = np.random.default_rng(1)
    noise, velocity = 1 + 0.1 * rng.random((19, 6, 3)), 0.2 * rng.random((3, 19, 6, 3))

    def final(order):
        flow = [component.transpose(order) for component in velocity[list(order)]]
        box = Fluid.from_fields(1.4 * noise.transpose(order), 0.9 * noise.transpose(order), flow)
        density = evolve(box, SPINODAL, snapshots=[0.5]).snapshots[0].baryon_density
        return density.transpose(np.argsort(order))

    assert final((0, 1, 2)).shape == noise.shape
    for order in (1, 2, 0), (2, 0, 1):
        np.testing.assert_allclose(final(order), final((0, 1, 2)), rtol=1e-5)


@settings(max_examples=40)
@given(
    st.tuples(st.integers(1, 20), st.integers(1, 6), st.integers(1, 6)),
    st.floats(0.01, 10),
    st.floats(0, 1),
    st.tuples(*[st.floats(-0.55, 0.55)] * 3),
    st.booleans(),
)
def test_uniform_matter_stays_as_it_was_given(shape, energy, ratio, velocity, periodic):
    box = Fluid.from_fields(np.full(shape, energy), ratio * energy, velocity, periodic=periodic)
    [snapshot] = evolve(box, MAXWELL, until=0.4, snapshots=[0.4]).snapshots
    np.testing.assert_allclose(snapshot.energy_density, energy, rtol=1e-3)
    np.testing.assert_allclose(snapshot.rest_density, ratio * energy, rtol=1e-3, atol=1e-9)
    np.testing.assert_allclose(
        snapshot.velocity.T, np.broadcast_to(velocity, (*shape[::-1], 3)), atol=1e-4
    )


@pytest.mark.parametrize("spacing", [0.2, 0.1, 0.05])
def test_a_cold_moving_wall_neither_rings_nor_tears(spacing):
    """Upwinding the gradient pressure, or reconstructing p itself, drives cells here to γ = 22."""
    x = np.arange(-8, 8, spacing)[:, None, None]
    density = 0.153 * (1 + 9.5 / (1 + np.exp((abs(x) - 2.5) / 0.4)))
    box = Fluid.from_fields(
        SPINODAL.isotherm(0.02, density).energy_density, density, (0.4, 0, 0), spacing
    )
    history = evolve(box, SPINODAL, snapshots=np.linspace(0.5, 2.5, 5))
    assert history.floors == 0
    assert max(abs(snapshot.four_velocity).max() for snapshot in history.snapshots) < 1.5


def test_cells_below_the_ground_state_are_counted():
    for density, expected in (0.1, 0), (0.4, 3 * 8):
        history = evolve(Fluid.from_fields(np.full((2, 2, 2), 0.2), density), SPINODAL, until=0.2)
        assert (history.off_table, history.cell_updates) == (expected, 3 * 8)


def test_clumps_are_connected_regions_also_across_periodic_walls():
    density = np.full((10, 6, 6), 0.1)
    density[[0, -1], :2, :2] = density[4, 4, 4] = 1.2
    for periodic, cells in (True, [8, 1]), (False, [4, 4, 1]):
        clumps = Fluid.from_fields(2 * density, density, periodic=periodic).snapshot().clumps()
        np.testing.assert_allclose(clumps.volume, np.multiply(cells, 0.2**3))
        np.testing.assert_allclose(clumps.baryon_number, 1.2 * clumps.volume, rtol=1e-6)


@pytest.mark.parametrize("grid", ["adaptive", "uniform"])
def test_no_participants_make_an_ordinary_event(grid):
    fluid = Fluid.from_particles(initial.cascade(impact_parameter=30))
    history = evolve(fluid, SPINODAL, snapshots=[1], image_time=3, grid=grid)
    assert (history.clumping, len(history.surface), history.image.max()) == (1, 0, 0)
    assert len(history.snapshots[0].clumps()) == 0
    assert sample(history.surface, 2).spectator.sum() == 2 * 416


def test_matter_that_is_never_dense_leaves_through_the_initial_slice():
    fluid = Fluid.from_particles(initial.cascade(elab=1, projectile="O", target="O"))
    surface = evolve(fluid, SPINODAL).surface
    assert surface.end_time == 0
    assert (surface.elements["t"] == 0).all()
    assert surface.baryon_number == pytest.approx(fluid.charges.baryon_number, rel=1e-5)


def test_matter_that_becomes_dense_later_is_followed():
    """Two slabs just below the freeze-out density, about to meet."""
    x, y, z = np.meshgrid(*[np.arange(-7.9, 8, 0.2)] * 3, indexing="ij")
    density = 0.42 * np.exp(-(x**2 + y**2) / 8 - z**2 / 4)
    box = Fluid.from_fields(density, density, [0 * z, 0 * z, -0.7 * np.tanh(z)], periodic=False)
    history = evolve(box, MAXWELL)
    elements = history.surface.elements
    assert history.surface.end_time > 1
    assert (elements["dsigma0"] < 0).any()
    assert history.surface.baryon_number == pytest.approx(
        history.records["baryon_number"][0], rel=0.01
    )


ONES = np.ones((2, 2, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Fluid.from_fields(np.ones((2, 2)), 0), "3-D"),
        (lambda: Fluid.from_fields(np.ones((0, 2, 2)), 0), "at least one cell"),
        (lambda: Fluid.from_fields(-ONES, 0), r"energy density .* cell \[0, 0, 0\]"),
        (lambda: Fluid.from_fields(ONES, np.nan), "baryon density"),
        (lambda: Fluid.from_fields(ONES, 0, (1, 0, 0)), "speed"),
        (lambda: Fluid.from_fields(ONES, 0, ONES), "velocity has shape"),
        (lambda: Fluid.from_fields(ONES, 0, spacing=-0.2), "spacing = -0.2"),
        (lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL), "never freezes out"),
        (lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL, until=-1), "until = -1"),
        (
            lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL, until=1, snapshots=[2]),
            "snapshots = 2",
        ),
        (lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL, until=1, kernels="gpu"), "kernels"),
        (
            lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL, until=1, spacing=0.1),
            "not a setting of this stage",
        ),
        (
            lambda: evolve(Fluid.from_fields(ONES, 0), SPINODAL, until=1).surface,
            "no closed surface",
        ),
        (lambda: evolve(Fluid.from_fields(ONES, 0, periodic=False), SPINODAL), "walls"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("column", "message"), [("x", "within 1000 fm"), ("px", "energy"), ("t", "one time")]
)
def test_a_bad_particle_is_named(start, column, message):
    values = start[column].copy()
    values[7] += 5000
    with pytest.raises(ValueError, match=f"particle 7 .*{message}"):
        Fluid.from_particles(dataclasses.replace(start, **{column: values}))

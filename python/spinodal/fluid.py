"""The fluid, and its evolution to freeze-out."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal import _core
from spinodal.cores import usable_cores
from spinodal.eos import EquationOfState, two_phase
from spinodal.particles import Charges, Particles
from spinodal.settings import checked
from spinodal.snapshot import Snapshot
from spinodal.surface import Surface

#: The settings that `Fluid.from_particles` and `evolve` take.
SMEARING_KEYS = ["spacing", "smearing_width"]
EVOLUTION_KEYS = [
    *["gradient_length", "freeze_out_energy_density", "grid"],
    *["surface_patch", "slope_factor", "edge_energy_density"],
]


class Fluid:
    """The state from which an evolution starts. It belongs to no equation of state."""

    def __init__(self, core: _core.Fluid) -> None:
        self._core = core

    @classmethod
    def from_particles(cls, particles: Particles, **settings: object) -> Self:
        """Smear the participants onto a grid that will follow them, and keep the spectators.

        The `settings` are ``spacing`` and ``smearing_width``.
        """
        if particles.test_particles != 1:
            raise ValueError("a fluid starts from real hadrons, not from test particles")
        parameters = checked(settings, SMEARING_KEYS)
        return cls(_core.Fluid.from_particles(particles.to_records(), parameters))

    @classmethod
    def from_fields(
        cls,
        energy_density: ArrayLike,
        density: ArrayLike,
        velocity: ArrayLike | None = None,
        spacing: float | None = None,
        periodic: bool = True,
    ) -> Self:
        """Fill a box, centred on the origin, with rest-frame densities indexed ``[x, y, z]``.

        `velocity` is three numbers or three such arrays, along its first or else its last axis.
        If the box is not periodic, matter flows out through its walls and is counted.
        """
        shape = np.broadcast_shapes(np.shape(energy_density), np.shape(density))
        if len(shape) != 3:
            raise ValueError(f"the densities must be 3-D arrays, but have shape {shape}")
        v = np.zeros(3) if velocity is None else np.asarray(velocity, dtype=np.float64)
        if v.shape not in {(3,), (3, *shape)}:
            if v.shape != (*shape, 3):
                raise ValueError(f"velocity has shape {v.shape}, not (3,) or {(3, *shape)}")
            v = np.moveaxis(v, -1, 0)
        fields = np.empty((*shape[::-1], 5))
        for index, values in enumerate([energy_density, density, *v]):
            fields.T[index] = values
        settings = checked({"spacing": spacing})
        return cls(_core.Fluid.from_fields(fields, shape, periodic, settings))

    @property
    def spacing(self) -> float:
        """The size of a cell in fm."""
        return self._core.spacing

    @property
    def charges(self) -> Charges:
        """The participants' baryon number, charge and strangeness."""
        return Charges(*self._core.charges)

    @property
    def spectators(self) -> Particles:
        """The nucleons that stay off the grid."""
        return Particles.from_records(self._core.spectators)

    def snapshot(self, eos: EquationOfState | None = None) -> Snapshot:
        """Return the fields at t = 0. The rest frame is found with `eos`, by default two_phase."""
        return evolve(self, eos or two_phase(), until=0, snapshots=[0], grid="uniform").snapshots[0]


class History:
    """What an evolution leaves behind."""

    def __init__(self, core: _core.History, periodic: bool = False) -> None:
        self._core = core
        #: In the order of their times.
        self.snapshots = [Snapshot._from_frame(frame, periodic) for frame in core.snapshots]
        #: A record array with an entry every 0.2 fm/c and at the end. Its fields are ``time``,
        #: the grid's ``baryon_number``, ``energy`` and ``momentum``, the same with ``escaped_``
        #: for an open box, ``mean_density``, and ``moments``, which holds M_N at index N ≤ 7.
        self.records = core.records
        #: The largest M₇(t)/M₇(0) up to 6 fm/c, or to the end of freeze-out if that is sooner.
        self.clumping = core.clumping
        #: Counts of cells, summed over the time steps.
        self.cell_updates = core.cell_updates
        self.floors = core.floors
        self.off_table = core.off_table

    @cached_property
    def surface(self) -> Surface:
        """The freeze-out surface."""
        if (surface := self._core.surface) is None:
            raise ValueError(
                "this evolution has no closed surface: it was stopped before freeze-out, "
                "or its box is periodic, or dense matter touched the box's walls"
            )
        return Surface(surface)

    @property
    def image(self) -> NDArray[np.float32]:
        """N⁰ at z = 0 and ``image_time``, on 100 × 100 pixels of 0.2 fm, indexed ``[x, y]``."""
        if not (image := self._core.image).size:
            raise ValueError("this evolution has no image: give evolve an image_time")
        return image.reshape(_core.image_pixels, _core.image_pixels)


def evolve(
    fluid: Fluid,
    eos: EquationOfState,
    *,
    until: float | None = None,
    snapshots: Iterable[float] = (),
    image_time: float | None = None,
    kernels: str = "auto",
    threads: int | None = None,
    **settings: object,
) -> History:
    """Evolve a copy of `fluid` to `until`, or else to freeze-out and the last snapshot.

    `kernels` is ``"auto"``, one of `instruction_sets`, or ``"scalar"`` for the double-precision
    reference. `threads` defaults to all usable cores, and does not change the result.

    The `settings` are those of a run that concern the evolution: ``gradient_length``,
    ``freeze_out_energy_density``, ``grid``, ``surface_patch``, ``slope_factor`` and
    ``edge_energy_density``.
    """
    parameters = checked(settings, EVOLUTION_KEYS)
    threads = usable_cores() if threads is None else threads
    history = _core.evolve(
        fluid._core, eos._core, parameters, until, list(snapshots), image_time, kernels, threads
    )
    return History(history, fluid._core.periodic)


def instruction_sets() -> list[str]:
    """Return the vector kernels that this processor can run, fastest first."""
    return _core.instruction_sets()

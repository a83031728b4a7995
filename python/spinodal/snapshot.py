"""The fluid at one time, and the clumps in it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from spinodal import _core

#: Seven times the saturation density, in fm⁻³.
CLUMP_DENSITY = 7 * _core.saturation_density

Field = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Clumps:
    """Connected dense regions, by falling baryon number."""

    baryon_number: NDArray[np.floating]
    volume: NDArray[np.floating]

    def __len__(self) -> int:
        return len(self.volume)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Fields indexed ``[x, y, z]``, over a box that holds all matter."""

    time: float
    spacing: float
    periodic: bool
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    z: NDArray[np.float64]
    #: N⁰ and T⁰⁰, in the computational frame.
    baryon_density: Field
    lab_energy_density: Field
    #: ρ and ε, in the rest frame.
    rest_density: Field
    energy_density: Field
    #: With its gradient term.
    pressure: Field
    #: The spatial components, indexed ``[axis, x, y, z]``.
    four_velocity: Field

    @classmethod
    def _from_frame(cls, frame: _core.Frame, periodic: bool) -> Self:
        fields = frame.values.transpose(0, 3, 2, 1)
        x, y, z = (frame.centres(axis) for axis in range(3))
        return cls(
            *(frame.time, frame.spacing, periodic, x, y, z),
            energy_density=fields[0],
            rest_density=fields[1],
            four_velocity=fields[2:5],
            pressure=fields[5] * fields[0],
            lab_energy_density=fields[6],
            baryon_density=fields[7],
        )

    @property
    def velocity(self) -> Field:
        """The three-velocity, indexed ``[axis, x, y, z]``."""
        velocity: Field = self.four_velocity / np.sqrt(1 + (self.four_velocity**2).sum(axis=0))
        return velocity

    def clumps(self, threshold: float = CLUMP_DENSITY) -> Clumps:
        """Find the regions where N⁰ exceeds `threshold`. Cells connect through their faces."""
        from scipy import ndimage

        dense = self.baryon_density > threshold
        if not dense.any():
            return Clumps(np.zeros(0), np.zeros(0))
        labels, count = ndimage.label(dense)
        if self.periodic:
            labels = _join_across_walls(labels, count)
        _, clump = np.unique(labels[dense], return_inverse=True)
        baryons = np.bincount(clump, self.baryon_density[dense]) * self.spacing**3
        order = np.argsort(-baryons)
        return Clumps(baryons[order], np.bincount(clump)[order] * self.spacing**3)


def _join_across_walls(labels: NDArray[Any], count: int) -> NDArray[Any]:
    from scipy.sparse import coo_array, csgraph

    first, last = (
        np.concatenate([labels.take(end, axis).ravel() for axis in range(3)]) for end in (0, -1)
    )
    touch = (first > 0) & (last > 0)
    links = coo_array((np.ones(touch.sum()), (first[touch], last[touch])), (count + 1, count + 1))
    return csgraph.connected_components(links, directed=False)[1].take(labels)

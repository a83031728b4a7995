"""The masses of the two daughters of a split.

They are distributed as A₁(m₁) A₂(m₂) p(M; m₁, m₂), where p is the daughters' momentum in the rest
frame of the parent. A is the line shape of a broad state, the members' momentum for a pair, and a
delta function otherwise. Masses are handled as their *excess* over the node's lowest mass, which
keeps its precision just above a threshold.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spinodal import _core
from spinodal.arrays import Floats
from spinodal.decays.splits import Splits

LINE_SHAPE_CELLS = 400


class LineShapes:
    """Cumulative line shapes, laid end to end so that one interpolation serves all species."""

    def __init__(self, species: Sequence[_core.Species], nodes: NDArray[np.intp]) -> None:
        self._start = np.zeros(len(species))
        self._range = np.array([s.max_mass - s.min_mass for s in species])
        # A gap of one separates neighbours. Cells shrink towards the threshold's square root.
        self._start[nodes] = 2.0 * np.arange(len(nodes))
        edges = np.linspace(0, 1, LINE_SHAPE_CELLS + 1) ** 2
        centres = (edges[1:] + edges[:-1]) / 2
        density = [
            species[i].line_shape(species[i].min_mass + self._range[i] * centres) for i in nodes
        ]
        cumulative = np.pad(np.cumsum(density * np.diff(edges), axis=1), ((0, 0), (1, 0)))
        self._positions = (self._start[nodes, None] + edges).ravel()
        self._cumulative = (self._start[nodes, None] + cumulative / cumulative[:, -1:]).ravel()

    def excess(self, nodes: NDArray[np.intp], limit: Floats, quantiles: Floats) -> Floats:
        """Return a row of quantiles of each node's line shape, cut off at the excess ``limit``."""
        start, full = self._start[nodes], self._range[nodes]
        end = np.interp(start + np.minimum(limit / full, 1), self._positions, self._cumulative)
        drawn = start[:, None] + (end - start)[:, None] * quantiles
        positions = np.interp(drawn, self._cumulative, self._positions)
        excess: Floats = (positions - start[:, None]) * full[:, None]
        return excess


class DaughterMasses:
    """Draws masses by rejection, from the line shapes and, for pairs, a flat distribution."""

    def __init__(self, species: Sequence[_core.Species], splits: Splits) -> None:
        self._splits = splits
        self._line_shapes = LineShapes(species, splits.broad_daughters)
        self._varies = splits.is_broad | splits.is_pair

    def draw(
        self, parent_mass: Floats, daughters: NDArray[np.intp], random: np.random.Generator
    ) -> Floats:
        """Return the masses of ``daughters``, whose shape is (2, n)."""
        masses: Floats = self._splits.min_mass[daughters]
        varies = self._varies[daughters]
        pending = (varies[0] | varies[1]).nonzero()[0]
        while len(pending):
            # A round has a fixed cost, so the fewer splits remain, the more tries each gets.
            tries = 2 + 400 // len(pending)
            candidates, accepted = self._try(
                parent_mass[pending], daughters.take(pending, axis=1), tries, random
            )
            first = accepted.argmax(axis=1) + np.arange(0, accepted.size, tries)
            masses[:, pending] = candidates.reshape(2, -1).take(first, axis=1)
            pending = pending[~accepted.take(first)]
        return masses

    def _try(
        self,
        parent_mass: Floats,
        daughters: NDArray[np.intp],
        tries: int,
        random: np.random.Generator,
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """Return candidate masses, shape (2, n, tries), and which of them are accepted."""
        lowest = self._splits.min_mass[daughters]
        available = parent_mass - lowest[0] - lowest[1]
        uniform = random.random((3, len(parent_mass), tries))
        excess = np.zeros((2, len(parent_mass), tries))
        # Squares of the weights are compared, which spares their roots.
        bar = uniform[2] ** 2

        side, row = self._splits.is_broad[daughters].nonzero()
        if len(row):
            excess[side, row] = self._line_shapes.excess(
                daughters[side, row], available[row], uniform[side, row]
            )

        weight = np.ones_like(excess)
        side, row = self._splits.is_pair[daughters].nonzero()
        if len(row):
            limit = available[row, None]
            members = (
                lowest[side, row, None],
                self._splits.member_mass_difference[daughters[side, row], None],
            )
            excess[side, row] = drawn = limit * uniform[side, row]
            weight[side, row] = momentum_squared(drawn, *members) / momentum_squared(
                limit, *members
            )

        # The daughters' momentum is largest when both are lightest.
        bar *= momentum_squared(available, lowest[0] + lowest[1], lowest[0] - lowest[1])[:, None]
        masses = lowest[:, :, None] + excess
        left = np.maximum(available[:, None] - excess[0] - excess[1], 0)
        momentum = momentum_squared(left, masses[0] + masses[1], masses[0] - masses[1])
        return masses, bar < momentum * weight[0] * weight[1]


def momentum_squared(excess: Floats, mass_sum: Floats, mass_difference: Floats) -> Floats:
    """Return p² of two bodies in their rest frame, whose invariant mass is mass_sum + excess."""
    mass = mass_sum + excess
    return excess * (mass + mass_sum) * (0.25 - 0.25 * (mass_difference / mass) ** 2)

"""The hadron table as arrays, with every decay channel rewritten as a split in two.

Phase space factorises: a decay to three or four products is a split in which one or both sides
are a *pair* of products. The pair's invariant mass is distributed as the momentum of its members
in its rest frame, and the pair then splits in turn. So a pair is one more kind of resonance, and
one vectorised step serves all channels. A *node* is a species or a pair.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spinodal import _core

# GeV. A channel opens this far above its threshold, which leaves rounding errors room.
THRESHOLD_MARGIN = 1e-9


class Splits:
    """Arrays indexed by node. The species come first, in the table's order.

    The splits of a node are sorted by threshold, so those open at any mass are the first few.
    """

    def __init__(self, species: Sequence[_core.Species]) -> None:
        self._species = species
        self._pairs: dict[tuple[int, int], int] = {}
        rows = [
            sorted(
                (channel.threshold + THRESHOLD_MARGIN, channel.ratio, self._sides(channel, parent))
                for channel in parent.channels
            )
            for parent in species
        ]
        rows += [[(-np.inf, 1.0, members)] for members in self._pairs]

        # The extra column is never open, which ends the search of a full row.
        self._width = max(map(len, rows)) + 1
        self._thresholds = np.full((len(rows), self._width), np.inf)
        ratios = np.zeros((len(rows), self._width))
        sides = np.zeros((len(rows), self._width, 2), np.intp)
        for node, row in enumerate(rows):
            if row:
                used = node, slice(len(row))
                self._thresholds[used], ratios[used], sides[used] = zip(*row, strict=True)
        self._cumulative = ratios.cumsum(axis=1)
        self._daughters = sides.reshape(-1, 2).T.copy()

        masses = np.array([s.min_mass for s in species])
        first, second = masses[np.array(list(self._pairs), np.intp).reshape(-1, 2).T]
        self.min_mass = np.concatenate([masses, first + second])
        self.member_mass_difference = np.concatenate([np.zeros_like(masses), first - second])
        self.is_pair = np.arange(len(rows)) >= len(species)
        self.is_broad = np.array([_is_broad(s) for s in species] + [False] * len(self._pairs))
        self.is_unstable = np.array([bool(row) for row in rows])
        self.lowest_threshold = self._thresholds[:, 0].copy()
        self.broad_daughters = np.unique(sides[self.is_broad[sides]])

    def choose(
        self, nodes: NDArray[np.intp], masses: NDArray[np.float64], random: np.random.Generator
    ) -> NDArray[np.intp]:
        """Pick one of each node's open splits by its ratio. Return the daughters, shape (2, n)."""
        first = nodes * self._width
        open_count = (self._thresholds.take(nodes, axis=0) < masses[:, None]).argmin(axis=1)
        drawn = self._cumulative.take(first + open_count - 1) * random.random(len(nodes))
        chosen = (self._cumulative.take(nodes, axis=0) >= drawn[:, None]).argmax(axis=1)
        daughters: NDArray[np.intp] = self._daughters.take(first + chosen, axis=1)
        return daughters

    def _sides(self, channel: _core.Channel, parent: _core.Species) -> tuple[int, int]:
        # Narrow products come first, heaviest in front, so that two photons are not paired.
        products = sorted(
            channel.products, key=lambda i: (_is_broad(self._species[i]), -self._species[i].mass)
        )
        match products:
            case [a, b]:
                return a, b
            case [a, b, c] if not _is_broad(self._species[b]):
                return self._pair(a, b), c
            case [a, b, c, d] if not _is_broad(self._species[d]):
                return self._pair(a, c), self._pair(b, d)
        names = " ".join(self._species[i].name for i in products)
        raise ValueError(f"{parent.name} → {names} does not split into pairs of narrow products")

    def _pair(self, first: int, second: int) -> int:
        return self._pairs.setdefault((first, second), len(self._species) + len(self._pairs))


def _is_broad(species: _core.Species) -> bool:
    return species.max_mass > species.min_mass

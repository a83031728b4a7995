"""From listed modes, which overlap and do not add up, to exclusive ratios that sum to one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from scipy.optimize import brentq

from hadron_table.listings import Mode
from hadron_table.multiplets import Multiplet

MOST_PRODUCTS = 4
# The weight of a mode that is only "seen" and needs more than the parent's pole mass.
BELOW_THRESHOLD = 0.25


@dataclass(frozen=True)
class Listings:
    multiplets: Mapping[str, Multiplet]
    modes: Mapping[str, list[Mode]]  # Of the resonances only.

    def hadronic_modes(self, parent: Multiplet) -> list[Mode]:
        """Return the parent's modes without photons, with ratios that sum to one."""
        modes = [
            mode
            for mode in self.modes[parent.name]
            if not mode.is_radiative
            and len(mode.products) <= MOST_PRODUCTS
            and (mode.ratio > 0 or all(self._mass(m) < parent.mass for m in mode.multiplets))
        ]
        radiative = sum(mode.ratio for mode in self.modes[parent.name] if mode.is_radiative)
        modes = self._exclusive(parent, modes)
        unassigned = 1 - radiative - sum(mode.ratio for mode in modes)
        modes = self._share(parent, modes, [m for m in modes if m.open_ended], unassigned)
        modes = _fit_to_total([mode for mode in modes if mode.ratio > 0], 1 - radiative)
        return [replace(mode, ratio=mode.ratio / (1 - radiative)) for mode in modes]

    def leading_mode(self, name: str) -> Mode:
        """The mode that a resonance's listing starts with."""
        return self.modes[name][0]

    def _exclusive(self, parent: Multiplet, modes: list[Mode]) -> list[Mode]:
        """Reduce each inclusive mode, such as N π π, to what its sub-modes, such as Δ π, leave."""
        for products in sorted((mode.products for mode in modes), key=len):
            whole = next(mode for mode in modes if mode.products == products)
            parts = [mode for mode in modes if whole.multiplets in self._outcomes(mode.multiplets)]
            if not parts:
                continue
            rest = max(whole.ratio - sum(part.ratio for part in parts), 0.0)
            if seen := [part for part in parts if part.open_ended]:
                modes = self._share(parent, modes, seen, rest, settled=not whole.open_ended)
                rest = 0.0
            direct = Mode(products, rest, min(whole.error, rest))
            modes = [direct if mode is whole else mode for mode in modes]
        return modes

    def _outcomes(self, products: tuple[str, ...]) -> set[tuple[str, ...]]:
        """The final states reached as resonances among the products take their leading modes.

        This tells sub-modes more reliably than the listings' indentation, which has gaps.
        """
        outcomes = set()
        for i, name in enumerate(products):
            if name in self.modes:
                others = products[:i] + products[i + 1 :]
                outcome = tuple(sorted(others + self.leading_mode(name).multiplets))
                outcomes |= {outcome} | self._outcomes(outcome)
        return outcomes

    def _share(
        self,
        parent: Multiplet,
        modes: list[Mode],
        among: list[Mode],
        amount: float,
        settled: bool = True,
    ) -> list[Mode]:
        """Divide ``amount`` as 1 : 1/2 : 1/3 …, since listings tend to start with the main mode."""
        weights = {
            mode: (1 if sum(map(self._mass, mode.multiplets)) < parent.mass else BELOW_THRESHOLD)
            / rank
            for rank, mode in enumerate(among, start=1)
        }
        unit = max(amount, 0.0) / sum(weights.values()) if weights else 0.0
        return [
            Mode(m.products, m.ratio + unit * weights[m], m.error + unit * weights[m], not settled)
            if m in weights
            else m
            for m in modes
        ]

    def _mass(self, name: str) -> float:
        return self.multiplets[name].mass


def _fit_to_total(modes: list[Mode], total: float) -> list[Mode]:
    """Move every ratio by the same number of its own errors, on a logarithmic scale.

    Well-measured ratios then stay put, and no ratio turns negative.
    """

    def moved(mode: Mode, pull: float) -> float:
        return mode.ratio * math.exp(pull * mode.error / mode.ratio)

    pull = brentq(lambda pull: sum(moved(mode, pull) for mode in modes) - total, -20, 20)
    return [replace(mode, ratio=moved(mode, pull)) for mode in modes]

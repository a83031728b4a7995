"""The histograms of a sample that the analyses read. All count participants, without weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal import _core
from spinodal.arrays import Floats
from spinodal.particles import PROTON, Particles

MOMENTUM_EDGES = np.linspace(-2, 2, 21)
PAIR_EDGES = np.arange(_core.pair_bins + 1) * _core.pair_bin_width
PAIR_CENTRES = (PAIR_EDGES[1:] + PAIR_EDGES[:-1]) / 2
RAPIDITY_EDGES = (
    np.arange(_core.rapidity_bins + 1) - _core.rapidity_bins / 2
) * _core.rapidity_bin_width

#: The time of a pair histogram grows as the square, so a larger sample is thinned to this size.
MAX_PAIR_BARYONS = 20_000


def histograms(hadrons: Particles, *, pairs: bool = True) -> dict[str, Any]:
    """Return a sample's features under the names of their branches.

    ``momentum_image`` counts baryons by (p_x, p_y). ``pair_histogram`` counts their pairs by
    Δp = |p_a - p_b| / 2, out of ``pairs`` in all. It takes most of the time, and `pairs` can leave
    both out. ``rapidity_baryons`` and ``rapidity_protons`` are net numbers, and their outermost
    bins also hold everything beyond them.
    """
    carriers = hadrons[np.flatnonzero((hadrons.baryon_number != 0) & ~hadrons.spectator)]
    rapidity = _bins(carriers.rapidity, RAPIDITY_EDGES).clip(0, _core.rapidity_bins - 1)
    protons = carriers.baryon_number * (abs(carriers.pdgcode) == PROTON)
    px, py, pz = (carriers[name][carriers.baryon_number > 0] for name in ("px", "py", "pz"))
    return (_pairs(px, py, pz) if pairs else {}) | {
        "momentum_image": momentum_image(px, py),
        "rapidity_baryons": _count(rapidity, _core.rapidity_bins, carriers.baryon_number),
        "rapidity_protons": _count(rapidity, _core.rapidity_bins, protons),
    }


def _pairs(px: Floats, py: Floats, pz: Floats) -> dict[str, Any]:
    stride = len(px) // (MAX_PAIR_BARYONS + 1) + 1
    paired = len(px[::stride])
    counts = _core.pair_histogram(px[::stride], py[::stride], pz[::stride])
    return {"pair_histogram": np.array(counts, np.int32), "pairs": paired * (paired - 1) // 2}


def _bins(values: Floats, edges: Floats) -> NDArray[np.intp]:
    bins: NDArray[np.intp] = np.floor((values - edges[0]) / (edges[1] - edges[0])).astype(np.intp)
    return bins


def _count(bins: NDArray[np.intp], length: int, weights: NDArray[Any]) -> NDArray[np.int32]:
    return np.bincount(bins, weights, length).astype(np.int32)


def momentum_image(
    px: Floats, py: Floats, side: int = len(MOMENTUM_EDGES) - 1
) -> NDArray[np.int32]:
    """Count particles by (p_x, p_y), from -2 to 2 GeV."""
    edges = np.linspace(MOMENTUM_EDGES[0], MOMENTUM_EDGES[-1], side + 1)
    row, column = _bins(px, edges), _bins(py, edges)
    inside = (np.minimum(row, column) >= 0) & (np.maximum(row, column) < side)
    return _count((row * side + column) * inside, side**2, inside).reshape(side, side)

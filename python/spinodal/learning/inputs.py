"""What each network sees of an event."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal import features
from spinodal.analysis.events import Events, Rows
from spinodal.analysis.parts import Hadrons

#: A network's input, and the multiplicity that it holds.
Example = tuple[NDArray[Any], float]

HARMONICS = 7
#: The nodes between which a hadron is shared out, in rapidity and in GeV of p_T.
RAPIDITY_NODES = np.linspace(-1.2, 1.2, 7)
_PT_NODES = {"baryons": np.linspace(0, 2, 6), "mesons": np.linspace(0, 1.2, 4)}
CHANNELS = sum(map(len, _PT_NODES.values()))

_LIGHTEST_HADRON = 100


@dataclass(frozen=True)
class Input:
    """How to get examples for rising rows of a tree."""

    examples: Callable[[Events, Rows], Iterator[Example]]
    tree: str = "samples"
    needs_lists: bool = False


def normalised(image: NDArray[Any]) -> NDArray[Any]:
    """Divide a density image by its maximum, as the paper does."""
    return np.asarray(image / (image.max() or 1))


def _stored(tree: str, branch: str, prepare: Callable[[NDArray[Any]], NDArray[Any]]) -> Input:
    def examples(events: Events, rows: Rows) -> Iterator[Example]:
        entries = (entry for chunk in events.read(tree, branch, rows) for entry in chunk)
        for entry, baryons in zip(entries, events.tables[tree]["participants"][rows], strict=True):
            yield prepare(entry), entry.sum() if tree == "fluid" else baryons

    return Input(examples, tree)


def _listed(prepare: Callable[[Hadrons], Iterator[Example]]) -> Input:
    def examples(events: Events, rows: Rows) -> Iterator[Example]:
        for hadrons in events.hadrons(rows):
            yield from prepare(hadrons)

    return Input(examples, needs_lists=True)


def _shares(counts: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(counts / (np.abs(counts).sum() or 1))


def _momentum_images(bins: int, hadrons: Hadrons) -> Iterator[Example]:
    baryons = hadrons.where(hadrons["baryon_number"] > 0)
    for px, py in zip(baryons.split(baryons["px"]), baryons.split(baryons["py"]), strict=True):
        image = features.momentum_image(px, py, bins)
        yield _shares(image), image.sum()


def _clouds(hadrons: Hadrons) -> Iterator[Example]:
    """(E, p_x, p_y, p_z, m) of each baryon, then a one, which padding lacks."""
    baryons = hadrons.where(hadrons["baryon_number"] > 0)
    momentum = [baryons[name] for name in ("p0", "px", "py", "pz")]
    mass = np.sqrt(np.maximum(momentum[0] ** 2 - sum(p**2 for p in momentum[1:]), 0))
    for cloud in baryons.split(np.stack([*momentum, mass, np.ones_like(mass)], axis=1)):
        yield cloud, len(cloud)


def _hats(values: NDArray[Any], nodes: NDArray[Any]) -> NDArray[np.float32]:
    """Share each value between its two nearest nodes. Indexed [node, value]."""
    place = (values.clip(nodes[0], nodes[-1]) - nodes[0]) / (nodes[1] - nodes[0])
    steps = np.arange(len(nodes), dtype=np.float32)[:, None]
    return np.asarray(np.maximum(1 - np.abs(place.astype(np.float32) - steps), 0))


def _flow_vectors(hadrons: Hadrons) -> Iterator[Example]:
    """Σ exp(i n φ) near each node, a baryon, indexed [real or imaginary, n, p_T, rapidity]."""
    is_meson = (hadrons["baryon_number"] == 0) & (abs(hadrons["pdgcode"]) > _LIGHTEST_HADRON)
    kinds = {
        "baryons": hadrons.where(hadrons["baryon_number"] > 0),
        "mesons": hadrons.where(is_meson),
    }
    orders = np.arange(HARMONICS, dtype=np.float32)[:, None]
    sums = []
    for name, own in kinds.items():
        found = []
        columns = own.pt, own.rapidity, np.arctan2(own["py"], own["px"])
        for pt, rapidity, azimuth in zip(*map(own.split, columns), strict=True):
            cells = _hats(pt, _PT_NODES[name])[:, None] * _hats(rapidity, RAPIDITY_NODES)
            waves = np.concatenate([np.cos(orders * azimuth), np.sin(orders * azimuth)])
            found.append(np.tensordot(waves, cells, (1, 2)).reshape(2, HARMONICS, *cells.shape[:2]))
        sums.append(found)
    baryons, mesons = (own.counts for own in kinds.values())
    for vectors, scale, rest in zip(np.concatenate(sums, axis=3), baryons, mesons, strict=True):
        yield vectors / max(scale, 1), scale + rest


DENSITY_IMAGE = _stored("fluid", "density_xy", normalised)
MAXIMUM_DENSITY = _stored("fluid", "density_xy", lambda image: np.array([image.max()]))
MOMENTUM_IMAGE = _stored("samples", "momentum_image", _shares)
PAIRS = _stored("samples", "pair_histogram", _shares)
RAPIDITY = _stored("samples", "rapidity_baryons", _shares)
CLOUD = _listed(_clouds)
FLOW_VECTORS = _listed(_flow_vectors)


def finer_momentum_image(bins: int) -> Input:
    """Return the (p_x, p_y) histogram with another number of bins than a run stores."""
    return _listed(partial(_momentum_images, bins))

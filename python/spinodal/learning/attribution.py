"""What an image network looks at, beside the true clumps."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import nn

from spinodal import _core
from spinodal.analysis.events import Events
from spinodal.analysis.uncertain import Uncertain
from spinodal.arrays import Floats
from spinodal.estimate import Estimate
from spinodal.learning.examples import Examples
from spinodal.learning.fitting import forward
from spinodal.plots import Map
from spinodal.snapshot import CLUMP_DENSITY

#: Half the side of a density image, in fm.
IMAGE_REACH = 10
_PIXEL = 2 * IMAGE_REACH / _core.image_pixels
#: In fm: the blur that wipes out a clump, and how far around one its wall reaches.
_BLUR, _WALL = 1.0, 0.4
_STEPS, _EVENTS, _SHOWN = 16, 60, 3


def attribution(network: nn.Module, image: NDArray[Any], steps: int = _STEPS) -> Floats:
    """Return each pixel's part in the log-odds that a blurred copy of the image lacks.

    These are the integrated gradients of Sundararajan, Taly and Yan, arXiv:1703.01365.
    """
    blurred = _blurred(image)
    shares = (np.arange(steps)[:, None, None] + 0.5) / steps
    path = torch.tensor(blurred + shares * (image - blurred), dtype=torch.float32)
    network.eval()
    [gradients] = torch.autograd.grad(forward(network, path.requires_grad_()).sum(), path)
    parts: Floats = gradients.double().mean(0).numpy() * (image - blurred)
    return parts


def what_it_sees(
    network: nn.Module, events: Events, test: Examples, odds: Floats, names: list[str]
) -> tuple[dict[str, Any], dict[str, list[Map]]]:
    """Compare the attributions and the mistakes with the clumps of the first class's events."""
    order = np.argsort(test.table["row"])
    test, odds = test[order], odds[order]
    first, is_missed = test[test.is_first], odds[test.is_first] <= 0
    chunks = events.read("fluid", "density_xy", first.table["row"])
    has_clump = np.concatenate([chunk.max(axis=(1, 2)) for chunk in chunks]) > CLUMP_DENSITY
    clumping = events.column("fluid", "clumping", first.table["row"])
    facts: dict[str, Any] = {
        group: {
            "events": int(own.sum()),
            "with_a_clump_in_the_image": int(has_clump[own].sum()),
            "median_clumping": float(np.median(clumping[own])) if own.any() else None,
        }
        for group, own in (("recognised", ~is_missed), ("missed", is_missed))
    }
    figures = {"missed": _beside_partners(events, first[is_missed], test[~test.is_first], names)}
    if len(clumpy := first[has_clump][:_EVENTS]) > 1:
        shares, figures["attribution"] = _near_clumps(network, events, clumpy, names[0])
        facts |= shares
    return facts, {stem: maps for stem, maps in figures.items() if maps}


def _blurred(images: NDArray[Any]) -> NDArray[Any]:
    return ndimage.gaussian_filter(images, _BLUR / _PIXEL, axes=(-2, -1))


def _images(events: Events, examples: Examples) -> NDArray[np.float32]:
    return events.column("fluid", "density_xy", examples.table["row"])


def _near_clumps(
    network: nn.Module, events: Events, clumpy: Examples, name: str
) -> tuple[dict[str, Estimate], list[Map]]:
    images = _images(events, clumpy)
    parts = np.array([attribution(network, image) for image in clumpy.tensor().numpy()])
    clumps = images > CLUMP_DENSITY
    near = np.array([ndimage.distance_transform_edt(~c) * _PIXEL <= _WALL + 1e-6 for c in clumps])

    def share(weights: NDArray[Any]) -> Uncertain:
        shares = (weights * near).sum(axis=(1, 2)) / np.maximum(weights.sum(axis=(1, 2)), 1e-30)
        return events.blocks.mean(clumpy.states, shares)

    # A network that looked at all pixels alike would have the share of the image's detail.
    looks, detail = share(abs(parts)), share(abs(images - _blurred(images)))
    found = {"attribution": looks, "detail": detail, "excess": looks - detail}
    found["area"] = share(np.ones_like(images))
    facts = {f"{key}_near_clumps": value.estimate() for key, value in found.items()}
    rows = {"density (fm⁻³)": images, f"log-odds for {name}": parts}
    return facts, [
        Map(title, values[k], IMAGE_REACH, clumps[k], signed=values is parts)
        for title, values in rows.items()
        for k in np.arange(_SHOWN) % len(images)
    ]


def _beside_partners(
    events: Events, missed: Examples, others: Examples, names: list[str]
) -> list[Map]:
    _, own, partner = np.intersect1d(missed.states, others.states, return_indices=True)
    if len(own) < _SHOWN:
        return []
    rows = {f"{names[0]}, missed": missed[own], f"partner, {names[1]}": others[partner]}
    return [
        Map(f"{title} (fm⁻³)", image, IMAGE_REACH)
        for title, examples in rows.items()
        for image in _images(events, examples[:_SHOWN])
    ]

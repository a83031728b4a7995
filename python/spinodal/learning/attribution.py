"""What an image network looks at, beside the true clumps."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import nn

from spinodal.analysis.events import Events
from spinodal.analysis.uncertain import Floats
from spinodal.learning.examples import Examples
from spinodal.learning.fitting import forward
from spinodal.plots import Map
from spinodal.snapshot import CLUMP_DENSITY

_PIXEL, _REACH = 0.2, 10
#: In fm: the blur that wipes out a clump, and how far around one its wall reaches.
_BLUR, _WALL = 1.0, 0.4
_STEPS, _EVENTS, _SHOWN = 16, 60, 3


def attribution(network: nn.Module, image: NDArray[Any], steps: int = _STEPS) -> Floats:
    """Return each pixel's part in the log-odds that a blurred copy of the image lacks.

    These are the integrated gradients of Sundararajan, Taly and Yan, arXiv:1703.01365.
    """
    blurred = ndimage.gaussian_filter(image, _BLUR / _PIXEL)
    shares = (np.arange(steps)[:, None, None] + 0.5) / steps
    path = torch.tensor(blurred + shares * (image - blurred), dtype=torch.float32)
    network.eval()
    [gradients] = torch.autograd.grad(forward(network, path.requires_grad_()).sum(), path)
    parts: Floats = gradients.double().mean(0).numpy() * (image - blurred)
    return parts


def what_it_sees(
    network: nn.Module, events: Events, test: Examples, odds: Floats, name: str
) -> tuple[dict[str, Any], list[Map]]:
    """Compare the attributions with the clumps in test events of the first class, called `name`."""
    first = test[test.is_first]
    missed = odds[test.is_first] <= 0
    peaks = np.zeros(len(first))
    order = np.argsort(first.table["row"])
    peaks[order] = np.concatenate(
        [
            chunk.max(axis=(1, 2))
            for chunk in events.read("fluid", "density_xy", first.table["row"][order])
        ]
    )
    clumping = events.column("fluid", "clumping", first.table["row"])
    facts: dict[str, Any] = {
        group: {
            "events": int(own.sum()),
            "with_a_clump_in_the_image": int((peaks[own] > CLUMP_DENSITY).sum()),
            "median_clumping": float(np.median(clumping[own])) if own.any() else None,
        }
        for group, own in (("recognised", ~missed), ("missed", missed))
    }
    clumpy = first[peaks > CLUMP_DENSITY][:_EVENTS]
    if len(clumpy) < 2:
        return facts, []

    images = events.column("fluid", "density_xy", clumpy.table["row"])
    parts = np.array([attribution(network, image) for image in clumpy.tensor().numpy()])
    clumps = images > CLUMP_DENSITY
    near = np.array([ndimage.distance_transform_edt(~c) * _PIXEL <= _WALL + 1e-6 for c in clumps])
    for key, weights in (
        ("attribution", np.abs(parts)),
        ("baryons", images),
        ("area", images * 0 + 1),
    ):
        shares = (weights * near).sum(axis=(1, 2)) / np.maximum(weights.sum(axis=(1, 2)), 1e-30)
        facts[f"{key}_near_clumps"] = events.blocks.mean(clumpy.states, shares).estimate()
    shown = range(min(_SHOWN, len(clumpy)))
    maps = [Map("density (fm⁻³), with its clumps", images[k], _REACH, clumps[k]) for k in shown]
    maps += [Map(f"log-odds for {name}", parts[k], _REACH, clumps[k], signed=True) for k in shown]
    return facts, maps

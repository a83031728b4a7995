"""The principal components of the Δp distribution, as in the paper's figures 7 to 9."""

from typing import Any

import numpy as np
import torch

from spinodal.analysis.events import Events
from spinodal.arrays import Floats
from spinodal.features import PAIR_CENTRES
from spinodal.learning.catalogue import COMPONENTS
from spinodal.learning.examples import Split
from spinodal.learning.networks import PrincipalComponents
from spinodal.learning.scores import most_confident
from spinodal.plots import COLOURS, Curve, Plot

_DOTS = 4000
_AXES = "x₁ (standard deviations)", "x₂ (standard deviations)"


def describe(
    events: Events, sets: Split, odds: Floats, names: list[str]
) -> tuple[dict[str, Any], dict[str, list[Plot]]]:
    """Return the components' shares of the variance and shifts between the classes, and figures."""
    pca, test = PrincipalComponents(len(PAIR_CENTRES), COMPONENTS), sets.test
    pca.fit(sets.training.tensors)
    x = torch.cat([pca(batch) for batch in test.tensors()]).double().numpy()
    classes = test.is_first, ~test.is_first
    first, second = (events.blocks.mean(test.states[own], x[own]) for own in classes)
    facts = {
        "explained_variance": pca.explained.tolist(),
        "shifts": [(first - second)[k].estimate() for k in range(x.shape[1])],
    }

    loadings = Plot("Δp (GeV)", "loading", level=0)
    for k, index in enumerate("₁₂₃"):
        label = f"x{index}: {facts['explained_variance'][k]:.1%} of the variance"
        loading = pca.loadings[k].numpy()
        loadings.curves.append(Curve(label, PAIR_CENTRES, loading, style="-", colour=COLOURS[k]))

    def dots(label: str, rows: Any, style: str, colour: str) -> Curve:
        return Curve(label, x[rows, 0][:_DOTS], x[rows, 1][:_DOTS], style=style, colour=colour)

    scatter, confident = (Plot(*_AXES) for _ in range(2))
    confident.curves.append(dots("all events", slice(None), ".", "#bbbbbb"))
    spectra = [Plot(axis, "probability density") for axis in _AXES]
    is_sure = np.isin(np.arange(len(x)), most_confident(odds)) & ((odds > 0) == test.is_first)
    edges = np.linspace(-4, 4, 25)
    middles = (edges[1:] + edges[:-1]) / 2
    for name, own, colour, mark in zip(names, classes, COLOURS, "x+", strict=False):
        scatter.curves.append(dots(name, own, ".", colour))
        confident.curves.append(dots(f"{name}, sure and right", own & is_sure, mark, colour))
        for k, plot in enumerate(spectra):
            bins = np.searchsorted(edges, x[own, k])[:, None] == np.arange(1, len(edges))
            density = events.blocks.mean(test.states[own], bins / np.diff(edges))
            plot.curves += [
                Curve(name, middles, density.value, density.error, style="o-", colour=colour)
            ]
    for name, own, mark in zip(names, classes, "sD", strict=True):
        mean, spread, label = x[own].mean(axis=0), x[own, 1].std(), f"{name}: mean and spread"
        scatter.curves += [Curve(label, mean[:1], mean[1:2], spread, style=mark, colour="black")]
    return facts, {
        "loadings": [loadings],
        "components": [scatter],
        "confident": [confident],
        "component-spectra": spectra,
    }

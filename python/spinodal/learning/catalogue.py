"""Each model's input, network and hyperparameters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn, optim

from spinodal import _core, features
from spinodal.learning import inputs, networks
from spinodal.learning.networks import Standardise, paper_cnn, paper_mlp

STORED_BINS = len(features.MOMENTUM_EDGES) - 1
MAX_BINS = 200
COMPONENTS = 10


@dataclass(frozen=True)
class Recipe:
    """How to build and train a model."""

    input: inputs.Input
    layers: Callable[[], list[nn.Module]]
    optimiser: Callable[[Iterable[Tensor]], optim.Optimizer]
    epochs: int
    batch: int = 64
    #: Whether the learning rate falls to zero along a cosine. If not, training stops once the
    #: validation loss has not improved for a quarter of the epochs.
    anneals: bool = False


def recipe(name: str, bins: int = STORED_BINS) -> Recipe:
    """Return a model by its name. `bins` is the side of momentum-cnn's histogram."""
    if not (isinstance(bins, int) and 4 <= bins <= MAX_BINS):
        raise ValueError(f"bins = {bins} is not allowed: it takes 4 to {MAX_BINS}")
    if bins != STORED_BINS and name != "momentum-cnn":
        raise ValueError("only momentum-cnn takes another number of bins")
    pixels, pairs, rapidities = _core.image_pixels, _core.pair_bins, _core.rapidity_bins
    slow_adam = partial(optim.Adam, lr=1e-4)
    recipes = {
        "image-cnn": Recipe(
            inputs.DENSITY_IMAGE, partial(paper_cnn, pixels, False), optim.Adam, epochs=12, batch=32
        ),
        "momentum-cnn": Recipe(
            inputs.MOMENTUM_IMAGE if bins == STORED_BINS else inputs.finer_momentum_image(bins),
            lambda: [Standardise(bins, bins), *paper_cnn(bins, True)],
            # The paper's penalty of 0.0001 Σ w² has twice that as its gradient.
            partial(optim.Adam, lr=5e-5, weight_decay=2e-4),
            epochs=40,
        ),
        "point-cloud": Recipe(
            inputs.CLOUD,
            networks.point_cloud,
            partial(optim.SGD, lr=5e-4, momentum=0.9, nesterov=True),
            epochs=12,
            batch=32,
        ),
        "pair-mlp": Recipe(
            inputs.PAIRS, lambda: [Standardise(pairs), *paper_mlp(pairs)], slow_adam, epochs=40
        ),
        "pair-pca": Recipe(
            inputs.PAIRS,
            lambda: [networks.PrincipalComponents(pairs, COMPONENTS), *paper_mlp(COMPONENTS)],
            slow_adam,
            epochs=40,
        ),
        "rapidity-mlp": Recipe(
            inputs.RAPIDITY,
            lambda: [Standardise(rapidities), *paper_mlp(rapidities)],
            slow_adam,
            epochs=40,
        ),
        "max-density": Recipe(
            inputs.MAXIMUM_DENSITY, lambda: [Standardise(1), *paper_mlp(1)], optim.Adam, epochs=20
        ),
        "image-symmetric": Recipe(
            inputs.DENSITY_IMAGE,
            networks.symmetric_cnn,
            partial(optim.AdamW, lr=4e-3),
            epochs=8,
            batch=32,
            anneals=True,
        ),
        "particle-set": Recipe(
            inputs.FLOW_VECTORS,
            lambda: [networks.StandardiseFlow(), networks.FlowNetwork()],
            partial(optim.AdamW, lr=3e-4, weight_decay=5),
            epochs=10,
            anneals=True,
        ),
    }
    if name not in recipes:
        raise ValueError(f"there is no model {name!r}, only {', '.join(recipes)}")
    return recipes[name]

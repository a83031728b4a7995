"""Training one network, an epoch at a time."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from spinodal.arrays import Floats
from spinodal.cores import thread_count
from spinodal.learning import storage
from spinodal.learning.catalogue import Recipe
from spinodal.learning.examples import Examples, Split
from spinodal.learning.networks import Fitted
from spinodal.learning.scores import class_weights

#: The loss and the accuracy of the training and the validation set after each epoch.
History = list[dict[str, float]]

# A small training set is repeated within an epoch until it gives this many steps.
_MIN_STEPS = 8


def device() -> torch.device:
    """Return the GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def use_cores(workers: int | None) -> int:
    """Give PyTorch so many threads, by default all usable cores, and return their number."""
    torch.set_num_threads(thread_count(workers))
    return torch.get_num_threads()


@contextmanager
def seeded(*key: int) -> Iterator[None]:
    """Draw PyTorch's random numbers from a key, and leave the caller's streams as they were."""
    with (
        torch.random.fork_rng(range(torch.cuda.device_count())),
        torch.backends.cudnn.flags(enabled=True, deterministic=True),
    ):
        torch.manual_seed(int(np.random.SeedSequence(key).generate_state(1)[0]))
        yield


def build(recipe: Recipe, seed: int = 0) -> nn.Sequential:
    """Return an untrained network."""
    with seeded(seed):
        network = nn.Sequential(*recipe.layers())
    # Convolutions on a processor are several times faster with the channels innermost.
    return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


def forward(network: nn.Module, batch: Tensor) -> Tensor:
    """Return the log-odds of the first class, which a softmax of the two logits implies."""
    logits: Tensor = network(batch.to(device()))
    return logits[:, 0] - logits[:, 1]


def log_odds(network: nn.Module, examples: Examples) -> Floats:
    """Classify examples."""
    network.to(device()).eval()
    with torch.no_grad():
        return torch.cat([forward(network, x) for x in examples.tensors()]).double().cpu().numpy()


def fit(
    recipe: Recipe,
    sets: Split,
    seed: int,
    checkpoint: Path | None,
    progress: Callable[[float], None],
) -> tuple[nn.Sequential, History]:
    """Train, and return the network of the epoch with the least validation loss.

    The test set is never read. `progress` is told the share of the epochs that is done.
    """
    network = build(recipe, seed)
    if isinstance(network[0], Fitted):
        network[0].fit(sets.training.tensors)
    optimiser = recipe.optimiser(network.to(device()).parameters())
    best = deepcopy(network.state_dict())
    history: History = []
    if checkpoint and checkpoint.exists():
        groups, description = storage.load(checkpoint)
        history, best = description["history"], groups.pop("best")
        network.load_state_dict(groups.pop("latest"))
        states = {int(key): state for key, state in groups.items()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": states})

    while (epoch := len(history)) < recipe.epochs and not _has_stalled(recipe, history):
        with seeded(seed, 1 + epoch):
            trained = _train_epoch(recipe, network, optimiser, sets.training, epoch, progress)
        found = log_odds(network, sets.validation)
        validated = _loss_and_accuracy(found, sets.validation.is_first)
        if not math.isfinite(validated[0]):
            raise RuntimeError(f"the training diverged in epoch {epoch + 1}")
        names = "training_loss", "training_accuracy", "validation_loss", "validation_accuracy"
        history.append(dict(zip(names, (*trained, *validated), strict=True)))
        if _best_epoch(history) == epoch:
            best = deepcopy(network.state_dict())
        if checkpoint:
            groups = {str(key): state for key, state in optimiser.state_dict()["state"].items()}
            groups |= {"best": best, "latest": network.state_dict()}
            storage.save(checkpoint, groups, {"history": history})
    progress(1)
    network.load_state_dict(best)
    return network, history


def _best_epoch(history: History) -> int:
    return int(np.argmin([epoch["validation_loss"] for epoch in history]))


def _has_stalled(recipe: Recipe, history: History) -> bool:
    patience = max(recipe.epochs // 4, 3)
    return bool(history) and not recipe.anneals and len(history) - _best_epoch(history) > patience


def _train_epoch(
    recipe: Recipe,
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    examples: Examples,
    epoch: int,
    progress: Callable[[float], None],
) -> tuple[float, float]:
    network.train()
    weights = torch.tensor(class_weights(examples.is_first) * len(examples)).float().to(device())
    targets = torch.tensor(examples.is_first).float().to(device())
    steps = math.ceil(len(examples) / recipe.batch)
    batches = [
        batch
        for _ in range(math.ceil(_MIN_STEPS / steps))
        for batch in torch.randperm(len(examples)).tensor_split(steps)
    ]
    found = np.zeros(len(examples))
    for step, batch in enumerate(batches):
        done = (epoch + step / len(batches)) / recipe.epochs
        progress(done)
        for group in optimiser.param_groups if recipe.anneals else ():
            group["lr"] = optimiser.defaults["lr"] * (1 + math.cos(math.pi * done)) / 2
        odds = forward(network, examples[batch.numpy()].tensor())
        loss = nn.functional.binary_cross_entropy_with_logits(odds, targets[batch], weights[batch])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        found[batch.numpy()] = odds.detach().cpu().numpy()
    return _loss_and_accuracy(found, examples.is_first)


def _loss_and_accuracy(odds: Floats, is_first: np.typing.NDArray[np.bool_]) -> tuple[float, float]:
    weights = class_weights(is_first)
    loss = weights @ np.logaddexp(0, np.where(is_first, -odds, odds))
    return float(loss), float(weights @ ((odds > 0) == is_first))

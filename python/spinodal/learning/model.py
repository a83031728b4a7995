"""A trained classifier: its file, and its verdict on other events."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from spinodal.analysis.events import Source, load
from spinodal.analysis.stored import physics_differences
from spinodal.analysis.uncertain import UndeterminedError
from spinodal.estimate import Estimate
from spinodal.learning import catalogue, fitting, storage
from spinodal.learning.examples import collect
from spinodal.learning.scores import Score, States, score

FILE = "model.safetensors"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Task:
    """What a model was trained for."""

    model: str
    bins: int
    #: A positive log-odds stands for the first.
    classes: list[str]
    elab: float
    #: None for a model that reads the fluid.
    test_particles: int | None
    #: Those of the first run, if there was one.
    settings: dict[str, Any] | None

    @property
    def recipe(self) -> catalogue.Recipe:
        """The input, the network and the hyperparameters."""
        return catalogue.recipe(self.model, self.bins)


@dataclass(frozen=True)
class Verdict:
    """What a model makes of one class of events."""

    states: int
    #: The share of the events that it takes for its first class.
    share_first: float
    #: The mean log-odds, measured from halfway between the model's two classes.
    log_odds: Estimate
    #: The model's class that this clearly favours, if any.
    favours: str | None


@dataclass(frozen=True)
class Application:
    """A verdict for each class, and a score if the model's own two are among them."""

    verdicts: dict[str, Verdict]
    score: Score | None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Model:
    """A network with its scaling."""

    task: Task
    network: nn.Sequential
    #: The log-odds halfway between the classes' means in the validation set.
    midpoint: Estimate
    #: The initial states that it was trained or validated on.
    seen: States

    def save(self, path: str | PathLike[str]) -> None:
        """Write a safetensors file."""
        groups = {"network": self.network.state_dict(), "states": {"seen": torch.tensor(self.seen)}}
        about = {"format_version": _FORMAT_VERSION, "midpoint": self.midpoint}
        storage.save(Path(path), groups, about | {"task": asdict(self.task)})

    def apply(self, sources: Source | Sequence[Source], elab: float | None = None) -> Application:
        """Classify other events. Initial states that the model has seen are left out."""
        events, task = load(sources), self.task
        if elab is None and task.elab in events.values("elab"):
            elab = task.elab
        elab = events.only("elab", elab)
        n = task.test_particles and events.only("test_p", task.test_particles)
        names = sorted(events.names, key=lambda name: [*task.classes, *events.names].index(name))
        examples = collect(events, task.recipe.input, names, elab, n)
        is_seen = np.isin(examples.states, self.seen)
        if is_seen.all():
            raise UndeterminedError("the model was trained on all of these initial states")

        notes = list(events.notes)
        if is_seen.any():
            count = len(np.unique(examples.states[is_seen]))
            notes.append(f"{count} initial states are left out, since the model has seen them.")
        if elab != task.elab and elab and task.elab:
            notes.append(f"The model was trained at {task.elab:g} A GeV, not at {elab:g}.")
        if events.runs and task.settings:
            changes = physics_differences(task.settings, events.runs[0].settings)
            notes += [f"Unlike in the training, {changes}."] if changes else []

        examples = examples[~is_seen]
        odds, labels = fitting.log_odds(self.network, examples), examples.table["label"]
        verdicts = {}
        for label in np.unique(labels):
            own = labels == label
            mean, error = events.blocks.mean(examples.states[own], odds[own]).estimate()
            found = Estimate(mean - self.midpoint.value, math.hypot(error, self.midpoint.error))
            states = len(np.unique(examples.states[own]))
            favours = task.classes[found.value < 0] if found.is_clear(states) else None
            verdicts[names[label]] = Verdict(states, float(np.mean(odds[own] > 0)), found, favours)
        if not set(task.classes) <= set(verdicts):
            return Application(verdicts, None, notes)
        known = examples[labels < 2]
        return Application(verdicts, score(odds[labels < 2], known.is_first, known.states), notes)


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model from its file, or from the folder of its training."""
    file = Path(path) / FILE if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise FileNotFoundError(f"there is no model at {file}")
    groups, about = storage.load(file)
    try:
        if about["format_version"] > _FORMAT_VERSION:
            raise ValueError("it needs a later version of spinodal")
        task = Task(**about["task"])
        network = fitting.build(task.recipe)
        network.load_state_dict(groups["network"])
        return Model(task, network, Estimate(*about["midpoint"]), groups["states"]["seen"].numpy())
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{file} holds no usable model: {error}") from None

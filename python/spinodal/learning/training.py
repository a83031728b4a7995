"""One classification from the events to its result, with its controls."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from spinodal import plots
from spinodal.analysis.events import Source, load
from spinodal.analysis.pairs import PairSpectra
from spinodal.analysis.uncertain import UndeterminedError
from spinodal.arrays import Floats
from spinodal.learning import attribution, catalogue, components, fitting, inputs, scores, storage
from spinodal.learning.controls import CONTROLS, multiplicity_baseline
from spinodal.learning.examples import Split, collect, split
from spinodal.learning.model import FILE, Model, Task, load_model
from spinodal.learning.sets import set_accuracy
from spinodal.plots import COLOURS, Curve, Panel, Plot

MAX_EPOCHS = 10_000
Figures = dict[str, Sequence[Panel]]


@dataclass(frozen=True, eq=False)
class Trained:
    """A model, and its `result` as it stands in ``result.json``."""

    model: Model
    result: dict[str, Any]

    @property
    def score(self) -> scores.Score:
        """The score on the test set."""
        return scores.Score.of(self.result)


class Training:
    """A model's examples, read and split. The arguments are those of `train`."""

    def __init__(
        self,
        sources: Source | Sequence[Source],
        model: str,
        *,
        eos: Sequence[str] | None = None,
        elab: float | None = None,
        test_particles: int | None = None,
        bins: int = catalogue.STORED_BINS,
        epochs: int | None = None,
        seed: int = 1,
        controls: bool = True,
    ) -> None:
        recipe = catalogue.recipe(model, bins)
        self._recipe = recipe if epochs is None else replace(recipe, epochs=epochs)
        if not 1 <= self._recipe.epochs <= MAX_EPOCHS:
            raise ValueError(f"epochs = {epochs} is not allowed: it takes 1 to {MAX_EPOCHS}")
        if seed < 0:
            raise ValueError(f"seed = {seed} is not allowed: it starts at 0")
        self._seed, self._with_controls = seed, controls
        self._events = events = load(sources, test_particles=test_particles)
        names, elab, n = list(events.pair(eos)), events.only("elab", elab), None
        if recipe.input.tree == "samples":
            largest = events.values("test_p")[-1]
            n = events.only("test_p", largest if test_particles is None else test_particles)
        settings = events.runs[0].settings if events.runs else None
        self.task = Task(model, bins, names, elab, n, settings)
        self._examples = collect(events, recipe.input, names, elab, n)
        self._sets = split(self._examples)
        self._plan = {
            **{key: value for key, value in asdict(self.task).items() if key != "settings"},
            **{"epochs": self._recipe.epochs, "seed": seed, "controls": controls},
            "events": self._examples.digest(),
        }

    @property
    def name(self) -> str:
        """A folder's name that no other training has."""
        return f"{self.task.model}-{sha256(json.dumps(self._plan).encode()).hexdigest()[:8]}"

    def run(
        self,
        out: str | PathLike[str] | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Trained:
        """Train and test, or go on from what the folder `out` holds."""
        folder = None if out is None else self._claim(Path(out))
        if folder and (folder / "result.json").exists():
            return Trained(load_model(folder), json.loads((folder / "result.json").read_text()))

        tasks, notes = {"model": self._sets}, list(self._events.notes)
        for number, (title, relabel) in enumerate(CONTROLS.items() if self._with_controls else ()):
            try:
                random = np.random.default_rng([self._seed, number])
                tasks[title] = split(relabel(self._examples, random))
            except UndeterminedError:
                notes.append(f"There are too few events for the control with {title}.")
        fits = {}
        for number, (title, sets) in enumerate(tasks.items()):

            def advance(share: float, before: int = number) -> None:
                progress(int(100 * (before + share) / len(tasks)), 100)

            checkpoint = folder and folder / f"checkpoint-{number}.safetensors"
            fits[title] = fitting.fit(self._recipe, sets, self._seed, checkpoint, advance)

        network, history = fits.pop("model")
        model = self._model(network)
        result, figures = self._test(model, history)
        result["controls"] = {
            title: asdict(_score(fitting.log_odds(control, tasks[title].test), tasks[title]))
            for title, (control, _) in fits.items()
        }
        text = json.dumps(result | {"notes": notes}, indent=1, allow_nan=False)
        if folder:
            model.save(folder / FILE)
            for stem, panels in figures.items():
                plots.save(folder / stem, panels, columns=3, pdf=True)
            storage.write_whole(folder / "result.json", text.encode())
            for checkpoint in folder.glob("checkpoint-*.safetensors"):
                checkpoint.unlink()
        return Trained(model, json.loads(text))

    def _claim(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        if not (file := folder / "training.json").exists():
            if any((folder / name).exists() for name in (FILE, "result.json")):
                raise ValueError(f"{folder} already holds a model. Choose another folder.")
            storage.write_whole(file, json.dumps(self._plan).encode())
        stored = json.loads(file.read_text())
        if changed := [key for key, value in self._plan.items() if stored.get(key) != value]:
            raise ValueError(
                f"{folder} holds a training that differs in its {', '.join(changed)}. "
                "Choose another folder."
            )
        return folder

    def _model(self, network: nn.Sequential) -> Model:
        held = self._sets.validation
        middle = scores.midpoint(fitting.log_odds(network, held), held.is_first, held.states)
        return Model(
            self.task, network, middle, np.union1d(self._sets.training.states, held.states)
        )

    def _test(self, model: Model, history: fitting.History) -> tuple[dict[str, Any], Figures]:
        """The one look at the test set."""
        test, task = self._sets.test, self.task
        odds = fitting.log_odds(model.network, test)
        sets = set_accuracy(odds - model.midpoint.value, test.is_first, test.states)
        sure, interval = scores.confident_accuracy(odds, test.is_first, test.states)
        result = {
            **asdict(_score(odds, self._sets)),
            **{key: self._plan[key] for key in ("model", "classes", "elab", "test_particles")},
            "training_states": len(np.unique(self._sets.training.states)),
            "training_events": len(self._sets.training),
            "validation_events": len(self._sets.validation),
            "multiplicity_alone": asdict(multiplicity_baseline(self._sets)),
            "most_confident": {"accuracy": sure, "interval": interval},
            "sets": asdict(sets),
            "history": history,
        }
        figures: Figures = {"training": [learning_curves(result)], "sets": [sets.plot()]}
        if self._recipe.input is inputs.DENSITY_IMAGE:
            result["clumps"], maps = attribution.what_it_sees(
                model.network, self._events, test, odds, task.classes
            )
            figures |= maps
        if self._recipe.input is inputs.PAIRS:
            with suppress(UndeterminedError):
                result["components"], drawn = components.describe(
                    self._events, self._sets, odds, task.classes
                )
                figures |= drawn
                spectra = PairSpectra(self._events, task.classes, task.elab, task.test_particles)
                figures["pairs"] = spectra.panels()
                result["energy_budget"] = asdict(spectra.budget_bound())
        return result, figures


def train(
    sources: Source | Sequence[Source],
    model: str,
    out: str | PathLike[str] | None = None,
    **options: Any,
) -> Trained:
    """Train a model to tell two classes of events apart, and score it on held-out initial states.

    Parameters
    ----------
    sources
        What `spinodal.analysis.load` takes.
    out
        A folder for the model, its result and its figures. A training that was stopped goes on from
        its last epoch, and a finished one is read back without another look at its test set.
    **options
        ``eos`` names the two classes, ``elab`` and ``test_particles`` choose the events, ``bins``
        is for momentum-cnn, and there are ``epochs``, ``seed`` and ``controls``.
    """
    return Training(sources, model, **options).run(out)


def learning_curves(result: dict[str, Any], label: str = "", colour: str = COLOURS[0]) -> Plot:
    """Draw the training and the validation accuracy against the epoch, with binomial errors."""
    plot = Plot("epoch", "accuracy")
    for part, style in ("training", "--"), ("validation", "o-"):
        found = np.array([epoch[f"{part}_accuracy"] for epoch in result["history"]])
        error = np.sqrt(np.abs(found * (1 - found)) / result[f"{part}_events"])
        epochs = np.arange(len(found)) + 1
        plot.curves.append(Curve(label + part, epochs, found, error, style=style, colour=colour))
    return plot


def _score(odds: Floats, sets: Split) -> scores.Score:
    return scores.score(odds, sets.test.is_first, sets.test.states)

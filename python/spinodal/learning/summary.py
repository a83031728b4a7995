"""A training's result and a model's verdicts in a few lines."""

from collections.abc import Iterator

from spinodal.estimate import Estimate
from spinodal.learning.model import Application, Task
from spinodal.learning.scores import Score
from spinodal.learning.training import Trained


def of_training(trained: Trained) -> Iterator[str]:
    """Yield the score with its controls, and what the model adds to that."""
    result = trained.result
    yield (
        f"{_title(trained.model.task)}, trained on {result['training_states']} initial states "
        f"and tested on {result['states']} others, with 95% intervals:"
    )
    others = {"multiplicity alone": result["multiplicity_alone"]} | result["controls"]
    scores = {"accuracy": trained.score} | {title: Score.of(v) for title, v in others.items()}
    for title, score in scores.items():
        yield f"  {title:26}{score}"
    sure, (low, high) = result["most_confident"].values()
    yield f"  {'the 3% most confident':26}{sure:.1%} ({low:.1%} to {high:.1%})"
    if needed := result["sets"]["events_for_95_percent"]:
        yield f"Events that a set needs for 95% accuracy: {needed:,}."
    else:
        yield "The test events are too few or too alike to tell how large a set would reach 95%."
    if budget := result.get("energy_budget"):
        measured, possible, shape = (
            Estimate(*budget[key]).percent()
            for key in ("measured_shift", "possible_shift", "shape_change")
        )
        yield f"The mean Δp shifts by {measured}%, and the energy terms could give {possible}%."
        yield f"The shape ⟨Δp²⟩/⟨Δp⟩² changes by {shape}%, which they cannot cause."
    if "area_near_clumps" in (clumps := result.get("clumps", {})):
        looks, detail = (clumps[f"{key}_near_clumps"][0] for key in ("attribution", "detail"))
        yield f"The clumps get {looks:.0%} of the attribution, and hold {detail:.0%} of the detail."
    yield from result["notes"]


def of_application(task: Task, application: Application) -> Iterator[str]:
    """Yield a line for each class of events."""
    yield f"{_title(task)}:"
    for name, verdict in application.verdicts.items():
        yield (
            f"  {name}: {verdict.share_first:.1%} of the events from {verdict.states} initial "
            f"states look like {task.classes[0]}. Together they favour "
            f"{verdict.favours or 'neither'}, with a mean log-odds of {verdict.log_odds}."
        )
    if application.score:
        yield f"  accuracy {application.score}"
    yield from application.notes


def _title(task: Task) -> str:
    weights = f" at {task.test_particles} test particles" if task.test_particles else ""
    return f"{task.model}{weights}, {task.classes[0]} against {task.classes[1]}"

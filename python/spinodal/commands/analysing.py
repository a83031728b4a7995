"""The commands that analyse events."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spinodal.commands import CompleteEvents, Workers, option

if TYPE_CHECKING:
    from spinodal.analysis import Events

app = typer.Typer()

_Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="DIR…", help="Runs, or other programs' particle lists as FILE or NAME=FILE."
    ),
]
_Pair = Annotated[str | None, option("A,B", "The two classes to compare, if there are more.")]
_Energy = Annotated[float | None, option("E", "The beam energy, if there are several.")]
_Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@app.command()
def cumulants(
    sources: _Sources,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the table and figures.")] = Path(
        "cumulants"
    ),
    window: Annotated[
        list[str] | None, option("Y|LOW,HIGH", "|y| < Y, or a range. By default 0.1 to 1.")
    ] = None,
    species: Annotated[
        str, typer.Option(metavar="NAME,…", help="Also baryons and protons.")
    ] = "net-baryons,net-protons",
    pt: Annotated[str | None, option("LOW,HIGH", "A cut on p_T in GeV.")] = None,
    centrality: Annotated[
        str | None, option("LOW,HIGH", "A class in percent, with the bin-width correction.")
    ] = None,
    detector: Annotated[float, option("E", "Simulate counting with this efficiency.")] = 1,
    efficiency: Annotated[float, option("E", "Correct for counting with this efficiency.")] = 1,
    errors: Annotated[
        str, typer.Option(metavar="NAME", help="resample (initial states) or delta (theorem).")
    ] = "resample",
    eos: _Pair = None,
    test_particles: Annotated[int | None, option("N", "Of lists that do not record it.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", min=0, help="Of the simulated detector.")] = 1,
    complete_events: CompleteEvents = False,
    as_json: _Json = False,
) -> None:
    """Compute K1 to K4 against rapidity window and beam energy."""
    from rich.console import Console

    from spinodal.analysis import Report, Scan

    options: dict[str, Any] = {"detector": detector, "efficiency": efficiency, "errors": errors}
    options |= {"pt": _numbers("pt", pt), "centrality": _numbers("centrality", centrality)}
    if window:
        options["windows"] = [_numbers("window", text) for text in window]
    events = _load(sources, test_particles, complete_events)
    scan = Scan(events, species=_names(species.lower()) or [], seed=seed, **options)
    report = Report(scan, _names(eos))
    report.write(out)
    if as_json:
        print(json.dumps({"rows": list(report.rows()), "notes": report.notes}))
        return
    for table in report.tables():
        Console().print(table, "")
    print(*report.notes, f"All numbers and the figures are in {out}.", sep="\n")


@app.command()
def train(
    sources: _Sources,
    model: Annotated[
        str,
        option(
            "NAME",
            "The paper's image-cnn, momentum-cnn, point-cloud, pair-mlp, pair-pca, max-density "
            "and rapidity-mlp, or image-symmetric and particle-set.",
        ),
    ],
    out: Annotated[Path | None, option("DIR", "By default a folder below models.")] = None,
    test_particles: Annotated[int | None, option("N", "By default the largest number.")] = None,
    elab: _Energy = None,
    eos: _Pair = None,
    bins: Annotated[int, typer.Option(metavar="N", help="Along each axis of momentum-cnn.")] = 20,
    epochs: Annotated[int | None, option("N", "At most. Each model has its default.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Of the weights and the order.")] = 1,
    controls: Annotated[
        bool, typer.Option(help="Also train on two tasks that must score 50%.")
    ] = True,
    workers: Workers = None,
    complete_events: CompleteEvents = False,
    as_json: _Json = False,
) -> None:
    """Train a classifier on two equations of state. Repeating the command resumes it."""
    from spinodal.learning import Training, catalogue, fitting, summary
    from spinodal.progress import progress_bar

    catalogue.recipe(model, bins)
    fitting.use_cores(workers)
    training = Training(
        _load(sources, test_particles, complete_events),
        model,
        eos=_names(eos),
        elab=elab,
        test_particles=test_particles,
        bins=bins,
        epochs=epochs,
        seed=seed,
        controls=controls,
    )
    out = out or Path("models", training.name)
    with progress_bar("of the training") as progress:
        trained = training.run(out, progress)
    if as_json:
        print(json.dumps(trained.result | {"out": str(out)}))
    else:
        print(*summary.of_training(trained), f"The model and its figures are in {out}.", sep="\n")


@app.command()
def apply(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A training's folder.")],
    sources: _Sources,
    elab: _Energy = None,
    test_particles: Annotated[int | None, option("N", "Of lists that do not record it.")] = None,
    workers: Workers = None,
    complete_events: CompleteEvents = False,
    as_json: _Json = False,
) -> None:
    """Classify other events with a trained model. It also judges them as a set."""
    from spinodal.learning import fitting, load_model, summary

    fitting.use_cores(workers)
    trained = load_model(model)
    application = trained.apply(_load(sources, test_particles, complete_events), elab)
    if as_json:
        result = asdict(application)
        print(json.dumps((result.pop("score") or {}) | result))
    else:
        print(*summary.of_application(trained.task, application), sep="\n")


def _load(sources: list[str], test_particles: int | None, complete_events: bool) -> "Events":
    from spinodal.analysis import load

    return load(sources, test_particles=test_particles, complete_events=complete_events)


def _names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _numbers(key: str, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(float(item) for item in text.split(","))
    except ValueError:
        raise ValueError(f"--{key} {text} is not allowed: it takes numbers and a comma") from None

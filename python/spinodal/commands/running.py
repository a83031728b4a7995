"""The commands that fill a run's folder."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spinodal.commands import option

if TYPE_CHECKING:
    from spinodal.runs.reader import Run

app = typer.Typer()


@app.command()
def run(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[SETTINGS.toml]", help="Options override it.")
    ] = None,
    events: Annotated[str | None, option("N", "Initial states at each beam energy.")] = None,
    elab: Annotated[str | None, option("E,…", "Beam kinetic energies in A GeV.")] = None,
    sqrt_s: Annotated[str | None, option("E,…", "√s per nucleon pair in GeV, instead.")] = None,
    eos: Annotated[str | None, option("NAME,…", "Any of spinodal and maxwell.")] = None,
    test_particles: Annotated[str | None, option("N,…", "Hadrons per real one.")] = None,
    samples: Annotated[str | None, option("K", "Samples per test-particle number.")] = None,
    keep: Annotated[
        str | None, option("TREE,…", "Any of particles, primordial and surface, or ''.")
    ] = None,
    seed: Annotated[str | None, option("S", "The root of every random stream.")] = None,
    initial: Annotated[str | None, option("NAME", "cascade or urqmd.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Any key that 'spinodal settings' lists."),
    ] = None,
    workers: Annotated[int | None, option("W", "Cores to use. By default, all.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and print the settings, and stop.")
    ] = False,
) -> None:
    """Generate collisions into ROOT files. Repeating a run resumes or extends it."""
    from spinodal.runs.generate import plan
    from spinodal.settings import load, parse_value

    options = {"events": events, "elab": elab, "sqrt_s": sqrt_s, "eos": eos, "samples": samples}
    options |= {"test_particles": test_particles, "keep": keep, "seed": seed, "initial": initial}
    typed = {key: parse_value(text) for key, text in options.items() if text is not None}
    for assignment in assignments or []:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ValueError(f"--set {assignment} is not of the form KEY=VALUE")
        typed[key.strip()] = parse_value(text)
    settings = load(file) if file else {}
    if typed.keys() & (energies := {"elab", "sqrt_s"}):
        settings = {key: value for key, value in settings.items() if key not in energies}
    settings |= typed

    if dry_run:
        for key, value in plan(settings, workers)[0].items():
            print(f"{key} = {json.dumps(value)}")
    else:
        _generate(out, settings, workers)


@app.command()
def finish(out: Annotated[Path, typer.Argument(metavar="DIR", help="The run's folder.")]) -> None:
    """Decay the output of spinodal-sim, and write its ROOT files."""
    from spinodal.runs.finish import finish as finish_run

    _fill(out, partial(finish_run, out))


@app.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put the results.")] = Path(
        "demo"
    ),
) -> None:
    """Evolve one Pb+Pb collision with both equations of state, and draw it."""
    from spinodal.demo import draw

    stored = _generate(out, {"events": 1}, None)
    draw(stored, out / "demo.png")
    print(f"The picture is {out / 'demo.png'}, and the hadrons are in {stored.files[0]}.")


@app.command("settings")
def list_settings() -> None:
    """Print every setting with its default, as a TOML file."""
    from spinodal.settings import describe

    for row in describe():
        print(f"# {row['meaning'][0].upper()}{row['meaning'][1:]}.\n# It takes {row['allowed']}.")
        print(f"{row['key']} = {json.dumps(row['default'])}\n")


def _generate(out: Path, settings: Mapping[str, object], workers: int | None) -> "Run":
    from spinodal.runs.generate import generate

    return _fill(out, partial(generate, out, settings, workers=workers))


def _fill(out: Path, add_events: Callable[..., "Run"]) -> "Run":
    from rich.console import Console

    from spinodal.progress import progress_bar
    from spinodal.runs.summary import summary

    start = time.monotonic()
    try:
        with progress_bar("initial states") as progress:
            stored = add_events(progress=progress)
    except KeyboardInterrupt:
        print("Stopped. Repeating the command resumes the run.", file=sys.stderr)
        raise
    Console().print(summary(stored))
    states = "1 initial state" if len(stored) == 1 else f"{len(stored)} initial states"
    print(f"{out} holds {states}, after {time.monotonic() - start:.1f} s.")
    return stored

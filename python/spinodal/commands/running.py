"""The commands that fill a run's folder, and report on it."""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spinodal.commands import Assignments, CompleteEvents, Workers, assigned, option

if TYPE_CHECKING:
    from spinodal.runs.reader import Run

app = typer.Typer()

_LISTED_FAILURES = 10


@app.command()
def run(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="SETTINGS.toml", help="Options override it.")
    ] = None,
    events: Annotated[str | None, option("N", "Initial states at each beam energy.")] = None,
    elab: Annotated[str | None, option("E,…", "Beam kinetic energies in A GeV.")] = None,
    sqrt_s: Annotated[str | None, option("E,…", "√s per nucleon pair in GeV, instead.")] = None,
    eos: Annotated[
        str | None, option("NAME,…", "spinodal, maxwell, a table FILE, or FILE+maxwell.")
    ] = None,
    test_particles: Annotated[str | None, option("N,…", "Hadrons per real one.")] = None,
    samples: Annotated[str | None, option("K", "Samples per test-particle number.")] = None,
    keep: Annotated[
        str | None, option("TREE,…", "Any of particles, primordial and surface, or ''.")
    ] = None,
    seed: Annotated[str | None, option("S", "The root of every random stream.")] = None,
    initial: Annotated[str | None, option("NAME", "cascade, urqmd, or a particle list.")] = None,
    complete_events: CompleteEvents = False,
    assignments: Assignments = None,
    workers: Workers = None,
    shard: Annotated[
        str | None, option("I/N", "Take every Nth event. I runs from 0 to N - 1, or from 1 to N.")
    ] = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Use the workers of this Dask scheduler.")
    ] = None,
    only: Annotated[
        str | None, option("EV,…", "Take only these event numbers, as after a failure.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and print the settings, and stop.")
    ] = False,
) -> None:
    """Generate collisions into ROOT files. Repeating a run resumes or extends it."""
    from spinodal.runs.generate import plan
    from spinodal.settings import load, parse_value

    options = {"events": events, "elab": elab, "sqrt_s": sqrt_s, "eos": eos, "samples": samples}
    options |= {"test_particles": test_particles, "keep": keep, "seed": seed}
    typed = {key: parse_value(text) for key, text in options.items() if text is not None}
    # A path may hold a comma, or look like a number.
    typed |= {} if initial is None else {"initial": initial}
    typed |= assigned(assignments)
    settings = load(file) if file else {}
    if typed.keys() & (energies := {"elab", "sqrt_s"}):
        settings = {key: value for key, value in settings.items() if key not in energies}
    settings |= typed

    if only is not None and not re.fullmatch(r"[0-9]+(,[0-9]+)*", only):
        raise ValueError(f"--only {only} is not a list of event numbers, such as 17,204")
    numbers = None if only is None else map(int, only.split(","))
    job = plan(settings, workers, shard, scheduler, numbers, complete_events)
    for remark in job.remarks:
        print(remark, file=sys.stderr)
    if dry_run:
        for key, value in job.recipe.settings.items():
            print(f"{key} = {json.dumps(value)}")
    elif job.shard.count == 1:
        _fill(out, partial(job.run, out))
    else:
        # Hundreds of shards should not each read the whole run for its table.
        seconds = _watch(partial(job.run, out))
        print(f"This job's part of {out} is complete, after {seconds:.1f} s.")


@app.command()
def status(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The run's folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show a run's progress, failures and budgets. Jobs may be at work."""
    from rich.console import Console

    from spinodal.runs.status import status as read_status
    from spinodal.runs.summary import tabulate

    found = read_status(out)
    if as_json:
        print(json.dumps(found))
        return
    print("Complete: {complete} of {requested} initial states. Failed: {failed}.".format(**found))
    if found["awaiting_finish"]:
        print(f"Of the complete ones, {found['awaiting_finish']} await 'spinodal finish'.")
    for failure in found["failures"][:_LISTED_FAILURES]:
        print("Event {ev} at {elab:g} A GeV: {cause}".format(**failure))
    if found["failed"] > _LISTED_FAILURES:
        print("--json lists the other failures.")
    if found["failed"]:
        print("Repeat the run's command to try them again, or add --only EV for one alone.")
    if found["budgets"]:
        Console().print(tabulate(found["budgets"]))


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
    """Draw one Pb+Pb collision under both equations of state."""
    from spinodal.demo import draw
    from spinodal.runs.generate import plan

    stored = _fill(out, partial(plan({"events": 1}).run, out))
    draw(stored, out / "demo.png")
    print(f"The picture is {out / 'demo.png'}, and the hadrons are in {stored.files[0]}.")


@app.command("settings")
def list_settings() -> None:
    """Print every setting with its default, as a TOML file."""
    from spinodal.settings import describe

    for row in describe():
        print(f"# {row['meaning'][0].upper()}{row['meaning'][1:]}.\n# It takes {row['allowed']}.")
        print(f"{row['key']} = {json.dumps(row['default'])}\n")


def _watch(add_events: Callable[..., object]) -> float:
    """Show the progress, and return the seconds that it took."""
    from spinodal.progress import progress_bar

    start = time.monotonic()
    try:
        with progress_bar("initial states") as progress:
            add_events(progress=progress)
    except KeyboardInterrupt:
        print("Stopped. Repeating the command resumes the run.", file=sys.stderr)
        raise
    return time.monotonic() - start


def _fill(out: Path, add_events: Callable[..., object]) -> "Run":
    from rich.console import Console

    from spinodal.runs.reader import open_run
    from spinodal.runs.summary import budgets, tabulate

    seconds = _watch(add_events)
    stored = open_run(out)
    Console().print(tabulate(budgets(stored)))
    states = "1 initial state" if len(stored) == 1 else f"{len(stored)} initial states"
    print(f"{out} holds {states}, after {seconds:.1f} s.")
    return stored

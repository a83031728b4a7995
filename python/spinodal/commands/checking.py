"""The commands that check the physics."""

from pathlib import Path
from typing import Annotated

import typer

from spinodal.commands import Workers, option

app = typer.Typer()


@app.command()
def validate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put the page.")] = Path(
        "validation"
    ),
    quick: Annotated[bool, typer.Option("--quick", help="Smaller cases, as in the tests.")] = False,
) -> None:
    """Check the physics against exact and published results."""
    from spinodal.validation.report import validate as run_checks

    passed = run_checks(out, quick, lambda line: print(line, flush=True))
    print("No check failed." if passed else "At least one check failed.")
    print(f"The curves are in {out / 'index.html'}.")
    raise typer.Exit(0 if passed else 1)


@app.command()
def measure(
    name: Annotated[
        str,
        typer.Argument(
            help="initial-state, clumping, causes, convergence, adaptive-grid, hadrons or data."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put the results.")] = Path(
        "measurements"
    ),
    events: Annotated[
        int | None, option("N", "Events a point. By default, as in the manual.")
    ] = None,
    workers: Workers = None,
) -> None:
    """Repeat one of the manual's measurements, in minutes."""
    from spinodal.measurements import measure as run_measurement

    print(run_measurement(name, out, events, workers))

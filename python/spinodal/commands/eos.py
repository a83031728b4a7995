"""The command that examines an equation of state."""

from pathlib import Path
from typing import Annotated

import typer

from spinodal.commands import option

app = typer.Typer()


@app.command("eos")
def examine(
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="A table of f(T, n), or spinodal or maxwell.")
    ],
    plot: Annotated[Path | None, option("FILE", "Draw the phase diagram, as in eos.png.")] = None,
    freeze_out: Annotated[
        float | None, option("E", "The run's freeze_out_energy_density in GeV/fm³.")
    ] = None,
) -> None:
    """Check an equation of state, and draw its phase diagram."""
    from spinodal import eos

    if table.lower() == "spinodal":
        model = eos.two_phase()
    elif table.lower() == "maxwell":
        model = eos.two_phase().maxwell()
    else:
        model = eos.from_table(table)
    report = eos.check(model, freeze_out)
    print(report)
    if plot:
        figure = eos.plot(model, freeze_out)
        plot.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(plot, dpi=110)
    raise typer.Exit(1 if report.problems else 0)

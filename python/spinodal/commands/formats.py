"""The commands for the files of other programs."""

import json
from pathlib import Path
from typing import Annotated

import typer

from spinodal.commands import CompleteEvents, option

app = typer.Typer()


@app.command()
def inspect(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The list, plain or gzipped.")],
    time: Annotated[float | None, option("T", "The block at T fm/c. By default, the last.")] = None,
    complete_events: CompleteEvents = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every event as JSON.")] = False,
) -> None:
    """Describe a particle list from SMASH, UrQMD or another program."""
    from spinodal.formats.description import as_text, describe

    description = describe(file, time=time, complete_events=complete_events)
    print(json.dumps(description) if as_json else as_text(description))


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The run's folder.")],
    format: Annotated[str, option("NAME", "oscar, hepmc or vhlle-surface.")],
    out: Annotated[Path | None, option("DIR", "By default, export in the run's folder.")] = None,
    stage: Annotated[
        str | None,
        option("NAME", "primordial (before decays; oscar's default) or final (hepmc's default)."),
    ] = None,
    events: Annotated[int | None, option("N", "Only the first N initial states.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
    workers: Annotated[
        int | None, option("W", "Cores for a stage that was not kept. By default, all.")
    ] = None,
) -> None:
    """Write a run's hadrons or surfaces for other programs."""
    from spinodal.formats.exporting import export as export_run
    from spinodal.progress import progress_bar

    with progress_bar("events") as progress:
        paths = export_run(
            folder,
            format,
            out,
            stage=stage,
            events=events,
            overwrite=overwrite,
            workers=workers,
            progress=progress,
        )
    print(*paths, sep="\n")

"""The command that repeats the paper."""

import math
import shutil
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from spinodal.commands import Assignments, Workers, assigned, option

app = typer.Typer()


@app.command()
def study(
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the runs, models and report.")],
    events: Annotated[
        int,
        typer.Option(
            metavar="N", help="Initial states at 3.5 A GeV, from 8. The paper had 70,000."
        ),
    ] = 1000,
    urqmd: Annotated[int, option("N", "Further initial states from UrQMD, as a check.")] = 0,
    assignments: Assignments = None,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Generate on the workers of this Dask scheduler.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the cost, and stop.")] = False,
) -> None:
    """Repeat the paper's study, and judge its claims. Repeating it resumes or extends it."""
    from spinodal.learning.fitting import use_cores
    from spinodal.progress import progress_bar
    from spinodal.study import Plan, run

    plan = Plan(events, urqmd, assigned(assignments))
    cores = use_cores(workers)
    cost = plan.cost(out)
    minutes = math.ceil(cost.core_seconds / 60 / cores)
    print(
        f"{cost.states:,} initial states are left. With the analyses they take about "
        f"{cost.core_seconds / 3600:.2g} core-hours, or {minutes:,} "
        f"min on {cores} of this machine's cores, and {cost.gigabytes:.2g} GB.",
        flush=True,
    )
    nearest = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    if (free := shutil.disk_usage(nearest).free / 1e9) < cost.gigabytes:
        raise OSError(f"{nearest} has only {free:.2g} GB free")
    if dry_run:
        return
    claims = run(
        out, plan, workers=None if scheduler else workers, scheduler=scheduler, stage=progress_bar
    )
    counts = Counter(claim.verdict for claim in claims)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()), end=". ")
    print(f"The report is {out / 'report.html'}.")

"""The paper's study from the events to a report. It needs the extra ``ml``."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path

from spinodal.study.claims import Claim, judge
from spinodal.study.figures import draw_all
from spinodal.study.findings import Findings
from spinodal.study.page import write_page
from spinodal.study.plan import Plan

__all__ = ["Claim", "Plan", "run"]

Progress = Callable[[int, int], None]


def run(
    out: str | PathLike[str],
    plan: Plan,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    stage: Callable[[str], AbstractContextManager[Progress]] = lambda title: nullcontext(
        lambda done, total: None
    ),
) -> list[Claim]:
    """Add what the folder `out` lacks of a study, write its report, and return the verdicts.

    `workers` and `scheduler` are as for `spinodal.generate`. `stage` is told each long step's
    title, and gives a function for its progress.
    """
    folder = Path(out)
    for name, job in plan.jobs(workers, scheduler):
        with stage(f"initial states in runs/{name}") as progress:
            job.run(folder / "runs" / name, progress)
    findings = Findings(folder, plan, stage)
    claims = judge(findings)
    write_page(folder, findings, claims, draw_all(findings, folder / "figures"))
    return claims

"""Generating a run."""

import json
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from spinodal import _core, extras
from spinodal.cores import worker_count
from spinodal.eos import from_table
from spinodal.eos.checks import freeze_out_finding
from spinodal.initial import InitialFile, require_urqmd
from spinodal.runs import starts
from spinodal.runs.event import prepare
from spinodal.runs.failures import FAILURES
from spinodal.runs.folder import open_folder
from spinodal.runs.processes import Processes
from spinodal.runs.reader import Run, open_run
from spinodal.runs.shards import Shard
from spinodal.runs.states import Recipe
from spinodal.runs.workers import ThisProcess, Workers, outcomes
from spinodal.settings import checked, resolve

# Up to so many initial states, the start of a worker would be felt.
_SHORT_JOB = 100


class FailedEventsError(RuntimeError):
    """Some events of a run failed. The others are stored."""


@dataclass(frozen=True)
class Job:
    """A part of a run, and where to compute it."""

    recipe: Recipe
    shard: Shard
    #: The numbers of its events, at each beam energy.
    events: Collection[int]
    cores: int
    scheduler: str | None
    #: The initial states, if they come from a file.
    file: InitialFile | None
    #: What the user should know about them, and about the equations of state.
    remarks: list[str]

    def run(self, out: Path, progress: Callable[[int, int], None]) -> None:
        """Add the events that the folder lacks. If any fail, end in FailedEventsError."""
        energies = self.recipe.settings["elab"]
        total = len(self.events) * len(energies)
        failed, first = 0, None
        with open_folder(out, self.recipe, self.shard) as folder:
            done = sum(n in self.events for e in energies for n in map(int, folder.stored.at(e)))
            missing = ((e, n) for e in energies for n in self.events if (e, n) not in folder.stored)
            progress(done, total)
            with closing(self._workers(total - done, folder.resumed)) as workers:
                for outcome in outcomes(workers, missing, self.file):
                    folder.add(outcome)
                    if outcome.failure is not None:
                        failed, first = failed + 1, first or outcome
                    done += 1
                    progress(done, total)
        if first:
            raise FailedEventsError(
                f"{failed} of {total} initial states failed, and are listed in {out / FAILURES}. "
                f"The first was event {first.event} at {first.elab} A GeV: {first.failure}"
            )

    def _workers(self, missing: int, resumed: bool) -> Workers:
        settings_json = json.dumps(self.recipe.settings)
        if self.scheduler is not None:
            from spinodal.runs.cluster import Cluster

            return Cluster(settings_json, self.scheduler)
        count = max(min(self.cores, missing), 1)
        # If an event did crash a short job, the job that resumes it survives to record that.
        if count == 1 and missing <= _SHORT_JOB and not resumed:
            return ThisProcess(settings_json, self.cores)
        return Processes(settings_json, count, self.cores // count)


def plan(
    settings: Mapping[str, object],
    workers: int | None = None,
    shard: str | None = None,
    scheduler: str | None = None,
    only: Iterable[int] | None = None,
    complete_events: bool = False,
) -> Job:
    """Check the arguments of `generate`, and build the tables. Raise ValueError at a fault."""
    resolved = resolve(settings)
    remarks: list[str] = []
    if file := starts.open_file(resolved, complete_events):
        resolved, remarks = starts.completed(settings, file)
    part = Shard.parse(shard)
    events: Collection[int] = part.events(resolved["events"])
    if only is not None:
        events = _chosen(only, events, resolved["events"])
    if scheduler is not None:
        if workers is not None:
            raise ValueError("give workers or a scheduler, not both: a scheduler has its own")
        if not scheduler:
            raise ValueError("the scheduler's address is empty: it takes tcp://HOST:PORT")
        extras.require("cluster", "A scheduler", "distributed")
        workers = 1
    workers = worker_count(workers)
    _core.require_memory(checked(resolved), min(workers, len(events) * len(resolved["elab"])))
    if resolved["initial"] == "urqmd":
        require_urqmd()
    recipe = Recipe(resolved, prepare(json.dumps(resolved)))
    remarks += _early_freeze_outs(resolved)
    return Job(recipe, part, events, workers, scheduler, file, remarks)


def generate(
    out: str | PathLike[str],
    settings: Mapping[str, object] | None = None,
    *,
    workers: int | None = None,
    shard: str | None = None,
    scheduler: str | None = None,
    only: Iterable[int] | None = None,
    complete_events: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Generate the events of a run that the folder `out` does not hold yet, and open it.

    `workers` is the number of cores to use, by default all. `scheduler` is the address of a Dask
    scheduler to use instead. `shard`, as ``"I/N"``, takes every Nth event, and `only` takes the
    events of these numbers. None of them changes an event. `progress` is told how many initial
    states are done, out of how many. `complete_events` takes what is whole of a cut file of initial
    states. What ``spinodal run`` would remark on is given as warnings.
    """
    job = plan(settings or {}, workers, shard, scheduler, only, complete_events)
    for remark in job.remarks:
        warnings.warn(remark, stacklevel=2)
    job.run(Path(out), progress)
    return open_run(out)


def _early_freeze_outs(settings: Mapping[str, Any]) -> Iterator[str]:
    for table in settings["eos_tables"]:
        if _core.table_name(table) not in settings["eos"]:
            continue
        found = freeze_out_finding(from_table(table), settings["freeze_out_energy_density"])
        if found and not found.passed:
            yield f"Matter may freeze out before it can clump with {table}: {found.text}."


def _chosen(numbers: Iterable[object], events: Collection[int], requested: int) -> Collection[int]:
    """Return the numbers that are among the shard's `events`, sorted and quick to search."""
    chosen = set()
    for number in numbers:
        if not isinstance(number, int | np.integer) or not 0 <= number < requested:
            raise ValueError(
                f"only = {number!r} is not allowed: with events = {requested}, "
                f"it takes integers from 0 to {requested - 1}"
            )
        chosen.add(int(number))
    return dict.fromkeys(number for number in sorted(chosen) if number in events)

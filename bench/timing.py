"""Clocks, and the table that the benchmarks fill."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median CPU time of this process, user and system, for a piece of work."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return sorted(times)[repeats // 2]


def wall_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the shortest elapsed time for a piece of work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass(frozen=True)
class Job:
    """What a command took and printed."""

    wall: float
    cpu: float
    output: str


def run_command(command: Sequence[str | PathLike[str]]) -> Job:
    """Run a command to its end. Raise CalledProcessError if it fails."""

    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, wall = children(), time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Job(time.perf_counter() - wall, children() - cpu, output)


def heading(*titles: str) -> None:
    """Start a Markdown table."""
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    """Print a row at once, since the next may take minutes."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)

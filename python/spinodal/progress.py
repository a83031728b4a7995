"""Progress with the time left: a bar on a terminal, and an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_LOG_SECONDS = 30


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total). Nothing is shown before its first call."""
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn(), "left"
    bar = Progress(*columns, console=console, speed_estimate_period=600, refresh_per_second=2)
    last_line = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last_line
        if not bar.tasks:
            bar.add_task(unit, total=total, completed=done)
            bar.start()
        task = bar.tasks[0]
        bar.update(task.id, completed=done)
        if not console.is_terminal and time.monotonic() > last_line + _LOG_SECONDS:
            last_line = time.monotonic()
            left = (
                "unknown time"
                if task.time_remaining is None
                else timedelta(seconds=task.time_remaining)
            )
            console.print(f"{done}/{total} {unit}, {left} left")

    try:
        yield show
    finally:
        if bar.tasks:
            bar.stop()

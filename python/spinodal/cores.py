"""How many cores a job takes."""

import os

MAX_WORKERS = 1024


def usable_cores() -> int:
    """Return the number of cores that this process may run on."""
    return len(os.sched_getaffinity(0))


def worker_count(workers: int | None) -> int:
    """Return the number that was asked for, or else that of the usable cores."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise ValueError(f"workers = {workers} is not allowed: it takes 1 to {MAX_WORKERS}")
    return workers or usable_cores()


def thread_count(workers: int | None) -> int:
    """The same for threads that wait for each other, which must not outnumber the cores."""
    return min(worker_count(workers), usable_cores())

"""Handing events to workers, wherever they are, and collecting their outcomes."""

import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from concurrent.futures import Future, wait
from itertools import islice

from spinodal.initial import InitialFile
from spinodal.runs.event import Outcome, Start, simulate

# Outcomes keep their order, unless one has waited behind a slow event for once or twice this long.
_PATIENCE_SECONDS = 5


class WorkerDiedError(RuntimeError):
    """An event's worker ended in the middle of it."""


class Workers(ABC):
    """Where events are run."""

    @abstractmethod
    def capacity(self) -> int:
        """Return how many events to have under way. It bounds the outcomes in memory."""

    @abstractmethod
    def submit(self, elab: float, event: int, start: Start | None) -> Future[Outcome]:
        """Start an event."""

    def result(self, future: Future[Outcome]) -> Outcome:
        """Return the outcome of an event that has ended, or raise WorkerDiedError."""
        return future.result()

    @abstractmethod
    def close(self) -> None:
        """Give up any events under way."""


class ThisProcess(Workers):
    """Runs each event at once, which saves the second that a worker takes to start."""

    def __init__(self, settings_json: str, threads: int) -> None:
        self._settings_json = settings_json
        self._threads = threads

    def capacity(self) -> int:
        return 1

    def submit(self, elab: float, event: int, start: Start | None) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(simulate(self._settings_json, elab, event, self._threads, start))
        return future

    def close(self) -> None:
        """Nothing is ever under way."""


def outcomes(
    workers: Workers, events: Iterable[tuple[float, int]], file: InitialFile | None = None
) -> Generator[Outcome]:
    """Yield the outcome of each (beam energy, event), in their order unless some are slow."""
    events = iter(events)
    running: dict[Future[Outcome], tuple[float, int]] = {}
    waiting: list[Future[Outcome]] = []
    capacity, last_look = workers.capacity(), time.monotonic()
    while True:
        for elab, event in islice(events, max(capacity - len(running), 0)):
            running[workers.submit(elab, event, file[event] if file else None)] = elab, event
        if not running:
            return
        ready = list(wait([next(iter(running))], _PATIENCE_SECONDS / 5).done)
        if time.monotonic() >= last_look + _PATIENCE_SECONDS:
            ready += [future for future in waiting if future in running and future not in ready]
            waiting = [future for future in running if future.done()]
            capacity, last_look = workers.capacity(), time.monotonic()
        for future in ready:
            elab, event = running.pop(future)
            try:
                yield workers.result(future)
            except WorkerDiedError as error:
                yield Outcome(elab, event, failure=str(error))

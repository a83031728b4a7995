"""Workers on many machines, behind a Dask scheduler."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError

from spinodal.runs.event import Outcome, Start, simulate
from spinodal.runs.workers import WorkerDiedError, Workers

_LOG = logging.getLogger(__name__)
_LOST = CancelledError, CommClosedError


class Cluster(Workers):
    """Each thread of a Dask worker runs one event at a time. Workers may come and go."""

    def __init__(self, settings_json: str, address: str) -> None:
        self._settings_json = settings_json
        self._address = address
        self._had_workers = True
        self._client = Client(address, set_as_default=False)
        self._executor: Executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        with self._connected():
            threads: int = sum(self._client.nthreads().values())
        if threads == 0 and self._had_workers:
            _LOG.warning("Waiting for workers: the scheduler at %s has none.", self._address)
        self._had_workers = threads > 0
        return 4 * max(threads, 1)

    def submit(self, elab: float, event: int, start: Start | None) -> Future[Outcome]:
        with self._connected():
            return self._executor.submit(simulate, self._settings_json, elab, event, 1, start)

    def result(self, future: Future[Outcome]) -> Outcome:
        try:
            with self._connected():
                return future.result()
        except KilledWorker as error:
            raise WorkerDiedError(
                f"its worker died {error.allowed_failures + 1} times, "
                f"the last at {error.last_worker.address}"
            ) from None

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Give one message for the many errors in which a lost scheduler can show."""
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, _LOST):
                raise
            raise ConnectionError(
                f"the scheduler at {self._address} has gone, or has dropped this job's events. "
                "Repeating the command resumes the run."
            ) from error

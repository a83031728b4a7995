"""Workers on many machines, behind a Dask scheduler."""

from concurrent.futures import CancelledError, Executor, Future

from distributed import Client, KilledWorker

from spinodal.runs.event import Outcome, simulate
from spinodal.runs.workers import WorkerDiedError, Workers


class Cluster(Workers):
    """Each thread of a Dask worker runs one event at a time. Workers may come and go."""

    def __init__(self, settings_json: str, address: str) -> None:
        self._settings_json = settings_json
        self._address = address
        self._client = Client(address, set_as_default=False)
        self._executor: Executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        return 4 * max(sum(self._client.nthreads().values()), 1)

    def submit(self, elab: float, event: int) -> Future[Outcome]:
        return self._executor.submit(simulate, self._settings_json, elab, event)

    def result(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except KilledWorker as error:
            raise WorkerDiedError(
                f"its worker died {error.allowed_failures + 1} times, "
                f"the last at {error.last_worker.address}"
            ) from None
        except CancelledError:
            raise ConnectionError(
                f"the scheduler at {self._address} has gone, or has dropped this job's events. "
                "Repeating the command resumes the run."
            ) from None

    def close(self) -> None:
        self._client.close()

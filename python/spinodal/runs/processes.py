"""Workers on this machine, each a process that may die without harm to the others."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from weakref import WeakSet

from spinodal.runs.event import Outcome, Start, simulate
from spinodal.runs.workers import WorkerDiedError, Workers


class Processes(Workers):
    """A thread for each worker hands it one event at a time, so a death is that event's alone."""

    def __init__(self, settings_json: str, count: int, threads: int) -> None:
        self._settings_json = settings_json
        self._count = count
        self._threads = threads
        self._pool = ThreadPoolExecutor(count)
        self._own = threading.local()
        # Each worker ends once this pipe closes, also if this process is killed.
        self._watched, self._held = Pipe(duplex=False)
        self._started: list[_Process] = []
        self._futures: WeakSet[Future[Outcome]] = WeakSet()

    def capacity(self) -> int:
        return 4 * self._count

    def submit(self, elab: float, event: int, start: Start | None) -> Future[Outcome]:
        future = self._pool.submit(self._run, elab, event, start)
        self._futures.add(future)
        return future

    def close(self) -> None:
        # Idle workers end in good order, with their exit handlers.
        if not all(future.done() for future in self._futures):
            self._held.close()
        self._pool.shutdown(cancel_futures=True)
        for process in self._started:
            process.wait()
        self._held.close()
        self._watched.close()

    def _run(self, elab: float, event: int, start: Start | None) -> Outcome:
        # The first death may have had a cause outside the event, such as a neighbour's memory.
        try:
            return self._attempt(elab, event, start)
        except WorkerDiedError:
            if self._held.closed:
                raise
            return self._attempt(elab, event, start)

    def _attempt(self, elab: float, event: int, start: Start | None) -> Outcome:
        process: _Process | None = getattr(self._own, "process", None)
        if process is None or process.connection.closed:
            process = self._own.process = _Process(self._watched)
            self._started.append(process)
        return process.run(self._settings_json, elab, event, self._threads, start)


class _Process:
    def __init__(self, watched: Connection) -> None:
        self.connection, remote = Pipe()
        # Unlike multiprocessing, this neither imports the user's script again nor forks OpenMP.
        # In a group of its own, it leaves Ctrl-C to this process.
        with remote:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(remote.fileno())],
                stdin=watched.fileno(),
                pass_fds=[remote.fileno()],
                process_group=0,
            )

    def run(self, *request: object) -> Outcome:
        try:
            self.connection.send(request)
            outcome: Outcome = self.connection.recv()
        except (EOFError, OSError):
            code = self.wait()
            how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
            raise WorkerDiedError(f"its worker died with {how}") from None
        return outcome

    def wait(self) -> int:
        self.connection.close()
        return self._process.wait()


def _serve(connection: Connection) -> None:
    def end_with_job() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_job, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(simulate(*connection.recv()))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))

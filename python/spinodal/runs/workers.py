"""Running events on this machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor

from spinodal.runs.event import Outcome, simulate


def outcomes(
    settings_json: str, events: Iterable[tuple[float, int]], processes: int, threads: int
) -> Generator[Outcome]:
    """Yield the outcome of each (beam energy, event), in their order."""
    if processes == 1:
        for elab, event in events:
            yield simulate(settings_json, elab, event, threads)
        return

    # A forked process would hang in OpenMP if its parent had already used it.
    context = multiprocessing.get_context("spawn")
    # Each worker ends once this pipe closes, also if this process is killed.
    watched, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, _follow_parent, (watched,))
    running: deque[Future[Outcome]] = deque()
    try:
        for elab, event in events:
            running.append(pool.submit(simulate, settings_json, elab, event, threads))
            if len(running) > 3 * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        pool.shutdown()
    finally:
        held.close()
        pool.shutdown(wait=False, cancel_futures=True)


def _follow_parent(watched: "multiprocessing.connection.Connection") -> None:
    def end_with_parent() -> None:
        watched.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()

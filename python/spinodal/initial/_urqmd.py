"""UrQMD 3.4, kept in a process of its own because a Fortran error ends the one it runs in."""

import atexit
import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import cache
from multiprocessing import Pipe
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spinodal import _core

# The worker reads private parts of chromo, which any other version may have changed.
CHROMO_VERSION = "0.11.0"
# An event takes about a second.
TIMEOUT_SECONDS = 300.0


class UrqmdError(RuntimeError):
    """UrQMD stopped or hung in one event. The next event starts a fresh process."""


def require_urqmd() -> None:
    """Raise ImportError, with the command that installs it, unless UrQMD can be run."""
    try:
        version = importlib.metadata.version("chromo")
    except importlib.metadata.PackageNotFoundError:
        version = None
    if version != CHROMO_VERSION:
        found = "which is not installed" if version is None else f"not {version}"
        raise ImportError(
            f"UrQMD needs chromo {CHROMO_VERSION}, {found}. "
            "Run pip install '.[urqmd]' in the spinodal checkout."
        )


class _Worker:
    """One UrQMD process at a time, started when an event needs it."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def _start(self) -> None:
        require_urqmd()
        self._folder = Path(tempfile.mkdtemp(prefix="spinodal-urqmd-"))
        self._connection, remote = Pipe()
        # Unlike multiprocessing, this neither imports the user's script again nor minds a parent
        # that is itself a daemonic worker.
        command = [sys.executable, "-P", "-m", "spinodal.initial._urqmd_worker"]
        with remote, (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [*command, str(remote.fileno()), str(self._folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[remote.fileno()],
            )

    def run(self, request: dict[str, object], label: str) -> NDArray[np.void]:
        with self._lock:
            if self._process is None:
                self._start()
            try:
                return self._exchange(request, label)
            except BaseException:
                # After an interrupt too, or the late answer would be taken for the next event's.
                self.close()
                raise

    def _exchange(self, request: dict[str, object], label: str) -> NDArray[np.void]:
        log = self._folder / "log"
        os.truncate(log, 0)
        try:
            self._connection.send(request)
            if self._connection.poll(TIMEOUT_SECONDS):
                records: NDArray[np.void] = self._connection.recv()
                return records
            fate = f"gave no answer in {TIMEOUT_SECONDS:g} s"
        except (EOFError, ConnectionError):
            fate = "stopped"
        output = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
        raise UrqmdError(f"UrQMD {fate} in {label}. Its last output:\n{output or '(none)'}")

    def close(self) -> None:
        # A forked child inherits the exit handler, but the process is still its parent's.
        if self._process is None or self._owner != os.getpid():
            return
        self._process.kill()
        self._process.wait()
        self._process = None
        self._connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)


@cache
def _worker(process_id: int) -> _Worker:
    """Return the worker of a process. Keying by its id gives a forked child one of its own."""
    return _Worker()


def run_urqmd(
    settings: _core.Settings, event: int, stop_time: float | None = None
) -> tuple[NDArray[np.void], float]:
    """Return the records and the impact parameter of one UrQMD event at the first beam energy.

    It stops when the fluid would start, or else at `stop_time`. Raises ``UrqmdError`` if UrQMD
    fails in this event, and ImportError without the extra.
    """
    values = json.loads(settings.to_json())
    elab = float(values["elab"][0])
    key = [values["seed"], int(np.float64(elab).view(np.uint64)), event]
    collision_seed, impact_seed = np.random.SeedSequence(key).spawn(2)
    low, high = values["impact_parameter"]
    impact = float(np.sqrt(np.random.default_rng(impact_seed).uniform(low**2, high**2)))
    request = {
        "projectile": values["projectile"],
        "target": values["target"],
        "elab": elab,
        "impact_parameter": impact,
        "stop_time": stop_time or _core.start_time(settings),
        "seed": collision_seed,
    }
    label = f"event {event} of seed {values['seed']} at {elab:g} A GeV"
    return _worker(os.getpid()).run(request, label), impact

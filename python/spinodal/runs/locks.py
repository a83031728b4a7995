"""Keeping the jobs of one folder apart.

Each job locks one byte of the file ``.lock``, and the system frees it however the job ends. These
are fcntl's locks, which NFS and Lustre can hold across machines, in the kind that belongs to an
open file, so that they also keep two jobs of one process apart.
"""

import fcntl
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spinodal.runs.shards import MAX_SHARDS, Shard

# Linux's struct flock: type, whence, start, length and process. A length of 0 has no end.
_REQUEST = struct.Struct("hhqqi0q")
# The bytes that a job holds while it starts, and that all share once they have started.
_STARTING, _AT_WORK = 0, 1


class FolderLock:
    """One job's locks. Byte N · MAX_SHARDS + I stands for shard I/N."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = (folder / ".lock").open("a+b")

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Keep other jobs from starting meanwhile."""
        self._call(fcntl.F_OFD_SETLKW, _STARTING, 1)
        try:
            yield
        finally:
            self._call(fcntl.F_OFD_SETLK, _STARTING, 1, fcntl.F_UNLCK)

    def others_at_work(self) -> bool:
        """Whether any other job has called `begin_work`, and is still alive."""
        return self._is_held(_AT_WORK, 1)

    def begin_work(self) -> None:
        """Let other jobs know that this one's settings now hold for the folder."""
        self._call(fcntl.F_OFD_SETLK, _AT_WORK, 1, fcntl.F_RDLCK)

    def claim(self, shard: Shard) -> None:
        """Take a shard while `starting`. Raise ValueError if another job could make its events."""
        first = shard.count * MAX_SHARDS
        fewer = self._is_held(MAX_SHARDS - 1, first - MAX_SHARDS + 1)
        if fewer or self._is_held(first + MAX_SHARDS, 0):
            raise ValueError(
                f"another job is writing to {self._folder}, and divides the run into another "
                "number of shards. Wait for its end."
            )
        if self._is_held(first + shard.index, 1):
            raise ValueError(f"another job is writing the same events to {self._folder}")
        self._call(fcntl.F_OFD_SETLK, first + shard.index, 1)

    def close(self) -> None:
        """Give the shard up."""
        self._file.close()

    def _is_held(self, start: int, length: int) -> bool:
        return self._call(fcntl.F_OFD_GETLK, start, length) != fcntl.F_UNLCK

    def _call(self, command: int, start: int, length: int, kind: int = fcntl.F_WRLCK) -> int:
        try:
            answer = fcntl.fcntl(self._file, command, _REQUEST.pack(kind, 0, start, length, 0))
        except OSError as error:
            raise OSError(error.errno, f"cannot lock {self._file.name}: {error.strerror}") from None
        return int(_REQUEST.unpack(answer)[0])

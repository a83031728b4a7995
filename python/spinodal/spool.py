"""Arrays that wait in a temporary file, so that memory does not grow with their number."""

import os
import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


class Spool:
    """A list of arrays that differ only in the length of their first axis."""

    def __init__(self, dtype: DTypeLike = np.float32) -> None:
        self._dtype = np.dtype(dtype)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = [0]
        self._row_shape: tuple[int, ...] = ()
        #: The size of the largest array, in bytes.
        self.largest = 0

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, values: ArrayLike) -> None:
        """Add an array at the end."""
        array = np.asarray(values, self._dtype)
        self._row_shape = array.shape[1:]
        self.largest = max(self.largest, array.nbytes)
        try:
            self._ends.append(self._ends[-1] + self._file.write(array.tobytes()))
            self._file.flush()
        except OSError as error:
            raise OSError(
                f"{tempfile.gettempdir()} cannot hold the events: {error.strerror}. "
                "Set TMPDIR to a folder with more room."
            ) from None

    def __getitem__(self, index: int) -> NDArray[Any]:
        start, end = self._ends[index], self._ends[index + 1]
        data = os.pread(self._file.fileno(), end - start, start)
        return np.frombuffer(data, self._dtype).reshape(-1, *self._row_shape)

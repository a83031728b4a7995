"""Text files: read by lines, with their blocks of numbers converted in bulk."""

import math
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from spinodal.formats.event import CutFileError

MAX_LINE_LENGTH = 10_000
MAX_BLOCK_LINES = 5_000_000

Columns = dict[str, NDArray[Any]]

_BARE_EXPONENT = re.compile(r"[+-](?<=\d.)\d\d\d\b")


def from_fortran(text: str) -> str:
    """Rewrite exponents that have a D, or that lost their letter to a third digit."""
    text = text.replace("D+", "E+").replace("D-", "E-").replace("d+", "E+").replace("d-", "E-")
    return _BARE_EXPONENT.sub(r"E\g<0>", text)


class Lines:
    """A cursor over the lines of a file that are not blank."""

    def __init__(self, path: Path, stream: TextIO) -> None:
        self.path = path
        #: The current line with its line end. It is empty at the end of the file.
        self.line = ""
        self.number = 0
        #: Whether a compressed stream ended before its trailer.
        self.broke_off = False
        self._warned: set[str] = set()
        self._rest = self._filled_lines(stream)
        self.advance()

    @property
    def where(self) -> str:
        """The file and the current line, for a message."""
        return f"{self.path}, line {max(self.number, 1)}"

    def advance(self) -> None:
        """Go to the next line."""
        self.line = next(self._rest, "")

    def collect(self, rows: "Rows", belongs: Callable[[str], bool]) -> None:
        """Move lines into `rows`, from the current one up to the first that does not belong."""
        line, rest, texts, numbers = self.line, self._rest, rows.texts, rows.numbers
        while line and belongs(line):
            if len(texts) == MAX_BLOCK_LINES:
                raise ValueError(f"{self.where}: a block may have {MAX_BLOCK_LINES} particles")
            texts.append(line)
            numbers.append(self.number)
            line = next(rest, "")
        self.line = line

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        """Return the match of the current line, and go to the next."""
        if not (match := pattern.match(self.line)):
            raise self.error(f"expected {what}, but found {self.line.strip()[:60]!r}")
        self.advance()
        return match

    def error(self, fault: str) -> ValueError:
        """Return the error for the current line, which in an unfinished last line is the cut."""
        return ValueError(f"{self.where}: {fault}") if self.line.endswith("\n") else self.cut()

    def cut(self, sign: str = "it ends inside an event") -> CutFileError:
        """Return the error for a file that ends too early."""
        return CutFileError(
            f"{self.where}: the file is cut short: {sign}. To take its complete events, "
            "add --complete-events, or complete_events=True in Python"
        )

    def require_whole(self, rows: "Rows") -> None:
        """Refuse a last row that may have lost digits, for formats that have no footer."""
        if not rows.texts or rows.texts[-1].endswith("\n"):
            return
        if len(rows) == 1 or len({len(text.rstrip()) for text in rows.texts}) > 1:
            raise self.cut("its last line has no line end, and may lack digits")

    def warn_once(self, kind: str, number: int, message: str) -> None:
        """Warn about the first line of the file that has this `kind` of flaw."""
        if kind not in self._warned:
            self._warned.add(kind)
            warnings.warn(f"{self.path}, line {number}: {message}", stacklevel=2)

    def _filled_lines(self, stream: TextIO) -> Iterator[str]:
        try:
            for line in iter(partial(stream.readline, MAX_LINE_LENGTH), ""):
                self.number += 1
                if len(line) == MAX_LINE_LENGTH:
                    raise ValueError(
                        f"{self.where}: this is no particle list: "
                        f"the line has {MAX_LINE_LENGTH} characters or more"
                    )
                if not line.isspace():
                    yield line
        except EOFError:
            self.broke_off = True


class Rows:
    """The particle lines of one block, with their numbers in the file."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.texts: list[str] = []
        self.numbers: list[int] = []

    def __len__(self) -> int:
        return len(self.texts)

    def first(self, column: int) -> float | None:
        """Return one number of the first row, if there is a row."""
        if not self.texts:
            return None
        fields = from_fortran(self.texts[0]).split()
        if column >= len(fields) or not math.isfinite(value := number(fields[column])):
            raise self.error(0, f"column {column + 1} is not a number")
        return value

    def parse(
        self, names: Sequence[str | None], repair: Callable[[str], str] = from_fortran
    ) -> Columns:
        """Return the columns that have a name. Rows go through `repair` only if they need to."""
        dtype = np.dtype(
            [(name, "f8") if name else (f"#{i}", "U1") for i, name in enumerate(names)]
        )
        try:
            table = _load(self.texts, dtype)
        except ValueError:
            texts = [repair(text) for text in self.texts]
            try:
                table = _load(texts, dtype)
            except ValueError:
                raise self._first_fault(texts, names, dtype) from None
        columns: Columns = {name: table[name] for name in names if name}
        for name, values in columns.items():
            self.require(np.isfinite(values), f"{name} is not a finite number")
        return columns

    def integers(self, columns: Columns, name: str, limit: int = 2**31) -> NDArray[np.int64]:
        """Return a column as integers, which must be smaller than `limit`."""
        values = columns[name]
        fits = (values == np.rint(values)) & (abs(values) < limit)
        self.require(fits, f"{name} is not an integer between ±{limit}")
        return values.astype(np.int64)

    def require(self, holds: NDArray[np.bool_], fault: str) -> None:
        """Raise ValueError for the first row in which a condition does not hold."""
        if not holds.all():
            raise self.error(int(holds.argmin()), fault)

    def error(self, row: int, fault: str) -> ValueError:
        """Return the error for one row."""
        return ValueError(f"{self.lines.path}, line {self.numbers[row]}: {fault}")

    def _first_fault(
        self, texts: list[str], names: Sequence[str | None], dtype: np.dtype[np.void]
    ) -> ValueError:
        low, high = 0, len(texts)
        while high - low > 1:
            middle = (low + high) // 2
            try:
                _load(texts[low:middle], dtype)
                low = middle
            except ValueError:
                high = middle
        fields = texts[low].split()
        if len(fields) != len(names):
            return self.error(low, f"expected {len(names)} columns, but found {len(fields)}")
        for name, text in zip(names, fields, strict=True):
            if name and math.isnan(number(text)):
                return self.error(low, f"{name} is {text[:40]!r}, which is not a number")
        return self.error(low, "this is not a line of numbers")


def number(text: str) -> float:
    """Return the number in a field, or NaN if it has none."""
    try:
        return float(from_fortran(text))
    except ValueError:
        return math.nan


def stated(text: str) -> float | None:
    """Return a header's length or energy, or None for a negative number or Fortran's asterisks."""
    value = number(text)
    return value if 0 <= value < math.inf else None


def format_rows(template: str, columns: Sequence[NDArray[Any]]) -> str:
    """Fill a line's template with each row of some columns."""
    return "".join(map(template.__mod__, zip(*(c.tolist() for c in columns), strict=True)))


def _load(texts: list[str], dtype: np.dtype[np.void]) -> NDArray[np.void]:
    return np.loadtxt(texts, dtype, comments=None, ndmin=1) if texts else np.zeros(0, dtype)

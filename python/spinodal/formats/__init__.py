"""The files of other programs: particle lists to read, and runs to export."""

import gzip
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from spinodal.formats import osc1997a, oscar2013, urqmd
from spinodal.formats.event import Beam, CutFileError, Event
from spinodal.formats.text import Lines

__all__ = ["Beam", "CutFileError", "Event", "read"]

_GZIP, _ROOT = b"\x1f\x8b", b"root\0"
_MAX_TITLE_LINES = 100
_NUMBER_FIRST = re.compile(r"\s*[-+.\d]")


def read(
    path: str | PathLike[str],
    *,
    time: float | None = None,
    test_particles: int | None = None,
    complete_events: bool = False,
) -> Iterator[Event]:
    """Yield the events of a particle list, one at a time.

    The file is OSCAR2013, OSC1997A, UrQMD's file 13 or 14, or SMASH's ROOT output, and may be
    gzipped. Its content tells which. A fault raises ValueError with the file and the line.

    Parameters
    ----------
    time
        The time in fm/c of the block to take from each event. By default it is the last block.
    test_particles
        The number of test particles, for a file that does not record it.
    complete_events
        Whether to stop quietly where a file is cut, instead of raising `CutFileError`.
    """
    if test_particles is not None and test_particles < 1:
        raise ValueError(f"test_particles = {test_particles} is not allowed: it takes 1 or more")
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder, not a particle list. For a run, try spinodal status")
    try:
        for event in _events(Path(path), time):
            yield event if test_particles is None else _weighted(event, test_particles)
    except CutFileError:
        if not complete_events:
            raise
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path}: the gzip stream is damaged: {error}") from None


def _weighted(event: Event, test_particles: int) -> Event:
    if (recorded := event.particles.test_particles) not in {1, test_particles}:
        raise ValueError(
            f"{event.where}: the file records {recorded} test particles, not {test_particles}"
        )
    return replace(event, particles=replace(event.particles, test_particles=test_particles))


def _events(path: Path, time: float | None) -> Iterator[Event]:
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
        if stream.peek(len(_ROOT)).startswith(_ROOT):
            yield from _root_events(path, stream, time)
        else:
            with io.TextIOWrapper(stream, "utf-8-sig", "replace") as text:
                yield from _text_events(Lines(path, text), time)


def _root_events(
    path: Path, stream: gzip.GzipFile | io.BufferedReader, time: float | None
) -> Iterator[Event]:
    # Only these files need uproot, which is slow to load.
    from spinodal.formats import smash_root

    if isinstance(stream, io.BufferedReader):
        yield from smash_root.read(path, stream, time)
        return
    # A ROOT file is read in any order, and gzip can only go forwards.
    with tempfile.TemporaryFile() as unpacked:
        shutil.copyfileobj(stream, unpacked)
        yield from smash_root.read(path, unpacked, time)


def _text_events(lines: Lines, time: float | None) -> Iterator[Event]:
    for _ in range(_MAX_TITLE_LINES):
        for layout in (oscar2013, osc1997a, urqmd):
            if layout.HEADER.match(lines.line):
                yield from layout.read(lines, time)
                if lines.broke_off:
                    raise lines.cut("its gzip stream breaks off")
                return
        if not lines.line or _NUMBER_FIRST.match(lines.line):
            break
        lines.advance()
    raise ValueError(
        f"{lines.where}: no header has come up to here. A particle list starts with '#!OSCAR2013', "
        "'#!ASCII', 'OSC1997A' or 'UQMD   version:', or is SMASH's ROOT output, plain or gzipped"
    )

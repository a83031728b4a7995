"""OSC1997A final particle lists, as UrQMD (file 19) and iSS write them."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from spinodal.formats import codes
from spinodal.formats.event import EQUAL_SPEED, Beam, Blocks, Event
from spinodal.formats.text import Columns, Lines, Rows, stated
from spinodal.particles import Particles

HEADER = re.compile(r"\s*#?\s*OSC1997A\s*$", re.IGNORECASE)
_CONTENT = re.compile(r"\s*#?\s*final_id_p_x\s*$", re.IGNORECASE)
_NUCLEUS = r"\(\s*(-?\d{1,9})\s*,\s*(-?\d{1,10})\s*\)"
_COLLISION = re.compile(
    rf"([^(]*){_NUCLEUS}\s*\+\s*{_NUCLEUS}\s*([a-z]+)\s*([^a-z\s]\S*)\s+(\d{{1,9}})\s",
    re.IGNORECASE,
)
_EVENT = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})((?:\s+\S+){0,5})\s*\n")
_FRAMES = {"eqsp": EQUAL_SPEED, "nncm": EQUAL_SPEED, "tar": "target", "pro": "projectile"}
_NAMES = [None, "pdgcode", "px", "py", "pz", "p0", "mass", "x", "y", "z", "t"]

# UrQMD 4.0 writes a light nucleus as 99000 plus its signed type, or as 7000000 + 1000 A + Z.
_TYPE_OFFSET, _NUMBERS_OFFSET = 99_000, 7_000_000
_NUCLEAR_TYPES = range(200, 223)
_CHARGES_BY_TYPE = {200: 1, 201: 1, 202: 2, 203: 2}


def read(lines: Lines, time: float | None) -> Iterator[Event]:
    """Yield the events of a file whose current line is its header."""
    # Joined files repeat the header.
    while lines.line:
        lines.advance()
        lines.expect(_CONTENT, "the content final_id_p_x")
        collision = lines.expect(_COLLISION, "the program, (A,Z)+(A,Z), frame, energy and tests")
        program, *numbers, frame, energy, tests = collision.groups()
        nuclei = [(int(a), int(z)) if int(a) > 0 else None for a, z in (numbers[:2], numbers[2:])]
        elab, test_particles = stated(energy), max(int(tests), 1)
        frame = _FRAMES.get(frame.lower(), frame)
        baryons = test_particles * sum(nucleus[0] for nucleus in nuclei if nucleus)
        is_urqmd = "urqmd" in program.lower()
        parse = partial(_particles, test_particles, baryons, is_urqmd)
        while lines.line and not HEADER.match(lines.line):
            blocks = Blocks(lines.where, time)
            number, count, rest = lines.expect(_EVENT, "an event's number and count").groups()
            rows = _rows(lines, int(count))
            blocks.add(rows.first(_NAMES.index("t")), partial(parse, rows))
            yield blocks.event(
                format="OSC1997A",
                number=int(number),
                impact_parameter=stated(rest.split()[0]) if rest else None,
                beam=Beam(nuclei[0], nuclei[1], elab, frame) if elab else None,
                marks_spectators=is_urqmd,
            )


def _rows(lines: Lines, count: int) -> Rows:
    rows = Rows(lines)
    texts = rows.texts
    lines.collect(rows, lambda _: len(texts) < count)
    if len(rows) < count:
        # A count that is too large has taken in the next event, and is no cut.
        for row, text in enumerate(texts[:-1]):
            if _EVENT.match(text):
                raise rows.error(row, f"an event starts after {row} of {count} declared particles")
        raise lines.cut()
    lines.require_whole(rows)
    return rows


def _particles(test_particles: int, baryons: int, is_urqmd: bool, rows: Rows) -> Particles:
    columns = rows.parse(_NAMES)
    columns["pdgcode"] = _standard_codes(rows.integers(columns, "pdgcode"), columns["mass"])
    codes.count_nameless_as_baryons(rows, columns)
    if "baryon_number" in columns:
        _match_baryon_number(columns, baryons)
    if is_urqmd:
        # A nucleon that never collided is listed where it started.
        columns["ncoll"] = columns["t"] != 0
    return codes.assemble(columns, test_particles)


def _standard_codes(pdgcodes: NDArray[np.int64], mass: NDArray[np.float64]) -> NDArray[np.int64]:
    types = pdgcodes - _TYPE_OFFSET
    for row in np.flatnonzero(
        (abs(types) >= _NUCLEAR_TYPES[0]) & (abs(types) <= _NUCLEAR_TYPES[-1])
    ):
        code = codes.light_nucleus_code(mass[row], _CHARGES_BY_TYPE.get(abs(types[row]), 0))
        pdgcodes[row] = np.sign(types[row]) * code
    numbers = abs(pdgcodes) - _NUMBERS_OFFSET
    renamed = np.sign(pdgcodes) * codes.nucleus_code(*divmod(numbers, 1000))
    return np.where((numbers >= 2000) & (numbers < 10**6), renamed, pdgcodes)


def _match_baryon_number(columns: Columns, baryons: int) -> None:
    """Take the lightest nameless hadrons for mesons, if that gives the nuclei's baryon number."""
    guessed = np.flatnonzero((columns["pdgcode"] == 0) & (columns["baryon_number"] == 1))
    if 0 < (excess := columns["baryon_number"].sum() - baryons) <= len(guessed):
        columns["baryon_number"][guessed[columns["mass"][guessed].argsort()[:excess]]] = 0

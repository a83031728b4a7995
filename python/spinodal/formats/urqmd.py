"""UrQMD's output files 13 and 14."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from spinodal.formats import codes, urqmd_types
from spinodal.formats.event import EQUAL_SPEED, Beam, Blocks, Event
from spinodal.formats.text import Columns, Lines, Rows, from_fortran, number, stated
from spinodal.particles import Particles

HEADER = re.compile(r"\s*Ur?QMD\s+version:\s*(\d{1,9})\s.*output_file\s*(\d\d)\s", re.IGNORECASE)
_MAX_HEADER_LINES = 1000
_NUCLEUS = r"\((\w+),\s*char\)\s*(-?\d{1,4})\s*(-?\d{1,4})"
_FACTS = {
    key: re.compile(pattern, re.IGNORECASE)
    for key, pattern in {
        "nuclei": rf"projectile:\s*{_NUCLEUS}\s*target:\s*{_NUCLEUS}",
        "betas": r"\(NN,lab,pro\)\s*(-?\d*\.\d+)\s*(-?\d*\.\d+)",
        # From 100 fm on, the next number follows without a blank.
        "impact": r"real/min/max\(fm\):\s*(\d*\.\d\d(?=\d{3}\.)|\S+)",
        "elab": r"E_lab\(GeV/u\):\s*(\S+)",
        "number": r"event#\s*(\d{1,18})",
        "times": r"total_time\(fm/c\):\s*(\S+)\s+Delta\(t\)_O\(fm/c\):\s*(\S+)",
    }.items()
}
_BLOCK = re.compile(r"\s*(\d{1,18})\s+(-?\d{1,18})\s*\n")
_COUNTERS = re.compile(r"[\d\s*-]{15,}\n")

_KINEMATICS = ["t", "x", "y", "z", "p0", "px", "py", "pz"]
_COMMON = [*_KINEMATICS, "mass", "ityp", "2i3", "charge", None, "ncoll", "proc_type_origin"]
# What follows those in file 14, with option 41, for mmaker, in file 13, and from osc2u.
_FURTHER_COLUMNS = (0, 4, 3, 8, 11)
# The widths of the integers up to ncoll, by the first of them.
_WIDTHS = {5: (5, 3, 3, 6, 5), 11: (11, 3, 3, 9, 5)}
_FIRST_INTEGER = re.compile(r"(\s*(?:\S+\s+){8}\S+)(\s+\S+)")
_RIGHT_ALIGNED = re.compile(r" *(?:-?\d+|\*+)")


def read(lines: Lines, time: float | None) -> Iterator[Event]:
    """Yield the events of a file whose current line is the first event's header."""
    while lines.line:
        where = lines.where
        version, unit = map(int, lines.expect(HEADER, "the line 'UQMD   version:'").groups())
        if unit not in {13, 14}:
            raise ValueError(f"{where}: UrQMD's file {unit} is no particle list; use 13 or 14")
        facts = _header(lines, where)
        blocks = Blocks(where, time)
        while True:
            rows, whole_time = _block(lines)
            blocks.add(rows.first(0), partial(_particles, rows, version))
            if not lines.line or HEADER.match(lines.line) or _is_cut_header(lines.line):
                break
        # Both the total time and a block's are rounded down.
        total, interval = map(number, facts["times"].groups())
        if unit == 14 and interval < total and whole_time < total:
            raise lines.error(f"the event's blocks stop before its total time of {total:g} fm/c")
        yield blocks.event(
            format=f"UrQMD f{unit}",
            number=int(facts["number"][1]),
            impact_parameter=stated(facts["impact"][1]),
            beam=_beam(facts),
            marks_spectators=True,
        )


def _is_cut_header(line: str) -> bool:
    return not line.endswith("\n") and line.lstrip().upper().startswith("U")


def _header(lines: Lines, where: str) -> dict[str, re.Match[str]]:
    text: list[str] = []
    while not lines.line.lstrip().lower().startswith("pvec"):
        if not lines.line or HEADER.match(lines.line) or len(text) == _MAX_HEADER_LINES:
            raise lines.error("the event's header does not end in the line 'pvec:'")
        text.append(lines.line)
        lines.advance()
    lines.advance()
    facts = {}
    for key, pattern in _FACTS.items():
        if not (match := pattern.search("".join(text))):
            raise ValueError(f"{where}: the header that starts here lacks the event's {key}")
        facts[key] = match
    return facts


def _beam(facts: dict[str, re.Match[str]]) -> Beam | None:
    given = facts["nuclei"].groups()
    elab = stated(facts["elab"][1])
    # An afterburner has no beam, and writes A = 0 beside an arbitrary energy.
    if not elab or int(given[1]) == 0:
        return None
    projectile, target = (
        (int(a), int(z)) if kind.lower() == "mass" else None
        for kind, a, z in (given[:3], given[3:])
    )
    to_equal_speed, to_target = map(float, facts["betas"].groups())
    frame = EQUAL_SPEED if to_equal_speed == 0 else "target" if to_target == 0 else "projectile"
    return Beam(projectile, target, elab, frame)


def _block(lines: Lines) -> tuple[Rows, int]:
    count, whole_time = map(int, lines.expect(_BLOCK, "a block's count and time").groups())
    lines.expect(_COUNTERS, "the eight collision counters")
    rows = Rows(lines)
    lines.collect(rows, lambda line: "." in line)
    lines.require_whole(rows)
    # With option 28, the spectators come first and are not counted.
    uncounted = next((i for i, text in enumerate(rows.texts) if not _is_set_aside(text)), len(rows))
    if (found := len(rows) - uncounted) > count:
        raise rows.error(uncounted + count, f"the block goes on after its {count} particles")
    if found < count:
        raise lines.error(f"the block above ends after {found} of its {count} particles")
    return rows, whole_time


def _is_set_aside(text: str) -> bool:
    return text.split()[12:14] == ["-1", "-1"]


def _separate(text: str) -> str:
    """Put blanks between integers that fill their fields, and digits for an overflow's stars."""
    start = _FIRST_INTEGER.match(text)
    if start and (widths := _WIDTHS.get(len(start[2]))):
        cuts = [0, *accumulate(widths, initial=start.end(1)), None]
        pieces = [text[first:last] for first, last in pairwise(cuts)]
        if all(map(_RIGHT_ALIGNED.fullmatch, pieces[1:-1])):
            text = " ".join(pieces)
    return from_fortran(text.replace("*", "9"))


def _particles(rows: Rows, version: int) -> Particles:
    further = len(_separate(rows.texts[0]).split()) - len(_COMMON) if rows else 0
    if further not in _FURTHER_COLUMNS:
        raise rows.error(0, f"UrQMD has no known layout of {len(_COMMON) + further} columns")
    columns = rows.parse([*_COMMON, *[None] * further], _separate)
    # In file 13 of version 4.0, a nucleus has only the kinematics of its last interaction.
    if further == len(_KINEMATICS) and (blank := columns["p0"] == 0).any():
        last = rows.parse([*[None] * len(_COMMON), *_KINEMATICS], _separate)
        columns |= {name: np.where(blank, last[name], columns[name]) for name in _KINEMATICS}
    return codes.assemble(columns | _identities(rows, columns, version))


def _identities(rows: Rows, columns: Columns, version: int) -> Columns:
    kinds, charge = rows.integers(columns, "ityp"), rows.integers(columns, "charge", 99)
    rows.require(kinds != 0, "ityp is 0")
    renumbered = version >= urqmd_types.RENUMBERED
    _, firsts, positions = np.unique(200 * kinds + charge, return_index=True, return_inverse=True)
    pairs = zip(kinds[firsts].tolist(), charge[firsts].tolist(), strict=True)
    table = np.array([urqmd_types.identify(*pair, renumbered) for pair in pairs]).reshape(-1, 4)
    found = dict(zip(urqmd_types.Identity._fields, table[positions].T, strict=True))
    isospin = found.pop("isospin")
    rows.require(
        np.isnan(isospin) | (isospin == columns["2i3"]),
        f"the charge does not fit ityp and 2i3 in the numbering of version {version}",
    )
    nuclei = (abs(kinds) >= urqmd_types.FIRST_NUCLEUS) & (abs(kinds) <= urqmd_types.PDG_OFFSET)
    if nuclei.any():
        pdgcodes = np.sign(kinds) * codes.light_nucleus_code(columns["mass"], charge)
        of_nuclei = codes.charge_columns(pdgcodes) | {"pdgcode": pdgcodes}
        found = {name: np.where(nuclei, of_nuclei[name], found[name]) for name in found}
    return found

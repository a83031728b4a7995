"""OSCAR2013 particle lists, as SMASH writes and reads them."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote, unquote

import numpy as np

from spinodal.formats.codes import assemble, count_nameless_as_baryons
from spinodal.formats.event import Blocks, Event
from spinodal.formats.text import Columns, Lines, Rows, format_rows, stated
from spinodal.particles import Charges, Particles

# The second form is the file that SMASH writes for vHLLE, which has no tag.
HEADER = re.compile(
    r"\s*#(?:!\s*(?P<tag>OSCAR2013\w*|ASCII\w*)\s+(?P<content>\S+)|\s*(?=tau\s+x\s+y\s+eta\s))"
    r"(?P<columns>.*)",
    re.IGNORECASE,
)
_EVENT = re.compile(r"\s*#\s*event\s+\d", re.IGNORECASE)
_EVENT_PARTS = re.compile(
    r"\s*#\s*event\s+(?P<number>\d{1,18})(?:\s+ensemble\s+(?P<ensemble>\d{1,18}))?"
    r"(?:\s+(?P<kind>in|out|start|end)\b(?:\s+(?P<count>\d{1,18})\b)?(?P<rest>.*)|\s*$)",
    re.IGNORECASE,
)
# Without its three decimals or a blank after it, the number may have been cut.
_IMPACT = re.compile(r"\bimpact\s+(\S+\s|\S+\.\d{3})", re.IGNORECASE)
_OTHER_UNITS = re.compile(r"\s*#\s*units:.*\b(mev|tev|mm|cm)\b", re.IGNORECASE)

_INTEGERS = {"pdg": "pdgcode"} | {
    name: name for name in (*Charges._fields, "ncoll", "proc_type_origin")
}
_NAMES = (
    _INTEGERS
    | {name: name for name in ("t", "x", "y", "z", "mass", "p0", "px", "py", "pz", "tau", "mt")}
    | {"eta": "eta", "eta_s": "eta", "rap": "rap", "y_rap": "rap"}
)
_MOMENTA = ({"p0", "pz"}, {"mass", "pz"}, {"mt", "rap"})


# Some readers count on exactly three lines here, and on two comment lines for each event.
_PREAMBLE = """\
#!OSCAR2013 particle_lists t x y z mass p0 px py pz pdg ID charge
# Units: fm fm fm fm GeV GeV GeV GeV GeV none none e
# spinodal-{version}
"""
_ROW = 4 * "%.6f " + 5 * "%.10g " + "%d %d %d\n"


def preamble(version: str) -> str:
    """Return the lines that a file starts with."""
    return _PREAMBLE.format(version=version)


def event_text(event: Event) -> str:
    """Return the lines of one event, whose spectators must come last."""
    hadrons = event.particles
    # A blank in a label could spell " end ", at which SMASH ends the event.
    labels = " ".join(f"{key}={quote(value, safe='')}" for key, value in event.labels.items())
    columns = [hadrons[name] for name in ("t", "x", "y", "z")]
    columns += [hadrons.mass.round(6), hadrons.p0, hadrons.px, hadrons.py, hadrons.pz]
    columns += [hadrons.pdgcode, np.arange(len(hadrons)), hadrons.charge]
    impact = -1 if event.impact_parameter is None else event.impact_parameter
    scattered = "no" if hadrons.spectator.all() else "yes"
    return (
        f"# event {event.number} out {len(hadrons)} {labels}\n"
        + format_rows(_ROW, columns)
        + f"# event {event.number} end 0 impact {impact:7.3f} "
        f"scattering_projectile_target {scattered}\n"
    )


def read(lines: Lines, time: float | None) -> Iterator[Event]:
    """Yield the events of a file whose current line is its header."""
    # Joined files repeat the header, perhaps with other columns.
    while lines.line:
        yield from _Part(lines, time).events()


class _Part:
    """The events below one header line."""

    def __init__(self, lines: Lines, time: float | None) -> None:
        self._lines, self._time = lines, time
        header = HEADER.match(lines.line)
        assert header
        self._format = " ".join(filter(None, [header["tag"], header["content"]])) or "SMASH_IC"
        content = (header["content"] or "smash_ic").lower()
        if content not in {"particle_lists", "smash_ic"}:
            raise lines.error(
                f"the content is {content[:40]!r}, but only particle_lists and SMASH_IC are "
                "lists of particles"
            )
        self._is_counted = content == "particle_lists"
        self._names = [_NAMES.get(name) for name in header["columns"].lower().split()]
        known = [name for name in self._names if name]
        if len(set(known)) < len(known):
            raise lines.error("the header names a column twice")
        if not any(momenta | {"pdgcode", "px", "py"} <= set(known) for momenta in _MOMENTA):
            raise lines.error("the header must name the columns pdg, px, py, pz, and p0 or mass")
        lines.advance()
        # The blocks of parallel ensembles alternate, so several events can be open at once.
        self._open: dict[tuple[int, int | None], tuple[Blocks, dict[str, str]]] = {}

    def events(self) -> Iterator[Event]:
        lines, closed = self._lines, None
        self._skip_comments()
        while lines.line and not HEADER.match(lines.line):
            where, number, text = lines.where, lines.number, lines.line
            if not (parts := _EVENT_PARTS.match(text)):
                raise lines.error(
                    f"expected a line such as '# event 0 out 416', but found {text.strip()[:60]!r}"
                )
            key = int(parts["number"]), int(parts["ensemble"]) if parts["ensemble"] else None
            self._require_closed(unless=key[0])
            blocks, labels = self._open.setdefault(key, (Blocks(where, self._time), {}))
            if (parts["kind"] or "").lower() == "end":
                if key == closed and not blocks.times:
                    raise lines.error(f"event {key[0]} has a second footer")
                del self._open[key]
                closed = key
                impact = _IMPACT.search(text)
                yield blocks.event(
                    format=self._format,
                    number=key[0],
                    ensemble=key[1],
                    impact_parameter=stated(impact[1]) if impact else None,
                    marks_spectators="ncoll" in self._names or "spectators" in labels,
                    labels=labels,
                )
                lines.advance()
                self._skip_comments()
                continue
            pairs = (word.partition("=") for word in (parts["rest"] or "").split())
            labels.update({name: unquote(value) for name, equals, value in pairs if equals})
            lines.advance()
            rows = self._rows()
            if lines.line and self._is_counted and int(parts["count"] or len(rows)) != len(rows):
                message = f"{parts['count']} particles are declared, but {len(rows)} follow"
                lines.warn_once("count", number, f"{message}. The declared counts are not used")
            blocks.add(
                rows.first(self._names.index("t")) if "t" in self._names and lines.line else None,
                partial(self._particles, rows, labels, where),
            )
        self._require_closed()

    def _require_closed(self, unless: int | None = None) -> None:
        if self._open and (number := next(iter(self._open))[0]) != unless:
            raise self._lines.error(f"event {number} lacks its footer '# event {number} end 0'")

    def _rows(self) -> Rows:
        rows = Rows(self._lines)
        while self._lines.line and "#" not in self._skip_comments():
            self._lines.collect(rows, lambda line: "#" not in line)
        return rows

    def _skip_comments(self) -> str:
        lines = self._lines
        while lines.line.lstrip().startswith("#"):
            if _EVENT.match(lines.line) or HEADER.match(lines.line):
                break
            if units := _OTHER_UNITS.match(lines.line):
                raise lines.error(f"the units must be fm and GeV, not {units[1]}")
            if "# event ".startswith(lines.line):
                raise lines.cut()
            lines.advance()
        return lines.line

    def _particles(self, rows: Rows, labels: dict[str, str], where: str) -> Particles:
        columns = rows.parse(self._names)
        for name in columns.keys() & _INTEGERS.values():
            columns[name] = rows.integers(columns, name)
        with np.errstate(over="ignore", invalid="ignore"):
            derived = _cartesian(columns)
        for name, values in derived.items():
            rows.require(np.isfinite(values), f"{name} comes out infinite")
        columns = derived | columns
        count_nameless_as_baryons(rows, columns)
        if "spectators" in labels:
            spectators = _label(labels, "spectators", range(len(rows) + 1), where)
            columns["spectator"] = np.arange(len(rows)) >= len(rows) - spectators
        return assemble(columns, _label({"test_p": "1"} | labels, "test_p", range(1, 10**9), where))


def _cartesian(columns: Columns) -> Columns:
    derived = {}
    for length, angle, temporal, axial in (("tau", "eta", "t", "z"), ("mt", "rap", "p0", "pz")):
        if {length, angle} <= columns.keys() and not {temporal, axial} <= columns.keys():
            derived[temporal] = columns[length] * np.cosh(columns[angle])
            derived[axial] = columns[length] * np.sinh(columns[angle])
    if "p0" not in columns | derived:
        derived["p0"] = np.sqrt(sum(columns[name] ** 2 for name in ("mass", "px", "py", "pz")))
    return derived


def _label(labels: dict[str, str], key: str, allowed: range, where: str) -> int:
    text = labels[key]
    if not (re.fullmatch(r"\d{1,9}", text) and int(text) in allowed):
        raise ValueError(
            f"{where}: {key} is {text[:40]!r}, not an integer from {allowed[0]} to {allowed[-1]}"
        )
    return int(text)

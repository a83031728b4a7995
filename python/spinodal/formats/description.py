"""What a particle list holds, and whether it can start a run."""

from pathlib import Path
from typing import Any

import numpy as np

from spinodal.formats import Event, read
from spinodal.initial._conversion import fixed_time_state, remarks
from spinodal.particles import Charges

_SHOWN_EVENTS = 10
# The keys of an event that the table shows, with their titles.
_TABLE = {"number": "event", "time": "t (fm/c)", "impact_parameter": "b (fm)"}
_TABLE |= {"particles": "particles", "spectators": "spectators"}
_TABLE |= {"baryon_number": "B", "charge": "Q", "strangeness": "S", "energy": "E (GeV)"}


def describe(path: Path, **options: Any) -> dict[str, Any]:
    """Read a whole file with the `options` of `read`, and return plain values, ready for JSON."""
    description: dict[str, Any] = {"file": str(path), "format": None, "beam": None}
    events: list[dict[str, Any]] = []
    refusal = None
    found: dict[str, None] = {}
    for event in read(path, **options):
        if not events:
            description |= {"format": event.format, "beam": event.beam and event.beam._asdict()}
        events.append(_totals(event))
        if refusal is None:
            try:
                fixed_time_state(event)
                found |= dict.fromkeys(remarks(event))
            except ValueError as error:
                refusal = str(error)
    initial = {
        "usable": bool(events) and not refusal,
        "remarks": [refusal] if refusal else [*found],
    }
    return description | {"initial_state": initial, "events": events}


def as_text(description: dict[str, Any]) -> str:
    """Put a description into a few lines and a table of the first events."""
    events, initial = description["events"], description["initial_state"]
    if not events:
        return f"{description['file']} holds no complete event."
    count = "1 event" if len(events) == 1 else f"{len(events)} events"
    particles = sum(event["particles"] for event in events)
    lines = [f"{description['file']}: {description['format']}, {count}, {particles} particles"]
    if beam := description["beam"]:
        nuclei = " + ".join(str(beam[side] or "a hadron") for side in ("projectile", "target"))
        lines.append(f"Stated beam: {nuclei} at {beam['elab']:g} A GeV, {beam['frame']} frame")
    if (test_particles := events[0]["test_particles"]) > 1:
        lines.append(f"The totals count {test_particles} test particles for each hadron.")
    if len(times := events[0]["block_times"]) > 1:
        lines.append(
            f"The first event has {len(times)} time blocks, from {times[0]:g} to {times[-1]:g} "
            "fm/c. The totals are of one, which --time chooses."
        )
    table = [[*_TABLE.values()]]
    table += [[_cell(event[key]) for key in _TABLE] for event in events[:_SHOWN_EVENTS]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines += ["", *("  ".join(map(str.rjust, row, widths)) for row in table)]
    if len(events) > _SHOWN_EVENTS:
        lines.append(f"… and {len(events) - _SHOWN_EVENTS} more, which --json lists")
    verdict = "can" if initial["usable"] else "cannot"
    return "\n".join([*lines, "", f"It {verdict} serve as --initial.", *initial["remarks"]])


def _totals(event: Event) -> dict[str, Any]:
    hadrons = event.particles
    return {
        "number": event.number,
        "ensemble": event.ensemble,
        "particles": len(hadrons),
        **{name: int(hadrons[name].sum()) for name in Charges._fields},
        "energy": float(hadrons.p0.sum()),
        "momentum": [float(np.sum(hadrons[name])) for name in ("px", "py", "pz")],
        "spectators": int(hadrons.spectator.sum()) if event.marks_spectators else None,
        "test_particles": hadrons.test_particles,
        "impact_parameter": event.impact_parameter,
        "time": event.time,
        "block_times": event.block_times,
        "labels": dict(event.labels),
    }


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:.7g}" if isinstance(value, float) else str(value)

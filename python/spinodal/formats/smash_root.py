"""SMASH's ROOT output: the tree ``particles``, in which an entry is a block and not an event."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
import uproot

from spinodal.formats.codes import assemble
from spinodal.formats.event import Blocks, Event
from spinodal.formats.text import Columns
from spinodal.particles import Charges, Particles

_KINEMATICS = ["t", "x", "y", "z", "p0", "px", "py", "pz"]
_REQUIRED = ["ev", "tcounter", "impact_b", "pdgcode", *_KINEMATICS]
_ARRAYS = [*_KINEMATICS, "pdgcode", *Charges._fields, "ncoll", "proc_type_origin"]
_WANTED = {*_REQUIRED, *_ARRAYS, "ens", "test_p"}
# The most particles of an entry, before and from SMASH 2.0.
_FULL_ENTRIES = (10_000, 500_000)


@dataclass
class _Open:
    """An event whose entries are still arriving."""

    where: str
    blocks: Blocks
    #: The entries of its latest block.
    entries: list[dict[str, Any]] = field(default_factory=list)


def read(path: Path, stream: IO[bytes], time: float | None) -> Iterator[Event]:
    """Yield the events of an open ROOT file."""
    # The blocks of parallel ensembles alternate, so several events can be open at once.
    ensembles: dict[int | None, _Open] = {}
    number = None
    for index, entry in enumerate(_entries(path, stream)):
        ensemble = int(entry["ens"]) if "ens" in entry else None
        last = ensembles[ensemble].entries[-1] if ensemble in ensembles else None
        continued = last is not None and _continues(last, entry)
        # In joined files the same number can return at once, but then the blocks start again.
        restarted = last is not None and not continued and entry["tcounter"] <= last["tcounter"]
        if entry["ev"] != number or restarted:
            yield from _finish(ensembles)
            ensembles, number = {}, entry["ev"]
        if ensemble not in ensembles:
            where = f"{path}, entry {index}"
            ensembles[ensemble] = _Open(where, Blocks(where, time))
        elif not continued:
            _close_block(ensembles[ensemble])
        ensembles[ensemble].entries.append(entry)
    yield from _finish(ensembles)


def _continues(last: dict[str, Any], entry: dict[str, Any]) -> bool:
    """A large block is split, and the initial conditions have an entry for each particle."""
    is_piece = len(last["t"]) in _FULL_ENTRIES or len(last["t"]) == len(entry["t"]) == 1
    return is_piece and bool(entry["tcounter"] == last["tcounter"])


def _close_block(event: _Open) -> None:
    entries, event.entries = event.entries, []
    times = entries[0]["t"]
    event.blocks.add(
        float(times[0]) if len(times) else None, lambda: _particles(entries, event.where)
    )


def _finish(ensembles: dict[int | None, _Open]) -> Iterator[Event]:
    for ensemble, event in ensembles.items():
        last = event.entries[-1]
        _close_block(event)
        yield event.blocks.event(
            format="SMASH ROOT",
            number=int(last["ev"]),
            ensemble=ensemble,
            impact_parameter=float(last["impact_b"]) if 0 <= last["impact_b"] < np.inf else None,
            marks_spectators="ncoll" in last,
        )


def _particles(entries: list[dict[str, Any]], where: str) -> Particles:
    columns: Columns = {
        name: np.concatenate([entry[name] for entry in entries])
        for name in _ARRAYS
        if name in entries[0]
    }
    for name, values in columns.items():
        if len(values) != len(columns["t"]) or not np.isfinite(values).all():
            raise ValueError(f"{where}: {name} is not a finite number for every particle")
    return assemble(columns, max(int(entries[0].get("test_p", 1)), 1))


def _entries(path: Path, stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    done = 0
    try:
        with uproot.open(stream, array_cache=None) as file:
            tree = file.get("particles")
            branches = set() if tree is None else set(tree.keys())
            if not (missing := [name for name in _REQUIRED if name not in branches]):
                for chunk in tree.iterate(
                    sorted(_WANTED & branches), library="np", step_size="9MB"
                ):
                    for values in zip(*chunk.values(), strict=True):
                        yield dict(zip(chunk, values, strict=True))
                        done += 1
    # uproot has no one exception for a damaged file.
    except Exception as error:
        raise ValueError(f"{path}, entry {done}: the ROOT file is damaged or cut short") from error
    if "state_id" in branches:
        raise ValueError(f"{path} is part of a run: use spinodal status, or spinodal.open_run")
    if missing:
        raise ValueError(
            f"{path} is not SMASH's Particles.root: it has no tree 'particles' with the branch "
            f"{missing[0]!r}"
        )

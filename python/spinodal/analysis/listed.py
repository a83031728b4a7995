"""Lists of particles from anywhere as a source of events."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal import features, formats
from spinodal.analysis.parts import ENTRY, HADRON, Hadrons
from spinodal.arrays import Mask
from spinodal.formats.codes import charge_columns
from spinodal.spool import Spool

_CHUNK_HADRONS = 1_000_000
_MOMENTUM = ("p0", "px", "py", "pz")


class ListedPart:
    """The `Part` of events that come with their class's name and their origin.

    They are read once, and wait in a temporary file.
    """

    def __init__(
        self, events: Iterable[tuple[str, str, Any]], test_particles: int | None, elab: float = 0
    ) -> None:
        self.names: list[str] = []
        self._spool = Spool(HADRON)
        rows = []
        draws: Counter[tuple[int, int, int]] = Counter()
        for number, (name, where, event) in enumerate(events):
            try:
                hadrons = _participants(event)
                weight = int(_optional(event, "test_particles", 1))
                state = _state(event, hadrons, number)
            except (ValueError, TypeError) as error:
                raise ValueError(f"{where}: {error}") from None
            weight = weight if test_particles is None else test_particles
            if weight < 1:
                raise ValueError(f"test_particles = {weight} is not allowed: it starts at 1")
            self._spool.append(hadrons)
            if name not in self.names:
                self.names.append(name)
            kind = self.names.index(name)
            baryons = round(hadrons["baryon_number"].sum() / weight)
            rows.append(
                (state, elab, kind, weight, draws[state, kind, weight], baryons, True, 0, 0)
            )
            draws[state, kind, weight] += 1
        self.tables = {"samples": np.array(rows, ENTRY), "fluid": np.zeros(0, ENTRY)}

    def read(self, tree: str, branch: str, wanted: Mask) -> Iterator[NDArray[Any]]:
        """Yield what a run would have stored in a branch of its samples."""
        pairs = branch.startswith("pair")
        for hadrons in self.hadrons(wanted):
            yield np.array([features.histograms(s, pairs=pairs)[branch] for s in hadrons.samples()])

    def hadrons(self, wanted: Mask) -> Iterator[Hadrons]:
        """Yield the wanted samples' participants, a few samples at a time."""
        rows = np.flatnonzero(wanted).tolist()
        waiting, size = [], 0
        for row in rows:
            waiting.append(self._spool[row])
            size += len(waiting[-1]) + 100
            if size > _CHUNK_HADRONS or row == rows[-1]:
                records = np.concatenate(waiting)
                columns = {name: records[name] for name in HADRON.names or ()}
                yield Hadrons(np.array([len(sample) for sample in waiting]), columns)
                waiting, size = [], 0


def from_file(
    path: Path, name: str | None, test_particles: int | None, complete_events: bool
) -> ListedPart:
    """Read another program's list. An export of a run brings its own classes and initial states."""

    def events() -> Iterator[tuple[str, str, Any]]:
        for event in formats.read(path, complete_events=complete_events):
            if event.beam and event.beam.frame in ("target", "projectile"):
                raise ValueError(
                    f"{event.where}: the momenta are in the {event.beam.frame}'s frame, so y = 0 "
                    "is not midrapidity. Boost them, and use spinodal.analysis.from_particles"
                )
            arrays = vars(event.particles) | {"state_id": event.labels.get("state_id")}
            if test_particles and arrays["test_particles"] == 1 and "test_p" not in event.labels:
                arrays["test_particles"] = test_particles
            yield name or event.labels.get("eos", str(path)), event.where, arrays

    return ListedPart(events(), None)


def _state(event: Any, hadrons: NDArray[np.void], number: int) -> int:
    if (given := _optional(event, "state_id", None)) is not None:
        return int(given) % 2**63
    # With the number, since all empty events look alike.
    return int.from_bytes(blake2b(hadrons.tobytes() + b"%d" % number, digest_size=8).digest()) // 2


def _optional(event: Any, name: str, default: Any) -> Any:
    """Read a mapping, a record array, a data frame or an object alike."""
    if isinstance(event, Mapping):
        return event.get(name, default)
    if isinstance(event, np.ndarray):
        return event[name] if name in (event.dtype.names or ()) else default
    return getattr(event, name, default)


def _participants(event: Any) -> NDArray[np.void]:
    columns = {name: _optional(event, name, None) for name in ("pdgcode", *_MOMENTUM)}
    if missing := [name for name, column in columns.items() if column is None]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    codes = np.asarray(columns["pdgcode"])
    columns["spectator"] = _optional(event, "spectator", np.zeros(codes.shape, bool))
    columns["baryon_number"] = _optional(event, "baryon_number", None)
    if columns["baryon_number"] is None:
        columns["baryon_number"] = charge_columns(codes.astype(np.int64).ravel())["baryon_number"]
    for name, column in columns.items():
        if np.shape(column) != (codes.size,):
            raise ValueError(f"{name} has the shape {np.shape(column)}, not ({codes.size},)")
        if not np.isfinite(np.asarray(column, float)).all():
            raise ValueError(f"{name} holds a number that is not finite")
    hadrons = np.zeros(codes.size, HADRON)
    for name in HADRON.names or ():
        hadrons[name] = columns[name]
    if np.any(np.abs(hadrons["pz"]) > hadrons["p0"] * 1.0001):
        raise ValueError("a particle has more pz than p0, which is the whole energy in GeV")
    return hadrons.compress(~np.asarray(columns["spectator"], bool))

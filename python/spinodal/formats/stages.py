"""One stage of a run, entry by entry: read where the run kept it, and else made again."""

import json
from collections.abc import Iterator
from typing import Any

import awkward as ak
import numpy as np

from spinodal.runs.event import simulate
from spinodal.runs.reader import Run
from spinodal.runs.starts import open_file
from spinodal.settings import resolve

Entry = dict[str, Any]

_IDENTITY = ["elab", "ev", "eos"]
# The second follows from the whole evolution, and the third from every sample.
_FINGERPRINT = ["state_id", "surface_energy", "hadron_energy"]
_FACTS = ["impact_b", "participants", "participant_charge", "participant_strangeness"]


class Stage:
    """The entries of a tree, each with some branches of its entry in ``fluid``.

    Only initial states with a number below `events` count.
    """

    def __init__(self, run: Run, tree: str, events: int | None, threads: int) -> None:
        self._run, self._tree, self._threads = run, tree, threads
        self._fluid = {
            _identity(entry): entry
            for chunk in run.iterate("fluid", [*_IDENTITY, *_FINGERPRINT, *_FACTS])
            for entry in chunk.to_list()
            if events is None or entry["ev"] < events
        }
        samples = run.settings["samples"] * len(run.settings["test_particles"])
        self._length = len(self._fluid) * (1 if tree == "surface" else samples)

    @property
    def evolved_events(self) -> list[Entry]:
        """The ``elab``, ``ev`` and ``eos`` of each."""
        return list(self._fluid.values())

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Entry]:
        entries = self._stored() if self._tree in self._run.trees else self._regenerated()
        chosen = (self._fluid[key] | e for e in entries if (key := _identity(e)) in self._fluid)
        for _, entry in zip(range(len(self)), chosen, strict=False):
            yield entry

    def _stored(self) -> Iterator[Entry]:
        for chunk in self._run.iterate(self._tree):
            columns = [_per_entry(chunk[name]) for name in chunk.fields]
            for values in zip(*columns, strict=True):
                yield dict(zip(chunk.fields, values, strict=True))

    def _regenerated(self) -> Iterator[Entry]:
        settings = json.dumps(self._run.settings | {"keep": [self._tree]})
        file = open_file(resolve(self._run.settings), complete_events=True)
        for elab, event in dict.fromkeys(key[:2] for key in self._fluid):
            outcome = simulate(settings, elab, event, self._threads, file[event] if file else None)
            faults = [outcome.failure] if outcome.failure else []
            faults += [
                f"its {name} comes out differently, as with another version, processor or EoS table"
                for entry in outcome.entries["fluid"]
                for name in _FINGERPRINT
                if entry[name] != self._fluid[_identity(entry)][name]
            ]
            if faults:
                raise ValueError(
                    f"event {event} at {elab:g} A GeV cannot be made again: {faults[0]}. Export "
                    f"where the run was made, or repeat the run with --keep {self._tree}"
                )
            yield from outcome.entries[self._tree]


def _identity(entry: Entry) -> tuple[float, int, str]:
    return entry["elab"], entry["ev"], entry["eos"]


def _per_entry(branch: ak.Array) -> list[Any]:
    if branch.ndim == 1:
        return list(branch.to_list())
    return np.split(ak.flatten(branch).to_numpy(), np.cumsum(ak.num(branch).to_numpy())[:-1])

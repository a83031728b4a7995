"""One initial state, taken through every stage to the entries of its trees."""

import json
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from spinodal import _core, features
from spinodal.decays import decay
from spinodal.initial import run_urqmd
from spinodal.particles import Particles
from spinodal.runs.layout import SAMPLE_BUDGET, TREES, Entry
from spinodal.runs.states import Header
from spinodal.settings import checked

#: The records of an initial state's hadrons, and its impact parameter.
Start = tuple[np.typing.NDArray[np.void], float]


@dataclass
class Outcome:
    """The entries of one initial state by tree, or else why it failed."""

    elab: float
    event: int
    entries: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    eos_checksums: dict[str, str] = field(default_factory=dict)
    failure: str | None = None


def simulate(
    settings_json: str, elab: float, event: int, threads: int = 1, start: Start | None = None
) -> Outcome:
    """Run one event of a run. It depends on nothing but the settings, `elab` and `event`.

    If the settings name a file of initial states, `start` is this event's.
    """
    settings = json.loads(settings_json)
    simulator, checksums = _simulator(settings_json)
    collector = _Collector(Outcome(elab, event, eos_checksums=checksums), settings["keep"])
    try:
        if settings["initial"] == "urqmd":
            start = run_urqmd(checked(settings | {"elab": elab}), event)
        elif settings["initial"] == "cascade":
            start = simulator.initial_state(elab, event)
        elif start is None:
            raise TypeError("an event of a file needs its initial state")
        simulator.run(*start, elab, event, threads, collector.add_event, collector.add_sample)
    except (RuntimeError, ValueError, MemoryError, LookupError, ArithmeticError) as error:
        return Outcome(elab, event, failure=f"{type(error).__name__}: {error}")
    return collector.finished()


def prepare(settings_json: str) -> dict[str, str]:
    """Build this process's tables anew, as a file may have changed, and return their checksums."""
    _simulator.cache_clear()
    return _simulator(settings_json)[1]


def replay(raw: Header, wanted: Container[int], receive: Callable[[Outcome], None]) -> None:
    """Take some events of one of the executable's raw files through the remaining stages."""
    collector: _Collector | None = None

    def move_to(event: int | None) -> None:
        nonlocal collector
        if collector:
            receive(collector.finished())
        collector = None
        if event is not None and event in wanted:
            outcome = Outcome(raw.elab, event, eos_checksums=raw.recipe.eos_checksums)
            collector = _Collector(outcome, raw.recipe.settings["keep"])

    _core.replay_raw_file(
        raw.path,
        move_to,
        lambda event: collector.add_event(event) if collector else None,
        lambda sample: collector.add_sample(sample) if collector else None,
    )
    move_to(None)


@lru_cache(maxsize=1)
def _simulator(settings_json: str) -> tuple[_core.Simulator, dict[str, str]]:
    simulator = _core.Simulator(_core.Settings(settings_json))
    return simulator, json.loads(simulator.eos_checksums())


class _Collector:
    """Turns what the core produces for one initial state into entries, one piece at a time."""

    def __init__(self, outcome: Outcome, keep: list[str]) -> None:
        self._outcome = outcome
        self._keep = keep
        self._identity: Entry = {}

    def add_event(self, event: _core.EvolvedEvent) -> None:
        [summary] = event.summary
        self._identity = {
            "ev": self._outcome.event,
            "state_id": summary["state_id"],
            "elab": self._outcome.elab,
            "eos": event.eos,
        }
        entry = self._identity | {name: summary[name] for name in summary.dtype.names}
        entry["density_xy"] = event.image.reshape(_core.image_pixels, _core.image_pixels)
        self._outcome.entries["fluid"].append(entry)
        if "surface" in self._keep:
            self._add_arrays("surface", self._identity, event.surface)

    def add_sample(self, sample: _core.Sample) -> None:
        identity = self._identity | {"sample": sample.number, "test_p": sample.test_particles}
        primordial = Particles.from_records(sample.hadrons, sample.test_particles)
        final = decay(primordial, sample.decay_seed)
        entry = identity | features.histograms(final)
        for stage, tree, hadrons in (
            ("hadron", "primordial", primordial),
            ("final", "particles", final),
        ):
            emitted = ~hadrons.spectator
            entry[f"{stage}_baryon_number"] = (
                hadrons.baryon_number[emitted].sum() / identity["test_p"]
            )
            entry[f"{stage}_energy"] = hadrons.p0[emitted].sum() / identity["test_p"]
            if tree in self._keep:
                self._add_arrays(tree, identity, hadrons)
        self._outcome.entries["samples"].append(entry)

    def finished(self) -> Outcome:
        """Give each evolved event the mean budget of its samples, weighted by their size."""
        for event in self._outcome.entries["fluid"]:
            samples = [s for s in self._outcome.entries["samples"] if s["eos"] == event["eos"]]
            weights = [s["test_p"] for s in samples]
            for name in SAMPLE_BUDGET:
                event[name] = np.average([s[name] for s in samples], weights=weights)
        return self._outcome

    def _add_arrays(
        self, tree: str, identity: Entry, columns: Particles | np.typing.NDArray[np.void]
    ) -> None:
        arrays = {name: columns[name].astype(kind) for name, kind in TREES[tree].arrays.items()}
        self._outcome.entries[tree].append(identity | arrays)

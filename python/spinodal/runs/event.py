"""One initial state, taken through every stage to the entries of its trees."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from spinodal import _core, features
from spinodal.decays import decay
from spinodal.initial import run_urqmd
from spinodal.particles import Particles
from spinodal.runs.layout import SAMPLE_BUDGET, TREES, Entry
from spinodal.settings import checked


@dataclass
class Outcome:
    """The entries of one initial state by tree, or else why it failed."""

    elab: float
    event: int
    entries: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    eos_checksums: dict[str, str] = field(default_factory=dict)
    failure: str | None = None


def simulate(settings_json: str, elab: float, event: int, threads: int = 1) -> Outcome:
    """Run one event of a run. It depends on nothing but the settings, `elab` and `event`."""
    settings = json.loads(settings_json)
    simulator, checksums = _simulator(settings_json)
    collector = _Collector(elab, settings["keep"], checksums)
    collector.add_state(event)
    try:
        if settings["initial"] == "urqmd":
            start = run_urqmd(checked(settings | {"elab": elab}), event)
        else:
            start = simulator.initial_state(elab, event)
        simulator.run(*start, elab, event, threads, collector.add_event, collector.add_sample)
    except (RuntimeError, ValueError, MemoryError) as error:
        return Outcome(elab, event, failure=f"{type(error).__name__}: {error}")
    return collector.finished()[0]


def replay(path: Path, header: _core.RawHeader) -> list[Outcome]:
    """Take the events of one of the executable's raw files through the remaining stages."""
    keep, checksums = json.loads(header.settings)["keep"], json.loads(header.eos_checksums)
    collector = _Collector(header.elab, keep, checksums)
    _core.replay_raw_file(path, collector.add_state, collector.add_event, collector.add_sample)
    return collector.finished()


@lru_cache(maxsize=1)
def _simulator(settings_json: str) -> tuple[_core.Simulator, dict[str, str]]:
    simulator = _core.Simulator(_core.Settings(settings_json))
    return simulator, json.loads(simulator.eos_checksums())


class _Collector:
    """Turns what the core produces into entries, one piece at a time."""

    def __init__(self, elab: float, keep: list[str], eos_checksums: dict[str, str]) -> None:
        self._elab = elab
        self._keep = keep
        self._eos_checksums = eos_checksums
        self._outcomes: list[Outcome] = []
        self._identity: Entry = {}

    def add_state(self, event: int) -> None:
        self._outcomes.append(Outcome(self._elab, event, eos_checksums=self._eos_checksums))

    def add_event(self, event: _core.EvolvedEvent) -> None:
        [summary] = event.summary
        self._identity = {
            "ev": self._outcomes[-1].event,
            "state_id": summary["state_id"],
            "elab": self._elab,
            "eos": event.eos,
        }
        entry = self._identity | {name: summary[name] for name in summary.dtype.names}
        entry["density_xy"] = event.image.reshape(_core.image_pixels, _core.image_pixels)
        self._outcomes[-1].entries["fluid"].append(entry)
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
        self._outcomes[-1].entries["samples"].append(entry)

    def finished(self) -> list[Outcome]:
        """Give each evolved event the mean budget of its samples, weighted by their size."""
        for outcome in self._outcomes:
            for event in outcome.entries["fluid"]:
                samples = [s for s in outcome.entries["samples"] if s["eos"] == event["eos"]]
                weights = [s["test_p"] for s in samples]
                for name in SAMPLE_BUDGET:
                    event[name] = np.average([s[name] for s in samples], weights=weights)
        return self._outcomes

    def _add_arrays(
        self, tree: str, identity: Entry, columns: Particles | np.typing.NDArray[np.void]
    ) -> None:
        arrays = {name: columns[name].astype(kind) for name, kind in TREES[tree].arrays.items()}
        self._outcomes[-1].entries[tree].append(identity | arrays)

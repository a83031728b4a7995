"""One initial state, taken through every stage to the entries of its trees."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from spinodal import _core, features
from spinodal.decays import decay
from spinodal.fluid import History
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
    collector = _Collector(Outcome(elab, event, eos_checksums=checksums), settings["keep"])
    try:
        if settings["initial"] == "urqmd":
            start = run_urqmd(checked(settings | {"elab": elab}), event)
        else:
            start = simulator.initial_state(elab, event)
        simulator.run(*start, elab, event, threads, collector.add_event, collector.add_sample)
    except (RuntimeError, ValueError, MemoryError) as error:
        return Outcome(elab, event, failure=f"{type(error).__name__}: {error}")
    collector.average_budgets()
    return collector.outcome


@lru_cache(maxsize=1)
def _simulator(settings_json: str) -> tuple[_core.Simulator, dict[str, str]]:
    simulator = _core.Simulator(_core.Settings(settings_json))
    names = json.loads(settings_json)["eos"]
    return simulator, {name: f"{simulator.eos(name).checksum:016x}" for name in names}


class _Collector:
    """Turns what the core produces into entries, one piece at a time."""

    def __init__(self, outcome: Outcome, keep: list[str]) -> None:
        self.outcome = outcome
        self._keep = keep
        self._identity: Entry = {}

    def add_event(self, event: _core.EvolvedEvent) -> None:
        self._identity = {
            "ev": self.outcome.event,
            "state_id": event.state_id,
            "elab": self.outcome.elab,
            "eos": event.eos,
        }
        history = History(event.history)
        baryons, charge, strangeness = event.participants.charges
        entry = self._identity | {
            "impact_b": event.impact_parameter,
            "participants": baryons,
            "participant_charge": charge,
            "participant_strangeness": strangeness,
            "initial_energy": event.participants.energy,
            "clumping": history.clumping,
            "freeze_out_time": history.surface.end_time,
            "density_xy": history.image,
            "expected_rapidity": event.expectation.rapidity,
            "spectator_baryon_number": event.spectators.charges[0],
            "spectator_energy": event.spectators.energy,
            "grid_baryon_number": history.records["baryon_number"][-1],
            "grid_energy": history.records["energy"][-1],
            "surface_baryon_number": history.surface.baryon_number,
            "surface_energy": history.surface.energy,
            "ground_state_energy": event.expectation.energy_terms.ground_state,
            "pressure_energy": event.expectation.energy_terms.pressure,
            "negative_flux_energy": event.expectation.energy_terms.negative_flux,
            "floors": history.floors,
            "off_table": history.off_table,
            "cell_updates": history.cell_updates,
        }
        self.outcome.entries["fluid"].append(entry)
        if "surface" in self._keep:
            self._add_arrays("surface", self._identity, history.surface.elements)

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
        self.outcome.entries["samples"].append(entry)

    def average_budgets(self) -> None:
        """Give each evolved event the mean budget of its samples, weighted by their size."""
        for event in self.outcome.entries["fluid"]:
            samples = [s for s in self.outcome.entries["samples"] if s["eos"] == event["eos"]]
            weights = [s["test_p"] for s in samples]
            for name in SAMPLE_BUDGET:
                event[name] = np.average([s[name] for s in samples], weights=weights)

    def _add_arrays(
        self, tree: str, identity: Entry, columns: Particles | np.typing.NDArray[np.void]
    ) -> None:
        arrays = {name: columns[name].astype(kind) for name, kind in TREES[tree].arrays.items()}
        self.outcome.entries[tree].append(identity | arrays)

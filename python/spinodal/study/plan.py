"""Which events a study takes, and what they cost."""

import json
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spinodal.runs import generate
from spinodal.runs.contents import Contents
from spinodal.runs.event import simulate

ELAB = 3.5
MIN_EVENTS = 8
#: The peak statistic is the mean over the first energies less the mean over the second.
PEAK, SHOULDERS = (3.0, ELAB, 4.0), (2.0, 6.0)

#: The initial states at each other energy, for one at 3.5 A GeV. The shoulders weigh most in the
#: peak statistic, and the two ends only frame the picture.
_SHARES = {1.0: 0.1, 2.0: 0.9, 3.0: 0.5, 4.0: 0.5, 6.0: 0.6, 10.0: 0.05}
#: Sampling noise dominates a paired difference, and a sample costs a twentieth of an evolution.
_SCAN_SAMPLES, _SAMPLE_COST = 5, 0.05
#: Only the point cloud and its like need particle lists, of at most so many initial states.
_LISTED = 10_000

# Measured for Pb+Pb. An initial state's time relative to 3.5 A GeV, its megabytes with and without
# particle lists, and the core-seconds that the analyses spend on it, with and without trainings.
_COST_POWER = 0.9
_MEGABYTES = {True: 0.5, False: 0.08}
_ANALYSIS_SECONDS = {True: 0.22, False: 0.01}
_URQMD_COST = 2
#: The core-seconds of even the smallest study, for its trainings and figures.
_LEAST_SECONDS = 80


@dataclass(frozen=True)
class Cost:
    """What is left to do."""

    states: int
    core_seconds: float
    gigabytes: float


@dataclass(frozen=True)
class Plan:
    """A study of `events` initial states at 3.5 A GeV, and a scan in proportion.

    `urqmd` more start from UrQMD, as a cross-check. `settings` apply to all of its runs.
    """

    events: int = 1000
    urqmd: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key, count in ("events", self.events), ("urqmd", self.urqmd or MIN_EVENTS):
            if count < MIN_EVENTS:
                raise ValueError(f"{key} = {count} is not allowed: it starts at {MIN_EVENTS}")
        fixed = {"events", "seed", "elab", "sqrt_s", "initial", "eos"}
        fixed |= {"test_particles", "samples", "keep"}
        if clash := sorted(fixed & self.settings.keys()):
            raise ValueError(f"a study sets {clash[0]} itself")

    @property
    def main(self) -> dict[str, dict[str, Any]]:
        """The settings of the runs at 3.5 A GeV, by their folders' names."""
        runs: dict[str, dict[str, Any]] = {"3.5": {"events": min(self.events, _LISTED)}}
        if self.events > _LISTED:
            runs["3.5-without-lists"] = {"events": self.events - _LISTED, "seed": 2, "keep": []}
        return runs

    @property
    def scan(self) -> dict[str, dict[str, Any]]:
        """The same for the other energies."""
        return {
            f"{elab:g}": {
                "events": max(math.ceil(share * self.events), MIN_EVENTS),
                "elab": elab,
                "keep": [],
                "samples": _SCAN_SAMPLES,
            }
            for elab, share in _SHARES.items()
        }

    @property
    def runs(self) -> dict[str, dict[str, Any]]:
        """The same for all runs."""
        check = {"urqmd": {"events": self.urqmd, "initial": "urqmd", "keep": []}}
        return self.main | self.scan | (check if self.urqmd else {})

    def jobs(
        self, workers: int | None = None, scheduler: str | None = None
    ) -> list[tuple[str, generate.Job]]:
        """Check every run before any starts."""
        return [
            (name, generate.plan({**self.settings, **own}, workers, scheduler=scheduler))
            for name, own in self.runs.items()
        ]

    def cost(self, out: Path) -> Cost:
        """Time one event on this machine, and scale that to the events that `out` lacks."""
        settings = json.dumps(generate.plan(self.settings).recipe.settings)
        # The first event also pays for fresh memory.
        simulate(settings, ELAB, 0)
        start = time.process_time()
        simulate(settings, ELAB, 1)
        seconds = time.process_time() - start
        missing = {
            name: max(own["events"] - len(Contents(out / "runs" / name).stored), 0)
            for name, own in self.runs.items()
        }
        trains = any(missing[name] for name in self.main) or not (out / "report.html").exists()
        total = _LEAST_SECONDS + _ANALYSIS_SECONDS[trains] * self.events
        megabytes = 0.0
        for name, own in self.runs.items():
            factor = (own.get("elab", ELAB) / ELAB) ** _COST_POWER
            factor += _SAMPLE_COST * (own.get("samples", 1) - 1)
            total += missing[name] * seconds * factor * (_URQMD_COST if "initial" in own else 1)
            megabytes += missing[name] * _MEGABYTES["keep" not in own]
        return Cost(sum(missing.values()), total, megabytes / 1000)

"""The analyses of a study's events."""

import math
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

from spinodal.analysis import Events, PairSpectra, Report, Scan, Uncertain, load
from spinodal.analysis.cumulant_report import RATIOS
from spinodal.estimate import Z
from spinodal.learning import Training
from spinodal.study.plan import ELAB, PEAK, SHOULDERS, Plan

TEST_PARTICLES = (1, 20)
SKEWNESS, KURTOSIS = RATIOS["K3/K2"], RATIOS["K4/K2"]
#: Of each equation of state, at 3.5 A GeV.
PAPER_EVENTS = 70_000
_IMAGE_MODELS = ("image-cnn", "image-symmetric", "max-density")
_MOMENTUM_MODELS = (
    *("momentum-cnn", "point-cloud", "pair-mlp", "pair-pca"),
    *("rapidity-mlp", "particle-set"),
)


class Key(NamedTuple):
    """One training."""

    model: str
    test_particles: int | None = None
    bins: int = 20

    def __str__(self) -> str:
        finer = f", {self.bins} bins" if self.bins != 20 else ""
        return self.model + finer + (f", N = {self.test_particles}" if self.test_particles else "")


KEYS = [
    *map(Key, _IMAGE_MODELS),
    *(Key(model, n) for model in _MOMENTUM_MODELS for n in TEST_PARTICLES),
    *(Key("momentum-cnn", n, 40) for n in TEST_PARTICLES),
]


class Findings:
    """Trains what is not trained yet, and computes the cumulants."""

    def __init__(
        self,
        out: Path,
        plan: Plan,
        stage: Callable[[str], AbstractContextManager[Callable[[int, int], None]]],
    ) -> None:
        self.plan = plan
        main_runs = [load(out / "runs" / name) for name in plan.main]
        self.main = load(main_runs)
        self.everything = load([self.main, *(out / "runs" / name for name in plan.scan)])
        self.report = Report(Scan(self.everything))
        self.report.write(out / "cumulants")
        self.pairs = PairSpectra(self.main, test_particles=TEST_PARTICLES[-1])

        def train(events: Events, key: Key) -> tuple[Path, dict[str, Any]]:
            training = Training(events, **key._asdict())
            folder = out / "models" / training.name
            with stage(f"of training {key}") as progress:
                return folder, training.run(folder, progress).result

        #: The folder and the result of each training.
        self.folders: dict[Key, Path] = {}
        self.results: dict[Key, dict[str, Any]] = {}
        for key in KEYS:
            self.folders[key], self.results[key] = train(self.main, key)
        #: The result to compare finer bins with. They need particle lists, which only the first
        #: run keeps, so this has the same events.
        _, self.coarse = train(main_runs[0], Key("momentum-cnn", TEST_PARTICLES[-1]))
        self.urqmd = load(out / "runs" / "urqmd") if plan.urqmd else None

    def states(self, elab: float) -> int:
        """Return the number of initial states at a beam energy."""
        return len(self.everything.select("spinodal", elab, None))

    def visible(self, orders: tuple[int, int], test_particles: int) -> float:
        """Return the least difference of a ratio that the paper's number of events could show.

        That is the 95% margin between two independent sets of such events as those at 3.5 A GeV.
        """
        error = self.ratio(orders, "spinodal", test_particles=test_particles).error
        return float(f"{Z * error * math.sqrt(2 * self.states(ELAB) / PAPER_EVENTS):.2g}")

    def ratio(self, orders: tuple[int, int], eos: str, elab: float = ELAB, **how: Any) -> Uncertain:
        """Return a ratio of cumulants in |y| < 0.5."""
        return self.report.scan.cumulants(eos, elab, **how).ratio(*orders)

    def difference(self, orders: tuple[int, int], elab: float = ELAB, **how: Any) -> Uncertain:
        """Return the same for spinodal less Maxwell."""
        return self.ratio(orders, "spinodal", elab, **how) - self.ratio(
            orders, "maxwell", elab, **how
        )


def clumping(events: Events, eos: str, elab: float) -> Uncertain:
    """Return the mean of the largest M₇(t)/M₇(0)."""
    rows = events.select(eos, elab, None)
    states = events.tables["fluid"]["state"][rows]
    return events.blocks.mean(states, events.column("fluid", "clumping", rows))


def peak(at: Callable[[float], Uncertain]) -> Uncertain:
    """Return a quantity's mean at 3 to 4 A GeV, less its mean at 2 and 6."""

    def mean(energies: Iterable[float]) -> Uncertain:
        values = [at(elab) for elab in energies]
        return reduce(add, values) * (1 / len(values))

    return mean(PEAK) - mean(SHOULDERS)

"""The paper's claims, each as a range for a measured number."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from spinodal.analysis import Uncertain
from spinodal.analysis.fluctuations import MIN_STATES
from spinodal.estimate import Estimate, Z
from spinodal.features import PAIR_EDGES
from spinodal.study.findings import (
    KURTOSIS,
    SKEWNESS,
    TEST_PARTICLES,
    Findings,
    Key,
    clumping,
    peak,
)

_ACCURACIES = {"momentum-cnn": (50, 52), "point-cloud": (52, 54), "pair-mlp": (52, 55)}


@dataclass(frozen=True)
class Claim:
    """A claim holds if `quantity` lies between `low` and `high`."""

    text: str
    quantity: str
    measured: str
    #: At 95%.
    interval: tuple[float, float]
    low: float = -math.inf
    high: float = math.inf
    decidable: bool = True

    @property
    def verdict(self) -> str:
        """Confirmed if the interval lies inside the range, and contradicted if wholly outside."""
        least, most = self.interval
        if self.decidable and self.low < least and most < self.high:
            return "confirmed"
        if self.decidable and (most < self.low or self.high < least):
            return "contradicted"
        return "not yet decidable"

    @property
    def range(self) -> str:
        """The range in words."""
        if math.isinf(self.high):
            return f"above {self.low:g}"
        return f"below {self.high:g}" if math.isinf(self.low) else f"{self.low:g} to {self.high:g}"


def judge(findings: Findings) -> list[Claim]:
    """Set each claim beside its measurement."""
    decidable = findings.plan.events >= MIN_STATES
    rows = [*_classifiers(findings), *_pairs(findings), *_variance(findings), *_skewness(findings)]
    return [Claim(*row, decidable=decidable) for row in rows]


_Row = tuple[str, str, str, tuple[float, float], float, float]


def _row(
    text: str,
    quantity: str,
    found: Uncertain | Estimate,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    size: bool = False,
) -> _Row:
    """With `size`, the range is for the absolute value."""
    estimate = found.estimate() if isinstance(found, Uncertain) else found
    if size:
        quantity, estimate = f"the size of {quantity}", estimate._replace(value=abs(estimate.value))
    value, margin = estimate.value, Z * estimate.error
    return text, quantity, str(estimate), (value - margin, value + margin), low, high


def _accuracy(text: str, key: Key | str, score: dict[str, Any], low: float, high: float) -> _Row:
    least, most = (100 * limit for limit in score["interval"])
    measured = f"{100 * score['accuracy']:.1f} ({least:.1f} to {most:.1f})"
    return text, f"accuracy of {key} (%)", measured, (least, most), low, high


def _gain(first: dict[str, Any], second: dict[str, Any]) -> Estimate:
    """In points. The two share their test events, so this error is on the large side."""
    widths = (high - low for low, high in (first["interval"], second["interval"]))
    return Estimate(first["accuracy"] - second["accuracy"], math.hypot(*widths) / 2 / Z).percent()


def _classifiers(findings: Findings) -> Iterator[_Row]:
    results, key = findings.results, Key("image-cnn")
    text = "A CNN tells the density images apart in about 95% of the events."
    yield _accuracy(text, key, results[key], 92.5, math.inf)
    if "attribution_near_clumps" in (facts := results[key]["clumps"]):
        excess = Estimate(*facts["excess_near_clumps"]).percent()
        quantity = "the clumps' share of its attribution, less that of the image's detail (%)"
        yield _row("What it sees are the clumps (a speculation there).", quantity, excess, 0)
    for model, published in _ACCURACIES.items():
        for n, accuracy in zip(TEST_PARTICLES, published, strict=True):
            text, key = f"In momentum space, {model} reaches only {accuracy}%.", Key(model, n)
            yield _accuracy(text, key, results[key], accuracy - 3, accuracy + 3)
    key = Key("rapidity-mlp", 20)
    yield _accuracy("Rapidity distributions do not discriminate.", key, results[key], 47, 53)
    gain = _gain(results[Key("momentum-cnn", 20, 40)], findings.coarse)
    yield _row("Finer momentum bins do not help.", "gain from 40 bins (points)", gain, high=2)
    key = Key("pair-mlp", 20)
    text = "The 3% most confident events are classified with about 70%."
    yield _accuracy(text, f"{key}, on these", results[key]["most_confident"], 60, 80)
    gain = _gain(results[Key("pair-pca", 20)], results[key])
    yield _row("Principal components as input do slightly better.", "gain (points)", gain, 0)


def _pairs(findings: Findings) -> Iterator[_Row]:
    close = PAIR_EDGES[1:] <= 0.5 + 1e-9
    first, second = (s.mapped(lambda a: a @ close) for s in findings.pairs.spectra)
    quantity = "relative excess of such pairs at N = 20 (%)"
    text = "Spinodal events have more pairs with Δp < 0.5 GeV."
    yield _row(text, quantity, (first - second) / second * 100, 0)
    shift = Estimate(*findings.results[Key("pair-mlp", 20)]["components"]["shifts"][1])
    text = "The second principal component is shifted between the classes."
    yield _row(text, "that shift, in its spreads", shift, 0.02, size=True)


def _variance(findings: Findings) -> Iterator[_Row]:
    events = findings.everything
    text = "Clumping is strongest near 3.5 A GeV."
    yield _row(text, "peak of the mean clumping", peak(partial(clumping, events, "spinodal")), 0)
    variance = {n: findings.ratio((2, 1), "maxwell", test_particles=n) for n in TEST_PARTICLES}
    text = "The scaled variance depends on the number of test particles."
    yield _row(text, "K2/K1 at N = 1 less that at 20", variance[1] - variance[20], 0)
    change = findings.difference((2, 1), test_particles=20) / variance[20] * 100
    text = "The scaled variance is almost the same for both equations of state."
    yield _row(text, "relative difference of K2/K1 at N = 20 (%)", change, -5, 5)


def _skewness(findings: Findings) -> Iterator[_Row]:
    peaks = "The skewness peaks at 3 to 4 A GeV."
    for n, method in product(reversed(TEST_PARTICLES), ("sampled", "expected")):
        difference = partial(findings.difference, SKEWNESS, test_particles=n, method=method)
        quantity = f"the difference of K3/K2 at N = {n}, {method}"
        least = findings.visible(SKEWNESS, n)
        text = "The skewness tells the equations of state apart."
        yield _row(text, quantity, difference(), least, size=True)
        yield _row(peaks, f"peak of {quantity}", peak(difference), least)
    alone = peak(partial(findings.ratio, SKEWNESS, "spinodal", test_particles=20))
    least = findings.visible(SKEWNESS, 20)
    yield _row(peaks, "peak of the spinodal K3/K2 alone at N = 20, sampled", alone, least)
    text = "The kurtosis shows the clumping too (an expectation there)."
    kurtosis = findings.difference(KURTOSIS, test_particles=20, method="expected")
    yield _row(text, "the difference of K4/K2 at N = 20, expected", kurtosis, 0, size=True)

"""The paper's figures 1 to 12 from a study's own events, and those that the paper lacks."""

import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spinodal import _core, eos, plots
from spinodal.analysis.cumulant_report import ENERGY_LABEL, RATIOS, Report
from spinodal.estimate import Estimate
from spinodal.learning.attribution import IMAGE_REACH
from spinodal.learning.inputs import normalised
from spinodal.learning.sets import SetAccuracy
from spinodal.learning.training import learning_curves
from spinodal.plots import COLOURS, Curve, Map, Panel, Plot
from spinodal.study.animation import animate
from spinodal.study.findings import TEST_PARTICLES, Findings, Key, clumping
from spinodal.study.plan import ELAB


class Drawn(NamedTuple):
    """A picture's file and its caption."""

    file: Path
    caption: str


#: Panels to draw, or the stem of a figure that a training has drawn.
_Content = Sequence[Panel] | Path
_Figure = tuple[str, str, _Content]

_VOLUMES = {"raw": "raw", "fixed": "fixed participants"}
_ROWS = "raw, at fixed participant number, and the paired difference of the raw values."


def draw_all(findings: Findings, folder: Path) -> list[Drawn]:
    """Write each figure as PNG and PDF with its numbers as CSV, and the animation."""
    folder.mkdir(exist_ok=True)
    drawn = []
    for stem, caption, content in (*_of_the_paper(findings), *_beyond(findings)):
        if not isinstance(content, Path):
            plots.save(folder / stem, content, 2 if len(content) % 3 else 3, pdf=True)
        elif files := list(content.parent.glob(f"{content.name}.*")):
            for file in files:
                shutil.copyfile(file, folder / f"{stem}{file.suffix}")
        else:
            continue
        drawn.append(Drawn(folder / f"{stem}.png", caption))
    animate(findings.main.runs[0].settings, folder / "collision.gif")
    caption = "The first initial state under both equations of state."
    return [Drawn(folder / "collision.gif", caption), *drawn]


def _of_the_paper(findings: Findings) -> Iterator[_Figure]:
    image, pairs = (findings.folders[key] for key in (Key("image-cnn"), Key("pair-mlp", 20)))
    report = findings.report
    figures: list[tuple[str, _Content]] = [
        ("The pressure at T = 100 MeV, with and without the instability.", [_isotherms()]),
        ("Normalised densities at z = 0 and 3 fm/c, of the first two states.", _images(findings)),
        ("The accuracy of the image CNN during its training.", image / "training"),
        (
            "The validation accuracy of the momentum CNN and the point cloud, at N test particles.",
            [_curves(findings, model, "validation") for model in ("momentum-cnn", "point-cloud")],
        ),
        ("The distribution of Δp at 20 test particles, and its change.", pairs / "pairs"),
        ("The training on Δp distributions.", [_curves(findings, "pair-mlp")]),
        ("The first two principal components of the test events' Δp.", pairs / "components"),
        ("The same, with the network's most confident events marked.", pairs / "confident"),
        ("The distributions of these components.", pairs / "component-spectra"),
        (
            "The scaled variance of net baryons at 3.5 A GeV. Here and below, points are shifted "
            "sideways to keep them apart, and N = ∞ is from the expected baryons.",
            [report.plot("K2/K1", "window", elab=ELAB, species="net-baryons", volume="raw")],
        ),
        (f"Their skewness: {_ROWS}", _grid(report, "K3/K2", "window", elab=ELAB)),
        (
            f"Their skewness in |y| < 0.5 against the beam energy: {_ROWS}",
            _grid(report, "K3/K2", "elab", window=report.window),
        ),
    ]
    for number, (caption, content) in enumerate(figures, 1):
        yield f"fig{number:02}", f"Figure {number}. {caption}", content


def _beyond(findings: Findings) -> Iterator[_Figure]:
    yield "clumping", "The mean of each event's largest M₇(t)/M₇(0).", [_clumping(findings)]
    report = findings.report
    kurtosis = _grid(report, "K4/K2", "elab", window=report.window)
    yield "kurtosis", f"The kurtosis of net baryons in |y| < 0.5: {_ROWS}", kurtosis
    yield (
        "net-protons",
        "The cumulant ratios of net protons in |y| < 0.5, and their paired differences.",
        [panel for ratio in RATIOS for panel in _net_protons(report, ratio)],
    )
    yield (
        "sets",
        "The accuracy on a set of events, from the sum of the set network's log-odds.",
        [_sets(findings.results[Key("particle-set", n)], n) for n in TEST_PARTICLES],
    )
    best = findings.folders[Key("image-symmetric")]
    yield (
        "attribution",
        "What the best image network looks at, with the clumps outlined.",
        best / "attribution",
    )
    yield "missed", "Spinodal events that it misses, above their partners.", best / "missed"
    yield (
        "loadings",
        "The principal components of Δp.",
        findings.folders[Key("pair-mlp", 20)] / "loadings",
    )


def _isotherms() -> Plot:
    densities = np.linspace(0.05, 11, 220)
    plot = Plot("baryon density (ρ/ρₛ)", "pressure (MeV/fm³)")
    for model, style, colour in zip(eos.partners(), ("-", "--"), COLOURS, strict=False):
        pressure = 1000 * model.isotherm(0.1, densities * _core.saturation_density).pressure
        plot.curves.append(Curve(model.name, densities, pressure, style=style, colour=colour))
    return plot


def _images(findings: Findings) -> list[Map]:
    events = findings.main
    images = {
        name: events.column("fluid", "density_xy", events.select(name, ELAB, None)[:2])
        for name in events.pair()
    }
    return [
        Map(name, normalised(own[k]), IMAGE_REACH) for k in (0, 1) for name, own in images.items()
    ]


def _curves(findings: Findings, model: str, part: str = "") -> Plot:
    plot = Plot("epoch", "accuracy", title=model, level=0.5, staggered=True)
    for n, colour in zip(TEST_PARTICLES, COLOURS[2::2], strict=True):
        drawn = learning_curves(findings.results[Key(model, n)], f"N = {n}, ", colour)
        plot.curves += [curve for curve in drawn.curves if curve.label.endswith(part)]
    return plot


def _grid(report: Report, ratio: str, against: str, **fixed: Any) -> list[Plot]:
    """A column for each number of test particles. Too few events leave a row out."""
    draw = partial(report.plot, ratio, against, species="net-baryons", **fixed)
    numbers = *TEST_PARTICLES, math.inf
    rows = [[_both_classes(draw, n, volume) for n in numbers] for volume in _VOLUMES]
    rows.append([_difference(draw, n, report.difference) for n in numbers])
    return [plot for row in rows if all(plot.curves for plot in row) for plot in row]


def _net_protons(report: Report, ratio: str) -> list[Plot]:
    draw = partial(report.plot, ratio, "elab", species="net-protons", window=report.window)
    difference = _difference(draw, TEST_PARTICLES[-1], report.difference)
    return [*(_both_classes(draw, n, "raw") for n in TEST_PARTICLES), difference]


def _both_classes(draw: Callable[..., Plot], n: float, volume: str) -> Plot:
    plot = draw(test_particles=n, volume=volume)
    curves = [replace(c, style="--" if c.reference else "o-") for c in plot.curves]
    return replace(plot, curves=curves, title=_title(n, _VOLUMES[volume]))


def _difference(draw: Callable[..., Plot], n: float, name: str) -> Plot:
    draw = partial(draw, test_particles=n, volume="raw", eos=name)
    curves = [
        replace(curve, label=f"difference, {method}", style=style, colour=colour)
        for method, style, colour in (("sampled", "s", COLOURS[2]), ("expected", "D-", "black"))
        for curve in draw(method=method).curves
    ]
    return replace(draw(), curves=curves, title=_title(n, "difference"))


def _title(n: float, what: str) -> str:
    """The title gives the test particles, so that all panels can have one legend."""
    return f"N = {n:g}, {what}".replace("inf", "∞")


def _clumping(findings: Findings) -> Plot:
    events = findings.everything
    plot, energies = Plot(ENERGY_LABEL, "mean clumping", log="xy"), events.values("elab")
    for name, colour in zip(events.pair(), COLOURS, strict=False):
        values, errors = np.transpose([clumping(events, name, e).estimate() for e in energies])
        plot.curves.append(Curve(name, energies, values, errors, style="o-", colour=colour))
    return plot


def _sets(result: dict[str, Any], n: int) -> Plot:
    found = result["sets"]
    plot = SetAccuracy(**found | {"separation": Estimate(*found["separation"])}).plot()
    plot.title = f"N = {n}"
    return plot

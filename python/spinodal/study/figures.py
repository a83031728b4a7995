"""The paper's figures 1 to 12 from a study's own events, and those that the paper lacks."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spinodal import _core, eos, plots
from spinodal.analysis.cumulant_report import RATIOS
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


def draw_all(findings: Findings, folder: Path) -> list[Drawn]:
    """Write each figure as PNG with its numbers as CSV, and the animation."""
    folder.mkdir(exist_ok=True)
    drawn = []
    for stem, caption, content in (*_of_the_paper(findings), *_beyond(findings)):
        if not isinstance(content, Path):
            plots.save(folder / stem, content, columns=3 if len(content) in (3, 6) else 2)
        elif content.with_suffix(".png").exists():
            for suffix in ".png", ".csv":
                shutil.copyfile(content.with_suffix(suffix), folder / f"{stem}{suffix}")
        else:
            continue
        drawn.append(Drawn(folder / f"{stem}.png", caption))
    animate(findings.main.runs[0].settings, folder / "collision.gif")
    caption = "The first initial state under both equations of state."
    return [Drawn(folder / "collision.gif", caption), *drawn]


def _of_the_paper(findings: Findings) -> Iterator[_Figure]:
    image, pairs = (findings.folders[key] for key in (Key("image-cnn"), Key("pair-mlp", 20)))
    baryons = {"species": "net-baryons", "volume": "raw"}
    figures: list[tuple[str, _Content]] = [
        ("The pressure at T = 100 MeV.", [_isotherms()]),
        ("Normalised densities at z = 0 and 3 fm/c, of the first two states.", _images(findings)),
        ("The training of the image CNN.", image / "training"),
        (
            "The validation accuracy of the momentum CNN and of the point cloud.",
            [_curves(findings, ["momentum-cnn", "point-cloud"], "validation")],
        ),
        ("The distribution of Δp at 20 test particles, and its change.", pairs / "pairs"),
        ("The training on Δp distributions.", [_curves(findings, ["pair-mlp"], "")]),
        ("The first two principal components of the test events' Δp.", pairs / "components"),
        ("The same, with the network's most confident events marked.", pairs / "confident"),
        ("The distributions of these components.", pairs / "component-spectra"),
        (
            "The scaled variance of net baryons at 3.5 A GeV. N counts test particles.",
            [findings.report.plot("K2/K1", "window", elab=ELAB, **baryons)],
        ),
        (
            "Their skewness, raw and at fixed participant number.",
            _both_volumes(findings, "K3/K2", "window", elab=ELAB, species="net-baryons"),
        ),
        (
            "Their skewness in |y| < 0.5 against the beam energy, and its paired difference.",
            _against_energy(findings, "K3/K2", "net-baryons"),
        ),
    ]
    for number, (caption, content) in enumerate(figures, 1):
        yield f"fig{number:02}", f"Figure {number}. {caption}", content


def _beyond(findings: Findings) -> Iterator[_Figure]:
    yield "clumping", "The mean of each event's largest M₇(t)/M₇(0).", [_clumping(findings)]
    yield (
        "kurtosis",
        "The kurtosis of net baryons in |y| < 0.5, and its paired difference.",
        _against_energy(findings, "K4/K2", "net-baryons"),
    )
    yield (
        "net-protons",
        "The cumulant ratios of net protons in |y| < 0.5.",
        [
            findings.report.plot(
                ratio, "elab", window=findings.report.window, species="net-protons", volume="raw"
            )
            for ratio in RATIOS
        ],
    )
    yield (
        "sets",
        "The accuracy on a set of events, from the sum of the set network's log-odds.",
        [_sets(findings.results[Key("particle-set", n)], n) for n in TEST_PARTICLES],
    )
    best = findings.folders[Key("image-symmetric")]
    yield "attribution", "What the best image network looks at.", best / "attribution"
    yield "missed", "Spinodal events that it misses, above their partners.", best / "missed"
    yield (
        "loadings",
        "The principal components of Δp.",
        findings.folders[Key("pair-mlp", 20)] / "loadings",
    )


def _isotherms() -> Plot:
    densities = np.linspace(0.05, 11, 220)
    plot = Plot("baryon density (ρ/ρs)", "pressure (MeV/fm³)")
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


def _curves(findings: Findings, models: list[str], part: str) -> Plot:
    keys = [Key(model, n) for model in models for n in TEST_PARTICLES]
    drawn = [
        learning_curves(findings.results[key], f"{key}, ", colour)
        for key, colour in zip(keys, COLOURS, strict=False)
    ]
    return Plot("epoch", "accuracy", [c for p in drawn for c in p.curves if c.label.endswith(part)])


def _both_volumes(findings: Findings, ratio: str, against: str, **fixed: Any) -> list[Plot]:
    panels = []
    for volume, title in ("raw", "raw"), ("fixed", "at fixed participant number"):
        panels.append(findings.report.plot(ratio, against, volume=volume, **fixed))
        panels[-1].title = title
    return [panel for panel in panels if panel.curves]


def _against_energy(findings: Findings, ratio: str, species: str) -> list[Plot]:
    report = findings.report
    fixed = {"window": report.window, "species": species}
    panels = _both_volumes(findings, ratio, "elab", **fixed)
    for method in "sampled", "expected":
        panels.append(
            report.plot(ratio, "elab", eos=report.difference, volume="raw", method=method, **fixed)
        )
        panels[-1].title = f"difference, from the {method} baryons"
    return panels


def _clumping(findings: Findings) -> Plot:
    events = findings.everything
    plot, energies = Plot("E_lab (A GeV)", "mean clumping", log="y"), events.values("elab")
    for name, colour in zip(events.pair(), COLOURS, strict=False):
        values, errors = np.transpose([clumping(events, name, e).estimate() for e in energies])
        plot.curves.append(Curve(name, energies, values, errors, style="o-", colour=colour))
    return plot


def _sets(result: dict[str, Any], n: int) -> Plot:
    found = result["sets"]
    plot = SetAccuracy(**found | {"separation": Estimate(*found["separation"])}).plot()
    plot.title = f"N = {n}"
    return plot

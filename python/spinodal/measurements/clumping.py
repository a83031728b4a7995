"""How much head-on Pb+Pb collisions clump, what that depends on, and how far it has converged."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from spinodal import eos, initial, sampling
from spinodal.arrays import Floats
from spinodal.estimate import Estimate
from spinodal.fluid import Fluid, evolve
from spinodal.measurements.findings import Findings
from spinodal.plots import Curve, Plot
from spinodal.validation.collisions import MIDRAPIDITY, midrapidity_baryons
from spinodal.validation.ensemble import Ensemble, estimate

#: The mean clumping with the spinodal and the Maxwell EoS, by beam energy. Steinheimer and Randrup,
#: arXiv:1209.2462, as digitised by github.com/matplo/spinodal-fluid.
PUBLISHED = {
    1.0: (1.03, 1.05),
    2.0: (9.1, 1.3),
    3.0: (15.3, 1.5),
    3.5: (10.0, 1.6),
    4.0: (5.7, 1.7),
    6.0: (1.4, 1.1),
}
CAUSE_ENERGIES = [2.0, 3.5, 6.0]
_SPACINGS = [0.4, 0.2, 0.133, 0.1]
_TIMES = np.linspace(0, 6, 31)


def against_energy(ensemble: Ensemble) -> Findings:
    """Each event's largest M₇(t)/M₇(0), and the mean M₇ against time."""

    def observe(elab: float, event: int) -> list[list[float]]:
        fluid = Fluid.from_particles(initial.cascade(elab, event=event))
        histories = (evolve(fluid, model, until=_TIMES[-1], threads=1) for model in eos.partners())
        return [[h.clumping, *h.records["moments"][:, 7]] for h in histories]

    energies = list(PUBLISHED)
    # Indexed [EoS][energy][event][clumping, then M₇ at each time].
    found = np.transpose([ensemble.rows(partial(observe, e)) for e in energies], (2, 0, 1, 3))
    by_energy = Plot("E_lab (A GeV)", "mean clumping", log="y")
    by_time = Plot("t (fm/c)", "mean M₇(t) over mean M₇(0)", log="y")
    rows: list[Sequence[object]] = []
    for model, own, published in zip(
        eos.partners(), found, np.transpose(list(PUBLISHED.values())), strict=True
    ):
        means = [estimate(events[:, 0]) for events in own]
        peaks = [
            estimate(events[:, 1:], lambda m: (m.mean(axis=0) / m[:, 0].mean()).max())
            for events in own
        ]
        times = [
            estimate(events[:, 1:], lambda m: _TIMES[m.mean(axis=0).argmax()]) for events in own
        ]
        rows += [
            [f"{model.name}: mean", *means],
            [f"{model.name}: published", *published],
            [f"{model.name}: median", *(estimate(events[:, 0], np.median) for events in own)],
            [f"{model.name}: peak of the mean M₇", *peaks],
            [f"{model.name}: time of that peak (fm/c)", *times],
        ]
        by_energy.curves += [
            Curve(model.name, energies, *np.transpose(means)[:2]),
            Curve(
                "published" if model.name == "maxwell" else "", energies, published, reference=True
            ),
        ]
        for elab in CAUSE_ENERGIES:
            mean = own[energies.index(elab), :, 1:].mean(axis=0)
            by_time.curves.append(Curve(f"{model.name}, {elab:g} A GeV", _TIMES, mean / mean[0]))
    findings = Findings(plots=[by_energy, by_time])
    findings.add_table(["E_lab (A GeV)", *(f"{elab:g}" for elab in energies)], rows)
    return findings


def causes(ensemble: Ensemble) -> Findings:
    """The mean clumping with one thing changed at a time, over the default's on the same events."""
    spinodal, maxwell = eos.partners()
    variants: dict[str, dict[str, Any]] = {
        "default": {},
        "dx = 0.4 fm": {"spacing": 0.4},
        "dx = 0.3 fm": {"spacing": 0.3},
        "slopes × 0.75": {"slope_factor": 0.75},
        "slopes × 0.5": {"slope_factor": 0.5},
        "no slopes (first order)": {"slope_factor": 0},
        "edge of the grid at 0.05 GeV/fm³": {"edge_energy_density": 0.05},
        "fluid starts 0.8 fm/c later": {"start_delay": 0.8},
    }
    cases = {
        (model.name, label): (model, change)
        for model in (spinodal, maxwell)
        for label, change in variants.items()
    }
    wider, spliced = eos.two_phase(0.028), spinodal.maxwell_above(0.120)
    for model in wider, wider.maxwell():
        cases[model.name, "crossover twice as wide"] = model, {}
    cases["spinodal", "Maxwell construction above 120 MeV"] = spliced, {}
    cases["spinodal", "that, and no slopes"] = spliced, {"slope_factor": 0}
    cases["spinodal", "both, and the later start"] = (
        spliced,
        {"slope_factor": 0, "start_delay": 0.8},
    )

    def observe(elab: float, event: int) -> list[float]:
        row = []
        for model, change in cases.values():
            rest = dict(change)
            start = initial.cascade(elab, event=event, start_delay=rest.pop("start_delay", None))
            fluid = Fluid.from_particles(start, spacing=rest.pop("spacing", None))
            row.append(evolve(fluid, model, threads=1, **rest).clumping)
        return row

    found = [
        dict(zip(cases, ensemble.rows(partial(observe, e)).T, strict=True)) for e in CAUSE_ENERGIES
    ]
    findings = Findings()
    for index, name in enumerate([spinodal.name, maxwell.name]):
        defaults = [at[name, "default"] for at in found]
        published = [
            Estimate(PUBLISHED[elab][index], 0).excess_over(estimate(default))
            for elab, default in zip(CAUSE_ENERGIES, defaults, strict=True)
        ]
        rows: list[Sequence[object]] = [
            ["mean clumping by default", *map(estimate, defaults)],
            ["published, relative", *(Estimate(gap.value + 1, gap.error) for gap in published)],
        ]
        for key in cases:
            if key[0] == name and key[1] != "default":
                rows.append(
                    [key[1], *(_ratio_of_means(at[key], at[name, "default"]) for at in found)]
                )
        findings.add_table(
            [f"{name} EoS, E_lab (A GeV)", *(f"{e:g}" for e in CAUSE_ENERGIES)], rows
        )
    return findings


def convergence(ensemble: Ensemble) -> Findings:
    """The clumping and the final baryons' rapidities, against those at the finest spacing."""

    def observe(event: int) -> Floats:
        start = initial.cascade(event=event)
        rows = []
        for spacing in _SPACINGS:
            fluid = Fluid.from_particles(start, spacing=spacing)
            histories = (evolve(fluid, model, threads=1) for model in eos.partners())
            rows.append(
                [[h.clumping, *sampling.expectation(h.surface).rapidity] for h in histories]
            )
        return np.array(rows)

    # Indexed [EoS][spacing][event][clumping, then the baryons in each bin of rapidity].
    found = ensemble.rows(observe).transpose(2, 1, 0, 3)
    plot = Plot("dx (fm)", f"mean clumping over that at {_SPACINGS[-1]} fm")
    rows: list[Sequence[object]] = []
    for model, own in zip(eos.partners(), found, strict=True):
        clumping, rapidity = own[..., 0], own[..., 1:]
        middle = rapidity[..., MIDRAPIDITY].sum(axis=-1)
        misplaced = abs(rapidity - rapidity[-1]).sum(axis=-1) / rapidity[-1].sum(axis=-1) / 2
        ratios = [_ratio_of_means(values, clumping[-1]) for values in clumping]
        rows += [
            [f"{model.name}: mean clumping", *map(estimate, clumping)],
            [f"{model.name}: the same, relative", *ratios[:-1], 1],
            [
                f"{model.name}: excess of baryons in \\|y\\| < 0.5 (%)",
                *(estimate(m / middle[-1] - 1).percent() for m in middle[:-1]),
                0,
            ],
            [
                f"{model.name}: baryons in another bin of y (%)",
                *(estimate(m).percent() for m in misplaced[:-1]),
                0,
            ],
        ]
        plot.curves.append(Curve(model.name, _SPACINGS, *np.transpose(ratios)[:2]))
    findings = Findings(plots=[plot])
    findings.add_table(["dx (fm)", *_SPACINGS], rows)
    return findings


def adaptive_grid(ensemble: Ensemble) -> Findings:
    """The defaults against the uniform grid and the unmerged surface, on the same events.

    Moving an event by half a cell shows how much any change of the grid alters it.
    """

    def observe(event: int) -> list[list[tuple[float, float]]]:
        start = initial.cascade(event=event)
        moved = replace(start, x=start.x + 0.1, y=start.y + 0.1, z=start.z + 0.1)
        fluid, shifted = Fluid.from_particles(start), Fluid.from_particles(moved)
        rows = []
        for model in eos.partners():
            uniform = evolve(fluid, model, threads=1, grid="uniform", surface_patch=0)
            histories = uniform, evolve(fluid, model, threads=1), evolve(shifted, model, threads=1)
            rows.append([(h.clumping, midrapidity_baryons(h)) for h in histories])
        return rows

    columns = []
    # Each of the three is indexed [clumping or baryons][event].
    for uniform, default, shifted in ensemble.rows(observe).transpose(1, 2, 3, 0):
        for values, reference in (default, uniform), (shifted, default):
            clumping, baryons = np.log(values / reference)
            scatter = estimate((values[1] - reference[1]) / reference[1].std(), np.std)
            found = estimate(clumping), estimate(clumping, np.std), estimate(baryons), scatter
            columns.append([value.percent() for value in found])
    names = [
        "clumping: mean log-ratio (%)",
        "clumping: its scatter (%)",
        "baryons in \\|y\\| < 0.5: mean log-ratio (%)",
        "the same: scatter, over the spread between events (%)",
    ]
    pairs = "default over uniform", "half-cell shift"
    findings = Findings()
    header = ["", *(f"{model.name}: {pair}" for model in eos.partners() for pair in pairs)]
    findings.add_table(header, zip(names, *columns, strict=True))
    return findings


def _ratio_of_means(values: Floats, reference: Floats) -> Estimate:
    return estimate(np.transpose([values, reference]), lambda pairs: np.divide(*pairs.mean(axis=0)))

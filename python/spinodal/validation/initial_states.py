"""The built-in cascade against published values and against UrQMD."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from spinodal import eos, initial
from spinodal.estimate import Estimate
from spinodal.fluid import Fluid, evolve
from spinodal.initial import observables
from spinodal.particles import Particles
from spinodal.plots import Curve, Plot
from spinodal.validation.ensemble import Ensemble, estimate
from spinodal.validation.result import Result

COLUMNS = [
    *["spectators", "rms_x", "rms_z", "rms_pz", "rms_pt", "z_pz"],
    *["mean_density", "central_density", "central_energy"],
]
MOMENTS = [f"M{order}" for order in observables.MOMENT_ORDERS]
_SPREADS = ["central_density", "midrapidity_baryons"]
_OBSERVED = [*COLUMNS, *MOMENTS, "midrapidity_baryons"]

#: Means of 12 to 30 head-on Pb+Pb events of UrQMD 3.4, in the order of COLUMNS.
URQMD_MEANS = {
    1.0: [7.8, 3.99, 2.27, 0.401, 0.512, 0.62, 1.75, 3.9, 4.8],
    2.0: [9.1, 3.63, 2.04, 0.547, 0.613, 0.74, 2.20, 4.7, 6.7],
    3.5: [9.5, 3.41, 1.73, 0.671, 0.679, 0.77, 2.80, 6.4, 10.7],
    6.0: [10.9, 3.28, 1.46, 0.842, 0.724, 0.84, 3.32, 7.2, 14.5],
    10.0: [12.1, 3.23, 1.29, 1.065, 0.739, 0.97, 3.56, 7.0, 17.5],
}
#: At 3 A GeV. Steinheimer and Randrup, arXiv:1209.2462, as digitised by matplo/spinodal-fluid.
PUBLISHED_MOMENTS = [1.47, 2.61, 5.16, 11.0, 24.9, 59.1]

Source = Callable[..., Particles]


def cascade_against_published(quick: bool) -> Result:
    """Means for head-on Pb+Pb against a table of UrQMD's, and moments against published ones.

    Each tolerance is widened by two standard errors of the mean.
    """
    ensemble = Ensemble(60 if quick else 300)
    result = Result(plots=[Plot("E_lab (A GeV)", "cascade over table", log="x")])
    energies = [2.0, 3.5, 6.0] if quick else list(URQMD_MEANS)
    ratios = []
    for elab in energies:
        ours = measure(initial.cascade, elab, ensemble)
        table = {
            name: Estimate(mean, 0) for name, mean in zip(COLUMNS, URQMD_MEANS[elab], strict=True)
        }
        _require(result, f"{elab:g} A GeV", gaps(ours, table))
        ratios.append([ours[name].value / table[name].value for name in COLUMNS[1:]])
    result.plots[0].curves += [
        *(
            Curve(name, energies, row)
            for name, row in zip(COLUMNS[1:], np.transpose(ratios), strict=True)
        ),
        Curve("", energies, np.ones(len(energies)), reference=True),
    ]
    _compare_moments(result, "cascade", measure(initial.cascade, 3.0, ensemble), 0.15)
    return result


def cascade_against_urqmd(quick: bool) -> Result:
    """Both generators side by side, to the clumping of the fluid that each starts.

    UrQMD is slow, so it has few events here, and each tolerance is widened by two standard errors.
    The measurement 'initial-state' has more.
    """
    try:
        initial.require_urqmd()
    except ImportError as error:
        return Result(skipped=str(error).rstrip("."))
    few = Ensemble(6 if quick else 24)
    result = Result(plots=[Plot("E_lab (A GeV)", "mean clumping", log="xy")])
    energies = [2.0] if quick else list(URQMD_MEANS)
    clumping = []
    for elab in energies:
        ours = measure(initial.cascade, elab, replace(few, events=5 * few.events), few.events)
        theirs = measure(initial.urqmd, elab, few, few.events)
        _require(result, f"{elab:g} A GeV", gaps(ours, theirs))
        clumping.append([ours["clumping"], theirs["clumping"]])
    for name, (means, errors) in zip(
        ["cascade", "UrQMD"], np.transpose(clumping, (1, 2, 0)), strict=True
    ):
        result.plots[0].curves.append(Curve(name, energies, means, errors))
    _compare_moments(result, "UrQMD", measure(initial.urqmd, 3.0, few), 0.1)
    return result


def measure(
    source: Source, elab: float, ensemble: Ensemble, evolved: int = 0
) -> dict[str, Estimate]:
    """Return a generator's means and spreads, and the clumping of its first `evolved` events."""

    def observe(event: int) -> list[float]:
        start = source(elab, event=event)
        # This spacing gives the default one's means within 0.2%, five times faster.
        values = observables.of_hadrons(start) | observables.of_densities(start, 1 / 3)
        row = [values[name] for name in _OBSERVED]
        if event >= evolved:
            return [*row, np.nan]
        return [*row, evolve(Fluid.from_particles(start), eos.two_phase(), threads=1).clumping]

    columns = dict(zip([*_OBSERVED, "clumping"], ensemble.rows(observe).T, strict=True))
    found = {name: estimate(columns[name]) for name in [*COLUMNS, *MOMENTS]}
    for name in _SPREADS:
        found[f"spread of {name}"] = estimate(columns[name], lambda values: values.std(ddof=1))
    return found | ({"clumping": estimate(columns["clumping"][:evolved])} if evolved else {})


def gaps(ours: dict[str, Estimate], theirs: dict[str, Estimate]) -> dict[str, Estimate]:
    """Return our relative excess in each of their quantities, but the difference in spectators."""
    found = {name: ours[name].excess_over(theirs[name]) for name in theirs}
    found["spectators"] = _difference(ours["spectators"], theirs["spectators"])
    if "clumping" in theirs:
        # With errors this large, that of a ratio would depend on which of the two is on top.
        found["clumping"] = _difference(
            ours["clumping"], theirs["clumping"], theirs["clumping"].value
        )
    return found


def _difference(own: Estimate, other: Estimate, unit: float = 1) -> Estimate:
    return Estimate((own.value - other.value) / unit, np.hypot(own.error, other.error) / unit)


def _require(result: Result, where: str, found: dict[str, Estimate]) -> None:
    tolerances = dict.fromkeys(COLUMNS, 0.1) | dict.fromkeys(MOMENTS, 0.15) | {"spectators": 3}
    for name, gap in found.items():
        if name == "clumping":
            allowed = max(0.3, 2 * gap.error)
        else:
            allowed = tolerances.get(name, 0.2) + 2 * gap.error
        result.within(f"{where}: gap in {name.replace('_', ' ')}", gap.value, allowed)


def _compare_moments(
    result: Result, name: str, found: dict[str, Estimate], tolerance: float
) -> None:
    for moment, published in zip(MOMENTS, PUBLISHED_MOMENTS, strict=True):
        gap = found[moment].excess_over(Estimate(published, 0))
        result.within(
            f"{name} at 3 A GeV: gap from the published {moment}",
            gap.value,
            tolerance + 2 * gap.error,
        )
    orders = list(observables.MOMENT_ORDERS)
    means, errors = np.transpose([found[moment] for moment in MOMENTS])
    curves = [
        Curve(name, orders, means, errors),
        Curve("published", orders, PUBLISHED_MOMENTS, None, True),
    ]
    result.plots.append(Plot("N", "M_N at the start, 3 A GeV", curves, "y"))

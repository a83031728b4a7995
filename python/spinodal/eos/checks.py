"""Whether an equation of state is consistent and causal, and can form clumps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spinodal.arrays import Floats
from spinodal.eos.model import EquationOfState
from spinodal.eos.phases import (
    CriticalPoint,
    Region,
    Survey,
    critical_points,
    isentropic_spinodal,
    survey,
    unstable_regions,
)
from spinodal.settings import resolve

#: What interpolation may leave, as a share of the energy density.
_ROUNDING = 1e-4
_TABLE_TOLERANCE = 0.02
#: A step in c_s² that counts, and how often the kinks of a few transitions reverse such steps.
_RIPPLE, _MAX_TURNS = 0.005, 12


@dataclass(frozen=True)
class Finding:
    """The outcome of one check."""

    passed: bool
    text: str


@dataclass(frozen=True)
class Report:
    """What `check` found. Print it to read it."""

    summary: str
    critical_points: list[CriticalPoint]
    #: By topic.
    findings: dict[str, Finding]

    @property
    def problems(self) -> list[str]:
        """The topics that did not pass."""
        return [topic for topic, finding in self.findings.items() if not finding.passed]

    def __str__(self) -> str:
        lines = [
            f"{'ok' if finding.passed else 'PROBLEM':8} {topic}: {finding.text}"
            for topic, finding in self.findings.items()
        ]
        return "\n".join([self.summary, *lines])


def check(model: EquationOfState, freeze_out_energy_density: float | None = None) -> Report:
    """Check an equation of state over its whole range, for a run that freezes out as given."""
    freeze_out = freeze_out_setting(freeze_out_energy_density)
    matter, regions, points = survey(model), unstable_regions(model), critical_points(model)
    findings = {
        "entropy": _entropy(matter),
        "heat capacity": _heat_capacity(matter),
        "pressure": _pressure(matter),
        "smoothness": _smoothness(matter),
        "fluid's table": _table(model, matter),
        "causality": _causality(matter),
    }
    if not model.is_stable:
        findings["instability"] = _instability(model, regions)
    if regions:
        findings["partner"] = _partner(model)
        findings["freeze-out"] = _freeze_out(model, regions, freeze_out)
    return Report(_summary(model, points), points, findings)


def freeze_out_finding(model: EquationOfState, freeze_out: float) -> Finding | None:
    """Return what `check` says of the freeze-out, or None if there is no unstable region."""
    regions = unstable_regions(model)
    return _freeze_out(model, regions, freeze_out) if regions else None


def freeze_out_setting(given: float | None) -> float:
    """Return the energy density at which a run would freeze out."""
    key = "freeze_out_energy_density"
    return float(resolve({key: given})[key])


def _summary(model: EquationOfState, points: list[CriticalPoint]) -> str:
    extent = f"{model.name}: up to T = {1000 * model.max_temperature:.4g} MeV"
    if np.isfinite(model.max_density):
        extent += f" and n = {model.max_density:.4g} fm^-3"
    cold = [
        "At T = 0: coexistence {:.4f} to {:.4f}, spinodal {:.4f} to {:.4f} fm^-3".format(
            *transition.coexistence, *transition.spinodal
        )
        for transition in model.transitions(0)
    ]
    critical = [f"Critical point: {_place(point.temperature, point.density)}" for point in points]
    return "\n".join([extent, *cold, *critical])


def _place(temperature: float, density: float) -> str:
    return f"T = {1000 * temperature:.1f} MeV, n = {density:.3f} fm^-3"


def _span(coldest: float, hottest: float) -> str:
    return f"T = {1000 * coldest:.0f} to {1000 * hottest:.0f} MeV"


def _onset(matter: Survey, where: NDArray[np.bool_]) -> str:
    """The place of least energy density among those marked, which a collision reaches first."""
    first = np.argmin(np.where(where, matter.energy_density, np.inf))
    place = _place(matter.temperature.flat[first], matter.density.flat[first])
    return f"{place} ({matter.energy_density.flat[first]:.3g} GeV/fm^3)"


def _never_negative(matter: Survey, energies: Floats, good: str, bad: str) -> Finding:
    negative = energies < -_ROUNDING * abs(matter.energy_density)
    if negative.any():
        return Finding(False, bad.format(_onset(matter, negative)))
    return Finding(True, good)


def _entropy(matter: Survey) -> Finding:
    heat = matter.temperature * matter.entropy_density
    return _never_negative(matter, heat, "never negative", "negative from {}: f rises with T")


def _heat_capacity(matter: Survey) -> Finding:
    rise = np.diff(matter.energy_density, axis=0, prepend=matter.energy_density[:1])
    bad = "negative from {}, so the energy does not fix the temperature"
    return _never_negative(matter, rise, "never negative", bad)


def _pressure(matter: Survey) -> Finding:
    bad = "negative from {}; the fluid takes zero instead"
    return _never_negative(matter, matter.pressure, "never negative", bad)


def _smoothness(matter: Survey) -> Finding:
    steps = np.diff(matter.sound_speed_squared)
    turns = (steps[:, 1:] * steps[:, :-1] < -(_RIPPLE**2)).sum(axis=1)
    if turns.max() <= _MAX_TURNS:
        return Finding(True, "c_s^2 has no ripples")
    return Finding(
        False,
        f"c_s^2 turns sharply {turns.max()} times along one isotherm; "
        "give f more digits, or use fewer densities",
    )


def _table(model: EquationOfState, matter: Survey) -> Finding:
    energy = np.maximum(matter.energy_density, 0)
    gap = abs(model.pressure(energy, matter.density) - matter.pressure)
    usable = ~model.off_table(energy, matter.density) & (matter.sound_speed_squared <= 1)
    gap = np.where(usable, gap / (energy + abs(matter.pressure)), 0)
    text = f"its pressure is off by at most {gap.max():.2%} of the enthalpy"
    if (far := gap > _TABLE_TOLERANCE).any():
        return Finding(False, f"{text}; f is too rough from {_onset(matter, far)}")
    return Finding(True, text)


def _causality(matter: Survey) -> Finding:
    text = f"c_s^2 reaches {matter.sound_speed_squared.max():.2f}"
    if (acausal := matter.sound_speed_squared > 1).any():
        return Finding(False, f"acausal from {_onset(matter, acausal)}; {text}")
    return Finding(True, text)


def _instability(model: EquationOfState, regions: list[Region]) -> Finding:
    if not regions:
        return Finding(False, "no transition above saturation density, so the partner is the same")
    growing = [t for t, one in regions[0] if np.isfinite(isentropic_spinodal(model, t, one)[0])]
    if not growing:
        return Finding(False, "the isentropic c_s^2 is not negative, so no clump can grow")
    return Finding(True, f"the isentropic c_s^2 is negative at {_span(growing[0], growing[-1])}")


def _partner(model: EquationOfState) -> Finding:
    try:
        return Finding(True, f"{model.maxwell().name} has a common tangent across each transition")
    except ValueError as error:
        return Finding(False, str(error))


def _freeze_out(model: EquationOfState, regions: list[Region], freeze_out: float) -> Finding:
    clauses, lowest = [], np.inf
    for region in regions:
        energies = [
            model.isotherm(t, np.minimum(one.spinodal, model.max_density)).energy_density
            for t, one in region
        ]
        low, high = np.min(energies), np.max(energies)
        side = "above" if low > freeze_out else "below" if high < freeze_out else "partly below"
        clauses.append(
            f"the unstable region at {_span(region[0][0], region[-1][0])} and {low:.3f} to "
            f"{high:.3f} GeV/fm^3 lies {side} freeze-out at {freeze_out:g} GeV/fm^3"
        )
        lowest = min(lowest, low)
    if lowest <= freeze_out:
        clauses.append(f"set freeze_out_energy_density below {lowest:.3f}")
    return Finding(bool(lowest > freeze_out), "; ".join(clauses))

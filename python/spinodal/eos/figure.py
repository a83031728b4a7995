"""The picture of a phase diagram."""

from typing import TYPE_CHECKING

import numpy as np

from spinodal.eos.checks import freeze_out_setting
from spinodal.eos.model import EquationOfState
from spinodal.eos.phases import (
    critical_points,
    isentropic_spinodal,
    scan_temperatures,
    survey,
    unstable_regions,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = {
    "coexistence": "#dbe6f1",
    "isothermal spinodal": "#f0bfa6",
    "isentropic spinodal": "#c2401f",
}
_DENSITY_LABEL = "baryon density (fm⁻³)"


def plot(model: EquationOfState, freeze_out_energy_density: float | None = None) -> "Figure":
    """Draw the phase diagram with the freeze-out line and any acausal region, and isotherms."""
    # Matplotlib is slow to load, and every worker imports this package.
    from matplotlib.figure import Figure

    freeze_out = freeze_out_setting(freeze_out_energy_density)
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    figure.suptitle(model.name, parse_math=False)
    diagram, isotherms = figure.subplots(1, 2)
    hottest, densest = _draw_transitions(diagram, model)
    max_density = min(1.4 * densest, model.max_density)
    diagram.set(xlim=(0, max_density), ylim=(0, 1000 * min(1.5 * hottest, model.max_temperature)))
    diagram.set(xlabel=_DENSITY_LABEL, ylabel="temperature (MeV)")
    _draw_limits(diagram, model, freeze_out)
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    _draw_isotherms(isotherms, model, hottest, min(1.1 * densest, model.max_density))
    return figure


def _draw_transitions(axes: "Axes", model: EquationOfState) -> tuple[float, float]:
    """Return how hot and dense the coldest unstable region gets, or else a typical view."""
    if not (regions := unstable_regions(model)):
        return min(0.15, model.max_temperature), 1.5
    transitions = [entry for region in regions for entry in region]
    temperatures = np.array([t for t, _ in transitions])
    edges = np.array(
        [(x.coexistence, x.spinodal, isentropic_spinodal(model, t, x)) for t, x in transitions]
    )
    # A bar for each temperature needs no matching of transitions from one to the next.
    scan = scan_temperatures(model)
    heights = 1000 * np.interp(temperatures, scan, np.gradient(scan))
    for (label, colour), (low, high) in zip(
        _COLOURS.items(), edges.transpose(1, 2, 0), strict=True
    ):
        axes.barh(1000 * temperatures, high - low, heights, low, color=colour, label=label)
    if points := critical_points(model):
        where = np.transpose([(point.density, 1000 * point.temperature) for point in points])
        axes.plot(*where, "ko", markersize=5, label="critical point")
    return max(regions[0][-1][0], 0.01), max(x.coexistence[1] for _, x in regions[0])


def _draw_limits(axes: "Axes", model: EquationOfState, freeze_out: float) -> None:
    matter = survey(model)
    plane = matter.density, 1000 * matter.temperature
    axes.contour(*plane, matter.energy_density, [freeze_out], colors="k", linestyles="dashed")
    axes.plot([], [], "k--", label=f"freeze-out, {freeze_out:g} GeV/fm³")
    if (matter.sound_speed_squared > 1).any():
        axes.contourf(*plane, matter.sound_speed_squared, [1, np.inf], colors="k", alpha=0.3)
        axes.fill([], [], "k", alpha=0.3, linewidth=0, label="acausal")


def _draw_isotherms(axes: "Axes", model: EquationOfState, hottest: float, densest: float) -> None:
    density = np.linspace(0, densest, 400)
    for share, colour in (0, "#27649e"), (0.5, "#3b8a5a"), (0.75, "#b8860b"), (1, "#c2401f"):
        temperature = share * hottest
        pressure = 1000 * model.isotherm(temperature, density).pressure
        axes.plot(density, pressure, color=colour, label=f"T = {1000 * temperature:.0f} MeV")
        for transition in model.transitions(temperature):
            level = 1000 * model.isotherm(temperature, transition.coexistence[0]).pressure
            axes.plot(transition.coexistence, [level, level], ":", color=colour)
    axes.plot([], [], "k:", label="Maxwell construction")
    axes.set(xlim=(0, densest), xlabel=_DENSITY_LABEL, ylabel="pressure (MeV/fm³)")
    axes.legend(frameon=False)

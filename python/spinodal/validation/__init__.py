"""Checks of the physics against independent results. Each takes `quick` and returns a Result."""

from collections.abc import Callable

from spinodal.validation import (
    collisions,
    cooper_frye,
    exact_flows,
    growth,
    initial_states,
    phase_diagram,
    resonances,
    shapes,
)
from spinodal.validation.result import Result

CHECKS: dict[str, Callable[[bool], Result]] = {
    "Phase diagram": phase_diagram.phase_diagram,
    "Cascade against published values": initial_states.cascade_against_published,
    "Cascade against UrQMD": initial_states.cascade_against_urqmd,
    "Shock tube": exact_flows.shock_tube,
    "Expansion into vacuum": exact_flows.expansion_into_vacuum,
    "Smooth wave": exact_flows.smooth_wave,
    "Gubser flow": exact_flows.gubser_flow,
    "Conservation": collisions.conservation,
    "Vectors against scalar": collisions.vectors_against_scalar,
    "Adaptive against uniform": collisions.adaptive_against_uniform,
    "Growth rates": growth.growth_rates,
    "Fastest wavelength": growth.fastest_wavelength,
    "Analytic surfaces": shapes.analytic_surfaces,
    "Budgets": collisions.budgets,
    "Yields": cooper_frye.yields,
    "Spectra": cooper_frye.spectra,
    "Cumulants": cooper_frye.cumulants,
    "Decay kinematics": resonances.kinematics,
    "Branching": resonances.branching,
}

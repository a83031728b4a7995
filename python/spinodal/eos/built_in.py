"""The equations of state that come with the package."""

from functools import cache

from spinodal import _core
from spinodal.eos.model import EquationOfState, require_range


@cache
def two_phase(crossover_width: float = _core.crossover_width) -> EquationOfState:
    """Return the hadron-plasma equation of state, with its mechanically unstable region.

    `crossover_width` shapes the matter above 120 MeV, which the published model leaves open.
    """
    require_range("crossover_width", crossover_width, _core.crossover_width, 0.03, "GeV/fm^3")
    return EquationOfState(_core.EquationOfState.two_phase(crossover_width))


@cache
def conformal() -> EquationOfState:
    """Return massless quarks and gluons, p = ε/3, for which flows are known exactly."""
    return EquationOfState(_core.EquationOfState.named("conformal"))


def partners() -> tuple[EquationOfState, EquationOfState]:
    """Return `two_phase` and its Maxwell partner."""
    return two_phase(), two_phase().maxwell()

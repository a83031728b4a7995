"""The equation of state against its published phase diagram."""

import numpy as np

from spinodal import _core, eos
from spinodal.plots import Curve, Plot
from spinodal.validation.result import Result

_RHO_S = _core.saturation_density

#: Randrup, arXiv:1007.1448, as digitised by github.com/matplo/spinodal-fluid. By T in MeV, in ρs:
#: the two edges of coexistence, of the isothermal spinodal and of the isentropic spinodal.
PUBLISHED = {
    0: (4.55, 10.49, 5.55, 8.68, 5.55, 8.68),
    40: (4.46, 10.21, 5.43, 8.45, 5.43, 8.45),
    60: (4.36, 9.75, 5.26, 8.10, 5.36, 8.10),
    80: (4.20, 9.00, 5.01, 7.54, 5.49, 7.54),
    100: (3.94, 7.87, 4.61, 6.71, 5.39, 6.69),
    120: (3.46, 6.23, 3.95, 5.47, 4.75, 5.35),
    125: (3.27, 5.71, 3.71, 5.05, 4.42, 4.93),
    130: (3.09, 5.08, 3.46, 4.59, np.nan, np.nan),
}
PUBLISHED_CRITICAL_MEV = 142.5


def phase_diagram(quick: bool) -> Result:
    """The phase boundaries against Randrup's. The isentropic one is read from the fluid's table."""
    model = eos.two_phase()
    rows = []
    for mev in PUBLISHED:
        [transition] = model.transitions(mev / 1000)
        isentropic = eos.isentropic_spinodal(model, mev / 1000, transition)
        rows.append([*transition.coexistence, *transition.spinodal, *isentropic])
    measured, published = np.array(rows) / _RHO_S, np.array(list(PUBLISHED.values()))

    result = Result(plots=[Plot("ρ/ρs", "T (MeV)")])
    # A boundary that is absent from both agrees.
    gaps = np.where(np.isnan(measured) & np.isnan(published), 0, abs(measured - published))
    arch = [*PUBLISHED, np.nan, *PUBLISHED]
    tolerances = {"coexistence": 0.15, "isothermal spinodal": 0.15, "isentropic spinodal": 0.3}
    for index, (name, tolerance) in enumerate(tolerances.items()):
        result.at_most(
            f"{name}: largest gap in ρs", gaps[:, 2 * index : 2 * index + 2].max(), tolerance
        )
        for edges, reference in (measured, False), (published, True):
            x = [*edges[:, 2 * index], np.nan, *edges[:, 2 * index + 1]]
            result.plots[0].curves.append(
                Curve("" if reference else name, x, arch, None, reference)
            )
    [critical] = eos.critical_points(model)
    gap = 1000 * critical.temperature - PUBLISHED_CRITICAL_MEV
    result.within("critical temperature: gap in MeV", gap, 3)
    return result

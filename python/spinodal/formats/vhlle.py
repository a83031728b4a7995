"""The freeze-out surface in the layout of vHLLE's freezeout.dat, with Cartesian positions."""

import numpy as np

from spinodal.formats.text import Columns, format_rows
from spinodal.particles import Charges
from spinodal.sampling import gas_state

# An ideal fluid has none of the ten shear stresses, and no bulk pressure.
_ROW = 16 * "%.9e " + 11 * "0 " + "%.9e %.9e\n"


def surface_text(elements: Columns, charges: Charges) -> str:
    """Return a line for each element, whose gas has the Q/B and S/B of the `charges`."""
    per_baryon = np.array(charges[1:]) / (charges.baryon_number or np.inf)
    densities = [elements["energy_density"], elements["rest_density"]]
    gas = np.array(
        [gas_state(e, n, *n * per_baryon) for e, n in zip(*densities, strict=True)]
    ).reshape(-1, 4)
    columns = [elements[name] for name in ("t", "x", "y", "z", "dsigma0")]
    # vHLLE's normal has its index down.
    columns += [-elements[f"dsigma{axis}"] for axis in "xyz"]
    columns += [elements[f"u{axis}"] for axis in "0xyz"]
    return format_rows(_ROW, [*columns, *gas.T, *densities])

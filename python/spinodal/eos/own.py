"""A user's own free energy, as a function or a text table."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from spinodal import _core
from spinodal.arrays import Floats
from spinodal.eos.model import MAX_TEMPERATURE, EquationOfState, finite, require_range
from spinodal.whole_file import whole_file

_HEADER = "The free energy density of an equation of state\nT[GeV] n[fm^-3] f[GeV/fm^3]"
#: Stands in for n = 0, where n ln n cannot be evaluated.
_ALMOST_EMPTY = 1e-15


class TabulatedFunction(EquationOfState):
    """An equation of state that keeps the values of its function."""

    def __init__(self, name: str, temperatures: Floats, densities: Floats, values: Floats) -> None:
        super().__init__(
            _core.EquationOfState.from_grid(
                name, temperatures.tolist(), densities.tolist(), values.ravel().tolist()
            )
        )
        self._columns = np.broadcast_arrays(temperatures[:, None], densities, values)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table that a run takes. It reads back as this equation of state, exactly."""
        # A table that is cut short could pass for one with a lower highest temperature.
        with whole_file(Path(path)) as file:
            np.savetxt(file, np.reshape(self._columns, (3, -1)).T, fmt="%s", header=_HEADER)


def from_table(path: str | PathLike[str]) -> EquationOfState:
    """Read rows of T, n and f, below a line such as ``T[MeV] n[fm^-3] f[MeV/fm^3]``."""
    return EquationOfState(_core.EquationOfState.from_file(Path(path)))


def from_function(
    free_energy: Callable[[float, Floats], ArrayLike],
    name: str = "own",
    *,
    max_temperature: float = 0.5,
    max_density: float = 4.0,
) -> TabulatedFunction:
    """Tabulate a free energy density f(T, n), which includes the rest mass.

    It is called with one temperature and an array of baryon densities, none of them zero.
    """
    require_range("max_temperature", max_temperature, 0.01, MAX_TEMPERATURE, "GeV")
    require_range("max_density", max_density, 0.1, _core.highest_density, "fm^-3")
    temperatures = _axis(1e-4, 0.001, 0.2, max_temperature)
    densities = np.append(0, _axis(1e-6, 0.008, 2.0, max_density))
    rows = []
    for temperature in temperatures.tolist():
        try:
            values = free_energy(temperature, np.maximum(densities, _ALMOST_EMPTY))
        except Exception as error:
            error.add_note(
                f"The free energy was called with T = {temperature} GeV and an array of densities. "
                "numpy.vectorize adapts a function of one density."
            )
            raise
        if np.shape(values) != densities.shape:
            raise ValueError(
                f"the free energy returned shape {np.shape(values)} for {len(densities)} densities"
            )
        rows.append(np.array(values, dtype=np.float64))
    return TabulatedFunction(name, temperatures, densities, np.array(rows))


def fermi_gas(temperature: float, density: ArrayLike, mass: float, degeneracy: float) -> Floats:
    """Return the free energy density of an ideal gas of baryons and their antibaryons."""
    n = finite("density", density)
    require_range("temperature", temperature, 0, MAX_TEMPERATURE, "GeV")
    require_range("density", abs(n).max(initial=0), 0, _core.highest_density, "fm^-3")
    require_range("mass", mass, 0.1, 5, "GeV")
    require_range("degeneracy", degeneracy, 1, 100, "states")
    return _core.fermi_free_energies(mass, degeneracy, temperature, n).reshape(n.shape)[()]


def _axis(first: float, step: float, bend: float, last: float) -> Floats:
    """Nodes that rise by a quarter each up to steps of `step`, and from `bend` on by 2% each."""
    nodes = [first]
    while True:
        gap = min(nodes[-1] / 4, step) if nodes[-1] < bend else nodes[-1] / 50
        if nodes[-1] + 1.5 * gap > last:
            return np.array([*nodes, last])
        nodes.append(float(f"{nodes[-1] + gap:.4g}"))

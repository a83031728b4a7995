"""The solver against exact flows of a fluid with p = ε/3."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from spinodal import eos
from spinodal.arrays import Floats
from spinodal.fluid import Fluid, evolve
from spinodal.plots import Curve, Plot
from spinodal.snapshot import Snapshot
from spinodal.validation.result import Result

_SOUND = 1 / np.sqrt(3)

#: The rest-frame energy density and the velocity.
State = tuple[Floats, Floats]


def centres(length: float, spacing: float) -> Floats:
    """Return the centres of the cells along a box's axis."""
    cells = round(length / spacing)
    return (np.arange(cells) + 0.5 - cells / 2) * spacing


def shock_tube(quick: bool) -> Result:
    """A jump from 20 to 1 GeV/fm³ after 6 fm/c: a rarefaction, a plateau and a shock."""
    left, right = 20.0, 1.0

    def mismatch(middle: float) -> float:
        behind_shock = (middle - right) * np.sqrt(3 / ((3 * middle + right) * (middle + 3 * right)))
        return float(behind_shock - np.tanh(np.sqrt(3) / 4 * np.log(left / middle)))

    middle = optimize.brentq(mismatch, right, left)
    shock_speed = np.sqrt((3 * middle + right) / (3 * (middle + 3 * right)))

    def exact(speed: Floats) -> State:
        energy, velocity = _rarefaction(speed, left, middle)
        return np.where(speed < shock_speed, energy, right), velocity * (speed < shock_speed)

    return _riemann_problem(left, right, exact, quick)


def expansion_into_vacuum(quick: bool) -> Result:
    """A slab of 20 GeV/fm³ beside vacuum after 6 fm/c. Its edge moves at the speed of light."""
    return _riemann_problem(20.0, 0.0, lambda speed: _rarefaction(speed, 20.0, 0.0), quick)


def smooth_wave(quick: bool) -> Result:
    """A nonlinear sound wave, against its solution by characteristics, well before it breaks."""
    length, time = 12.8, 8.0

    def initial(x: Floats) -> State:
        log_energy = 0.2 * np.sin(2 * np.pi * x / length)
        return np.exp(log_energy), np.tanh(np.sqrt(3) / 4 * log_energy)

    spacings = np.array([0.4, 0.2, 0.1] if quick else [0.4, 0.2, 0.1, 0.05])
    errors = []
    for spacing in spacings:
        x = start = centres(length, spacing)
        for _ in range(50):
            velocity = initial(start)[1]
            start = x - time * (velocity + _SOUND) / (1 + velocity * _SOUND)
        snapshot = _evolve_line(*initial(x), spacing, time, periodic=True)
        errors.append(_relative_error(snapshot.energy_density.ravel(), initial(start)[0]))

    second_order = Curve(
        "second order", spacings, errors[-1] * (spacings / spacings[-1]) ** 2, None, True
    )
    result = Result(
        plots=[
            Plot(
                "dx (fm)", "mean relative error", [Curve("ε", spacings, errors), second_order], "xy"
            )
        ]
    )
    result.at_least("order of convergence", np.polyfit(np.log(spacings), np.log(errors), 1)[0], 1.8)
    return result


def gubser_flow(quick: bool) -> Result:
    """Gubser's flow (arXiv:1006.0006) with q = 0.25/fm, from t = 4 to 5 fm/c, in Cartesian space.

    Only cells that no signal from the box's walls has reached are compared.
    """
    start, duration, sides = 4.0, 1.0, (12.0, 12.0, 6.4)
    result = Result(plots=[Plot("x (fm)", "ε (GeV/fm³) at the box's middle y and z")])
    errors = []
    for spacing in (0.4, 0.2) if quick else (0.2, 0.1):
        x, y, z = np.meshgrid(*(centres(side, spacing) for side in sides), indexing="ij")
        energy, velocity = _gubser(start, x, y, z)
        fluid = Fluid.from_fields(energy, 0, velocity, spacing, periodic=False)
        [snapshot] = evolve(fluid, eos.conformal(), until=duration, snapshots=[duration]).snapshots
        energy, velocity = _gubser(start + duration, x, y, z)
        inner = (np.maximum(abs(x), abs(y)) < 4.8) & (abs(z) < 2.0)
        errors.append(_relative_error(snapshot.energy_density[inner], energy[inner]))
        result.at_most(f"dx = {spacing}: mean relative error of ε", errors[-1], 0.1 * spacing)
        slip = np.linalg.norm(snapshot.velocity - velocity, axis=0)[inner].mean()
        result.at_most(f"dx = {spacing}: mean error of the velocity", slip, 0.05 * spacing)
        line = (slice(None), x.shape[1] // 2, x.shape[2] // 2)
        result.plots[0].curves += [
            Curve(
                f"dx = {spacing}", x[line][inner[line]], snapshot.energy_density[line][inner[line]]
            ),
            Curve("", x[line], energy[line], reference=True),
        ]
    result.at_most("error at half the spacing, relative", errors[1] / errors[0], 0.5)
    return result


def _rarefaction(speed: Floats, ahead: float, behind: float) -> State:
    """The fan in x/t = `speed` that runs left into matter at rest, down to the density `behind`."""
    ray = np.clip(speed, -_SOUND, 1 - 1e-12)
    rapidity = np.arctanh(ray) + np.arctanh(_SOUND)
    energy = np.maximum(ahead * np.exp(-4 / np.sqrt(3) * rapidity), behind)
    return energy, np.tanh(np.sqrt(3) / 4 * np.log(ahead / energy))


def _riemann_problem(
    left: float, right: float, exact: Callable[[Floats], State], quick: bool
) -> Result:
    time = 6.0
    result = Result(plots=[Plot("x (fm)", "T⁰⁰ (GeV/fm³)")])
    errors = []
    for spacing in (0.2, 0.1) if quick else (0.2, 0.1, 0.05):
        x = centres(16, spacing)
        snapshot = _evolve_line(np.where(x < 0, left, right), 0 * x, spacing, time, periodic=False)
        energy, velocity = exact(x / time)
        reference = energy * (4 / (1 - velocity**2) - 1) / 3
        errors.append(_relative_error(snapshot.lab_energy_density.ravel(), reference))
        result.at_most(f"dx = {spacing}: mean relative error of T⁰⁰", errors[-1], 0.2 * spacing)
        result.plots[0].curves.append(
            Curve(f"dx = {spacing}", x, snapshot.lab_energy_density.ravel())
        )
    result.plots[0].curves.append(Curve("exact", x, reference, reference=True))
    result.at_most("error at half the spacing, relative", errors[-1] / errors[-2], 0.75)
    return result


def _evolve_line(
    energy: Floats, velocity: Floats, spacing: float, time: float, periodic: bool
) -> Snapshot:
    flow = np.stack([velocity, 0 * velocity, 0 * velocity])[..., None, None]
    fluid = Fluid.from_fields(energy[:, None, None], 0, flow, spacing, periodic)
    return evolve(fluid, eos.conformal(), until=time, snapshots=[time]).snapshots[0]


def _gubser(t: float, x: Floats, y: Floats, z: Floats) -> State:
    q = 0.25
    tau, r = np.sqrt(t**2 - z**2), np.hypot(x, y)
    crowding = 1 + 2 * q**2 * (tau**2 + r**2) + q**4 * (tau**2 - r**2) ** 2
    energy = 100 * (tau * crowding) ** (-4 / 3)
    # The transverse speed over r, in the frame that moves with the longitudinal flow.
    rate = 2 * q**2 * tau / (1 + q**2 * (tau**2 + r**2))
    return energy, np.stack([rate * x * tau / t, rate * y * tau / t, z / t])


def _relative_error(measured: ArrayLike, exact: Floats) -> float:
    return float(abs(np.asarray(measured) - exact).sum() / exact.sum())

"""Small waves in uniform, unstable matter, against ω² = c_s² k² + a² (εs/(ε+p)) (ρ/ρs)² k⁴."""

from functools import cache

import numpy as np
from scipy import optimize

from spinodal import _core, eos, settings
from spinodal.arrays import Floats
from spinodal.fluid import Fluid, evolve
from spinodal.plots import Curve, Plot
from spinodal.validation.result import Result

DENSITY = 6 * _core.saturation_density
ENERGY = 10 * _core.saturation_energy_density
_AMPLITUDE = 1e-3
_TIMES = np.linspace(0, 1.6, 5)
_AXIS, _DIAGONAL = (1, 0, 0), (1, 1, 1)


def growth_rates(quick: bool) -> Result:
    """Growth at (6 ρs, 10 εs) along an axis and the cube's diagonal. Maxwell's partner has none."""
    wanted = [2.0, 4.0] if quick else [0.8, 1.4, 2.0, 3.0, 4.0]
    line = np.linspace(0, 4.5, 50)
    result = Result(
        plots=[Plot("k (1/fm)", "γ (c/fm)", [Curve("exact", line, exact_rate(line), None, True)])]
    )
    for name, direction in ("axis", _AXIS), ("diagonal", _DIAGONAL):
        worst = []
        for spacing in 0.2, 0.1:
            waves = [_wave(k, direction, spacing) for k in wanted]
            ks, rates = np.transpose([(k, _rate(phase, spacing)) for k, phase in waves])
            errors = rates / exact_rate(ks) - 1
            for nominal, k, error in zip(wanted, ks, errors, strict=True):
                label = f"{name}, dx = {spacing}, k = {k:.2f}: relative error"
                result.within(label, error, 0.03 if nominal <= 2 else 0.1)
            worst.append(abs(errors).max())
            result.plots[0].curves.append(Curve(f"{name}, dx = {spacing}", ks, rates))
        result.at_most(
            f"{name}: worst error at half the spacing, relative", worst[1] / worst[0], 0.75
        )

    stable = eos.two_phase().maxwell()
    gains = [_amplitudes(_wave(k, _AXIS, 0.2)[1], 0.2, stable, 5 * _TIMES) for k in wanted]
    result.at_most("Maxwell: largest amplitude over the initial one", np.abs(gains).max(), 1.001)
    return result


def fastest_wavelength(quick: bool) -> Result:
    """The wave that grows fastest has k = |c_s| √((ε+p)/2εs) ρs/(aρ), whatever the cell size."""
    result = Result(plots=[Plot("k (1/fm)", "γ (c/fm)")])
    for length in (0.066,) if quick else (0.033, 0.05, 0.066):
        line = np.linspace(0, 0.19 / length, 2000)
        exact = exact_rate(line, length)
        fastest = line[np.argmax(exact)]
        result.plots[0].curves.append(Curve("", line, exact, reference=True))
        for spacing in 0.2, 0.1:
            waves = [_wave(k, _AXIS, spacing, 8) for k in fastest * np.linspace(0.7, 1.2, 6)]
            ks, rates = np.transpose([(k, _rate(phase, spacing, length)) for k, phase in waves])
            # γ² is a parabola in k².
            curvature, slope, _ = np.polyfit(ks**2, rates**2, 2)
            found = np.sqrt(-slope / (2 * curvature))
            result.within(
                f"a = {length}, dx = {spacing}: relative gap in k", found / fastest - 1, 0.15
            )
            result.plots[0].curves.append(Curve(f"a = {length}, dx = {spacing}", ks, rates))
    return result


def exact_rate(k: Floats, gradient_length: float | None = None) -> Floats:
    """Return γ = |ω| for growing waves, and zero for the others."""
    a = gradient_length or settings.resolve({})["gradient_length"]
    enthalpy, sound_squared = _matter()
    stiffness = (
        a**2
        * _core.saturation_energy_density
        / enthalpy
        * (DENSITY / _core.saturation_density) ** 2
    )
    rate: Floats = np.sqrt(np.maximum(-sound_squared * k**2 - stiffness * k**4, 0))
    return rate


@cache
def _matter() -> tuple[float, float]:
    """The enthalpy and c_s², along an isentrope of the free energy and not of the table."""
    model = eos.two_phase()

    def state_with(density: float, field: str, value: float) -> eos.Isotherm:
        def excess(t: float) -> float:
            return float(getattr(model.isotherm(t, density), field) - value)

        return model.isotherm(optimize.brentq(excess, 0.02, 0.2), density)

    middle = state_with(DENSITY, "energy_density", ENERGY)
    low, high = (
        state_with(DENSITY * ratio, "entropy_density", float(middle.entropy_density) * ratio)
        for ratio in (0.999, 1.001)
    )
    slope = (high.pressure - low.pressure) / (high.energy_density - low.energy_density)
    return ENERGY + float(middle.pressure), float(slope)


def _wave(
    k: float, direction: tuple[int, int, int], spacing: float, periods: int = 1
) -> tuple[float, Floats]:
    """The nearest wave number that fits a periodic box, and its phase in each cell."""
    unit = 2 * np.pi * periods * float(np.linalg.norm(direction)) / spacing
    cells = round(unit / k)
    indices = np.indices([cells if along else 1 for along in direction])
    return unit / cells, 2 * np.pi * periods * indices.sum(axis=0) / cells


def _amplitudes(
    phase: Floats,
    spacing: float,
    model: eos.EquationOfState,
    times: Floats,
    gradient_length: float | None = None,
) -> Floats:
    wave = _AMPLITUDE * np.cos(phase)
    enthalpy = ENERGY + model.pressure(ENERGY, DENSITY)
    fluid = Fluid.from_fields(ENERGY + enthalpy * wave, DENSITY * (1 + wave), spacing=spacing)
    history = evolve(fluid, model, snapshots=times, gradient_length=gradient_length)
    amplitudes = np.array([(s.baryon_density * wave).sum() for s in history.snapshots])
    relative: Floats = amplitudes / amplitudes[0]
    return relative


def _rate(phase: Floats, spacing: float, gradient_length: float | None = None) -> float:
    amplitudes = _amplitudes(phase, spacing, eos.two_phase(), _TIMES, gradient_length)

    def misfit(rate: float) -> float:
        return float(((np.cosh(rate * _TIMES) - amplitudes) ** 2).sum())

    return float(optimize.minimize_scalar(misfit, bounds=(0, 3), method="bounded").x)

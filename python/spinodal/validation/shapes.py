"""The surface finder on regions whose volumes are known."""

from collections.abc import Callable

import numpy as np

from spinodal import settings
from spinodal.arrays import Floats
from spinodal.plots import Curve, Plot
from spinodal.surface import Surface
from spinodal.validation.exact_flows import centres
from spinodal.validation.result import Result

_LIFETIME = 4.0

#: The distance from a shape's skeleton, its radius at t = 0, and its volume as (factor, power).
_Shape = tuple[Callable[[Floats, Floats, Floats], Floats], float, tuple[float, int]]
_SHAPES: dict[str, _Shape] = {
    "ball": (lambda x, y, z: np.sqrt(x**2 + y**2 + z**2), 3.0, (4 * np.pi / 3, 3)),
    "two balls": (
        lambda x, y, z: np.sqrt((abs(x) - 2.47) ** 2 + y**2 + z**2),
        2.0,
        (8 * np.pi / 3, 3),
    ),
    "torus": (lambda x, y, z: np.hypot(np.hypot(x, y) - 3, z), 1.5, (6 * np.pi**2, 2)),
}


def analytic_surfaces(quick: bool) -> Result:
    """Shapes that shrink to nothing at a steady speed.

    By Gauss's theorem ∫dσ⁰ is the initial volume, ∫t dσ⁰ and -⅓∫x·dσ are both the four-volume, and
    the spatial ∫dσ vanishes.
    """
    threshold = settings.resolve({})["freeze_out_energy_density"]
    spacing = 0.2 if quick else 0.1
    x, y, z = np.meshgrid(*(centres(side, spacing) for side in (10, 10, 7)), indexing="ij")
    times = np.arange(0, _LIFETIME + 1.5 * spacing, spacing)
    result = Result(plots=[Plot("t (fm/c)", "dense volume (fm³)")])
    for name, (distance, radius, (factor, power)) in _SHAPES.items():
        radii = radius * (1 - times / _LIFETIME)
        depth = radii[:, None, None, None].astype("f4") - distance(x, y, z).astype("f4")
        energy = threshold * (1 + 0.05 * depth)
        cut = Surface.from_energy_density(
            energy, spacing, spacing=spacing, surface_patch=0
        ).elements
        volume = factor * radius**power
        four_volume = volume * _LIFETIME / (power + 1)
        sideways = -sum(cut[axis] @ cut[f"dsigma{axis}"] for axis in "xyz") / 3
        tolerance = 0.5 * spacing**2
        result.within(f"{name}: initial volume", cut["dsigma0"].sum() / volume - 1, tolerance)
        result.within(
            f"{name}: four-volume from dσ⁰",
            cut["t"] @ cut["dsigma0"] / four_volume - 1,
            2 * tolerance,
        )
        result.within(f"{name}: four-volume from dσ", sideways / four_volume - 1, 2 * tolerance)
        gap = max(
            abs(cut[f"dsigma{axis}"].sum() / abs(cut[f"dsigma{axis}"]).sum()) for axis in "xyz"
        )
        result.at_most(f"{name}: share of the area left open", gap, 1e-5)
        result.plots[0].curves += [
            Curve(name, times, [cut["dsigma0"][cut["t"] > t].sum() for t in times]),
            Curve("", times, factor * np.maximum(radii, 0) ** power, reference=True),
        ]
    return result

"""What is compared between sources of the initial state, one event at a time."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from spinodal import _core
from spinodal.fluid import Fluid
from spinodal.particles import Particles

#: Half the side of the central cube, in fm.
CENTRE_HALF_SIDE = 1.0
#: Half the width of the window around midrapidity.
MIDRAPIDITY_HALF_WIDTH = 0.5
MOMENT_ORDERS = range(2, 8)


def of_hadrons(start: Particles) -> dict[str, float]:
    """Return the observables that need no grid. Means are over baryons, spectators included."""
    baryons = start[start.baryon_number > 0]
    central = np.abs(start.rapidity) < MIDRAPIDITY_HALF_WIDTH
    return {
        "spectators": float(start.spectator.sum()),
        "rms_x": float(np.sqrt(np.mean(baryons.x**2))),
        "rms_z": float(np.sqrt(np.mean(baryons.z**2))),
        "rms_pz": float(np.sqrt(np.mean(baryons.pz**2))),
        "rms_pt": float(np.sqrt(np.mean(baryons.px**2 + baryons.py**2))),
        "z_pz": float(np.mean(baryons.z * baryons.pz)),
        "midrapidity_baryons": float(start.baryon_number[central].sum()),
    }


def of_densities(start: Particles, spacing: float | None = None) -> dict[str, float]:
    """Return the observables of the smeared participants, in units of their saturation values.

    With ρ = N⁰ and ⟨f⟩ = ∫fρ / ∫ρ, ``mean_density`` is ⟨ρ⟩ and ``M2`` to ``M7`` are ⟨ρᴺ⟩ / ⟨ρ⟩ᴺ.
    They are NaN without participants. The central values are N⁰ and T⁰⁰ in the central cube.
    """
    if start.spectator.all():
        undefined = ["mean_density", *(f"M{order}" for order in MOMENT_ORDERS)]
        return {"central_density": 0.0, "central_energy": 0.0} | dict.fromkeys(undefined, np.nan)
    snapshot = Fluid.from_particles(start, spacing=spacing).snapshot()
    parts = [_part_in_centre(x, snapshot.spacing) for x in (snapshot.x, snapshot.y, snapshot.z)]

    def central(field: NDArray[np.float32]) -> float:
        return float(field @ parts[2] @ parts[1] @ parts[0])

    density = snapshot.baryon_density[snapshot.baryon_density != 0].astype(float)
    weights = density / density.sum()
    mean = float(np.sum(weights * density))
    values = {
        "central_density": central(snapshot.baryon_density) / _core.saturation_density,
        "central_energy": central(snapshot.lab_energy_density) / _core.saturation_energy_density,
        "mean_density": mean / _core.saturation_density,
    }
    relative = density / mean
    terms = weights * relative
    for order in MOMENT_ORDERS:
        terms *= relative
        values[f"M{order}"] = float(terms.sum())
    return values


def of_events(
    starts: Iterable[Particles], spacing: float | None = None
) -> dict[str, NDArray[np.float64]]:
    """Return every observable as an array with one value per event."""
    rows = [of_hadrons(start) | of_densities(start, spacing) for start in starts]
    if not rows:
        raise ValueError("there are no events to measure")
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _part_in_centre(centres: NDArray[np.float64], spacing: float) -> NDArray[np.float64]:
    """Return the fraction of the central cube's side that each cell of an axis covers."""
    low, high = (
        np.clip(centres + shift, -CENTRE_HALF_SIDE, CENTRE_HALF_SIDE)
        for shift in (-spacing / 2, spacing / 2)
    )
    return (high - low) / (2 * CENTRE_HALF_SIDE)

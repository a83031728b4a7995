"""The hypersurface on which the fluid becomes hadrons."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal import _core
from spinodal.particles import Charges
from spinodal.settings import checked


class Surface:
    """A closed surface: the dilute part of the initial time slice, and the dense region's edge."""

    def __init__(self, core: _core.Surface) -> None:
        self._core = core

    @classmethod
    def from_elements(
        cls, elements: NDArray[np.void] | Mapping[str, ArrayLike], charges: tuple[int, int, int]
    ) -> Self:
        """Build a surface from the columns of `elements`, and the B, Q and S that it emits."""
        names = _core.element_dtype.names or ()
        columns = np.broadcast_arrays(*(np.atleast_1d(elements[name]) for name in names))
        records = np.zeros(columns[0].size, _core.element_dtype)
        for name, column in zip(names, columns, strict=True):
            if not np.isfinite(column).all():
                raise ValueError(f"{name} holds a value that is not finite")
            records[name] = column.ravel()
        norm = records["u0"] - np.sqrt(1 + sum(records[u] ** 2 for u in ("ux", "uy", "uz")))
        if (abs(norm) > 1e-6 * records["u0"]).any() or (records["u0"] > 100).any():
            raise ValueError("u0, ux, uy, uz must be a four-velocity, with u0 at most 100")
        if (records["energy_density"] <= 0).any():
            raise ValueError("energy_density must be positive")
        return cls(_core.Surface(records, charges))

    @classmethod
    def from_energy_density(
        cls, energy_density: ArrayLike, time_step: float, **settings: float
    ) -> Self:
        """Find the edge of the dense region in matter at rest, given as ``[t, x, y, z]``.

        The box is centred on the origin. The settings that matter are ``spacing``,
        ``freeze_out_energy_density`` and ``surface_patch``.
        """
        values = np.asarray(energy_density, dtype=np.float32)
        if values.ndim != 4 or not np.isfinite(values).all() or not time_step > 0:
            raise ValueError("this takes a finite 4-D array and a positive time_step")
        parameters = checked(settings, ["spacing", "freeze_out_energy_density", "surface_patch"])
        return cls(_core.find_surface(values.transpose(0, 3, 2, 1), time_step, parameters))

    def __len__(self) -> int:
        return len(self.elements)

    @cached_property
    def elements(self) -> NDArray[np.void]:
        """A record array of the elements.

        The fields are ``t x y z``, the outward normal ``dsigma0 dsigmax dsigmay dsigmaz`` (fm³,
        index up), the four-velocity ``u0 ux uy uz``, the rest-frame ``energy_density`` and
        ``rest_density``, the ``energy`` that flows through, and the ``size`` in fm over which its
        hadrons are spread.
        """
        return self._core.elements

    @property
    def end_time(self) -> float:
        """When the last dense matter was gone, or zero if there never was any."""
        return self._core.end_time

    @property
    def charges(self) -> Charges:
        """The participants' totals, which every sample conserves."""
        return Charges(*self._core.charges)

    @property
    def baryon_number(self) -> float:
        """The signed baryon number that flows through, without any normalisation."""
        return self._core.baryon_number

    @property
    def energy(self) -> float:
        """The signed energy that flows through, without any normalisation."""
        return self._core.energy

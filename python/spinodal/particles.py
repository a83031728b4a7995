"""The list of hadrons that passes between stages."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal import _core

COLUMNS: tuple[str, ...] = _core.particle_dtype.names or ()
PROTON, NEUTRON = 2212, 2112
LONG_AND_SHORT_KAONS = (130, 310)


class Charges(NamedTuple):
    """The conserved charges of a group of hadrons."""

    baryon_number: int
    charge: int
    strangeness: int


@dataclass(frozen=True, eq=False)
class Particles:
    """Hadrons as one NumPy array per column, in GeV and fm.

    A column is read as ``particles.px`` or ``particles["px"]``. Indexing with a mask or with
    positions selects hadrons. Each hadron weighs ``1 / test_particles``.
    """

    t: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    z: NDArray[np.float64]
    p0: NDArray[np.float64]
    px: NDArray[np.float64]
    py: NDArray[np.float64]
    pz: NDArray[np.float64]
    pdgcode: NDArray[np.int32]
    baryon_number: NDArray[np.int32]
    charge: NDArray[np.int32]
    strangeness: NDArray[np.int32]
    spectator: NDArray[np.bool_]
    test_particles: int = 1

    def __post_init__(self) -> None:
        for name in COLUMNS:
            column = np.ascontiguousarray(getattr(self, name), _core.particle_dtype[name])
            if column.shape != (len(self.t),):
                raise ValueError(f"column {name} has shape {column.shape}, not ({len(self.t)},)")
            object.__setattr__(self, name, column)

    @classmethod
    def from_records(cls, records: NDArray[np.void], test_particles: int = 1) -> Self:
        """Build from a record array that has a field for each column."""
        columns: dict[str, Any] = {name: records[name] for name in COLUMNS}
        return cls(**columns, test_particles=test_particles)

    def to_records(self) -> NDArray[np.void]:
        """Return a record array with a field for each column."""
        records = np.zeros(len(self), _core.particle_dtype)
        for name in COLUMNS:
            records[name] = self[name]
        return records

    def __len__(self) -> int:
        return len(self.t)

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: slice | ArrayLike) -> "Particles": ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in COLUMNS:
                raise KeyError(f"{key!r} is not one of the columns {', '.join(COLUMNS)}")
            return getattr(self, key)
        columns: dict[str, Any] = {name: getattr(self, name)[key] for name in COLUMNS}
        return Particles(**columns, test_particles=self.test_particles)

    @property
    def mass(self) -> NDArray[np.float64]:
        """The invariant mass of each hadron, which for a resonance is not its pole mass."""
        return np.sqrt(np.maximum(self.p0**2 - self.px**2 - self.py**2 - self.pz**2, 0.0))

    @property
    def rapidity(self) -> NDArray[np.float64]:
        """The rapidity along the beam, in the frame of the momenta."""
        return np.arctanh(self.pz / self.p0)

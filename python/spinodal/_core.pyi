import numpy as np
from numpy.typing import ArrayLike, NDArray

particle_dtype: np.dtype[np.void]

class Settings:
    def __init__(self, json: str, /) -> None: ...
    def to_json(self) -> str: ...
    @staticmethod
    def describe() -> str: ...

class Channel:
    ratio: float
    products: list[int]
    threshold: float

class Species:
    name: str
    pdgcode: int
    baryon_number: int
    charge: int
    strangeness: int
    degeneracy: int
    multiplet_size: int
    mass: float
    width: float
    min_mass: float
    max_mass: float
    channels: list[Channel]
    def line_shape(self, mass: ArrayLike, /) -> NDArray[np.float64]: ...

class HadronTable:
    species: list[Species]
    def __init__(self) -> None: ...

class Cascade:
    def __init__(self, hadrons: HadronTable, /) -> None: ...
    def run(self, settings: Settings, event: int, /) -> tuple[NDArray[np.void], float]: ...

class EquationOfState:
    name: str
    checksum: int
    @staticmethod
    def named(name: str, /) -> EquationOfState: ...
    def maxwell(self) -> EquationOfState: ...
    def look_up(self, energy_density: ArrayLike, density: ArrayLike, /) -> NDArray[np.void]: ...
    def isotherm(self, temperature: float, density: ArrayLike, /) -> NDArray[np.void]: ...
    def transitions(self, temperature: float, /) -> NDArray[np.void]: ...

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

particle_dtype: np.dtype[np.void]
element_dtype: np.dtype[np.void]
summary_dtype: np.dtype[np.void]
saturation_density: float
saturation_energy_density: float
crossover_width: float
highest_density: float
image_pixels: int
image_pixel_size: float
image_time: float
rapidity_bins: int
rapidity_bin_width: float
pair_bins: int
pair_bin_width: float

class Settings:
    def __init__(self, json: str, /) -> None: ...
    def to_json(self) -> str: ...
    def differences(self, stored: Settings, /) -> str: ...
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

def table_name(path: str, /) -> str: ...
def fermi_free_energies(
    mass: float, states: float, temperature: float, densities: ArrayLike, /
) -> NDArray[np.float64]: ...

class EquationOfState:
    name: str
    checksum: str
    is_stable: bool
    max_temperature: float
    max_density: float
    @staticmethod
    def from_grid(
        name: str, temperatures: list[float], densities: list[float], values: list[float], /
    ) -> EquationOfState: ...
    @staticmethod
    def from_file(path: Path, /) -> EquationOfState: ...
    @staticmethod
    def named(name: str, /) -> EquationOfState: ...
    @staticmethod
    def two_phase(crossover_width: float, /) -> EquationOfState: ...
    def maxwell(self) -> EquationOfState: ...
    def maxwell_above(self, temperature: float, /) -> EquationOfState: ...
    def look_up(self, energy_density: ArrayLike, density: ArrayLike, /) -> NDArray[np.void]: ...
    def isotherm(self, temperature: float, density: ArrayLike, /) -> NDArray[np.void]: ...
    def transitions(self, temperature: float, /) -> NDArray[np.void]: ...

class Surface:
    elements: NDArray[np.void]
    end_time: float
    charges: tuple[int, int, int]
    baryon_number: float
    energy: float
    def __init__(self, elements: NDArray[np.void], charges: tuple[int, int, int], /) -> None: ...

def find_surface(energy_density: ArrayLike, time_step: float, settings: Settings, /) -> Surface: ...

class Frame:
    time: float
    spacing: float
    values: NDArray[np.float32]
    def centres(self, axis: int, /) -> NDArray[np.float64]: ...

class History:
    records: NDArray[np.void]
    snapshots: list[Frame]
    image: NDArray[np.float32]
    surface: Surface | None
    clumping: float
    cell_updates: int
    floors: int
    off_table: int

class Fluid:
    spacing: float
    periodic: bool
    charges: tuple[int, int, int]
    spectators: NDArray[np.void]
    @staticmethod
    def from_particles(particles: NDArray[np.void], settings: Settings, /) -> Fluid: ...
    @staticmethod
    def from_fields(
        fields: NDArray[np.float64], shape: tuple[int, ...], periodic: bool, settings: Settings, /
    ) -> Fluid: ...

def instruction_sets() -> list[str]: ...
def evolve(
    fluid: Fluid,
    eos: EquationOfState,
    settings: Settings,
    until: float | None,
    snapshots: list[float],
    image_time: float | None,
    kernels: str,
    threads: int,
    /,
) -> History: ...

class Conservation:
    __members__: ClassVar[dict[str, Conservation]]

class ResonanceGas:
    def __init__(self, hadrons: HadronTable, /) -> None: ...
    def solve(
        self, energy_density: float, charges: tuple[float, float, float], /
    ) -> tuple[float, list[float]]: ...

class EnergyTerms:
    ground_state: float
    pressure: float
    negative_flux: float

class Expectation:
    energy_terms: EnergyTerms
    rapidity: list[float]

class Sampler:
    def expectation(self) -> Expectation: ...
    def __init__(self, gas: ResonanceGas, surface: Surface, /) -> None: ...
    def sample(
        self, settings: Settings, conservation: Conservation, number: int, /
    ) -> NDArray[np.void]: ...

def pair_histogram(px: ArrayLike, py: ArrayLike, pz: ArrayLike, /) -> list[int]: ...

class EvolvedEvent:
    eos: str
    summary: NDArray[np.void]
    image: NDArray[np.float32]
    surface: NDArray[np.void]

class RawHeader:
    settings: str
    eos_checksums: str
    elab: float
    events: list[int]

def read_raw_header(path: Path, /) -> RawHeader: ...
def replay_raw_file(
    path: Path,
    on_state: Callable[[int], None],
    on_event: Callable[[EvolvedEvent], None],
    on_sample: Callable[[Sample], None],
    /,
) -> None: ...

class Sample:
    test_particles: int
    number: int
    decay_seed: int
    hadrons: NDArray[np.void]

class Simulator:
    def __init__(self, settings: Settings, /) -> None: ...
    def eos_checksums(self) -> str: ...
    def initial_state(self, elab: float, event: int, /) -> tuple[NDArray[np.void], float]: ...
    def run(
        self,
        particles: NDArray[np.void],
        impact_parameter: float,
        elab: float,
        event: int,
        threads: int,
        on_event: Callable[[EvolvedEvent], None],
        on_sample: Callable[[Sample], None],
        /,
    ) -> None: ...

def require_memory(settings: Settings, workers: int, /) -> None: ...
def start_time(settings: Settings, /) -> float: ...

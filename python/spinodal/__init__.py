"""Nuclear collisions with spinodal baryon clumping, from two nuclei to hadrons."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spinodal import analysis, eos, features, formats, hadrons, initial, sampling, settings
    from spinodal import learning as learning
    from spinodal import study as study
    from spinodal.decays import decay
    from spinodal.fluid import Fluid, evolve
    from spinodal.formats.exporting import export
    from spinodal.particles import Particles
    from spinodal.runs.finish import finish
    from spinodal.runs.generate import generate
    from spinodal.runs.reader import open_run
    from spinodal.runs.status import status
    from spinodal.sampling import sample
    from spinodal.surface import Surface

__all__ = [
    "Fluid",
    "Particles",
    "Surface",
    "analysis",
    "decay",
    "eos",
    "evolve",
    "export",
    "features",
    "finish",
    "formats",
    "generate",
    "hadrons",
    "initial",
    "open_run",
    "sample",
    "sampling",
    "settings",
    "status",
]

# By default a waiting OpenMP thread spins for milliseconds. On a busy machine it then holds the
# core that the others need, and an event takes twenty times longer.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")

# Everything loads on first use, so that the command line starts without NumPy.
_HOMES = {
    "Fluid": "fluid",
    "Particles": "particles",
    "Surface": "surface",
    "decay": "decays",
    "evolve": "fluid",
    "export": "formats.exporting",
    "finish": "runs.finish",
    "generate": "runs.generate",
    "open_run": "runs.reader",
    "sample": "sampling",
    "status": "runs.status",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    # The last two need an extra, so a star import leaves them out.
    if name in (*__all__, "learning", "study"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

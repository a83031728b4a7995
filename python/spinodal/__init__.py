"""Nuclear collisions with spinodal baryon clumping, from two nuclei to hadrons."""

from spinodal.decays import decay
from spinodal.fluid import Fluid, evolve
from spinodal.sampling import sample

__all__ = ["Fluid", "decay", "evolve", "sample"]

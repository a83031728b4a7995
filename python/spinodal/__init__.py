"""Nuclear collisions with spinodal baryon clumping, from two nuclei to hadrons."""

from spinodal.fluid import Fluid, evolve

__all__ = ["Fluid", "evolve"]

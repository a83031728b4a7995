"""Nuclear collisions with spinodal baryon clumping, from two nuclei to hadrons."""

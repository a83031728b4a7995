"""Resonance decays, down to the hadrons that are stable against strong decay."""

from spinodal.decays.chains import decay

__all__ = ["decay"]

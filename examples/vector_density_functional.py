"""Set IV of the vector density functional of Sorensen and Koch, arXiv:2011.06635.

Run as a script, it checks the functional and its causal continuation, and writes the table and the
phase diagram of the latter, vdf.txt and vdf.png.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from spinodal import eos
from spinodal.eos import Floats

MASS, DEGENERACY, N0, HBAR_C = 0.938, 4, 0.16, 0.1973269804
#: A nucleon's potential is the sum of C (n/n₀)^(b − 1), with C in GeV.
B = np.array([1.7681391, 3.5293515, 5.4352788, 6.3809822])
C = np.array([-84.50948, 38.43139, -7.958557, 1.552594]) / 1000

#: 2 ε₀, half of the default.
FREEZE_OUT = 0.293
#: The c_s² at which cold matter is continued. It is reached above phase coexistence.
MAX_SOUND_SPEED_SQUARED = 0.6


def potentials(n: ArrayLike) -> Floats:
    """Return the four terms of the potential, along the last axis."""
    terms: Floats = C * (np.asarray(n)[..., None] / N0) ** (B - 1)
    return terms


def interaction(n: ArrayLike) -> Floats:
    """Return the energy density whose derivative is the potential."""
    energy: Floats = np.asarray(n) * (potentials(n) / B).sum(axis=-1)
    return energy


def free_energy(temperature: float, n: Floats) -> Floats:
    """Return f(T, n) as published."""
    return eos.fermi_gas(temperature, n, MASS, DEGENERACY) + interaction(n)


def cold_matter(n: float) -> tuple[float, float]:
    """Return μ and c_s² = (n/μ) dμ/dn at T = 0."""
    momentum = HBAR_C * np.cbrt(6 * np.pi**2 * n / DEGENERACY)
    energy = np.hypot(MASS, momentum)
    mu = energy + potentials(n).sum()
    return mu, (momentum**2 / (3 * energy) + potentials(n) @ (B - 1)) / mu


JOIN = optimize.brentq(lambda n: cold_matter(n)[1] - MAX_SOUND_SPEED_SQUARED, 3.4 * N0, 5 * N0)


def causal_free_energy(temperature: float, n: Floats) -> Floats:
    """Return f(T, n), with the cold matter above JOIN replaced by that of a constant c_s².

    There μ grows as n to the power c_s². The heat stays that of the gas, and f, μ and c_s² are
    continuous.
    """
    power = 1 + MAX_SOUND_SPEED_SQUARED
    continued = JOIN * cold_matter(JOIN)[0] / power * (np.maximum(n / JOIN, 1) ** power - 1)
    heat = eos.fermi_gas(temperature, n, MASS, DEGENERACY) - eos.fermi_gas(0, n, MASS, DEGENERACY)
    total: Floats = free_energy(0, np.minimum(n, JOIN)) + continued + heat
    return total


if __name__ == "__main__":
    published = eos.from_function(free_energy, "published")
    print(eos.check(published), end="\n\n")
    causal = eos.from_function(causal_free_energy, "vdf")
    print(eos.check(causal, FREEZE_OUT))
    eos.plot(causal, FREEZE_OUT).savefig("vdf.png", dpi=110)
    causal.save("vdf.txt")

"""The algebra of moments and cumulants. Arrays hold the orders from 1 up along their first axis."""

from math import comb

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from spinodal.arrays import Floats


def moments_of(cumulants: Floats) -> Floats:
    """Return the moments about zero."""
    moments = np.array(cumulants, float)
    for n in range(1, len(moments)):
        for k in range(n):
            moments[n] += comb(n, k) * cumulants[k] * moments[n - 1 - k]
    return moments


def cumulant_changes(moments: Floats, changes: Floats) -> Floats:
    """Return how small changes of the moments move the cumulants: δK(t) = δM(t) / M(t)."""
    moved = np.array(changes, float)
    for n in range(1, len(moved)):
        for k in range(n):
            moved[n] -= comb(n + 1, k + 1) * moved[k] * moments[n - 1 - k]
    return moved


def binomial(trials: ArrayLike, chance: ArrayLike, order: int) -> Floats:
    """Return the cumulants of a binomial count, by κ(n+1) = p (1 - p) dκ(n)/dp."""
    cumulant, rows = Polynomial([0, 1]), []
    for _ in range(order):
        rows.append(np.multiply(trials, cumulant(np.asarray(chance, float))))
        cumulant = Polynomial([0, 1, -1]) * cumulant.deriv()
    return np.array(rows)


def before_losses(particles: Floats, antiparticles: Floats, kept: float, order: int) -> Floats:
    """Return what to mix over events for the net number before binomial losses.

    Thinning with the chance 1/ε undoes thinning with ε. That is no probability, but the
    polynomials in it still give unbiased moments.
    """
    each = binomial(1, 1 / kept, order)
    signs = (-1.0) ** np.arange(1, order + 1)
    own: Floats = np.outer(each, particles) + np.outer(signs * each, antiparticles)
    return own


def falling_factorials(order: int) -> Floats:
    """Return the matrix that turns cumulants into factorial cumulants."""
    matrix = np.zeros((order, order))
    for n in range(1, order + 1):
        matrix[n - 1, :n] = Polynomial.fromroots(np.arange(n)).coef[1:]
    return matrix

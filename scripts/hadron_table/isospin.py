"""Isospin weights. Every isospin and projection here is doubled, so that it is an integer."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import factorial, prod


@cache
def clebsch_gordan_squared(j1: int, m1: int, j2: int, m2: int, j: int) -> Fraction:
    """Return ⟨j1 m1, j2 m2 | j, m1 + m2⟩², by Racah's formula."""
    m = m1 + m2
    if abs(m) > j or not abs(j1 - j2) <= j <= j1 + j2 or (j1 + j2 + j) % 2:
        return Fraction(0)

    def factorials(*doubled: int) -> int:
        return prod(factorial(n // 2) for n in doubled)

    series = Fraction(0)
    for k in range(0, j1 + j2 - j + 1, 2):
        terms = (k, j1 + j2 - j - k, j1 - m1 - k, j2 + m2 - k, j - j2 + m1 + k, j - j1 - m2 + k)
        if min(terms) >= 0:
            series += Fraction((-1) ** (k // 2), factorials(*terms))
    triangle = Fraction(
        factorials(j + j1 - j2, j - j1 + j2, j1 + j2 - j), factorials(j1 + j2 + j + 2)
    )
    projections = factorials(j + m, j - m, j1 + m1, j1 - m1, j2 + m2, j2 - m2)
    return (j + 1) * triangle * projections * series**2


def weight(products: Sequence[tuple[int, int]], total: int) -> Fraction:
    """Return the probability that states (isospin, projection) have the given total isospin.

    For three or more, every way of coupling them counts equally, so their order does not matter.
    """
    (j1, m1), *others = products
    if not others:
        return Fraction(j1 == total)
    (j2, m2), *rest = others
    return sum(
        (
            clebsch_gordan_squared(j1, m1, j2, m2, j) * weight([(j, m1 + m2), *rest], total)
            for j in range(max(abs(j1 - j2), abs(m1 + m2)), j1 + j2 + 1, 2)
        ),
        Fraction(0),
    )

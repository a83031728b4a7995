"""From the types of UrQMD's files to today's PDG codes."""

import math
from functools import lru_cache
from typing import NamedTuple

from spinodal.formats.codes import charges

#: From this version on there are more N and Δ states, which shifts the later baryons.
RENUMBERED = 30500
#: Types from here on are light nuclei, and above the second a PDG code plus that.
FIRST_NUCLEUS, PDG_OFFSET = 200, 1000
_FIRST_MESON = 100


class Identity(NamedTuple):
    """A particle's PDG code, which is 0 if it has none, and its charges."""

    pdgcode: int
    baryon_number: int
    strangeness: int
    #: The 2 I₃ that its charge implies. It is NaN unless the particle is a known baryon.
    isospin: float = math.nan


def _sigmas(*negative: int) -> list[tuple[int, ...]]:
    return [(code, code + 100, code + 110) for code in negative]


def _deltas(*states: tuple[int, int]) -> list[tuple[int, ...]]:
    # For J = 1/2 and 5/2, the neutral and the positive state order their quarks differently.
    quarks = {0: (1110, 2110, 2210, 2220), 2: (1110, 1210, 2120, 2220)}
    return [tuple(10_000 * n + q + spin for q in quarks[spin % 4]) for n, spin in states]


def _triplet(neutral: int) -> tuple[int, ...]:
    return neutral, neutral + 100, -neutral - 100


def _doublet(neutral: int) -> tuple[int, ...]:
    return neutral, neutral + 10


class _Family(NamedTuple):
    """Baryons with the same quarks, numbered consecutively."""

    #: Their types before and after the renumbering.
    types: tuple[range, range]
    strangeness: int
    #: The codes of each state's charges, from the first type on.
    states: list[tuple[int, ...]]
    charm: int = 0


_NUCLEONS: list[tuple[int, ...]] = [
    *[(2112, 2212), (12112, 12212), (1214, 2124), (22112, 22212), (32112, 32212), (2116, 2216)],
    *[(12116, 12216), (21214, 22124), (42112, 42212), (31214, 32124), (), (), (), (1218, 2128)],
]
_DELTAS = _deltas((0, 4), (3, 4), (0, 2), (1, 4), (1, 2), (0, 6), (2, 2), (2, 4), (1, 6), (0, 8))
_LAMBDAS = [3122, 13122, 3124, 23122, 33122, 13124, 43122, 53122, 3126, 13126, 23124, 3128, 23126]
_SIGMAS = _sigmas(3112, 3114, 13112, 13114, 23112, 3116, 13116, 23114, 3118)
_FAMILIES = [
    _Family((range(1, 17), range(1, 24)), 0, _NUCLEONS),
    _Family((range(17, 27), range(24, 41)), 0, _DELTAS),
    _Family((range(27, 40), range(41, 54)), -1, [(code,) for code in _LAMBDAS]),
    _Family((range(40, 49), range(54, 63)), -1, _SIGMAS),
    _Family((range(49, 55), range(63, 69)), -2, [(3312, 3322), (3314, 3324), (), (13314, 13324)]),
    _Family((range(55, 56), range(69, 70)), -3, [(3334,)]),
    _Family((range(0), range(70, 71)), 0, [(4122,)], charm=1),
]

_TRIPLETS = {101: 111, 104: 113, 111: 9000111, 114: 20113, 118: 115, 122: 10113}
_TRIPLETS |= {126: 100113, 130: 30113}
_KAONS = {106: 311, 108: 313, 110: 10311, 113: 10313, 117: 315, 121: 20313, 125: 100313, 129: 30313}
_SINGLETS = {100: 22, 102: 221, 103: 223, 105: 9010221, 107: 331, 109: 333, 112: 10221, 115: 20223}
_SINGLETS |= {116: 20333, 119: 225, 120: 335, 123: 10223, 124: 10333, 127: 100223, 128: 100333}
_SINGLETS |= {131: 30223, 132: 337, 135: 443, 138: 431, 139: 433}
_CHARMED = {133: 411, 134: 413}
_MESONS = (
    {kind: _triplet(code) for kind, code in _TRIPLETS.items()}
    | {kind: _doublet(code) for kind, code in (_KAONS | _CHARMED).items()}
    | {kind: (code,) for kind, code in _SINGLETS.items()}
)


@lru_cache(maxsize=4096)
def identify(kind: int, charge: int, renumbered: bool) -> Identity:
    """Return what a hadron of this type and charge is. Every type below 100 is a baryon."""
    if kind < 0:
        code, baryon_number, strangeness, isospin = identify(-kind, -charge, renumbered)
        return Identity(-code, -baryon_number, -strangeness, -isospin)
    if kind > PDG_OFFSET:
        baryon_number, _, strangeness = charges(kind - PDG_OFFSET)
        return Identity(kind - PDG_OFFSET, baryon_number, strangeness)
    if kind >= _FIRST_MESON:
        code = _with_charge(_MESONS.get(kind, ()), charge)
        return Identity(code, 0, charges(code).strangeness)
    for family in _FAMILIES:
        if kind in (types := family.types[renumbered]):
            place = types.index(kind)
            code = _with_charge(family.states[place], charge) if place < len(family.states) else 0
            isospin = 2 * charge - 1 - family.strangeness - family.charm
            return Identity(code, 1, family.strangeness, isospin)
    return Identity(0, 1, 0)


def _with_charge(codes: tuple[int, ...], charge: int) -> int:
    return next((code for code in codes if charges(code).charge == charge), 0)

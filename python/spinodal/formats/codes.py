"""What the digits of a PDG code say, so that no particle needs an entry in a table."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spinodal.formats.text import Columns, Rows
from spinodal.particles import COLUMNS, LONG_AND_SHORT_KAONS, NEUTRON, PROTON, Charges, Particles

_FIRST_NUCLEUS = 1_000_000_000
_STRANGE = 3
_CHARGED_LEPTONS = (11, 13, 15)
# In GeV: a bound nucleon, and what each unit of strangeness adds to it.
_BOUND_MASS, _STRANGE_MASS = 0.935, 0.185


@lru_cache(maxsize=4096)
def charges(pdgcode: int) -> Charges:
    """Return the baryon number, charge and strangeness of a PDG code."""
    if pdgcode < 0:
        return Charges(*(-value for value in charges(-pdgcode)))
    if pdgcode >= _FIRST_NUCLEUS:
        return Charges(pdgcode // 10 % 1000, pdgcode // 10**4 % 1000, -(pdgcode // 10**7 % 10))
    first, second, third = (pdgcode // 10**place % 10 for place in (3, 2, 1))
    if first:
        quarks = [(first, 1), (second, 1), (third, 1)]
    elif second and pdgcode not in LONG_AND_SHORT_KAONS:
        # In a meson with a positive code, the heavier quark is the one with the positive charge.
        sign = -1 if second % 2 else 1
        quarks = [(second, sign), (third, -sign)]
    else:
        return Charges(0, -(pdgcode in _CHARGED_LEPTONS), 0)
    thirds = sum(count * (-1 if flavour % 2 else 2) for flavour, count in quarks)
    strange = sum(count for flavour, count in quarks if flavour == _STRANGE)
    return Charges(int(first > 0), thirds // 3, -strange)


def charge_columns(pdgcodes: NDArray[Any]) -> Columns:
    """Return ``baryon_number``, ``charge`` and ``strangeness`` for an array of codes."""
    codes, positions = np.unique(pdgcodes, return_inverse=True)
    table = np.array([charges(code) for code in codes.tolist()], np.int32).reshape(-1, 3)
    return dict(zip(Charges._fields, table[positions].T, strict=True))


def nucleus_code(mass_number: Any, charge: Any, hyperons: Any = 0) -> Any:
    """Return the code 10LZZZAAA0."""
    return _FIRST_NUCLEUS + 10**7 * hyperons + 10**4 * charge + 10 * mass_number


def light_nucleus_code(mass: NDArray[np.float64], charge: ArrayLike) -> NDArray[np.int64]:
    """Return the code of a light nucleus or hypernucleus, whose mass tells its A and L."""
    mass_number = np.rint(mass / _BOUND_MASS).clip(2, 999)
    hyperons = np.rint((mass - mass_number * _BOUND_MASS) / _STRANGE_MASS).clip(0, 9)
    return np.array(nucleus_code(mass_number, np.abs(charge), hyperons), np.int64)


def is_nucleon(pdgcodes: NDArray[Any]) -> NDArray[np.bool_]:
    """Return which codes are those of protons and neutrons."""
    nucleon: NDArray[np.bool_] = (pdgcodes == PROTON) | (pdgcodes == NEUTRON)
    return nucleon


def count_nameless_as_baryons(rows: Rows, columns: Columns) -> None:
    """Add a missing ``baryon_number`` if a code is 0, which UrQMD writes for heavy baryons."""
    nameless = columns["pdgcode"] == 0
    if "baryon_number" in columns or not nameless.any():
        return
    rows.lines.warn_once(
        "code",
        rows.numbers[nameless.argmax()],
        "the PDG code 0 tells no charges. Such a particle counts as a baryon without strangeness "
        "if it is heavy enough for one",
    )
    with np.errstate(over="ignore", invalid="ignore"):
        square = columns["p0"] ** 2 - sum(columns[name] ** 2 for name in ("px", "py", "pz"))
    named = charge_columns(columns["pdgcode"])["baryon_number"]
    columns["baryon_number"] = np.where(nameless, square > _BOUND_MASS**2, named)


def assemble(columns: Columns, test_particles: int = 1) -> Particles:
    """Build particles from a file's columns, and from the codes where a column is missing.

    A spectator is a nucleon whose ``ncoll`` is at most 0, and whose ``proc_type_origin`` is 0.
    """
    codes = columns["pdgcode"]
    untouched = (columns.get("ncoll", 1) <= 0) & (columns.get("proc_type_origin", 0) == 0)
    known = charge_columns(codes) | {"spectator": is_nucleon(codes) & untouched} | columns
    unknown = np.full(len(codes), np.nan)
    arrays: dict[str, Any] = {name: known.get(name, unknown) for name in COLUMNS}
    return Particles(**arrays, test_particles=test_particles)

"""The hadron table that the cascade, the sampler and the decays share."""

from functools import cache

from spinodal import _core


@cache
def table() -> _core.HadronTable:
    """Return the table. Its ``species`` hold masses, widths, charges and decay channels."""
    return _core.HadronTable()


@cache
def species() -> tuple[_core.Species, ...]:
    """Return every species. A channel's ``products`` are positions in this tuple."""
    return tuple(table().species)


def find(pdgcode: int) -> _core.Species:
    """Return the species with a PDG code. Raise ValueError if the table has none."""
    for candidate in species():
        if candidate.pdgcode == pdgcode:
            return candidate
    raise ValueError(f"PDG code {pdgcode} is not in the hadron table")

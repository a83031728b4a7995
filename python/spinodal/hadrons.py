"""The hadron table that the cascade, the sampler and the decays share."""

from functools import cache

from spinodal import _core


@cache
def table() -> _core.HadronTable:
    """Return the table. Its ``species`` hold masses, widths, charges and decay channels."""
    return _core.HadronTable()

"""The hadrons of a collision at the time when the fluid starts."""

import json
from functools import cache

import numpy as np
from numpy.typing import NDArray

from spinodal import _core, hadrons
from spinodal.initial._file import InitialFile
from spinodal.initial._urqmd import UrqmdError, require_urqmd, run_urqmd
from spinodal.particles import Particles
from spinodal.settings import checked

__all__ = [
    "InitialFile",
    "UrqmdError",
    "cascade",
    "require_urqmd",
    "run_cascade",
    "run_urqmd",
    "urqmd",
]


def cascade(
    elab: float | None = None, seed: int | None = None, event: int = 0, **settings: object
) -> Particles:
    """Run the built-in cascade for one event.

    Parameters
    ----------
    elab
        Kinetic energy per nucleon of the beam on a fixed target, in GeV.
    seed, event
        With the energy, they decide the event: it is the one that a run with this seed has under
        this number.
    **settings
        Further settings of a run, such as ``projectile="Au"``, ``target=(40, 20)``,
        ``impact_parameter=(0, 3.4)`` or ``sqrt_s=3.0``. Whatever is left out has a run's default.

    Returns
    -------
    Particles
        All hadrons at one time, in the frame where the two nuclei have the same speed.
    """
    records, _ = run_cascade(_for_one_event(elab, seed, event, settings), event)
    return Particles.from_records(records)


def urqmd(
    elab: float | None = None, seed: int | None = None, event: int = 0, **settings: object
) -> Particles:
    """Run UrQMD 3.4 for one event, with the arguments of `cascade`.

    It needs the extra ``urqmd``, and UrQMD's licence forbids passing its events on. A resonance
    that has no PDG code gets the code 0, and keeps its charges. Raises `UrqmdError` if UrQMD fails
    in this event, as it does when the nuclei miss each other.
    """
    records, _ = run_urqmd(_for_one_event(elab, seed, event, settings), event)
    return Particles.from_records(records)


def run_cascade(settings: _core.Settings, event: int) -> tuple[NDArray[np.void], float]:
    """Return the records and the impact parameter of one cascade event at the first beam energy."""
    return _cascade().run(settings, event)


@cache
def _cascade() -> _core.Cascade:
    return _core.Cascade(hadrons.table())


def _for_one_event(
    elab: float | None, seed: int | None, event: object, others: dict[str, object]
) -> _core.Settings:
    if isinstance(event, bool) or not isinstance(event, int | np.integer) or not 0 <= event < 2**63:
        raise ValueError(f"event = {event!r} is not allowed: it takes an integer from 0")
    settings = checked({"elab": elab, "seed": seed} | others)
    energies = json.loads(settings.to_json())["elab"]
    if len(energies) != 1:
        raise ValueError(f"elab = {energies} is not allowed: one event takes one beam energy")
    return settings

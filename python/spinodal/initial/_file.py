"""Another program's file as a source of initial states."""

import hashlib
import math
import operator
import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spinodal import _core
from spinodal.formats import Beam, Event, read
from spinodal.initial._conversion import NUCLEON_MASS, fixed_time_state, remarks
from spinodal.particles import Particles
from spinodal.spool import Spool


class InitialFile:
    """The events of a particle list, all checked, and numbered from 0 in the file's order.

    Raises ValueError, with the line and the reason, unless each is a state at one time in the
    equal-speed frame. The file is parsed once, into a temporary binary copy.

    Parameters
    ----------
    time, complete_events
        As for `spinodal.formats.read`.
    mass_numbers
        The projectile's and the target's, to check the frame of a file that does not state them.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        time: float | None = None,
        complete_events: bool = False,
        mass_numbers: tuple[int, int] | None = None,
    ) -> None:
        self.path = Path(path)
        self._states = Spool(_core.particle_dtype)
        self._impact_parameters: list[float] = []
        #: Of the states, so it is the same for a gzipped copy, and another for another block.
        self.checksum = ""
        #: The beam energy that gives the file's energy per baryon, or None without baryons.
        self.estimated_elab: float | None = None
        #: Sentences to show to the user, with the reader's warnings.
        self.remarks: list[str] = []
        with warnings.catch_warnings(record=True, action="always") as caught:
            beam = self._convert(
                read(path, time=time, complete_events=complete_events), mass_numbers
            )
        self.remarks += [f"{warning.message}." for warning in caught or ()]
        #: The beam energy in A GeV and the nuclei as (A, Z), or None if the file does not say.
        self.elab = beam.elab if beam else None
        self.projectile = beam.projectile if beam else None
        self.target = beam.target if beam else None

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, event: int) -> tuple[NDArray[np.void], float]:
        """Return the records of an event, and its impact parameter, which is NaN if unknown."""
        if not 0 <= operator.index(event) < len(self):
            raise IndexError(f"{self.path} has the events 0 to {len(self) - 1}, but not {event}")
        return self._states[event].copy(), self._impact_parameters[event]

    def particles(self, event: int) -> Particles:
        """Return the hadrons of an event, as `cascade` does."""
        return Particles.from_records(self[event][0])

    def _convert(self, events: Iterable[Event], masses: tuple[int, int] | None) -> Beam | None:
        checksum = hashlib.sha256()
        energy, baryons, beam = 0.0, 0, None
        for event in events:
            if len(self) and event.beam != beam:
                raise ValueError(
                    f"{event.where}: this event has another beam than those before it, "
                    "but a run takes one collision system and energy from a file"
                )
            beam = event.beam
            hadrons = fixed_time_state(event, masses)
            impact = math.nan if event.impact_parameter is None else event.impact_parameter
            self._states.append(records := hadrons.to_records())
            self._impact_parameters.append(impact)
            checksum.update(np.array([len(records), impact]).tobytes() + records.tobytes())
            energy += hadrons.p0.sum()
            baryons += int(hadrons.baryon_number.sum())
            self.remarks += [remark for remark in remarks(event) if remark not in self.remarks]
        if not len(self):
            raise ValueError(f"{self.path} holds no complete event")
        self.checksum = checksum.hexdigest()[:16]
        # In the equal-speed frame, E_lab = 2m (γ² - 1).
        if baryons > 0 and (gamma := energy / (baryons * NUCLEON_MASS)) > 1:
            self.estimated_elab = 2 * NUCLEON_MASS * (gamma**2 - 1)
        return beam

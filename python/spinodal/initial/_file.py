"""Another program's file as a source of initial states."""

import hashlib
import json
import math
import operator
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from spinodal import _core
from spinodal.formats import Event, read
from spinodal.formats.whole_file import whole_file
from spinodal.initial._conversion import NUCLEON_MASS, fixed_time_state, remarks
from spinodal.particles import Particles

_SUMMARY = "summary.json"


class InitialFile:
    """The events of a particle list, all checked, and numbered from 0 in the file's order.

    Raises ValueError, with the line and the reason, unless each is a state at one time in the
    equal-speed frame. The file is parsed once, into a binary copy. The object is small to pickle,
    and then serves any process that can see that copy.

    Parameters
    ----------
    time, complete_events
        As for `spinodal.formats.read`.
    mass_numbers
        The projectile's and the target's, to check the frame of a file that does not state them.
    cache
        A folder for the copy, where later objects for the same file find it. By default the copy
        is temporary, and lasts as long as this object.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        time: float | None = None,
        complete_events: bool = False,
        mass_numbers: tuple[int, int] | None = None,
        cache: str | PathLike[str] | None = None,
    ) -> None:
        self.path = Path(path)
        with self.path.open("rb") as source:
            key = hashlib.file_digest(source, "sha256")
        key.update(json.dumps([version("spinodal"), time, complete_events, mass_numbers]).encode())
        if cache is None:
            cache = tempfile.mkdtemp(prefix="spinodal-initial-")
            weakref.finalize(self, shutil.rmtree, cache, ignore_errors=True)
        self._copy = Path(cache).absolute() / f"initial-{key.hexdigest()[:20]}.zip"
        if not self._copy.exists():
            events = read(path, time=time, complete_events=complete_events)
            with whole_file(self._copy) as file, ZipFile(file, "w") as copy:
                with warnings.catch_warnings(record=True, action="always") as caught:
                    summary = self._convert(events, mass_numbers, copy)
                summary["remarks"] += [f"{warning.message}." for warning in caught or ()]
                copy.writestr(_SUMMARY, json.dumps(summary))
        summary = json.loads(_opened(self._copy, os.getpid()).read(_SUMMARY))

        self._length: int = summary["length"]
        #: Of the states, so it is the same for a gzipped copy, and another for another block.
        self.checksum: str = summary["checksum"]
        #: The beam energy in A GeV and the nuclei as [A, Z], or None if the file does not say.
        self.elab: float | None = summary["elab"]
        self.projectile: list[int] | None = summary["projectile"]
        self.target: list[int] | None = summary["target"]
        #: The beam energy that gives the file's energy per baryon, or None without baryons.
        self.estimated_elab: float | None = summary["estimated_elab"]
        #: Sentences to show to the user, with the reader's warnings.
        self.remarks: list[str] = summary["remarks"]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, event: int) -> tuple[NDArray[np.void], float]:
        """Return the records of an event, and its impact parameter, which is NaN if unknown."""
        if not 0 <= operator.index(event) < len(self):
            raise IndexError(f"{self.path} has the events 0 to {len(self) - 1}, but not {event}")
        data = _opened(self._copy, os.getpid()).read(str(event))
        [impact_parameter] = np.frombuffer(data, np.float64, 1)
        return np.frombuffer(data, _core.particle_dtype, offset=8).copy(), float(impact_parameter)

    def particles(self, event: int) -> Particles:
        """Return the hadrons of an event, as `cascade` does."""
        return Particles.from_records(self[event][0])

    def _convert(
        self, events: Iterable[Event], mass_numbers: tuple[int, int] | None, copy: ZipFile
    ) -> dict[str, Any]:
        checksum = hashlib.sha256()
        length, energy, baryons = 0, 0.0, 0
        beam = None
        found: dict[str, None] = {}
        for event in events:
            if length and event.beam != beam:
                raise ValueError(
                    f"{event.where}: this event has another beam than those before it, "
                    "but a run takes one collision system and energy from a file"
                )
            beam = event.beam
            hadrons = fixed_time_state(event, mass_numbers)
            impact = math.nan if event.impact_parameter is None else event.impact_parameter
            data = np.float64(impact).tobytes() + hadrons.to_records().tobytes()
            copy.writestr(str(length), data)
            checksum.update(len(data).to_bytes(8) + data)
            length += 1
            energy += hadrons.p0.sum()
            baryons += int(hadrons.baryon_number.sum())
            found |= dict.fromkeys(remarks(event))
        if not length:
            raise ValueError(f"{self.path} holds no complete event")
        # In the equal-speed frame. E_lab = 2m (γ² - 1).
        gamma = energy / (baryons * NUCLEON_MASS) if baryons > 0 else 0
        return {
            "length": length,
            "checksum": checksum.hexdigest()[:16],
            **{name: getattr(beam, name, None) for name in ("elab", "projectile", "target")},
            "estimated_elab": 2 * NUCLEON_MASS * (gamma**2 - 1) if gamma > 1 else None,
            "remarks": list(found),
        }


@lru_cache(maxsize=4)
def _opened(path: Path, process_id: int) -> ZipFile:
    """Return an open copy. Keying by the process keeps a forked child off its parent's offset."""
    return ZipFile(path)

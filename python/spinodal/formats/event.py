"""What the readers return, and the choice of one time block for it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from spinodal import _core
from spinodal.particles import Particles

EQUAL_SPEED = "equal-speed"


class CutFileError(ValueError):
    """A file ends inside an event. The events before that one are complete."""


class Beam(NamedTuple):
    """The collision as a file's header states it. A nucleus is (A, Z), and None for a hadron."""

    projectile: tuple[int, int] | None
    target: tuple[int, int] | None
    #: The kinetic energy per nucleon on a fixed target, in GeV.
    elab: float
    #: ``"equal-speed"``, ``"target"``, ``"projectile"``, or the file's own word.
    frame: str


@dataclass(frozen=True, eq=False)
class Event:
    """One time block of one event of another program. What the file does not say is None."""

    particles: Particles
    format: str
    #: The file, and the line or entry at which the event starts.
    where: str
    #: The file's own numbers, which need not start at 0 or be unique.
    number: int
    ensemble: int | None = None
    impact_parameter: float | None = None
    #: The times of all of the event's blocks, each that of its first particle.
    block_times: tuple[float, ...] = ()
    beam: Beam | None = None
    #: If False, the file has no such information, and no particle is a ``spectator``.
    marks_spectators: bool = False
    #: The ``key=value`` pairs by which an export names the event.
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def time(self) -> float | None:
        """The time that all particles have, or None if they have none in common."""
        t = self.particles.t
        return float(t[0]) if len(t) and _same_time(t.min(), t.max()) else None


class Blocks:
    """The time blocks of one event, of which only the wanted one is kept and parsed."""

    def __init__(self, where: str, wanted: float | None) -> None:
        self._where = where
        self._wanted = wanted
        self.times: list[float] = []
        self._parse: Callable[[], Particles] | None = None

    def add(self, time: float | None, parse: Callable[[], Particles]) -> None:
        """Offer the next block. One that is empty or lacks the column has no time."""
        if time is not None:
            self.times.append(time)
        if self._wanted is None or (time is not None and _same_time(time, self._wanted)):
            self._parse = parse

    def event(self, **facts: Any) -> Event:
        """Parse the wanted block, and return it with the other fields of `Event`."""
        if self._parse is None and self.times:
            times = [f"{time:g}" for time in dict.fromkeys(self.times)]
            shown = times if len(times) <= 12 else [*times[:9], "…", *times[-2:]]
            raise ValueError(
                f"{self._where}: this event has no block at t = {self._wanted:g} fm/c, "
                f"only at {', '.join(shown)}"
            )
        particles = (
            self._parse()
            if self._parse
            else Particles.from_records(np.zeros(0, _core.particle_dtype))
        )
        return Event(particles, where=self._where, block_times=tuple(self.times), **facts)


def _same_time(first: float, second: float) -> bool:
    # SMASH prints six digits.
    return math.isclose(first, second, rel_tol=1e-5, abs_tol=1e-5)

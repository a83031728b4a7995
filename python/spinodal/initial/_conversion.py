"""From another program's event to a state that the fluid can start from, or to why not."""

from dataclasses import replace

import numpy as np

from spinodal.formats.event import EQUAL_SPEED, Event
from spinodal.particles import Particles

#: How far the velocity of all hadrons together may be from that of the two nuclei.
FRAME_TOLERANCE = 0.05
#: In GeV, for a nucleon within a nucleus.
NUCLEON_MASS = 0.938
# The limits of a run's nuclei, and of the fluid's grid in fm and GeV.
_MAX_BARYONS, _MAX_DISTANCE, _MAX_ENERGY = 600, 1000, 1e6
# In fm. Participants with this root-mean-square radius are far too thin for the fluid.
_THIN_RADIUS = 20


def fixed_time_state(event: Event, mass_numbers: tuple[int, int] | None = None) -> Particles:
    """Return an event's hadrons at one time in the equal-speed frame, or raise ValueError.

    `mass_numbers` are the projectile's and the target's, for a file that does not state them.
    Without either, the two are taken to be equal.
    """
    hadrons = event.particles
    if len(hadrons) == 0:
        return hadrons
    # Numbers that overflow here are refused like any others that are too large.
    with np.errstate(over="ignore", invalid="ignore"):
        try:
            _require_real_hadrons(hadrons)
            hadrons = _at_one_time(event)
            if not (hadrons.x**2 + hadrons.y**2 + hadrons.z**2 < _MAX_DISTANCE**2).all():
                raise ValueError(
                    f"at t = {hadrons.t[0]:g} fm/c it reaches beyond {_MAX_DISTANCE} fm, "
                    "as a final state does"
                )
            _require_equal_speed(event, mass_numbers)
        except ValueError as error:
            raise ValueError(
                f"{event.where}: event {event.number} is no initial state: {error}"
            ) from None
    return hadrons


def remarks(event: Event) -> list[str]:
    """Return what a user should know about starting from this event."""
    hadrons = event.particles
    spectators = hadrons[hadrons.spectator]
    points = np.array([hadrons[axis][~hadrons.spectator] for axis in "xyz"])
    conditions = {
        "The file does not tell spectators apart, so all nucleons enter the fluid.": (
            not event.marks_spectators
        ),
        "Most spectators still move towards z = 0, so the nuclei have not yet passed each other.": (
            np.sum(spectators.z * spectators.pz < 0) > max(len(spectators) / 2, 10)
        ),
        "The participants are spread as thin as in a final state, so they freeze out at once.": (
            points.size > 0 and points.var(axis=1).sum() > _THIN_RADIUS**2
        ),
    }
    if len(set(event.block_times)) > 1 and event.time is not None:
        conditions[f"Of several time blocks, that at t = {event.time:g} fm/c is used."] = True
    return [remark for remark, holds in conditions.items() if holds]


def _require_real_hadrons(hadrons: Particles) -> None:
    if hadrons.test_particles != 1:
        raise ValueError(f"it has {hadrons.test_particles} test particles for each hadron")
    if (baryons := hadrons.baryon_number.sum()) > _MAX_BARYONS:
        raise ValueError(
            f"its baryon number of {baryons} is more than two nuclei have, as with test particles"
        )
    if any(np.isnan(hadrons[name]).any() for name in "txyz"):
        raise ValueError("the file lacks one of the columns t, x, y and z")
    square = hadrons.px**2 + hadrons.py**2 + hadrons.pz**2
    is_real = (hadrons.p0 > 0) & (hadrons.p0 < _MAX_ENERGY) & (square < hadrons.p0**2 * (1 + 1e-6))
    if not is_real.all():
        raise ValueError(
            f"particle {is_real.argmin() + 1} needs an energy between its momentum and "
            f"{_MAX_ENERGY:g} GeV"
        )


def _at_one_time(event: Event) -> Particles:
    hadrons = event.particles
    if event.time is None:
        raise ValueError(
            f"its particles have times from {hadrons.t.min():g} to {hadrons.t.max():g} fm/c, and "
            "moving them to one time would leave out their collisions. "
            "Write a particle list at a fixed time"
        )
    return replace(hadrons, t=np.full(len(hadrons), event.time))


def _require_equal_speed(event: Event, mass_numbers: tuple[int, int] | None) -> None:
    cure = (
        "A boost would give each hadron another time, so repeat the calculation in the frame "
        "where both nuclei have the same speed"
    )
    beam, hadrons = event.beam, event.particles
    if beam and beam.frame != EQUAL_SPEED:
        raise ValueError(f"its frame is {beam.frame!r}. {cure}")
    if beam and beam.projectile and beam.target:
        mass_numbers = beam.projectile[0], beam.target[0]
    projectile, target = mass_numbers or (1, 1)
    energy = hadrons.p0.sum()
    # Each nucleon of the beams has the energy γ m.
    speed = np.sqrt(max(1 - (NUCLEON_MASS * (projectile + target) / energy) ** 2, 0))
    expected = speed * (projectile - target) / (projectile + target)
    velocity = np.array([hadrons.px.sum(), hadrons.py.sum(), hadrons.pz.sum()]) / energy
    if np.linalg.norm(velocity - [0, 0, expected]) > FRAME_TOLERANCE:
        nuclei = f"nuclei of A = {projectile} and {target}" if mass_numbers else "equal nuclei"
        raise ValueError(
            f"its total momentum over its energy is ({', '.join(f'{v:.2f}' for v in velocity)}), "
            f"but {nuclei} would give (0, 0, {expected:.2f}). If those are not its nuclei, "
            f"set projectile and target. {cure}"
        )

"""The choice of hadrons, grouped into isospin multiplets."""

import re
from dataclasses import dataclass
from typing import Any

from particle import Particle
from particle.particle.enums import Status

HEAVIEST = 2.0  # GeV
STABLE = {"pi", "K", "eta", "N", "Lambda", "Sigma", "Xi", "Omega"}
# Repulsive channels cancel the thermal yield of these two, so they are no species of their own.
CANCELLED = {"f_0(500)", "K_0^*(700)"}
K_SHORT_AND_LONG = {310, 130}


@dataclass(frozen=True)
class State:
    """One charge state, in GeV."""

    name: str
    pdgcode: int
    baryon_number: int
    charge: int
    strangeness: int
    degeneracy: int
    multiplet_size: int
    mass: float
    width: float

    @property
    def charges(self) -> tuple[int, int, int]:
        return self.baryon_number, self.charge, self.strangeness

    @property
    def twice_isospin_3(self) -> int:
        """From the Gell-Mann–Nishijima relation."""
        return 2 * self.charge - self.baryon_number - self.strangeness


@dataclass(frozen=True)
class Multiplet:
    """The charge states that share a name in the listings.

    Those of a meson include their antiparticles, since the listings do not always tell K from K̄.
    """

    name: str
    states: tuple[State, ...]

    @property
    def mass(self) -> float:
        return sum(state.mass for state in self.states) / len(self.states)

    @property
    def size(self) -> int:
        return self.states[0].multiplet_size


PHOTON = Multiplet("gamma", (State("gamma", 22, 0, 0, 0, 2, 1, 0.0, 0.0),))


def select(api: Any) -> dict[str, Multiplet]:
    """Return the established light and strange hadrons, and the photon, from light to heavy."""
    members: dict[str, list[Particle]] = {}
    for particle in Particle.findall(_is_candidate):
        listed_name = api.get_particle_by_mcid(int(particle.pdgid)).name
        name = "N" if listed_name in ("p", "n") else re.sub(r"[-+0]+$", "", listed_name)
        members.setdefault(name, []).append(particle)

    multiplets = [PHOTON]
    for name, particles in members.items():
        if name in CANCELLED or all(map(_is_established, particles)):
            codes = {int(particle.pdgid) for particle in particles}
            if particles[0].pdgid.is_meson:
                codes |= {int(particle.invert().pdgid) for particle in particles}
            states = sorted(map(state, codes), key=lambda s: (-s.strangeness, -s.charge))
            multiplets.append(Multiplet(name, tuple(states)))
    return {m.name: m for m in sorted(multiplets, key=lambda m: (m.mass, m.name))}


def state(pdgcode: int) -> State:
    """Look up one hadron."""
    particle = Particle.from_pdgid(pdgcode)
    assert particle.mass is not None
    assert particle.I is not None
    assert particle.J is not None
    # In a quark content such as "uS", capitals are antiquarks. Mixed states have no strangeness.
    quarks = particle.quarks if re.fullmatch("[udsUDS]+", particle.quarks) else ""
    return State(
        name=particle.name,
        pdgcode=pdgcode,
        baryon_number=(1 if pdgcode > 0 else -1) if particle.pdgid.is_baryon else 0,
        charge=round(particle.charge or 0),
        strangeness=quarks.count("S") - quarks.count("s"),
        degeneracy=round(2 * particle.J + 1),
        multiplet_size=round(2 * particle.I + 1),
        mass=round(particle.mass / 1000, 9),
        width=round((particle.width or 0) / 1000, 9),
    )


def antiparticle(pdgcode: int) -> int:
    return int(Particle.from_pdgid(pdgcode).invert().pdgid)


def _is_candidate(particle: Particle) -> bool:
    code = particle.pdgid
    return bool(
        0 < code < 10**7
        and code.is_hadron
        and not (code.has_charm or code.has_bottom)
        and code not in K_SHORT_AND_LONG
        and particle.mass is not None
        and particle.mass <= 1000 * HEAVIEST
    )


def _is_established(particle: Particle) -> bool:
    if particle.pdgid.is_baryon:
        return particle.rank >= 3
    return particle.status in (Status.Common, Status.Rare)

"""HepMC3 in its ASCII form: two nuclei meet in one vertex, from which all hadrons leave."""

import math
from urllib.parse import quote

import numpy as np

from spinodal import hadrons as hadron_table
from spinodal.formats.codes import nucleus_code
from spinodal.formats.event import Beam, Event
from spinodal.formats.text import format_rows
from spinodal.particles import NEUTRON, PROTON

END = "HepMC::Asciiv3-END_EVENT_LISTING\n\n"
_PREAMBLE = """\
HepMC::Version 3.02.05
HepMC::Asciiv3-START_EVENT_LISTING
W test_particle
T spinodal\\|{version}\\|nuclear collisions with spinodal baryon clumping
"""
_NUMBERS = "%d" + 5 * " %.9e"
_BEAM, _FINAL = 4, 1


def preamble(version: str) -> str:
    """Return the lines that a file starts with."""
    return _PREAMBLE.format(version=version)


def event_text(event: Event) -> str:
    """Return the lines of one event, which must have a beam of two nuclei."""
    hadrons = event.particles
    assert event.beam
    impact = -1 if event.impact_parameter is None else event.impact_parameter
    # In GenHeavyIon, the impact parameter follows nine counts, and -1 stands for unknown.
    heavy_ion = f"v0{9 * ' -1'} {impact:.9g}{8 * ' -1'} 0 0"
    head = [
        f"E {event.number} 1 {len(hadrons) + 2}",
        "U GEV MM",
        f"W {1 / hadrons.test_particles!r}",
        f"A 0 GenHeavyIon {heavy_ion}",
        *(f"A 0 {key} {quote(value, safe='')}" for key, value in event.labels.items()),
        *_beam_lines(event.beam),
        "V -1 0 [1,2]\n",
    ]
    columns = [hadrons[name] for name in ("pdgcode", "px", "py", "pz", "p0")]
    columns = [np.arange(len(hadrons)) + 3, *columns, hadrons.mass]
    return "\n".join(head) + format_rows(f"P %d -1 {_NUMBERS} {_FINAL}\n", columns)


def _beam_lines(beam: Beam) -> list[str]:
    nucleon = (hadron_table.find(PROTON).mass + hadron_table.find(NEUTRON).mass) / 2
    # In the equal-speed frame, (γv)² = E_lab / 2m.
    velocity = math.sqrt(beam.elab / (2 * nucleon))
    lines = []
    for number, nucleus, direction in ((1, beam.projectile, 1), (2, beam.target, -1)):
        assert nucleus
        code = {(1, 1): PROTON, (1, 0): NEUTRON}.get(nucleus) or nucleus_code(*nucleus)
        mass = nucleus[0] * nucleon
        values = code, 0, 0, direction * mass * velocity, mass * math.hypot(1, velocity), mass
        lines.append(f"P {number} 0 {_NUMBERS % values} {_BEAM}")
    return lines

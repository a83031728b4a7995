"""Small particle lists in the layouts of other programs, written without the package's help."""

import math
import random
from typing import NamedTuple

import awkward as ak
import numpy as np
import uproot


class Kind(NamedTuple):
    pdgcode: int
    ityp: int
    twice_i3: int
    mass: float
    baryon_number: int
    charge: int
    strangeness: int


PROTON = Kind(2212, 1, 1, 0.938, 1, 1, 0)
NEUTRON = Kind(2112, 1, -1, 0.938, 1, 0, 0)
KINDS = [
    PROTON,
    NEUTRON,
    Kind(-2212, -1, -1, 0.938, -1, -1, 0),
    Kind(2224, 17, 3, 1.232, 1, 2, 0),
    Kind(3122, 27, 0, 1.116, 1, 0, -1),
    Kind(-3312, -49, 1, 1.318, -1, 1, 2),
    Kind(-211, 101, -2, 0.138, 0, -1, 0),
    Kind(321, 106, 1, 0.494, 0, 1, 1),
    Kind(-311, -106, 1, 0.494, 0, 0, -1),
]


class Row(NamedTuple):
    kind: Kind
    position: tuple
    momentum: tuple
    collisions: int = 1

    @property
    def energy(self):
        return math.hypot(self.kind.mass, *self.momentum)


def block(seed, count, time=5.0, kinds=KINDS):
    """Random hadrons at one time, of which every fourth has not collided."""
    draw = random.Random(seed)
    return [
        Row(
            draw.choice(kinds),
            (time, *(draw.uniform(-3, 3) for _ in range(3))),
            tuple(draw.gauss(0, 0.5) for _ in range(3)),
            index % 4,
        )
        for index in range(count)
    ]


def totals(rows):
    """N, B, Q, S and E of a block."""
    charges = [sum(row.kind[field] for row in rows) for field in (4, 5, 6)]
    return len(rows), *charges, sum(row.energy for row in rows)


def totals_of(event):
    hadrons = event.particles
    sums = [hadrons[name].sum() for name in ("baryon_number", "charge", "strangeness", "p0")]
    return len(hadrons), *sums


def oscar_rows(rows, extended=False):
    for index, row in enumerate(rows):
        numbers = [f"{value:g}" for value in (*row.position, row.kind.mass)]
        numbers += [f"{value:.9g}" for value in (row.energy, *row.momentum)]
        numbers += [row.kind.pdgcode, index, row.kind.charge]
        if extended:
            numbers += [row.collisions, 0.5, 1, 0, 0, 0, 0, 0]
            numbers += [row.kind.baryon_number, row.kind.strangeness]
        yield " ".join(map(str, numbers)) + "\n"


def oscar(events, extended=False):
    """An event is a list of blocks. Its impact parameter is its number plus 0.125."""
    text = (
        f"#!OSCAR2013{'Extended' * extended} particle_lists t x y z mass p0 px py pz pdg ID charge"
    )
    text += extended * " ncoll form_time xsecfac proc_id_origin proc_type_origin time_last_coll"
    text += extended * " pdg_mother1 pdg_mother2 baryon_number strangeness"
    text += "\n# Units: fm fm fm fm GeV GeV GeV GeV GeV none none e\n# SMASH-3.1\n"
    for number, blocks in enumerate(events):
        for rows in blocks:
            text += f"# event {number} out {len(rows)}\n" + "".join(oscar_rows(rows, extended))
        text += f"# event {number} end 0 impact {number + 0.125:7.3f} "
        text += "scattering_projectile_target yes\n"
    return text


def fortran(value, width, digits, letter="E"):
    """Fortran's Ew.d, whose mantissa is below 1."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    power = int(exponent) + (value != 0)
    text = (
        f"{'-' * (value < 0)}0.{mantissa.replace('.', '')}{letter * (abs(power) < 100)}{power:+03}"
    )
    return (text if len(text) <= width else text.replace("0.", ".", 1)).rjust(width)


def urqmd_row(row, unit=14, old=False):
    width, digits, letter = (24, 16, "D") if old else (16, 8, "E")
    numbers = [*row.position, row.energy, *row.momentum]
    floats = [fortran(value, width, digits, letter) for value in [*numbers, row.kind.mass]]
    integers = row.kind.ityp, row.kind.twice_i3, row.kind.charge, 200002, row.collisions, 0
    widths = (5, 3, 3, 6, 5, 4) if old else (11, 3, 3, 9, 5, 4)
    middle = [str(value).rjust(width) for value, width in zip(integers, widths, strict=True)]
    return "".join(floats + middle + floats[:8] * (unit == 13)) + "\n"


def urqmd(events, unit=14, old=False, version=30400, betas=(0, 0.8, -0.8), nuclei=(12, 12)):
    text = ""
    for number, blocks in enumerate(events):
        times = [rows[0].position[0] if rows else 5 for rows in blocks]
        text += (
            f"UQMD   version:     {version:7}   1000{version:7}  output_file  {unit}\n"
            f"projectile:  (mass, char) {nuclei[0]:4}   6   "
            f"target:  (mass, char) {nuclei[1]:4}   6\n"
            f"transformation betas (NN,lab,pro)   {''.join(f'{b:11.7f}' for b in betas)}\n"
            f"impact_parameter_real/min/max(fm):  {number + 0.25:6.2f}  0.00100.00"
            "  total_cross_section(mbarn):       1.00\n"
            "equation_of_state:    0  E_lab(GeV/u): 0.3500E+01  sqrt(s)(GeV): 0.3176E+01\n"
            f"event# {number + 1:9} random seed:           7 (fixed)  total_time(fm/c): "
            f"{int(times[-1]):7} Delta(t)_O(fm/c): {times[0]:11.3f}\n"
            "op  0    1 *  0\npa 0.1000E+01   0.5200E+00\npvec: r0  rx  ry  rz\n"
        )
        for rows, time in zip(blocks, times, strict=True):
            text += f"{len(rows):12}{int(time):12}\n{8 * '       1'}\n"
            text += "".join(urqmd_row(row, unit, old) for row in rows)
    return text


def osc1997a(events, program="UrQMD", frame="eqsp", test_particles=1):
    text = "OSC1997A    \nfinal_id_p_x\n"
    text += f"{program:>8}       3.4  ( 12,     6)+( 12,     6)  {frame:>4}  0.3500E+01"
    text += f"{test_particles:10}\n"
    for number, blocks in enumerate(events):
        text += f"{number + 1:10}  {len(blocks[-1]):10}  {number + 0.5:8.3f}     0.000\n"
        for index, row in enumerate(blocks[-1], 1):
            numbers = [*row.momentum, row.energy, row.kind.mass, *row.position[1:], row.position[0]]
            text += f"{index:10}  {row.kind.pdgcode:10}  "
            text += "  ".join(fortran(value, 12, 6) for value in numbers) + "\n"
    return text


def write_root(path, entries, test_particles=1):
    """An entry is (event, ensemble, block number, rows)."""
    *scalars, blocks = zip(*entries, strict=True)
    branches = dict(zip(["ev", "ens", "tcounter"], np.array(scalars, np.int32), strict=True))
    branches["test_p"] = np.full(len(blocks), test_particles, np.int32)
    branches["impact_b"] = branches["ev"] + 0.5
    rows = [row for rows in blocks for row in rows]
    floats = np.array([(*row.position, row.energy, *row.momentum) for row in rows])
    integers = np.array([(row.kind.pdgcode, row.collisions) for row in rows], np.int32)
    names = ["t", "x", "y", "z", "p0", "px", "py", "pz", "pdgcode", "ncoll"]
    for name, values in zip(names, [*floats.T, *integers.T], strict=True):
        branches[name] = ak.unflatten(values.copy(), [len(rows) for rows in blocks])
    with uproot.recreate(path) as file:
        types = {name: ak.Array(values).type.content for name, values in branches.items()}
        file.mktree("particles", types, counter_name=lambda _: "npart").extend(branches)


WRITERS = {
    "oscar": oscar,
    "extended": lambda events: oscar(events, extended=True),
    "f14": urqmd,
    "old f13": lambda events: urqmd([blocks[-1:] for blocks in events], 13, old=True),
    "osc1997a": osc1997a,
}

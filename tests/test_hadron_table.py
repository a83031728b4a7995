"""The hadron table against the PDG's published values, and its own rules."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from particle import PDGID

from spinodal import hadrons

ROOT = Path(__file__).parents[1]
TABLE = ROOT / "cpp" / "hadrons" / "hadrons.json"
SPECIES = hadrons.species()
RESONANCES = [s for s in SPECIES if s.channels]
PHOTON = 22
PIONS, NUCLEONS, KAONS = {211, 111, -211}, {2212, 2112}, {321, 311, -321, -311}
SIGMAS, DELTAS, RHOS = {3222, 3212, 3112}, {2224, 2214, 2114, 1114}, {213, 113, -213}


def codes(channel):
    return sorted(SPECIES[i].pdgcode for i in channel.products)


def ratio(parent, *products):
    return sum(c.ratio for c in hadrons.find(parent).channels if codes(c) == sorted(products))


def summed_ratio(parent, first, second):
    """Sum a two-body mode over the charge states of its products."""
    pairs = {tuple(sorted((a, b))) for a in first for b in second}
    return sum(ratio(parent, *pair) for pair in pairs)


def charges(species):
    return species.baryon_number, species.charge, species.strangeness


def test_script_reproduces_the_committed_table(tmp_path):
    script = ROOT / "scripts" / "derive_hadron_table.py"
    subprocess.run([sys.executable, script, tmp_path / "table.json"], check=True)
    assert (tmp_path / "table.json").read_text().splitlines() == TABLE.read_text().splitlines()


def test_library_holds_the_committed_table():
    table = json.loads(TABLE.read_text())
    assert "Particle Data Group" in table["credit"]
    assert "CC BY 4.0" in table["credit"]
    assert [(row["pdgcode"], row["mass"], row["min_mass"]) for row in table["species"]] == [
        (s.pdgcode, s.mass, s.min_mass) for s in SPECIES
    ]


def test_stable_species():
    self_conjugate = {PHOTON, 111, 221}
    others = {211, 321, 311, 2212, 2112, 3122, 3222, 3112, 3322, 3312, 3334}
    stable = {s.pdgcode for s in SPECIES if not s.channels}
    assert stable == self_conjugate | others | {-code for code in others}


@pytest.mark.parametrize("code", [310, 130, 9000221, 9000311, 11, 411, 0])
def test_species_left_out(code):
    with pytest.raises(ValueError, match=f"PDG code {code} is not"):
        hadrons.find(code)


def test_quantum_numbers_follow_from_the_digits_of_the_code():
    assert len({s.pdgcode for s in SPECIES}) == len(SPECIES)
    for species in SPECIES:
        code, sign = PDGID(species.pdgcode), 1 if species.pdgcode > 0 else -1
        if code == PHOTON:
            continue
        quarks = f"{abs(species.pdgcode):04d}"[-4:-1]
        if code.is_baryon:
            expected = sign, code.charge, -sign * quarks.count("3")
        else:
            expected = 0, code.charge, sign * (quarks.count("3") % 2)
        assert charges(species) == expected, species.name
        assert species.degeneracy == abs(species.pdgcode) % 10, species.name


def test_multiplets_are_complete():
    """Each value of I₃ from -I to I occurs equally often among species that are otherwise alike."""
    projections = {}
    for s in SPECIES:
        kind = s.baryon_number, s.strangeness, s.degeneracy, s.multiplet_size
        projections.setdefault(kind, []).append(2 * s.charge - s.baryon_number - s.strangeness)
    for (*_, size), found in projections.items():
        assert sorted(found) == sorted([*range(1 - size, size, 2)] * (len(found) // size))


def test_antiparticles_mirror_their_particles():
    known = {s.pdgcode for s in SPECIES}

    def mirror(code):
        return -code if -code in known else code

    for species in SPECIES:
        anti = hadrons.find(mirror(species.pdgcode))
        assert charges(anti) == tuple(-q for q in charges(species)), species.name
        assert (anti.mass, anti.min_mass) == (species.mass, species.min_mass)
        for channel in species.channels:
            mirrored = ratio(anti.pdgcode, *map(mirror, codes(channel)))
            assert mirrored == pytest.approx(channel.ratio, abs=1e-5), species.name


def test_channels_conserve_charges_and_sum_to_one():
    for species in RESONANCES:
        assert sum(c.ratio for c in species.channels) == pytest.approx(1, abs=1e-12)
        assert len({tuple(codes(c)) for c in species.channels}) == len(species.channels)
        for channel in species.channels:
            products = [SPECIES[i] for i in channel.products]
            assert channel.ratio > 0
            assert 2 <= len(products) <= 4
            assert tuple(map(sum, zip(*map(charges, products), strict=True))) == charges(species)
            assert all(product.mass < species.mass for product in products), "chains must end"
            assert channel.threshold < species.max_mass, species.name


def test_every_allowed_mass_has_an_open_hadronic_channel():
    for species in SPECIES:
        if species.width < 1e-3:
            assert species.min_mass == species.mass == species.max_mass
        else:
            hadronic = [c.threshold for c in species.channels if PHOTON not in codes(c)]
            assert min(hadronic) < species.min_mass < species.mass < species.max_mass


def test_delta_starts_at_the_pion_threshold():
    assert hadrons.find(2214).min_mass == pytest.approx(0.938272 + 0.134977, abs=1e-5)


@pytest.mark.parametrize(
    ("code", "mass", "width"),
    [
        (211, 0.13957, 0),
        (311, 0.49761, 0),
        (2212, 0.93827, 0),
        (2112, 0.93957, 0),
        (3122, 1.11568, 0),
        (3334, 1.67245, 0),
        (223, 0.78266, 0.00868),
        (333, 1.01946, 0.00425),
        (2224, 1.232, 0.117),
        (12212, 1.440, 0.350),
    ],
)
def test_published_masses_and_widths(code, mass, width):
    assert hadrons.find(code).mass == pytest.approx(mass, abs=1e-4)
    assert hadrons.find(code).width == pytest.approx(width, rel=0.01)


@pytest.mark.parametrize(
    ("parent", "products", "published"),
    [
        (223, (211, -211, 111), 0.892),
        (223, (111, PHOTON), 0.083),
        (223, (211, -211), 0.015),
        (331, (221, 211, -211), 0.425),
        (331, (221, 111, 111), 0.224),
        (331, (113, PHOTON), 0.295),
        (333, (321, -321), 0.50),
        (333, (311, -311), 0.34),
        (225, (211, -211, 111, 111), 0.077),
        (3212, (3122, PHOTON), 1),
        (3224, (3122, 211), 0.88),
        (3214, (3122, PHOTON), 0.0125),
    ],
)
def test_published_ratios(parent, products, published):
    assert ratio(parent, *products) == pytest.approx(published, rel=0.12, abs=0)
    assert ratio(parent, *products) == pytest.approx(published, abs=0.01)


@pytest.mark.parametrize(
    ("parent", "first", "second", "low", "high"),
    [
        (12212, NUCLEONS, PIONS, 0.55, 0.75),
        (12212, DELTAS, PIONS, 0.06, 0.27),
        (2124, NUCLEONS, PIONS, 0.55, 0.65),
        (2124, DELTAS, PIONS, 0.22, 0.34),
        (22212, NUCLEONS, {221}, 0.30, 0.55),
        (12216, NUCLEONS, PIONS, 0.60, 0.70),
        (32224, DELTAS, PIONS, 0.58, 0.82),
        (2222, NUCLEONS, RHOS, 0.23, 0.32),
        (2228, NUCLEONS, PIONS, 0.35, 0.45),
        (3124, NUCLEONS, KAONS, 0.44, 0.46),
        (3124, SIGMAS, PIONS, 0.41, 0.43),
        (3226, NUCLEONS, KAONS, 0.37, 0.43),
        (215, RHOS, PIONS, 0.674, 0.728),
        (325, KAONS, PIONS, 0.487, 0.511),
    ],
)
def test_published_ranges(parent, first, second, low, high):
    assert low <= summed_ratio(parent, first, second) <= high


def test_sub_modes_are_not_counted_twice():
    """Λ(1520) → Λππ is 10 ± 1 %, of which Σ(1385) π is a part."""
    direct = ratio(3124, 3122, 211, -211) + ratio(3124, 3122, 111, 111)
    assert direct + summed_ratio(3124, {3224, 3214, 3114}, PIONS) == pytest.approx(0.10, abs=0.01)


@pytest.mark.parametrize(
    ("parent", "numerator", "denominator", "expected"),
    [
        (2214, (2212, 111), (2112, 211), 2),
        (12212, (2212, 111), (2112, 211), 1 / 2),
        (2124, (2224, -211), (2114, 211), 3),
        (32214, (2214, 111), (2224, -211), 1 / 6),
        (323, (311, 211), (321, 111), 2),
        (113, (111, 111), (211, -211), 0),
        (225, (111, 111), (211, -211), 1 / 2),
        (13122, (3212, 111), (3222, -211), 1),
        (3214, (3212, 111), (3222, -211), 0),
        (3124, (3122, 111, 111), (3122, 211, -211), 1 / 2),
        (115, (223, 111, 111), (223, 211, -211), 0),
    ],
)
def test_isospin_ratios(parent, numerator, denominator, expected):
    found = ratio(parent, *numerator) / ratio(parent, *denominator)
    assert found == pytest.approx(expected, rel=1e-3)

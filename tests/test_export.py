"""Exports, parsed here as their consumers do, against the run that they come from."""

import shutil
import subprocess
import sys
from collections import Counter
from urllib.parse import unquote

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from particle import PDGID
from scipy.special import kn

import spinodal
from spinodal.formats import Event, afterburner, hepmc, oscar2013, read, stages
from spinodal.formats.codes import assemble

SETTINGS = {"projectile": "C", "target": "Ca", "events": 2, "impact_parameter": 1.5}
SETTINGS |= {"spacing": 0.4, "test_particles": [1, 20]}
SMASH_MASSES = {211: 0.138, 111: 0.138, 321: 0.494, 2212: 0.938, 2112: 0.938, 3122: 1.116}


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    everything = {"keep": ["particles", "primordial", "surface"]}
    return spinodal.generate(tmp_path_factory.mktemp("kept"), SETTINGS | everything, workers=1)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return spinodal.generate(tmp_path_factory.mktemp("bare"), SETTINGS | {"keep": []}, workers=1)


def export(run, format, out, **options):
    return spinodal.export(run.files[0].parent, format, out, workers=1, **options)


def as_smash_reads(text):
    """Yield a table for each event: columns by position, and no comment but the end counts."""
    rows = []
    for line in text.splitlines():
        if " end " in line:
            yield np.array(rows, float).reshape(-1, 12)
            rows = []
        elif not line.startswith("#"):
            rows.append(line.split())
    assert not rows


def assert_smash_takes(table):
    mass, energy, momenta, codes = table[:, 4], table[:, 5], table[:, 6:9], table[:, 9].astype(int)
    assert np.isfinite(table).all()
    assert not {10333, 31114, 32114, 32214, 32224, 9000115, 9000215} & set(abs(codes))
    charges = {code: PDGID(code).charge for code in set(codes.tolist())}
    assert table[:, 11].tolist() == [charges[code] for code in codes]
    assert (abs(energy**2 - (momenta**2).sum(axis=1) - mass**2) < 1e-6).all()
    assert all(m == SMASH_MASSES.get(abs(code), m) for code, m in zip(codes, mass, strict=True))
    assert len({"{:f} {:f} {:f} {:f}".format(*row[:4]) for row in table}) == len(table)


@pytest.mark.parametrize("stage", ["primordial", "final"])
def test_oscar_obeys_smash_and_keeps_each_sample(kept, tmp_path, stage):
    paths = export(kept, "oscar", tmp_path, stage=stage)
    assert sorted(tmp_path.iterdir()) == paths
    assert paths[0].name == f"elab3.5-maxwell-tp1-{stage}.oscar"
    names = ("ev", "state_id", "elab", "eos", "sample", "test_p")
    stored = {tuple(str(e[name]) for name in names): e for e in kept.read("primordial").to_list()}
    for path in paths:
        tables = list(as_smash_reads(path.read_text()))
        assert [event.number for event in read(path)] == [0, 1]
        for event, table in zip(read(path), tables, strict=True):
            assert_smash_takes(table)
            entry = stored.pop(tuple(event.labels[name] for name in names))
            hadrons, tests = event.particles, entry["test_p"]
            assert (hadrons.test_particles, event.impact_parameter) == (tests, 1.5)
            assert (hadrons.baryon_number.sum(), hadrons.charge.sum()) == (52 * tests, 26 * tests)
            assert hadrons.pz.sum() == pytest.approx(sum(entry["pz"]), abs=1e-4)
            assert hadrons.p0.sum() == pytest.approx(sum(entry["p0"]), rel=2e-3)
            assert hadrons.pz[hadrons.spectator] == pytest.approx(
                np.array(entry["pz"])[entry["spectator"]]
            )
            assert tests == 1 or (2214 in hadrons.pdgcode) == (stage == "primordial")
    assert not stored


@settings(max_examples=20)
@given(st.lists(st.sampled_from(spinodal.hadrons.species()), max_size=30), st.integers(0, 99))
def test_any_hadrons_at_one_point_become_fit_for_smash(species, seed):
    momenta = np.random.default_rng(seed).normal(size=(3, len(species)))
    energy = np.sqrt(np.square([kind.mass for kind in species]) + (momenta**2).sum(axis=0))
    columns = dict(zip(["p0", "px", "py", "pz"], [energy, *momenta], strict=True))
    columns |= dict.fromkeys("txyz", np.ones(len(species)))
    hadrons = assemble(columns | {"pdgcode": np.array([kind.pdgcode for kind in species], int)})
    fit = afterburner.for_smash(hadrons, seed)
    event = Event(fit, "oscar", "", 0, labels={"eos": "the end of\nit"})
    [table] = as_smash_reads(oscar2013.event_text(event))
    assert_smash_takes(table)
    assert (abs(table[:, :4] - 1) <= 0.05).all()
    for name in ("baryon_number", "charge", "strangeness", "px"):
        assert fit[name].sum() == pytest.approx(hadrons[name].sum())


def test_hepmc_holds_the_stored_hadrons_between_two_beams(kept, tmp_path):
    path = export(kept, "hepmc", tmp_path)[-1]
    head, *events = path.read_text().split("\nE ")
    assert head.splitlines()[1] == "HepMC::Asciiv3-START_EVENT_LISTING"
    assert events[-1].endswith(hepmc.END)
    entries = kept.particles[(kept.particles.eos == "spinodal") & (kept.particles.test_p == 20)]
    for text, entry in zip(events, entries.to_list(), strict=True):
        lines = [line.split() for line in text.splitlines() if line]
        table = np.array([line[1:] for line in lines if line[0] == "P"], float)
        labels = {line[2]: unquote(line[3]) for line in lines if line[0] == "A"}
        assert (int(labels["state_id"]), labels["eos"]) == (entry["state_id"], "spinodal")
        assert ["W", "0.05"] in lines
        assert table[:, 0].tolist() == list(range(1, int(lines[0][2]) + 1))
        beams, hadrons = table[:2], table[2:]
        assert beams[:, 2].tolist() == [1000060120, 1000200400]
        assert Counter(hadrons[:, 2]) == Counter(entry["pdgcode"])
        assert np.sort(hadrons[:, 5]) == pytest.approx(np.sort(entry["pz"]))
        assert hadrons[:, 5:7].sum(axis=0) / 20 == pytest.approx(beams[:, 5:7].sum(axis=0), rel=0.1)


def test_the_surface_has_its_normal_with_the_index_down(kept, tmp_path):
    paths = export(kept, "vhlle-surface", tmp_path, events=1)
    assert [path.name for path in paths] == [
        f"elab3.5-{eos}-ev000000000-freezeout.dat" for eos in ("maxwell", "spinodal")
    ]
    table, fluid = np.loadtxt(paths[1]), kept.fluid[0]
    volumes = (table[:, 4:8] * table[:, 8:12]).sum(axis=1)
    assert table.shape[1] == 29
    assert not table[:, 16:27].any()
    assert volumes @ table[:, 28] == pytest.approx(fluid.surface_baryon_number, rel=1e-6)
    # Hot, thin matter is nearly a Boltzmann gas, whose baryon density is a sum of Bessel functions.
    row = table[np.argmax(table[:, 12] * (table[:, 28] > 0.01))]
    assert boltzmann_baryon_density(*row[12:16]) == pytest.approx(row[28], rel=0.15)


def boltzmann_baryon_density(temperature, *potentials):
    return sum(
        s.baryon_number
        * s.degeneracy
        * (s.mass**2 * temperature * kn(2, s.mass / temperature) / (2 * np.pi**2 * 0.19733**3))
        * np.exp(np.dot(potentials, [s.baryon_number, s.charge, s.strangeness]) / temperature)
        for s in spinodal.hadrons.species()
        if s.baryon_number
    )


@pytest.mark.parametrize("format", ["oscar", "hepmc", "vhlle-surface"])
def test_a_stage_that_was_not_kept_is_made_again(kept, bare, tmp_path, format):
    stored = export(kept, format, tmp_path / "kept", events=1)
    again = export(bare, format, tmp_path / "bare", events=1)
    assert [path.read_bytes() for path in again] == [path.read_bytes() for path in stored]


@pytest.mark.parametrize("branch", ["state_id", "hadron_energy"])
def test_an_event_that_comes_out_differently_leaves_no_file(bare, tmp_path, monkeypatch, branch):
    def simulate(settings, elab, event, threads, start, real=stages.simulate):
        outcome = real(settings, elab, event, threads, start)
        outcome.entries["fluid"][0][branch] += event
        return outcome

    monkeypatch.setattr(stages, "simulate", simulate)
    with pytest.raises(ValueError, match=f"event 1 .* its {branch} .* --keep primordial"):
        export(bare, "oscar", tmp_path)
    assert not list(tmp_path.iterdir())


def test_nuclei_that_miss_each_other_are_exported_too(tmp_path):
    missed = SETTINGS | {"impact_parameter": 25, "events": 1, "eos": "maxwell"}
    run = spinodal.generate(tmp_path, missed, workers=1)
    text = export(run, "oscar", None)[0].read_text()
    assert text.endswith("scattering_projectile_target no\n")
    assert [len(table) for table in as_smash_reads(text)] == [52]
    assert [path.read_text() for path in export(run, "vhlle-surface", None)] == [""]


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("lhe", {}, "takes oscar or hepmc or vhlle-surface"),
        ("vhlle-surface", {"stage": "final"}, "stage = 'final' is not allowed"),
        ("oscar", {"events": 0}, "events = 0"),
    ],
)
def test_bad_options_are_refused(kept, tmp_path, format, options, message):
    with pytest.raises(ValueError, match=message):
        export(kept, format, tmp_path, **options)


def test_the_command_never_overwrites_unasked(kept, tmp_path):
    shutil.copytree(kept.files[0].parent, tmp_path / "run")
    command = [sys.executable, "-m", "spinodal", "export", "run", "--format", "HepMC"]
    mine = tmp_path / "run" / "export" / "elab3.5-spinodal-tp20-final.hepmc"
    mine.parent.mkdir()
    mine.write_text("mine")
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "exists. Add --overwrite" in refused.stderr
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
    done = subprocess.run([*command, "--overwrite"], cwd=tmp_path, capture_output=True, text=True)
    assert [tmp_path / name for name in done.stdout.split()] == sorted(mine.parent.iterdir())
    assert mine.read_text().startswith("HepMC::Version")

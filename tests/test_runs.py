"""Runs, read back with uproot alone and with open_run."""

import json
import shutil
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot
from jobs import ordered

import spinodal
from spinodal.runs import failures, workers
from spinodal.runs.event import Outcome, simulate
from spinodal.runs.generate import FailedEventsError

SMALL = {"projectile": "Ca", "target": "Ca", "elab": [3.5, 6], "events": 3, "samples": 2}
SMALL |= {"impact_parameter": [0, 2], "keep": ["particles", "primordial", "surface"]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return spinodal.generate(tmp_path_factory.mktemp("a run: small"), SMALL, workers=1)


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run.files[0].parent, tmp_path / "copy")


def assert_same(first, second):
    for tree in first.trees:
        assert ak.array_equal(ordered(first, tree), ordered(second, tree)), tree


def test_a_file_describes_itself_and_has_the_public_branches(run):
    with run.files[0].open("rb") as stream, uproot.open(stream) as file:
        metadata = json.loads(str(file["metadata"]))
        assert {file[name].classname for name in run.trees} == {"TTree"}
        fluid, particles = (
            file["fluid"].arrays(library="np"),
            file["particles"].arrays(library="np"),
        )
    assert metadata["settings"] == spinodal.settings.resolve(SMALL)
    assert (metadata["format_version"], metadata["version"]) == (1, spinodal.__version__)
    assert metadata["eos_checksums"] == {
        model.name: model.checksum for model in spinodal.eos.partners()
    }
    assert fluid["eos"].tolist() == ["spinodal", "maxwell"] * 3
    assert fluid["ev"].tolist() == [0, 0, 1, 1, 2, 2]
    assert fluid["density_xy"].shape == (6, 100, 100)
    assert particles["test_p"].tolist() == [1, 1, 20, 20] * 6
    assert particles["sample"].tolist() == [0, 1] * 12
    for name in "pdgcode", "p0", "px", "py", "pz", "spectator":
        assert [len(entry) for entry in particles[name]] == particles["npart"].tolist()


def test_an_event_is_the_one_that_the_stages_give_alone(run):
    entry = run.fluid[(run.fluid.elab == 6) & (run.fluid.ev == 2) & (run.fluid.eos == "maxwell")][0]
    system = {key: SMALL[key] for key in ("projectile", "target", "impact_parameter")}
    start = spinodal.initial.cascade(6, 1, 2, **system)
    history = spinodal.evolve(
        spinodal.Fluid.from_particles(start), spinodal.eos.two_phase().maxwell(), image_time=3
    )
    assert entry.participants == start.baryon_number[~start.spectator].sum()
    assert entry.initial_energy == pytest.approx(start.p0[~start.spectator].sum())
    assert entry.clumping == history.clumping
    np.testing.assert_array_equal(entry.density_xy, history.image)
    assert 0 < entry.impact_b < 2


def test_partners_share_a_state_id_and_nothing_else_does(run):
    ids = run.fluid.state_id.to_numpy().reshape(-1, 2)
    assert (ids[:, 0] == ids[:, 1]).all()
    assert len(set(ids[:, 0])) == len(run) == 6
    assert len(set(run.particles.px[:, 0].tolist())) == len(run.particles)


def test_the_budget_closes_and_is_that_of_the_particles(run):
    fluid = run.fluid
    assert ak.all(fluid.participants + fluid.spectator_baryon_number == 80)
    for stage, tolerance in ("grid", 1e-6), ("surface", 0.005), ("hadron", 1e-12), ("final", 1e-12):
        np.testing.assert_allclose(
            fluid[f"{stage}_baryon_number"], fluid.participants, rtol=tolerance
        )
    np.testing.assert_allclose(fluid.grid_energy, fluid.initial_energy, rtol=1e-6)
    np.testing.assert_allclose(fluid.final_energy, fluid.hadron_energy, rtol=1e-12)
    booked = (
        fluid.surface_energy
        + fluid.ground_state_energy
        + fluid.pressure_energy
        + fluid.negative_flux_energy
    )
    assert ak.sum(fluid.final_energy) == pytest.approx(ak.sum(booked), rel=0.01)

    particles = run.particles
    energy = ak.sum(particles.p0 * ~particles.spectator, axis=1) / particles.test_p
    np.testing.assert_allclose(energy, run.samples.final_energy, rtol=1e-5)
    spectators = ak.sum(particles.spectator, axis=1) / particles.test_p
    np.testing.assert_array_equal(
        spectators, np.repeat(fluid.spectator_baryon_number.to_numpy(), 4)
    )
    assert 2224 in ak.flatten(run.read("primordial", ["pdgcode"]).pdgcode).to_numpy()
    assert 2224 not in ak.flatten(particles.pdgcode).to_numpy()


def test_workers_and_extending_change_no_event(run, tmp_path):
    spinodal.generate(tmp_path, SMALL | {"events": 1}, workers=1)
    calls = []
    extended = spinodal.generate(
        tmp_path, SMALL, workers=2, progress=lambda *call: calls.append(call)
    )
    assert calls == [(done, 6) for done in range(2, 7)]
    assert extended.settings == run.settings
    assert_same(extended, run)


def test_other_settings_are_refused_and_nothing_is_lost(run, copy):
    with pytest.raises(ValueError, match="seed is 2 instead of 1"):
        spinodal.generate(copy, SMALL | {"seed": 2})
    assert_same(spinodal.generate(copy, SMALL), run)


def test_other_tables_are_refused(copy):
    for path in copy.glob("*.root"):
        with uproot.update(path) as file:
            metadata = json.loads(str(file["metadata"]))
            metadata["eos_checksums"]["maxwell"] = "0123"
            file["metadata"] = json.dumps(metadata)
    with pytest.raises(ValueError, match=r"checksum of the EoS maxwell is \w+ instead of 0123"):
        spinodal.generate(copy, SMALL)


def test_a_run_of_the_first_release_opens_and_resumes(tmp_path):
    # spinodal run --events 2 --set projectile=He --set target=He --test-particles 2
    out = shutil.copytree(Path(__file__).parent / "data" / "format-1", tmp_path / "old")
    old = spinodal.open_run(out)
    assert old.fluid.eos.tolist() == ["spinodal", "maxwell"] * 2
    assert old.samples.ev.tolist() == old.particles.ev.tolist() == [0, 0, 1, 1]
    assert ak.all(old.fluid.participants + old.fluid.spectator_baryon_number == 8)
    if old.eos_checksums != {model.name: model.checksum for model in spinodal.eos.partners()}:
        pytest.skip("the tables here are not those of glibc 2.36 on a processor with FMA")
    resumed = spinodal.generate(out, old.settings | {"events": 3}, workers=1)
    assert resumed.particles.ev.tolist() == [0, 0, 1, 1, 2, 2]
    assert ak.array_equal(resumed.particles[:4], old.particles)


@pytest.mark.parametrize("fault", [KeyboardInterrupt, FailedEventsError])
def test_an_interrupted_or_failed_event_is_made_up_for(run, tmp_path, monkeypatch, fault):
    def flaky(settings, elab, event, threads, start):
        if (elab, event) != (3.5, 1):
            return simulate(settings, elab, event, threads)
        if fault is KeyboardInterrupt:
            raise fault
        return Outcome(elab, event, failure="the cause")

    with monkeypatch.context() as patch:
        patch.setattr(workers, "simulate", flaky)
        with pytest.raises(fault):
            spinodal.generate(tmp_path, SMALL, workers=1)
    assert len(spinodal.open_run(tmp_path)) == (1 if fault is KeyboardInterrupt else 5)
    if fault is FailedEventsError:
        record = json.loads((tmp_path / "failures.jsonl").read_text())
        assert record == {"elab": 3.5, "ev": 1, "cause": "the cause"}
        assert failures.outstanding(tmp_path) == [(3.5, 1, "the cause")]
    assert_same(spinodal.generate(tmp_path, SMALL, workers=1), run)
    assert failures.outstanding(tmp_path) == []


def test_events_without_participants_are_stored_like_others(tmp_path):
    empty = spinodal.generate(tmp_path, SMALL | {"elab": 3.5, "impact_parameter": 30}, workers=1)
    assert empty.fluid.participants.tolist() == [0] * 6
    assert empty.fluid.clumping.tolist() == [1] * 6
    assert ak.all(empty.particles.npart == 80 * empty.particles.test_p)
    assert ak.all(empty.read("surface").nelem == 0)


def test_particle_lists_can_be_switched_off(run, tmp_path):
    light = spinodal.generate(tmp_path, SMALL | {"keep": []}, workers=1)
    assert_same(light, run)
    with pytest.raises(ValueError, match="--keep particles"):
        light.read("particles")


def test_what_is_not_a_run_is_named(run, copy, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere: it does not exist"):
        spinodal.open_run(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="no branch 'pt'"):
        run.read("particles", ["pt"])
    stray = copy / "stray.root"
    for content in b"", b"text", run.files[0].read_bytes()[:50_000]:
        stray.write_bytes(content)
        with pytest.raises(ValueError, match=r"stray\.root is damaged"):
            spinodal.open_run(copy)
    stray.write_bytes(run.files[0].read_bytes())
    with pytest.raises(ValueError, match=r"stray\.root .*same events"):
        spinodal.open_run(copy)
    with uproot.recreate(stray) as file:
        file["note"] = "someone else's"
    with pytest.raises(ValueError, match=r"stray\.root was not written by spinodal"):
        spinodal.open_run(copy)

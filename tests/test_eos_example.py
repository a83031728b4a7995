"""The worked example against its paper, and its table in runs."""

import json
import runpy
import shutil
import subprocess
import sysconfig
from contextlib import chdir
from pathlib import Path

import awkward as ak
import matplotlib.image
import numpy as np
import pytest
from typer.testing import CliRunner

import spinodal
from spinodal import eos
from spinodal.cli import app
from spinodal.runs.generate import plan

N0 = 0.16
SMALL = {"projectile": "Ca", "target": "Ca", "elab": [1, 2], "events": 1, "test_particles": 1}
SMALL |= {"spacing": 0.4, "freeze_out_energy_density": 0.293}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("example")


@pytest.fixture(scope="module")
def example(folder):
    script = Path(__file__).parents[1] / "examples" / "vector_density_functional.py"
    with chdir(folder):
        return runpy.run_path(str(script), run_name="__main__")


@pytest.fixture(scope="module")
def run(example, folder):
    settings = SMALL | {"eos": f"{folder / 'vdf.txt'}+maxwell"}
    return spinodal.generate(folder / "run", settings, workers=2)


@pytest.mark.parametrize("name", ["published", "causal"])
def test_the_phase_diagram_is_the_papers(example, name):
    [point] = eos.critical_points(example[name])
    assert point.temperature == pytest.approx(0.100, abs=1e-4)
    assert point.density / N0 == pytest.approx(3, abs=0.01)
    [transition] = example[name].transitions(0)
    assert np.divide(transition.spinodal, N0) == pytest.approx([2.5, 3.315], abs=1e-3)
    saturated = example[name].isotherm(0, N0)
    assert saturated.energy_density / N0 - 0.938 == pytest.approx(-0.0163, abs=1e-4)


def test_the_check_reports_the_acausality_and_the_early_freeze_out(example):
    report = eos.check(example["published"])
    assert report.problems == ["causality", "freeze-out"]
    assert "acausal from T = 0.0 MeV, n = 0.638 fm^-3" in report.findings["causality"].text
    assert example["cold_matter"](0.634)[1] < 1 < example["cold_matter"](0.638)[1]
    assert "lies below freeze-out at 0.586" in report.findings["freeze-out"].text


def test_the_continuation_has_its_constant_sound_speed(example):
    cold = example["causal"].isotherm(0, np.linspace(4, 20, 9) * N0)
    np.testing.assert_allclose(np.diff(cold.pressure) / np.diff(cold.energy_density), 0.6, 1e-3)


def test_the_command_passes_the_continuation_only_with_a_later_freeze_out(example, folder):
    command = ["eos", str(folder / "vdf.txt")]
    picture = folder / "new" / "diagram.png"
    passed = CliRunner().invoke(app, [*command, "--freeze-out=0.293", f"--plot={picture}"])
    assert passed.exit_code == 0, passed.output
    assert matplotlib.image.imread(picture).std() > 0.1
    failed = CliRunner().invoke(app, command)
    assert (failed.exit_code, failed.output.count("PROBLEM")) == (1, 1)


def test_the_command_takes_a_built_in_name():
    assert "Critical point: T = 140.8 MeV" in CliRunner().invoke(app, ["eos", "Spinodal"]).output


def test_workers_evolve_both_partners_within_budget(example, run):
    assert run.fluid.eos.tolist() == ["vdf", "vdf-maxwell"] * 2
    pair = example["causal"], example["causal"].maxwell()
    assert run.eos_checksums == {model.name: model.checksum for model in pair}
    assert min(run.fluid.freeze_out_time) > 1
    np.testing.assert_allclose(run.fluid.surface_baryon_number, run.fluid.participants, rtol=0.01)
    np.testing.assert_allclose(run.fluid.surface_energy, run.fluid.initial_energy, rtol=0.01)


def test_the_executable_reads_the_table_and_the_run_outlives_it(folder, run, tmp_path):
    table = shutil.copy(folder / "vdf.txt", tmp_path)
    (tmp_path / "run.json").write_text(json.dumps(SMALL | {"eos": "vdf.txt+maxwell"}))
    command = [Path(sysconfig.get_path("scripts")) / "spinodal-sim", "run.json", "--out=out"]
    subprocess.run(command, cwd=tmp_path, check=True, env={})
    Path(table).unlink()
    finished = spinodal.finish(tmp_path / "out")
    assert ak.array_equal(finished.particles, run.particles)
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (refused.returncode, "vdf.txt: No such file" in refused.stderr) == (2, True)


def test_a_moved_table_resumes_and_a_changed_one_is_refused(example, folder, run, tmp_path):
    settings = SMALL | {"eos": f"{shutil.copy(folder / 'vdf.txt', tmp_path)}+maxwell"}
    assert len(spinodal.generate(folder / "run", settings, workers=1)) == len(run)
    example["published"].save(tmp_path / "vdf.txt")
    with pytest.raises(ValueError, match="checksum of the EoS vdf"):
        spinodal.generate(folder / "run", settings, workers=1)


@pytest.mark.parametrize(("freeze_out", "remarks"), [(None, 1), (0.293, 0)])
def test_a_run_remarks_on_a_freeze_out_before_the_instability(example, folder, freeze_out, remarks):
    job = plan({"eos": f"{folder / 'vdf.txt'}+maxwell", "freeze_out_energy_density": freeze_out})
    assert ["below 0.376" in remark for remark in job.remarks] == [True] * remarks


def test_generate_warns_of_that_freeze_out(example, folder, tmp_path):
    settings = SMALL | {"eos": str(folder / "vdf.txt"), "freeze_out_energy_density": None}
    with pytest.warns(UserWarning, match="freeze out before it can clump"):
        spinodal.generate(tmp_path, settings, workers=1)


def test_a_table_that_is_not_evolved_may_be_missing(tmp_path):
    assert plan({"eos": "spinodal", "eos_tables": str(tmp_path / "gone.txt")}).remarks == []


def test_a_missing_table_is_refused_in_a_dry_run(tmp_path):
    options = [f"--out={tmp_path / 'out'}", f"--eos={tmp_path / 'gone.txt'}", "--dry-run"]
    with pytest.raises(ValueError, match=r"gone\.txt: No such file"):
        CliRunner().invoke(app, ["run", *options], catch_exceptions=False)

"""The command line, in processes of its own."""

import json
import subprocess
import sys
import tomllib

import matplotlib.image
import pytest
from jobs import TINY

import spinodal
from spinodal.runs import failures

COMMAND = [sys.executable, "-m", "spinodal"]
CARBON = ["--set", "projectile=C", "--set", "target=12,6"]


def call(*arguments, folder):
    return subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)


def test_the_demo_leaves_a_picture_and_hadrons(tmp_path):
    result = call("demo", folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert matplotlib.image.imread(tmp_path / "demo" / "demo.png").std() > 0.1
    run = spinodal.open_run(tmp_path / "demo")
    assert run.fluid.eos.tolist() == ["spinodal", "maxwell"]
    assert min(run.particles.npart) > 416


def test_options_override_the_file(tmp_path):
    (tmp_path / "run.toml").write_text("events = 5\nseed = 7\nelab = 2\n")
    options = ["--events", "2", "--sqrt-s", "3", "--eos", "maxwell", "--test-particles", "2,3"]
    result = call("run", "run.toml", "--out", "out", *options, *CARBON, folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "2/2" in result.stderr
    run = spinodal.open_run(tmp_path / "out")
    assert (run.settings["seed"], run.settings["target"]) == (7, [12, 6])
    assert run.settings["elab"] == [pytest.approx(2.915, abs=0.001)]
    assert run.particles.test_p.tolist() == [2, 3, 2, 3]


@pytest.mark.parametrize("arguments", [["settings"], ["run", "--out", "out", "--dry-run"]])
def test_printed_settings_are_a_settings_file(tmp_path, arguments):
    assert tomllib.loads(call(*arguments, folder=tmp_path).stdout) == spinodal.settings.resolve({})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "spcing=0.2"], "Did you mean 'spacing'"),
        (["--set", "spacing=-1"], "from 0.02 to 1 fm"),
        (["--set", "spacing"], "KEY=VALUE"),
        (["--elab", "100"], "from 0.5 to 15 A GeV"),
        (["--events", "0"], "events = 0"),
        (["--workers", "0"], "workers = 0"),
        (["--set", "spacing=0.02", "--events", "999", "--workers", "999"], "GB of memory"),
        (["--shard", "3/2"], "I from 0 to N"),
        (["--only", "10"], "from 0 to 9"),
        (["--only", "1-3"], "--only 1-3"),
        (["--scheduler", "tcp://127.0.0.1:8786", "--workers", "2"], "not both"),
        (["--scheduler", ""], "address is empty"),
        (["missing.toml"], "missing.toml"),
        (["--eos", "missing.txt", "--dry-run"], "missing.txt"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, arguments, message):
    result = call("run", "--out", "out", *arguments, folder=tmp_path)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())


def test_status_shows_progress_failures_and_budgets(tmp_path):
    run = spinodal.generate(tmp_path, TINY | {"events": 5}, workers=1, only=[0, 3])
    for event in 1, 3:
        failures.record(tmp_path, failures.Failure(2.0, event, "[bold]a cause"))
    found = json.loads(call("status", ".", "--json", folder=tmp_path).stdout)
    assert (found["requested"], found["complete"], found["failed"]) == (5, 2, 1)
    [budget] = found["budgets"]
    assert budget["surface_energy"] == pytest.approx(
        sum(run.fluid.surface_energy) / sum(run.fluid.initial_energy) - 1
    )
    text = call("status", ".", folder=tmp_path).stdout
    for part in "2 of 5", "Event 1 at 2 A GeV: [bold]a cause", f"{budget['booked_energy']:+z.2%}":
        assert part in text
    assert "nowhere: it does not exist" in call("status", "nowhere", folder=tmp_path).stderr


def test_the_version_is_printed(tmp_path):
    assert call("--version", folder=tmp_path).stdout == f"spinodal {spinodal.__version__}\n"


def test_inspecting_a_run_points_to_its_command(tmp_path):
    run = spinodal.generate(tmp_path, TINY | {"events": 1}, workers=1)
    for path in tmp_path, run.files[0]:
        assert "spinodal status" in call("inspect", path, folder=tmp_path).stderr


def test_importing_the_command_line_loads_nothing_heavy():
    script = "import sys, spinodal.cli; sys.exit(bool({'numpy', 'chromo'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

"""The command line, in processes of its own."""

import signal
import subprocess
import sys
import time
import tomllib

import matplotlib.image
import pytest

import spinodal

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
        (["missing.toml"], "missing.toml"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, arguments, message):
    result = call("run", "--out", "out", *arguments, folder=tmp_path)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_keeps_its_finished_events(tmp_path, ending):
    arguments = ["run", "--out", "out", "--events", "100000", "--workers", "2", *CARBON]
    # Files are closed early here, so that the test can see when events have finished.
    script = "import spinodal.runs.folder as f, spinodal.cli as c; f._FILE_SECONDS = 1; c.main()"
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], cwd=tmp_path, stderr=subprocess.PIPE
    ) as job:
        while not list(tmp_path.glob("out/*.root")) and job.poll() is None:
            time.sleep(0.05)
        job.send_signal(ending)
        # The workers hold the pipe too, so this also waits for their end.
        assert b"Traceback" not in job.communicate(timeout=60)[1]
    assert job.returncode != 0
    run = spinodal.open_run(tmp_path / "out")
    assert run.fluid.ev.tolist() == [event for event in range(len(run)) for _ in range(2)]
    assert not list(tmp_path.glob("out/*.unfinished"))


def test_importing_the_command_line_loads_nothing_heavy():
    script = "import sys, spinodal.cli; sys.exit(bool({'numpy', 'chromo'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

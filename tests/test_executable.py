"""spinodal-sim and `spinodal finish`, against `spinodal run`."""

import json
import signal
import subprocess
import sysconfig
import time
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
from typer.testing import CliRunner

import spinodal
from spinodal.cli import app

EXECUTABLE = Path(sysconfig.get_path("scripts")) / "spinodal-sim"
SMALL = {
    "projectile": "Ca",
    "target": "Ca",
    "elab": [3.5, 6],
    "events": 3,
    "keep": ["particles", "surface"],
}


@pytest.fixture
def command(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(SMALL))
    return [EXECUTABLE, tmp_path / "run.json", "--out", tmp_path / "out"]


def call(command, *options):
    return subprocess.run([*command, *options], capture_output=True, text=True, env={})


def test_shards_and_resumed_jobs_finish_as_the_same_events(tmp_path, command):
    assert call(command, "--shard", "2/2").returncode == 0
    assert len(spinodal.finish(tmp_path / "out")) == 4
    assert "out: 2." in call(command, "--threads=2").stdout
    assert "out: 0." in call(command).stdout
    assert CliRunner().invoke(app, ["finish", str(tmp_path / "out")]).exit_code == 0

    finished = spinodal.open_run(tmp_path / "out")
    direct = spinodal.generate(tmp_path / "direct", SMALL, workers=1)
    assert (finished.settings, finished.eos_checksums) == (direct.settings, direct.eos_checksums)
    for tree in direct.trees:
        entries = finished.read(tree)
        order = np.lexsort([entries.ev.to_numpy(), entries.elab.to_numpy()])
        assert ak.array_equal(entries[order], direct.read(tree))


def test_sigterm_keeps_the_finished_events(tmp_path, command):
    with subprocess.Popen([*command, "--events", "100000"]) as job:
        while not (tmp_path / "out").exists() and job.poll() is None:
            time.sleep(0.05)
        time.sleep(2)
        job.terminate()
    assert job.returncode == 128 + signal.SIGTERM
    run = spinodal.finish(tmp_path / "out")
    assert sorted(run.events) == [(3.5, event) for event in range(len(run))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--events", "-1"], "events = -1"),
        (["--seed", "abc"], "seed"),
        (["--shard", "3/2"], "from 0 to 2"),
        (["--shard", "3"], "--shard 3"),
        (["--elab", "2"], "--elab"),
        (["second.json"], "one settings file"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, command, options, message):
    result = call(command, *options)
    assert (result.returncode, message in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "message"), [('{"spcing": 1}', "Did you mean"), ("{\nelab: 2}", "line 2")]
)
def test_a_bad_settings_file_is_refused(tmp_path, command, text, message):
    (tmp_path / "run.json").write_text(text)
    assert message in call(command).stderr


def test_other_settings_and_damaged_files_are_refused(tmp_path, command):
    call(command, "--events", "1")
    assert "seed is 2 instead of 1" in call(command, "--seed", "2").stderr
    raw = min((tmp_path / "out").glob("*.raw"))
    whole = raw.read_bytes()
    for content in whole[:-1], whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:], whole[:40], b"":
        raw.write_bytes(content)
        with pytest.raises(ValueError, match=f"{raw.name} is damaged"):
            spinodal.finish(tmp_path / "out")

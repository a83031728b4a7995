"""spinodal-sim and `spinodal finish`, against `spinodal run`."""

import json
import os
import random
import resource
import signal
import subprocess
import sysconfig
import time
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
from jobs import ENDLESS, TINY, assert_undisturbed, ordered, started, wait_until
from typer.testing import CliRunner

import spinodal
from spinodal import _core
from spinodal.cli import app
from spinodal.runs.status import status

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


@pytest.fixture
def tiny(tmp_path, command):
    (tmp_path / "run.json").write_text(json.dumps(TINY))
    return command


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
        assert ak.array_equal(ordered(finished, tree), direct.read(tree))


def test_killed_and_overlapping_jobs_finish_as_the_same_events(tmp_path, tiny):
    out, chance = tmp_path / "out", random.Random(1)

    def complete():
        return status(out)["complete"] if list(out.glob("*.raw")) else 0

    for ending in signal.SIGKILL, signal.SIGTERM:
        before, endless = complete(), [*tiny, f"--events={ENDLESS}"]
        with started(endless) as one, started([*endless, "--shard=1/2"]) as other:
            wait_until(lambda least=before + 5: complete() > least, one, other)
            time.sleep(chance.uniform(0, 0.1))
            for process in one, other:
                process.send_signal(ending)
                assert process.wait() == (-ending if ending == signal.SIGKILL else 128 + ending)
    found = status(out)
    assert (found["requested"], found["awaiting_finish"]) == (ENDLESS, found["complete"])
    run = spinodal.finish(out)
    assert len(run) == found["complete"]
    assert status(out)["awaiting_finish"] == 0

    leftover, fresh = (out / f"{name}.raw.unfinished" for name in ("dead", "alive"))
    for path in leftover, fresh:
        path.touch()
    os.utime(leftover, (0, 0))
    events = max(run.fluid.ev) + 2
    assert call(tiny, f"--events={events}").returncode == 0
    fresh.unlink()
    spinodal.finish(out)
    assert_undisturbed(out, events)


def test_a_full_disk_damages_nothing(tmp_path, tiny):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    result = subprocess.run(tiny, capture_output=True, text=True, preexec_fn=limit)
    assert (result.returncode, "File too large" in result.stderr) == (1, True)
    assert 0 < status(tmp_path / "out")["complete"] < 10
    assert "out: 1." in call(tiny, "--only", "9,0,9").stdout
    call(tiny)
    spinodal.finish(tmp_path / "out")
    assert_undisturbed(tmp_path / "out", 10)


def test_events_that_run_out_of_memory_are_recorded(tmp_path, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (100_000_000, 100_000_000))

    (tmp_path / "run.json").write_text(json.dumps({"events": 2, "spacing": 0.08}))
    assert subprocess.run(command, preexec_fn=limit).returncode == 1
    found = status(tmp_path / "out")
    assert (found["requested"], found["complete"], found["failed"]) == (2, 0, 2)
    assert found["failures"][1] == {"elab": 3.5, "ev": 1, "cause": "std::bad_alloc"}


def test_a_raw_file_holds_a_thousand_states(tmp_path, tiny):
    misses = TINY | {"projectile": "He", "target": "He", "impact_parameter": 30, "events": 1001}
    (tmp_path / "run.json").write_text(json.dumps(misses))
    call(tiny)
    raw = sorted((tmp_path / "out").iterdir())
    assert [_core.read_raw_header(path).events for path in raw] == [list(range(1000)), [1000]]


def test_raw_files_of_the_first_release_are_finished(tmp_path, tiny):
    call(tiny, "--events", "3")
    [raw] = (tmp_path / "out").iterdir()
    line, rest = raw.read_bytes().split(b"\n", 1)
    index = np.frombuffer(rest, np.uint64, 3 * 4).reshape(3, 4)
    first = {"raw_version": 1, "events": index[:, 0].tolist(), "states": index[:, 1:3].tolist()}
    raw.write_bytes(json.dumps(json.loads(line) | first).encode() + b"\n" + rest[32_000:])
    spinodal.finish(tmp_path / "out")
    assert_undisturbed(tmp_path / "out", 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--events", "-1"], "events = -1"),
        (["--seed", "abc"], "seed"),
        (["--shard", "3/2"], "from 0 to 2"),
        (["--shard", "3"], "--shard 3"),
        (["--only", "1,3"], "from 0 to 2"),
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
    raw.write_bytes(whole.replace(b'"maxwell":"', b'"maxwell":"0', 1))
    assert "checksums of the EoS" in call(command).stderr
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for content in whole[:-1], flipped, whole[:2000], whole[:40], b"":
        raw.write_bytes(content)
        with pytest.raises(ValueError, match=f"{raw.name} is damaged"):
            spinodal.finish(tmp_path / "out")

"""Jobs and workers that are really killed, and a disk that really refuses."""

import os
import random
import resource
import signal
import time

import pytest
from jobs import (
    ENDLESS,
    TINY,
    assert_undisturbed,
    children,
    job,
    visible,
    wait_for_a_file,
    wait_until,
)

import spinodal
from spinodal.runs.status import status


def resume(out):
    events = max(visible(out)) + 3
    spinodal.generate(out, TINY | {"events": events}, workers=1)
    assert_undisturbed(out, events)


def test_a_job_killed_again_and_again_ends_with_the_same_events(tmp_path):
    chance = random.Random(1)
    for ending, workers in [
        (signal.SIGKILL, 1),
        (signal.SIGINT, 2),
        (signal.SIGKILL, 2),
        (signal.SIGTERM, 1),
        (signal.SIGKILL, 1),
    ]:
        with job(tmp_path, ENDLESS, f"--workers={workers}") as process:
            wait_for_a_file(tmp_path, process)
            seen = spinodal.open_run(tmp_path).events
            time.sleep(chance.uniform(0, 0.2))
            os.killpg(process.pid, ending)
            # The workers hold the pipe too, so this also waits for their end.
            errors = process.communicate(timeout=120)[1]
        stored = visible(tmp_path)
        assert {event for _, event in seen} <= set(stored)
        assert process.returncode != 0
        assert "Traceback" not in errors
        if ending != signal.SIGKILL:
            assert "resumes" in errors
            assert not list(tmp_path.glob("*.unfinished"))
    report = status(tmp_path)
    assert (report["requested"], report["complete"], report["failed"]) == (ENDLESS, len(stored), 0)
    resume(tmp_path)


def test_a_full_disk_ends_the_job_and_damages_nothing(tmp_path):
    spinodal.generate(tmp_path, TINY | {"events": 2}, workers=1)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    with job(tmp_path, ENDLESS, "--workers=1", preexec_fn=limit) as process:
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1
    assert f"cannot write to {tmp_path}: File too large" in errors
    assert "Traceback" not in errors
    assert not list(tmp_path.glob("*.unfinished"))
    resume(tmp_path)


def test_the_event_of_a_killed_worker_is_run_again(tmp_path):
    with job(tmp_path, ENDLESS, "--workers=2") as process:
        wait_for_a_file(tmp_path, process)
        victim = children(process)[0]
        os.kill(victim, signal.SIGKILL)
        wait_until(lambda: victim not in children(process), process)
        beyond = max(visible(tmp_path)) + 30
        wait_until(lambda: visible(tmp_path)[beyond : beyond + 1] == [beyond], process)
    assert status(tmp_path)["failed"] == 0


def test_an_event_that_kills_its_workers_is_recorded_and_can_be_rerun_alone(tmp_path):
    spinodal.generate(tmp_path, TINY | {"events": 1}, workers=1)
    with job(tmp_path, 3, "--workers=1") as process:
        crashed = set()
        for _ in range(2):
            [worker] = wait_until(lambda: set(children(process)) - crashed, process)
            os.kill(worker, signal.SIGKILL)
            crashed.add(worker)
        assert "1 of 3 initial states failed" in process.communicate(timeout=300)[1]
    assert process.returncode == 1
    report = status(tmp_path)
    assert (report["requested"], report["complete"], report["failed"]) == (3, 2, 1)
    [failure] = report["failures"]
    assert (failure["elab"], failure["ev"], "signal 9" in failure["cause"]) == (2, 1, True)

    with job(tmp_path, 9, "--only=1") as process:
        assert process.wait(timeout=300) == 0
    assert status(tmp_path)["failures"] == []
    assert_undisturbed(tmp_path, 3)


@pytest.mark.parametrize("name", ["0-of-1", "3-of-7", "copy.0-of-2", ""])
def test_a_dead_job_s_working_file_is_removed(tmp_path, name):
    leftover = tmp_path / f"elab2.0-ev000000005.root.{name}.unfinished".replace("..", ".")
    neighbour = tmp_path / "elab2.0-ev000000001.root.1-of-2.unfinished"
    leftover.write_text("half")
    neighbour.write_text("may be alive")
    spinodal.generate(tmp_path, TINY | {"events": 1}, workers=1, shard="0/2")
    assert list(tmp_path.glob("*.unfinished")) == [neighbour]

"""A real Dask scheduler and real workers, on loopback."""

import json
import sys
from contextlib import ExitStack

import pytest
from jobs import ENDLESS, TINY, assert_undisturbed, job, started, visible, wait_until

import spinodal
from spinodal.runs.status import status


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """Start a scheduler. Yield it, its address, and a function that starts a worker."""
    pytest.importorskip("distributed")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("DASK_LOGGING__DISTRIBUTED", "error")
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(role, *arguments):
            local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", role, *local, *arguments]
            return stack.enter_context(started(command))

        scheduler = start("scheduler", "--port=0", f"--scheduler-file={file}")
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        yield scheduler, address, lambda: start("worker", address, "--no-nanny", "--nthreads=2")


def test_a_killed_worker_changes_no_event(dask, tmp_path):
    _, address, start_worker = dask
    victim = start_worker()

    def replace_the_worker(done, total):
        if done == 10:
            victim.kill()
            start_worker()

    out = tmp_path / "out"
    spinodal.generate(out, TINY | {"events": 40}, scheduler=address, progress=replace_the_worker)
    assert victim.wait() == -9
    assert_undisturbed(out, 40)


def test_a_lost_scheduler_ends_the_job_with_its_events_kept(dask, tmp_path):
    scheduler, address, start_worker = dask
    out = tmp_path / "out"
    with job(out, ENDLESS, f"--scheduler={address}", "--shard=1/2") as process:
        assert any("Waiting for workers" in line for line in process.stderr)
        start_worker()
        seen = wait_until(lambda: visible(out), process)
        scheduler.kill()
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1
    assert f"error: the scheduler at {address} has gone" in errors
    assert set(seen) <= set(visible(out)) <= set(range(1, ENDLESS, 2))
    assert status(out)["failed"] == 0


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[cluster\]'"):
        spinodal.generate(tmp_path / "out", scheduler="tcp://127.0.0.1:8786")
    assert not list(tmp_path.iterdir())

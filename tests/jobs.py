"""Starting and watching jobs, for the tests that stop them."""

import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import awkward as ak
import numpy as np
import uproot

import spinodal

TINY = {"projectile": "C", "target": "C", "elab": 2, "eos": "spinodal", "test_particles": 2}
ENDLESS = 1_000_000

# Checkpoints and new files come so often here that a kill is likely to hit one.
_HASTY = """
import signal, spinodal.cli, spinodal.runs.store as store
# Tests that a shell runs in the background inherit an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
store._FIRST_SECONDS = store._LONGEST_SECONDS = 0.1
store._FILE_STATES = 25
spinodal.cli.main()
"""


@contextmanager
def started(command, **options):
    """Run a process in a group of its own, and kill it at the end if it is still there."""
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, process_group=0, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def job(out, events, *arguments, **options):
    settings = [f"--set={key}={value}" for key, value in TINY.items()]
    words = ["run", f"--out={out}", f"--events={events}", *settings, *arguments]
    return started([sys.executable, "-c", _HASTY, *words], **options)


def wait_until(condition, *processes):
    """Return the condition's first true value. The processes must stay alive until then."""
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return value


def wait_for_a_file(out, process):
    """Wait until a job has begun another file."""
    before = len(list(out.glob("*.root")))
    wait_until(lambda: len(list(out.glob("*.root"))) > before, process)


def children(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(word) for path in lists for word in path.read_text().split()]


def visible(out):
    """Read every ROOT file whole with uproot alone, and return their event numbers."""
    numbers = []
    for path in Path(out).glob("*.root"):
        with path.open("rb") as stream, uproot.open(stream) as file:
            trees = [file[name].arrays(library="np") for name in ("fluid", "samples", "particles")]
        assert all(tree["ev"].tolist() == trees[0]["ev"].tolist() for tree in trees)
        numbers += trees[0]["ev"].tolist()
    assert len(set(numbers)) == len(numbers)
    return sorted(numbers)


def ordered(run, tree):
    entries = run.read(tree)
    return entries[np.lexsort([entries.ev.to_numpy(), entries.elab.to_numpy()])]


@cache
def _undisturbed(events):
    with TemporaryDirectory() as out:
        run = spinodal.generate(out, TINY | {"events": events}, workers=1)
        return {tree: run.read(tree) for tree in run.trees}


def assert_undisturbed(out, events):
    """Assert that a folder has exactly the entries of one job that nothing disturbed."""
    run = spinodal.open_run(out)
    for tree, entries in _undisturbed(-(-events // 100) * 100).items():
        assert ak.array_equal(ordered(run, tree), entries[:events]), tree
    assert not list(Path(out).glob("*.unfinished"))

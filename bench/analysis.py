"""The analyses on as many events as the paper had."""

import importlib.util
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from timing import cpu_seconds, heading, row

from spinodal import _core
from spinodal.runs.event import simulate
from spinodal.runs.folder import open_folder
from spinodal.runs.generate import plan

_STATES = 70_000
_DIFFERENT_STATES = 100


def at_the_papers_size() -> None:
    """Print the pair histogram's rate, and the time and memory of the commands."""
    heading("what", "measured")
    for baryons in 400, 8000:
        momenta = np.random.default_rng(1).normal(0, 0.5, (3, baryons))
        seconds = cpu_seconds(partial(_core.pair_histogram, *momenta), 21)
        rate = baryons * (baryons - 1) / 2 / seconds / 1e9
        row(f"pair histogram of {baryons} baryons", f"{rate:.1f} × 10⁹ pairs/s")

    commands = [["cumulants"]]
    if importlib.util.find_spec("torch"):
        once = ["--epochs=1", "--no-controls", "--workers=1"]
        commands += [["train", f"--model={model}", *once] for model in ("pair-mlp", "image-cnn")]
    with tempfile.TemporaryDirectory() as folder:
        _repeat_events(Path(folder, "run"))
        for command in commands:
            row(f"`{' '.join(command[:3])}` of {2 * _STATES:,} events", _cost(command, folder))


def _repeat_events(out: Path) -> None:
    """Fill a run with copies of a few real events, under new numbers and identities."""
    job = plan({"events": _STATES, "keep": []})
    real = [simulate(json.dumps(job.recipe.settings), 3.5, n) for n in range(_DIFFERENT_STATES)]
    with open_folder(out, job.recipe, job.shard) as folder:
        for event, state in enumerate(np.random.default_rng(1).integers(2**62, size=_STATES)):
            source, identity = real[event % len(real)], {"ev": event, "state_id": state}
            trees = {tree: [e | identity for e in own] for tree, own in source.entries.items()}
            folder.add(replace(source, event=event, entries=trees))


def _cost(command: list[str], folder: str) -> str:
    script = (
        "import atexit; from spinodal.cli import main\n"
        "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1]))\n"
        "main()"
    )
    start = time.perf_counter()
    arguments = [sys.executable, "-c", script, *command, "run", "--json"]
    output = subprocess.run(
        arguments, cwd=folder, check=True, capture_output=True, text=True
    ).stdout
    kilobytes = int(output.splitlines()[1].split()[0])
    return f"{time.perf_counter() - start:.1f} s, {kilobytes / 1000:.0f} MB"

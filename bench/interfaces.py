"""Whole runs through Python, the command line and the executable: time, cores and memory."""

import json
import sys
import sysconfig
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from timing import Job, cpu_seconds, heading, row, run_command, wall_seconds

import spinodal

_SCRIPTS = Path(sysconfig.get_path("scripts"))

_CASES: dict[str, dict[str, Any]] = {
    "default": {"events": 20},
    "1 A GeV": {"events": 20, "elab": 1},
    "10 A GeV": {"events": 6, "elab": 10},
    "b = 7 fm": {"events": 20, "impact_parameter": 7},
    "Ca+Ca": {"events": 60, "projectile": "Ca", "target": "Ca"},
    "dx = 0.1 fm": {"events": 1, "spacing": 0.1},
    "200 test particles": {"events": 8, "test_particles": 200},
}


def cases() -> None:
    """Print the CPU time an evolved event for several settings, with all start-up."""
    heading(
        "CPU time an evolved event (s)",
        "initial states",
        "Python",
        "command line",
        "executable + finish",
    )
    for name, settings in _CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder)
            python = cpu_seconds(partial(spinodal.generate, out / "python", settings, workers=1))
            (out / "run.json").write_text(json.dumps(settings))
            core = run_command(
                [_SCRIPTS / "spinodal-sim", out / "run.json", "--out", out / "raw"]
            ).cpu
            finish = run_command([_SCRIPTS / "spinodal", "finish", out / "raw"]).cpu
        command = _run(settings, 1).cpu
        each = [f"{t / 2 / settings['events']:.2f}" for t in (python, command, core, finish)]
        row(name, settings["events"], each[0], each[1], f"{each[2]} + {each[3]}")


def machine(events: int) -> None:
    """Print start-up times and the gain from a second core."""
    heading("what", "measured")
    row(
        "`spinodal --help`",
        f"{wall_seconds(partial(run_command, [_SCRIPTS / 'spinodal', '--help']), 5):.2f} s",
    )
    row(
        "from the start to one stored event",
        f"{_run({'events': 1, 'eos': 'spinodal'}, 1).wall:.1f} s",
    )

    one, two = (_run({"events": 8 * events}, workers).wall for workers in (1, 2))
    row(f"two cores against one, {8 * events} initial states", f"{one / two:.2f} times")
    fluid = spinodal.Fluid.from_particles(spinodal.initial.cascade(), spacing=0.1)
    model = spinodal.eos.two_phase()
    rounds = [
        [wall_seconds(partial(spinodal.evolve, fluid, model, threads=n)) for n in (1, 2)]
        for _ in range(7)
    ]
    one, two = np.median(rounds, axis=0)
    row("two cores against one, one event at dx = 0.1 fm", f"{one / two:.2f} times")


def memory() -> None:
    """Print how a worker's memory grows with its number of initial states."""
    heading("what", "measured")
    carbon = {"projectile": "C", "target": "C", "eos": "spinodal", "test_particles": 1}
    for name, settings, counts in (
        ("Pb+Pb", {}, (20, 100)),
        ("C+C", carbon, (2000, 10_000)),
    ):
        peaks = ", ".join(f"{_worker_megabytes(settings, n):.0f} MB after {n}" for n in counts)
        row(f"a worker's peak memory, {name}", peaks)


def _run(settings: dict[str, Any], workers: int) -> Job:
    options = [f"--set={key}={value}" for key, value in settings.items()]
    with tempfile.TemporaryDirectory() as out:
        return run_command(
            [_SCRIPTS / "spinodal", "run", f"--out={out}", f"--workers={workers}", *options]
        )


def _worker_megabytes(settings: dict[str, Any], events: int) -> float:
    """Linux's high-water mark of a process that does what a worker does."""
    script = (
        "import sys; from spinodal.runs.event import simulate\n"
        "for event in range(int(sys.argv[2])): simulate(sys.argv[1], 3.5, event)\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    resolved = json.dumps(spinodal.settings.resolve(settings))
    return int(run_command([sys.executable, "-c", script, resolved, str(events)]).output) / 1000

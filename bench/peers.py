"""Other programs on the same problems. None of them is part of this project."""

import importlib.util
import re
import shlex

import numpy as np
from timing import cpu_seconds, run_command, wall_seconds

import spinodal


def athena_rate(command: str | None) -> float | None:
    """Return the cell updates a CPU second that an Athena++ command reports."""
    if command is None:
        return None
    found = re.search(r"zone-cycles/cpu_second = (\S+)", run_command(shlex.split(command)).output)
    if found is None:
        raise ValueError(f"{command} printed no zone-cycles/cpu_second")
    return float(found[1])


def cornelius_microseconds(command: str | None) -> float | None:
    """Return the last number that a command prints: Cornelius's µs for one cut hypercube."""
    return None if command is None else float(run_command(shlex.split(command)).output.split()[-1])


def urqmd_seconds() -> float | None:
    """Return UrQMD's elapsed time for an event, if the extra is installed."""
    if importlib.util.find_spec("chromo") is None:
        return None
    spinodal.initial.urqmd()
    return wall_seconds(lambda: [spinodal.initial.urqmd(event=event) for event in range(10)]) / 10


def frzout_rate(surface: spinodal.Surface, hadrons: int) -> float | None:
    """Return frzout's hadrons a CPU second from these elements, if it is installed.

    It has one temperature and no chemical potential, so the volumes are scaled to give about as
    many hadrons. Building its surface is timed, and building its gas is not.
    """
    if importlib.util.find_spec("frzout") is None:
        return None
    frzout = importlib.import_module("frzout")
    cut = surface.elements
    position = np.column_stack([cut[axis] for axis in "txyz"])
    normal = np.column_stack([cut["dsigma0"], *(-cut[f"dsigma{axis}"] for axis in "xyz")])
    velocity = np.column_stack([cut[f"u{axis}"] / cut["u0"] for axis in "xyz"])
    gas = frzout.HRG(0.150)

    def draw(scale: float) -> int:
        return len(frzout.sample(frzout.Surface(position, scale * normal, velocity), gas))

    scale = hadrons / draw(1)
    return draw(scale) / cpu_seconds(lambda: draw(scale), 21)

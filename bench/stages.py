"""Each stage alone on one core, beside its peer, and the parts of a whole event."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import peers
from timing import cpu_seconds, heading, row

import spinodal
from spinodal.fluid import instruction_sets

#: Counted from the source, for the cells themselves and one Newton step. A multiply-add is two, and
#: a minimum, a division or a square root is one.
_OPERATIONS_A_CELL_UPDATE = 1200


def against_peers(athena: str | None, cornelius: str | None) -> None:
    """Print the rate of the solver, the cascade, the surface finder and the sampler."""
    heading("stage", "spinodal", "peer", "ratio")
    model = spinodal.eos.two_phase()

    x, y, z = np.ix_(*[(np.arange(120) - 59.5) * 0.2] * 3)
    blob = np.exp(-(x**2 + y**2) / (2 * 3.5**2) - z**2 / (2 * 1.5**2))
    box = spinodal.Fluid.from_fields(2.5 * blob, 1.2 * blob)
    peer = peers.athena_rate(athena)
    rates = []
    for kernels in instruction_sets():
        run = partial(spinodal.evolve, box, model, threads=1, kernels=kernels)
        # Athena++ leaves its set-up out too.
        set_up = cpu_seconds(partial(run, until=0), 3)
        start = time.process_time()
        updates = run(until=5.5).cell_updates
        rates.append(updates / (time.process_time() - start - set_up))
        _compare(
            f"solver, 120³ cells, {kernels}",
            "M updates/s",
            rates[-1] / 1e6,
            "Athena++",
            peer and peer / 1e6,
        )

    spinodal.initial.cascade()
    seconds = (
        cpu_seconds(lambda: [spinodal.initial.cascade(event=event) for event in range(100)]) / 100
    )
    peer = peers.urqmd_seconds()
    _compare("cascade", "events/s", 1 / seconds, "UrQMD", peer and 1 / peer)

    t, x, y, z = np.ix_(np.arange(22) * 0.2, *[(np.arange(50) - 24.5) * 0.2] * 3)
    depth = 4 - t - np.sqrt(x**2 + y**2 + z**2)
    ball = np.asfortranarray(0.586 * (1 + 0.05 * depth).transpose(1, 2, 3, 0), "f4").transpose(
        3, 0, 1, 2
    )
    corners = np.lib.stride_tricks.sliding_window_view(depth > 0, (2, 2, 2, 2)).sum(
        axis=(4, 5, 6, 7)
    )
    seconds = cpu_seconds(lambda: spinodal.Surface.from_energy_density(ball, 0.2), 11)
    peer = peers.cornelius_microseconds(cornelius)
    _compare(
        "surface finder, with its search and merging",
        "M cut cells/s",
        np.count_nonzero(corners % 16) / seconds / 1e6,
        "Cornelius",
        peer and 1 / peer,
    )

    surface = spinodal.evolve(
        spinodal.Fluid.from_particles(spinodal.initial.cascade()), model
    ).surface
    count = int((~spinodal.sample(surface, 20).spectator).sum())
    fresh = [spinodal.Surface.from_elements(surface.elements, surface.charges) for _ in range(21)]
    seconds = cpu_seconds(lambda: spinodal.sample(fresh.pop(), 20), 21)
    peer = peers.frzout_rate(surface, count)
    _compare(
        "sampler, 20 test particles, with set-up",
        "M hadrons/s",
        count / seconds / 1e6,
        "frzout",
        peer and peer / 1e6,
    )

    matrix = np.ones((2000, 2000), "f4")
    peak = 2 * len(matrix) ** 3 / cpu_seconds(lambda: matrix @ matrix, 5)
    solver = rates[0] * _OPERATIONS_A_CELL_UPDATE
    _compare("the solver's arithmetic", "Gflop/s", solver / 1e9, "a matrix product", peak / 1e9)


def whole_event(events: int) -> None:
    """Print the CPU time of a default run, and of its stages, for each evolved event."""
    spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        spent[name] += time.process_time() - start

    models = spinodal.eos.partners()
    with tempfile.TemporaryDirectory() as folder:
        spinodal.generate(folder, {"events": 1}, workers=1)
    for event in range(events):
        with stage("cascade, shared by the partners"):
            start = spinodal.initial.cascade(event=event)
        with stage("smearing, shared by the partners"):
            fluid = spinodal.Fluid.from_particles(start)
        for model in models:
            with stage("fluid and surface"):
                surface = spinodal.evolve(fluid, model, image_time=3, threads=1).surface
            with stage("samples at 1 and 20 test particles"):
                samples = [spinodal.sample(surface, tests) for tests in (1, 20)]
            with stage("expected budget and rapidities"):
                spinodal.sampling.expectation(surface)
            with stage("decays"):
                finals = [spinodal.decay(sample) for sample in samples]
            with stage("features"):
                for final in finals:
                    spinodal.features.histograms(final)
    with tempfile.TemporaryDirectory() as folder:
        total = cpu_seconds(lambda: spinodal.generate(folder, {"events": events}, workers=1))

    heading("one evolved event", "CPU time (ms)")
    spent["these stages together"] = sum(spent.values())
    for name, seconds in (*spent.items(), ("**a separate run, with its tables and files**", total)):
        row(name, f"{1000 * seconds / events / len(models):.0f}")


def _compare(stage: str, unit: str, ours: float, peer: str, theirs: float | None) -> None:
    beside = (
        (f"{peer}: {theirs:.3g}", f"{ours / theirs:.3g}") if theirs else (f"{peer}: not timed", "")
    )
    row(stage, f"{ours:.3g} {unit}", *beside)

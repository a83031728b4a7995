"""The picture of one collision under both equations of state."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from spinodal import _core, eos, initial
from spinodal.features import RAPIDITY_EDGES
from spinodal.fluid import Fluid, evolve
from spinodal.plots import COLOURS
from spinodal.runs.reader import Run
from spinodal.snapshot import Snapshot

_TIMES = [0.0, 1.6, 3.0]
_TITLES = {"spinodal": "Spinodal EoS", "maxwell": "Maxwell partner"}
_COLOURS = dict(zip(_TITLES, COLOURS, strict=False))


def draw(run: Run, path: Path) -> None:
    """Evolve a run's first event again for its snapshots, and draw them beside its hadrons."""
    elab = run.settings["elab"][0]
    fluid = Fluid.from_particles(initial.cascade(elab=elab, seed=run.settings["seed"]))
    figure = Figure(figsize=(12, 5.8), layout="constrained")
    figure.suptitle(f"One head-on Pb+Pb collision at {elab:g} A GeV, evolved twice")
    halves = figure.add_gridspec(1, 2, width_ratios=[2.7, 1])
    maps, curves = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    panels = maps.subplots(2, len(_TIMES), sharex=True, sharey=True)
    moments, spectra = curves.subplots(2)

    for row, model in zip(panels, eos.partners(), strict=True):
        history = evolve(fluid, model, snapshots=_TIMES)
        for panel, snapshot in zip(row, history.snapshots, strict=True):
            mesh = draw_peak_density(panel, snapshot)
        row[0].set_ylabel(f"{_TITLES[model.name]}\ny (fm)")

        style = {"color": _COLOURS[model.name], "label": _TITLES[model.name]}
        seventh = history.records["moments"][:, 7]
        moments.semilogy(history.records["time"], seventh / seventh[0], **style)
        samples = run.samples[(run.samples.eos == model.name) & (run.samples.ev == 0)]
        largest = samples[int(np.argmax(samples.test_p))]
        per_unit = largest.rapidity_baryons.to_numpy() / largest.test_p / np.diff(RAPIDITY_EDGES)
        spectra.stairs(per_unit, RAPIDITY_EDGES, **style)

    for panel in panels[-1]:
        panel.set_xlabel("x (fm)")
    maps.colorbar(mesh, ax=panels, label="highest baryon density along the beam (ρ/ρs)")
    moments.set(xlabel="t (fm/c)", ylabel="clumping, M₇(t)/M₇(0)")
    moments.legend(frameon=False, ncols=2, fontsize="small", loc=(-0.1, 1.02))
    spectra.set(xlabel="rapidity", ylabel="final baryons, dN/dy", xlim=(-2, 2))
    figure.savefig(path, dpi=110)


def draw_peak_density(panel: Axes, snapshot: Snapshot) -> QuadMesh:
    """Draw the highest baryon density along the beam, in units of ρs."""
    peak = snapshot.baryon_density.max(axis=2).T / _core.saturation_density
    mesh = panel.pcolormesh(snapshot.x, snapshot.y, peak, vmin=0, vmax=11, cmap="inferno")
    panel.set(xlim=(-7, 7), ylim=(-7, 7), aspect="equal", facecolor="black")
    panel.text(-6.5, 6.4, f"t = {snapshot.time:.3g} fm/c", color="white", va="top")
    return mesh

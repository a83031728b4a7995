"""One collision under both equations of state, as a film."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import PillowWriter
from matplotlib.figure import Figure

from spinodal import eos, initial
from spinodal.demo import draw_peak_density
from spinodal.fluid import EVOLUTION_KEYS, SMEARING_KEYS, Fluid, evolve

_TIMES = np.arange(26) * 0.2


def animate(settings: dict[str, Any], path: Path) -> None:
    """Evolve a run's first event again, and write a GIF."""
    start = initial.cascade(**settings)
    fluid = Fluid.from_particles(start, **{key: settings[key] for key in SMEARING_KEYS})
    own = {key: settings[key] for key in EVOLUTION_KEYS}
    models = eos.partners()
    figure = Figure(figsize=(8.4, 4.2), layout="compressed")
    panels = figure.subplots(1, 2, sharey=True)
    writer = PillowWriter(fps=5)
    with writer.saving(figure, path, dpi=85):
        for time in _TIMES:
            for panel, model in zip(panels, models, strict=True):
                # An evolution for each frame, since all snapshots at once would take 5 GB.
                [snapshot] = evolve(fluid, model, until=time, snapshots=[time], **own).snapshots
                panel.clear()
                mesh = draw_peak_density(panel, snapshot)
                panel.set(title=model.name, xlabel="x (fm)")
            panels[0].set_ylabel("y (fm)")
            if time == 0:
                figure.colorbar(mesh, ax=panels, label="highest density along the beam (ρ/ρs)")
                # The first frame's layout holds for all.
                figure.draw_without_rendering()
                figure.set_layout_engine("none")
            writer.grab_frame()

"""Figures as data, which is drawn and also written out as numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from spinodal.tables import write_csv

#: For the first and the second equation of state, then for others. Colour-blind eyes tell them
#: apart.
COLOURS = ("#c2401f", "#27649e", "#2a9d6f", "#d9a400", "#8e5aa8", "#56b4e9")
GREY = "#666666"

# In points: the width that staggered curves share.
_STAGGER = 6


@dataclass(frozen=True, eq=False)
class Curve:
    """Measured points, or a reference line. `style` is a format of Matplotlib's ``plot``."""

    label: str
    x: ArrayLike
    y: ArrayLike
    error: ArrayLike | None = None
    reference: bool = False
    style: str = "o"
    colour: str | None = None
    hollow: bool = False


@dataclass(eq=False)
class Plot:
    """Curves over common axes. `log` names the logarithmic ones: "x", "y" or "xy"."""

    x_label: str
    y_label: str
    curves: list[Curve] = field(default_factory=list)
    log: str = ""
    title: str = ""
    #: The value of y that means no effect, for a faint line.
    level: float | None = None
    #: Whether to shift the curves a little sideways, so that their error bars stand apart.
    staggered: bool = False

    def draw(self, axes: Axes) -> None:
        """Draw the curves."""
        drawn = [_draw_curve(axes, curve) for curve in self.curves]
        if self.level is not None:
            axes.axhline(self.level, c="0.75", lw=0.8, zorder=0)
        axes.set(xlabel=self.x_label, ylabel=self.y_label, title=self.title)
        axes.minorticks_on()
        axes.tick_params(which="both", direction="in", top=True, right=True)
        for name in self.log:
            axes.set(**{f"{name}scale": "log"})
            axis = getattr(axes, f"{name}axis")
            low, high = axis.get_data_interval()
            if high < 100 * low:
                axis.set(major_locator=LogLocator(subs=(1, 2, 3, 4, 6)))
                axis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        if "x" not in self.log and all(np.asarray(c.x).dtype.kind == "i" for c in self.curves):
            axes.xaxis.set_major_locator(MaxNLocator("auto", steps=(1, 2, 5, 10), integer=True))
        barred = [artists for artists in drawn if artists and self.staggered]
        for place, artists in enumerate(barred):
            shift = _STAGGER * ((place + 0.5) / len(barred) - 0.5)
            offset = ScaledTranslation(shift / 72, 0, axes.figure.dpi_scale_trans)
            for artist in artists:
                artist.set_transform(axes.transData + offset)

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield the curve, x, y and error of each point."""
        for curve in self.curves:
            errors = np.broadcast_to(np.asarray(curve.error), np.shape(curve.y))
            for point in zip(np.ravel(curve.x), np.ravel(curve.y), errors, strict=True):
                yield curve.label, *point


def _draw_curve(axes: Axes, curve: Curve) -> list[Artist]:
    """Return the parts of a curve of points. The error of a bare line is a band."""
    x, y = np.asarray(curve.x), np.asarray(curve.y)
    if curve.reference:
        style = "-" if curve.style == "o" else curve.style
        axes.plot(x, y, style, c=curve.colour or "0.25", lw=1, label=curve.label, zorder=3)
        return []
    if curve.error is not None and not curve.style.strip("-:"):
        [line] = axes.plot(x, y, curve.style, c=curve.colour, label=curve.label)
        error = np.asarray(curve.error)
        axes.fill_between(x, y - error, y + error, color=line.get_color(), alpha=0.25, lw=0)
        return []
    faint = curve.style == "."
    return axes.errorbar(
        *(x, y, curve.error),
        fmt=curve.style,
        color=curve.colour,
        markerfacecolor="white" if curve.hollow else None,
        markersize=3 if faint else 4.5,
        linewidth=1.1,
        alpha=0.35 if faint else 1,
        label=curve.label,
    ).get_children()


@dataclass(eq=False)
class Map:
    """Values over a square of the transverse plane, indexed ``[x, y]``."""

    title: str
    values: ArrayLike
    #: Half the square's side, in fm.
    reach: float
    #: Pixels to draw a line around.
    outline: ArrayLike | None = None
    signed: bool = False

    def draw(self, axes: Axes) -> None:
        """Draw the values with their colour scale."""
        values = np.asarray(self.values).T
        extent = (-self.reach, self.reach, -self.reach, self.reach)
        # A few pixels of a signed map would otherwise leave all others white.
        top = float(np.percentile(np.abs(values), 99.5 if self.signed else 100)) or 1
        colours, bottom, line = ("RdBu_r", -top, "black") if self.signed else ("inferno", 0, "cyan")
        image = axes.imshow(values, colours, vmin=bottom, vmax=top, origin="lower", extent=extent)
        if self.outline is not None and np.any(self.outline):
            inside = np.asarray(self.outline, float).T
            axes.contour(inside, [0.5], colors=line, linewidths=0.7, origin="lower", extent=extent)
        axes.set(xlabel="x (fm)", ylabel="y (fm)", title=self.title)
        axes.locator_params(nbins=4)
        axes.figure.colorbar(image, ax=axes, shrink=0.85, extend="both" if self.signed else None)

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield a curve for each y."""
        values = np.asarray(self.values)
        centres = ((np.arange(len(values)) + 0.5) / len(values) * 2 - 1) * self.reach
        for (i, j), value in np.ndenumerate(values):
            yield f"y = {centres[j]:.2f} fm", round(centres[i], 6), value, None


Panel = Plot | Map


def figure_of(*panels: Panel, columns: int = 2) -> Figure:
    """Draw panels in rows, under one legend."""
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    width, height = (5.6, 4.2) if len(panels) == 1 else (4.6, 3.6) if columns < 3 else (3.9, 3.2)
    # A user's name for an equation of state may hold dollar signs.
    with rc_context({"text.parse_math": False, "axes.titlesize": "medium"}):
        figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
        entries: dict[str, Artist] = {}
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            panel.draw(axes)
            if len(panels) > 1:
                axes.set_title(f"({ascii_lowercase[place - 1]})", loc="left", weight="bold")
            handles, labels = axes.get_legend_handles_labels()
            entries |= dict(zip(labels, handles, strict=True))
        if entries:
            figure.legend(
                *(entries.values(), entries.keys()),
                loc="outside upper center",
                ncols=2 * columns,
                frameon=False,
            )
    return figure


def save(stem: Path, panels: Sequence[Panel], columns: int = 2, *, pdf: bool = False) -> None:
    """Write a figure as ``stem.png``, if wanted as ``stem.pdf``, and its numbers as CSV."""
    figure = figure_of(*panels, columns=columns)
    figure.savefig(f"{stem}.png", dpi=130)
    if pdf:
        # Journals refuse the default Type 3 fonts.
        with rc_context({"pdf.fonttype": 42}):
            figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    rows = (
        (place, panel.title, *row) for place, panel in enumerate(panels, 1) for row in panel.rows()
    )
    write_csv(Path(f"{stem}.csv"), ["panel", "title", "curve", "x", "y", "error"], rows)

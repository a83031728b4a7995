"""A scan's results as rows, tables and figures."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from rich.table import Table
from rich.text import Text

from spinodal import plots
from spinodal.analysis.counting import Window
from spinodal.analysis.estimators import Cumulants
from spinodal.analysis.fluctuations import VOLUMES, Method, Reach, Scan, Volume, reach
from spinodal.analysis.uncertain import Uncertain, UndeterminedError
from spinodal.estimate import Estimate
from spinodal.plots import Curve, Plot
from spinodal.tables import write_csv

RATIOS = {"K2/K1": (2, 1), "K3/K2": (3, 2), "K4/K2": (4, 2)}
ENERGY_LABEL = "beam energy (A GeV)"


@dataclass(frozen=True)
class Case:
    """What a row of results is about."""

    eos: str
    elab: float
    window: Window
    species: str
    test_particles: float
    volume: Volume
    method: Method

    @property
    def is_shown(self) -> bool:
        """Tables and figures show expected values only where nothing can be sampled."""
        return self.method != "expected" or math.isinf(self.test_particles)


class Report:
    """Everything that a scan can tell. What its events leave open is named in `notes`."""

    def __init__(self, scan: Scan, pair: Sequence[str] | None = None) -> None:
        self.scan = scan
        names = scan.events.names
        self._pair = scan.events.pair(pair) if pair or len(names) == 2 else None
        #: The name under which the first class less the second is listed.
        self.difference = " − ".join(self._pair or ())
        self.results: dict[Case, dict[str, Estimate]] = {}
        self.states: dict[Case, int] = {}
        self.reaches: dict[Case, dict[str, Reach]] = {}
        self.notes = list(scan.events.notes)
        if len(names) == 1:
            self.notes.append(f"There is only {names[0]}, so there is no difference.")
        elif not self._pair:
            self.notes.append("Choose two of the equations of state for their difference.")
        known = len(self.notes)
        for case in self._cases():
            self._add(case)
        #: The window of the tables and of the figures against energy.
        self.window = min(scan.windows, key=lambda w: abs(w.high - w.low - 1))
        if not self.results:
            raise UndeterminedError(self.notes[known])

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each number with what it is about. Infinitely many test particles are "inf"."""
        for case, quantities in self.results.items():
            about = asdict(case) | {"y_min": case.window.low, "y_max": case.window.high}
            del about["window"]
            if math.isinf(case.test_particles):
                about["test_particles"] = "inf"
            for name, (value, error) in quantities.items():
                found = self.reaches.get(case, {}).get(name)
                yield about | {
                    "states": self.states[case],
                    "quantity": name,
                    "value": value,
                    "error": error,
                    "pairs_for_3_sigma": found and math.ceil(found.paired),
                    "events_for_3_sigma": found and math.ceil(found.single),
                    "is_lower_limit": found and found.at_least,
                }

    def tables(self) -> Iterator[Table]:
        """Yield the ratios in one window, for each energy and species."""
        for elab, species in product(self.scan.events.values("elab"), self.scan.species):
            table = Table(title=f"{species} in {self.window}{_at(elab)}", box=None, pad_edge=False)
            for title in ("", "N", "volume", *RATIOS):
                table.add_column(title, justify="right" if title else "left", overflow="fold")
            for case, found in self.results.items():
                about = case.elab, case.species, case.window
                if case.is_shown and about == (elab, species, self.window):
                    name = "difference" if case.eos == self.difference else _label(case)
                    labels = [name, f"{case.test_particles:g}".replace("inf", "∞"), case.volume]
                    table.add_row(*map(Text, labels), *(str(found.get(r, "none")) for r in RATIOS))
                    if needs := self.reaches.get(case):
                        cells = (str(needs.get(ratio, "none")) for ratio in RATIOS)
                        table.add_row(" 3σ takes", "", "", *cells, style="dim")
            if table.rows:
                yield table

    def plot(self, quantity: str, against: str, **fixed: Any) -> Plot:
        """Draw a quantity against "window" or "elab", for the cases with the `fixed` fields."""
        lines: dict[Case, list[tuple[float, float, float]]] = {}
        for case, found in self.results.items():
            if quantity not in found or any(getattr(case, k) != v for k, v in fixed.items()):
                continue
            is_difference = case.eos == self.difference
            if is_difference == ("eos" in fixed) and ("method" in fixed or case.is_shown):
                x = case.elab if against == "elab" else case.window.high - case.window.low
                line = replace(case, elab=0, window=self.window)
                lines.setdefault(line, []).append((x, *found[quantity]))
        with_n = "test_particles" not in fixed
        curves = [self._curve(case, sorted(points), with_n) for case, points in lines.items()]
        label = quantity.translate(str.maketrans("1234", "₁₂₃₄"))
        plot = Plot("width of the rapidity window, Δy", label, curves, staggered=True)
        plot.level = 0 if "eos" in fixed else None
        if against == "elab":
            plot.x_label, plot.log = ENERGY_LABEL, "x" * all(self.scan.events.values("elab"))
        return plot

    def write(self, out: Path) -> None:
        """Write ``cumulants.csv`` and the figures into a folder."""
        out.mkdir(parents=True, exist_ok=True)
        rows = list(self.rows())
        write_csv(out / "cumulants.csv", list(rows[0]), (list(row.values()) for row in rows))
        energies = self.scan.events.values("elab")
        for species in self.scan.species:
            for elab in energies:
                stem = f"{species}-{elab:g}-window" if elab else f"{species}-window"
                self._draw(out / stem, "window", species=species, elab=elab)
            if len(energies) > 1:
                self._draw(out / f"{species}-energy", "elab", species=species, window=self.window)

    def _draw(self, stem: Path, against: str, **fixed: Any) -> None:
        panels = []
        kinds: list[dict[str, Any]] = [{"volume": volume} for volume in self._volumes()]
        kinds += [{"volume": "fixed", "eos": self.difference}] if self._pair else []
        for kind, ratio in product(kinds, RATIOS):
            plot = self.plot(ratio, against, **fixed, **kind)
            plot.title = ("difference, " if "eos" in kind else "") + VOLUMES[kind["volume"]]
            panels += [plot] if plot.curves else []
        if panels:
            plots.save(stem, panels, columns=3)

    def _curve(self, case: Case, points: list[tuple[float, float, float]], with_n: bool) -> Curve:
        x, y, error = np.transpose(points)
        numbers = [*self.scan.events.values("test_p"), math.inf]
        place = numbers.index(case.test_particles)
        line = "-" if math.isinf(case.test_particles) else (":", "--", "-.")[place % 3]
        label = _label(case) + with_n * f", N = {case.test_particles:g}".replace("inf", "∞")
        if case.method == "binomial":
            return Curve(label, x, y, reference=True, style=line, colour=plots.GREY)
        names = dict.fromkeys([*(self._pair or ()), *self.scan.events.names, self.difference])
        number, style = list(names).index(case.eos), "os^Dv"[place % 5] + line
        colour = plots.COLOURS[number % len(plots.COLOURS)]
        return Curve(label, x, y, error, style=style, colour=colour, hollow=number == 1)

    def _volumes(self) -> list[Volume]:
        return ["raw", "fixed", "binned"] if self.scan.centrality else ["raw", "fixed"]

    def _cases(self) -> Iterator[Case]:
        events = self.scan.events
        for elab, species, window in product(
            events.values("elab"), self.scan.species, self.scan.windows
        ):
            kinds: list[tuple[float, Method]] = [(n, "sampled") for n in events.values("test_p")]
            if self.scan.offers_expected(species):
                kinds += [(n, "expected") for n in (*events.values("test_p"), math.inf)]
            for (n, method), volume in product(kinds, self._volumes()):
                yield Case("", elab, window, species, n, volume, method)

    def _add(self, case: Case) -> None:
        found = {eos: self._measure(replace(case, eos=eos)) for eos in self.scan.events.names}
        if self._pair and all(found[eos] for eos in self._pair):
            first, second = (found[eos] for eos in self._pair)
            both = replace(case, eos=self.difference)
            shared = [name for name in first if name in second]
            self.results[both] = {k: (first[k] - second[k]).estimate() for k in shared}
            self.states[both] = self.states[replace(case, eos=self._pair[0])]
            self.reaches[both] = {}
            for name in shared if case.method == "sampled" else ():
                with self._noting():
                    self.reaches[both][name] = reach(first[name], second[name], self.states[both])
        measured = [eos for eos in self._pair or self.scan.events.names if found[eos]]
        if case.method == "sampled" and measured:
            self._measure(replace(case, eos=measured[-1], method="binomial"))

    def _measure(self, case: Case) -> dict[str, Uncertain]:
        quantities: dict[str, Uncertain] = {}
        with self._noting():
            cumulants = self.scan.cumulants(**vars(case))
            quantities = _quantities(cumulants)
            self.results[case] = {name: found.estimate() for name, found in quantities.items()}
            self.states[case] = cumulants.groups
            if missing := [name for name in RATIOS if name not in quantities]:
                raise UndeterminedError(
                    f"{case.species} in {case.window} give {missing[0]} the denominator zero"
                )
        return quantities

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except UndeterminedError as error:
            if (note := f"{str(error)[0].upper()}{str(error)[1:]}.") not in self.notes:
                self.notes.append(note)


def _quantities(cumulants: Cumulants) -> dict[str, Uncertain]:
    found = {f"K{n}": cumulants[n - 1] for n in range(1, 5)}
    found |= {k: cumulants.ratio(a, b) for k, (a, b) in RATIOS.items() if cumulants.value[b - 1]}
    if math.isfinite(cumulants.test_particles):
        factorial = cumulants.factorial()
        found |= {f"C{n}": factorial[n - 1] for n in range(1, 5)}
    return found


def _label(case: Case) -> str:
    return "binomial" if case.method == "binomial" else case.eos


def _at(elab: float) -> str:
    return f" at {elab:g} A GeV" if elab else ""

"""The distribution of Δp between baryons, and how much of its change energy could explain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from spinodal import hadrons
from spinodal.analysis.events import Events, Rows, Source, load
from spinodal.analysis.uncertain import Uncertain, UndeterminedError
from spinodal.arrays import Floats
from spinodal.estimate import Estimate
from spinodal.features import PAIR_CENTRES, PAIR_EDGES
from spinodal.particles import PROTON
from spinodal.plots import COLOURS, Curve, Plot
from spinodal.sampling import EnergyTerms

_WIDTH = PAIR_EDGES[1]


@dataclass(frozen=True)
class BudgetBound:
    """The first class less the second. Shifts are relative changes of the mean Δp."""

    #: The booked energy terms, in GeV an event.
    energy: Estimate
    #: The sampled hadrons' energy, which also has any error of the surface.
    hadron_energy: Estimate
    #: If all of the booked energy went into the baryons' momenta.
    possible_shift: Estimate
    measured_shift: Estimate
    #: The relative change of ⟨Δp²⟩/⟨Δp⟩², which no stretching of the momenta can cause.
    shape_change: Estimate
    #: With which such a shift, two errors larger, would tell one event's class by its mean Δp.
    possible_accuracy: float


class PairSpectra:
    """The mean dN/dΔp of two classes, normalised to one pair. Errors keep the pairing."""

    def __init__(
        self,
        sources: Source | Sequence[Source],
        eos: Sequence[str] | None = None,
        elab: float | None = None,
        test_particles: int | None = None,
    ) -> None:
        self._events = events = load(sources)
        self.names = events.pair(eos)
        self._elab = events.only("elab", elab)
        n = events.only("test_p", test_particles)
        self.spectra: list[Uncertain] = []
        for name in self.names:
            rows = events.select(name, self._elab, n)
            if not rows.size:
                raise UndeterminedError(f"there are no such events of {name}")
            shares = _pair_shares(events, rows)
            states = events.tables["samples"]["state"][rows]
            self.spectra.append(events.blocks.mean(states, shares / _WIDTH))
        means = shares @ PAIR_CENTRES
        if not means.any():
            raise UndeterminedError(f"no event of {name} has two baryons")
        self._spread = float(means.std() / means.mean())

    def budget_bound(self) -> BudgetBound:
        """Stretch all momenta by δ: that costs δ Σ p²/E, and shifts every Δp by δ."""
        return self._bound

    @cached_property
    def _bound(self) -> BudgetBound:
        events, energies = self._events, []
        for name in self.names:
            if not (rows := events.select(name, self._elab, None)).size:
                raise UndeterminedError("only a run has an energy budget")
            fluid = events.tables["fluid"][rows]
            terms = sum(events.column("fluid", f"{t}_energy", rows) for t in EnergyTerms._fields)
            both = np.stack([terms, events.column("fluid", "hadron_energy", rows)], axis=1)
            energies.append(events.blocks.mean(fluid["state"], both))
        energy, sampled = ((energies[0] - energies[1])[k] for k in (0, 1))
        # ⟨Δp²⟩ = ⟨p²⟩/2, and ⟨p²/E⟩ ≈ ⟨p²⟩²/⟨p²E⟩, with ⟨p⁴⟩ = 5⟨p²⟩²/3 as for a Gaussian.
        square = 2 * np.average(PAIR_CENTRES**2, weights=self.spectra[1].value)
        typical_energy = np.sqrt(hadrons.find(PROTON).mass ** 2 + 5 * square / 3)
        cost = fluid["participants"].mean() * square / typical_energy
        possible = (energy * (1 / cost)).estimate()
        (first, first_shape), (second, second_shape) = map(_mean_and_shape, self.spectra)
        separation = (abs(possible.value) + 2 * possible.error) / (self._spread or np.inf)
        return BudgetBound(
            energy.estimate(),
            sampled.estimate(),
            possible,
            ((first - second) / second).estimate(),
            ((first_shape - second_shape) / second_shape).estimate(),
            NormalDist().cdf(separation / 2),
        )

    def panels(self) -> list[Plot]:
        """Draw both spectra and their relative difference, as in the paper's figure 5."""
        both = Plot("Δp (GeV)", "dN/dΔp for one pair (1/GeV)")
        for name, spectrum, style, colour in zip(
            self.names, self.spectra, ("-", "--"), COLOURS, strict=False
        ):
            both.curves += [
                Curve(name, PAIR_CENTRES, spectrum.value, spectrum.error, False, style, colour)
            ]
        first, second = self.spectra
        filled = second.value > 1e-3 * second.value.max()
        change = (first - second)[filled] / second[filled] * 100
        x = PAIR_CENTRES[filled]
        relative = Plot("Δp (GeV)", f"{self.names[0]} over {self.names[1]}, less one (%)", level=0)
        relative.curves += [
            Curve("measured", x, change.value, change.error, False, "-", COLOURS[2])
        ]
        if self._events.runs:
            stretch = self.budget_bound().possible_shift.value
            effect = (
                -np.gradient(PAIR_CENTRES * second.value, _WIDTH)[filled] / second.value[filled]
            )
            relative.curves += [
                Curve("most from the energy terms", x, 100 * stretch * effect, reference=True)
            ]
        return [both, relative]


def _mean_and_shape(spectrum: Uncertain) -> tuple[Uncertain, Uncertain]:
    sums = spectrum.mapped(lambda values: values @ np.vander(PAIR_CENTRES, 3, increasing=True))
    mean = sums[1] / sums[0]
    return mean, sums[2] / sums[1] / mean


def _pair_shares(events: Events, rows: Rows) -> Floats:
    counts = events.column("samples", "pair_histogram", rows)
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares

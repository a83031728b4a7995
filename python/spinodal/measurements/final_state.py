"""The final hadrons, untuned, beside UrQMD run to its end and beside measured data."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from spinodal import eos, initial
from spinodal.arrays import Floats
from spinodal.decays import decay
from spinodal.fluid import Fluid, evolve
from spinodal.measurements.findings import Findings
from spinodal.particles import PROTON, Particles
from spinodal.plots import Curve, Plot
from spinodal.sampling import sample
from spinodal.settings import checked
from spinodal.surface import Surface
from spinodal.validation.ensemble import Ensemble, estimate

ENERGIES = [2.0, 4.0, 6.0, 8.0]

#: Experiments count the Σ⁰ with the Λ that it decays to.
_YIELDS = {"π⁺": [211], "π⁻": [-211], "K⁺": [321], "K⁻": [-321], "Λ": [3122, 3212], "p": [PROTON]}
_QUANTITIES = [*_YIELDS, "p: dN/dy at y = 0", "p: ⟨p_T⟩ (GeV)", "π⁺: ⟨p_T⟩ (GeV)"]
_RAPIDITY_EDGES = np.linspace(-2.2, 2.2, 23)
#: By then every resonance of UrQMD has decayed.
_END_TIME = 500.0

#: Central Au+Au at 11.6 A GeV/c from the AGS, as listed by github.com/vlvovch/Thermal-FIST.
_AGS = {"participants": "363 ± 10", "π⁺": "133.7 ± 9.9", "K⁺": "23.7 ± 2.9", "Λ": "18.1 ± 1.9"}
#: STAR, HEPData ins1981670: central Au+Au at 3 GeV, protons in -0.5 < y < 0 and 0.4 < p_T < 2 GeV.
_STAR_KURTOSIS = "−0.85 ± 0.09 ± 0.82"
#: About the 5% most central collisions.
_CENTRAL_GOLD = {"projectile": "Au", "target": "Au", "impact_parameter": (0, 3.4)}
_SAMPLES = 400


def against_urqmd(ensemble: Ensemble) -> Findings:
    """Yields and spectra of head-on Pb+Pb without its spectators, and the partners' radial flow."""
    initial.require_urqmd()

    def fluid_event(elab: float, event: int) -> list[list[float]]:
        surfaces = _surfaces(initial.cascade(elab, event=event))
        return [[*_observe(_final(s, 100, event)), _radial_speed(s)] for s in surfaces]

    def urqmd_event(elab: float, event: int) -> list[float]:
        records, _ = initial.run_urqmd(checked({"elab": elab}), event, _END_TIME)
        return _observe(Particles.from_records(records))

    # Indexed [energy][quantity][event].
    spinodal, maxwell = np.transpose(
        [ensemble.rows(partial(fluid_event, e)) for e in ENERGIES], (2, 0, 3, 1)
    )
    urqmd = np.array([ensemble.rows(partial(urqmd_event, elab)).T for elab in ENERGIES])

    findings = Findings()
    header = ["E_lab (A GeV)", *(f"{elab:g}" for elab in ENERGIES)]
    findings.add_table(
        header,
        (
            [f"{name}, {source}", *map(estimate, values[:, index])]
            for index, name in enumerate(_QUANTITIES)
            for source, values in (("fluid", spinodal), ("UrQMD", urqmd))
        ),
    )
    flows: list[Sequence[object]] = [
        ["⟨v_T⟩ on the surface, spinodal", *map(estimate, spinodal[:, -1])]
    ]
    for name, index in ("⟨v_T⟩", -1), ("p: ⟨p_T⟩", _QUANTITIES.index("p: ⟨p_T⟩ (GeV)")):
        excess = spinodal[:, index] / maxwell[:, index] - 1
        flows.append(
            [f"{name}, spinodal over Maxwell (%)", *(estimate(e).percent() for e in excess)]
        )
    findings.add_table(header, flows)

    plot = Plot("rapidity", "protons, dN/dy")
    centres = (_RAPIDITY_EDGES[1:] + _RAPIDITY_EDGES[:-1]) / 2
    bins = slice(len(_QUANTITIES), len(_QUANTITIES) + len(centres))
    for index in 0, -1:
        plot.curves += [
            Curve(f"fluid, {ENERGIES[index]:g} A GeV", centres, spinodal[index, bins].mean(axis=1)),
            Curve(
                "UrQMD" if index else "", centres, urqmd[index, bins].mean(axis=1), reference=True
            ),
        ]
    findings.plots.append(plot)
    return findings


def against_data(ensemble: Ensemble) -> Findings:
    """Central Au+Au with the spinodal EoS: yields at the AGS, and STAR's proton kurtosis."""

    def ags_event(event: int) -> list[float]:
        [surface] = _surfaces(initial.cascade(10.7, None, event, **_CENTRAL_GOLD), 1)
        found = dict(zip(_QUANTITIES, _observe(_final(surface, 20, event)), strict=False))
        found["participants"] = surface.charges.baryon_number
        return [found[name] for name in _AGS]

    def star_event(event: int) -> list[float]:
        [surface] = _surfaces(initial.cascade(None, None, event, sqrt_s=3.0, **_CENTRAL_GOLD), 1)
        row = [float(surface.charges.baryon_number)]
        for number in range(_SAMPLES):
            protons = _final(surface, 1, event * _SAMPLES + number)
            protons = protons[(protons.pdgcode == PROTON) & ~protons.spectator]
            y, pt = protons.rapidity, np.hypot(protons.px, protons.py)
            row.append(((y > -0.5) & (y < 0) & (pt > 0.4) & (pt < 2)).sum())
        return row

    findings = Findings()
    ags = ensemble.rows(ags_event)
    rows: list[Sequence[object]] = [
        [f"AGS: {name}", estimate(values), data]
        for (name, data), values in zip(_AGS.items(), ags.T, strict=True)
    ]
    rows.append(
        ["STAR: K₄/K₂ of protons", estimate(ensemble.rows(star_event), _kurtosis), _STAR_KURTOSIS]
    )
    findings.add_table(["", "model", "measured"], rows)
    return findings


def _surfaces(start: Particles, models: int = 2) -> list[Surface]:
    fluid = Fluid.from_particles(start)
    return [evolve(fluid, model, threads=1).surface for model in eos.partners()[:models]]


def _final(surface: Surface, test_particles: int, seed: int) -> Particles:
    return decay(sample(surface, test_particles, seed), seed)


def _observe(hadrons: Particles) -> list[float]:
    """The _QUANTITIES, and then the protons' dN/dy."""
    weight = 1 / hadrons.test_particles
    emitted = hadrons[~hadrons.spectator]
    protons, pions = (emitted[emitted.pdgcode == code] for code in (PROTON, 211))
    return [
        *(weight * np.isin(emitted.pdgcode, codes).sum() for codes in _YIELDS.values()),
        weight * (abs(protons.rapidity) < 0.2).sum() / 0.4,
        *(np.hypot(kind.px, kind.py).mean() for kind in (protons, pions)),
        *weight * np.histogram(protons.rapidity, _RAPIDITY_EDGES)[0] / np.diff(_RAPIDITY_EDGES),
    ]


def _radial_speed(surface: Surface) -> float:
    """The fluid's transverse speed, averaged over the baryons that leave."""
    cut = surface.elements
    volume = cut["u0"] * cut["dsigma0"] - sum(cut[f"u{a}"] * cut[f"dsigma{a}"] for a in "xyz")
    speed = np.hypot(cut["ux"], cut["uy"]) / cut["u0"]
    return float(np.average(speed, weights=volume * cut["rest_density"]))


def _kurtosis(rows: Floats) -> float:
    """K₄/K₂ of the counts after the first column, less their linear trend with that column.

    The first column is the number of participants, whose variation an experiment also removes.
    """
    participants, counts = rows[:, 0] - rows[:, 0].mean(), rows[:, 1:]
    slope = participants @ counts.mean(axis=1) / max(participants @ participants, 1)
    residuals = counts - counts.mean() - slope * participants[:, None]
    variance = (residuals**2).mean()
    return float(((residuals**4).mean() - 3 * variance**2) / variance)

"""Whole evolutions: what they conserve, and whether the fast paths agree with the slow ones."""

import numpy as np

from spinodal import eos, initial, sampling
from spinodal.features import RAPIDITY_EDGES
from spinodal.fluid import Fluid, History, evolve, instruction_sets
from spinodal.plots import Curve, Plot
from spinodal.validation.exact_flows import centres
from spinodal.validation.result import Result

MIDRAPIDITY = abs(RAPIDITY_EDGES[1:] + RAPIDITY_EDGES[:-1]) / 2 < 0.5


def conservation(quick: bool) -> Result:
    """Baryon number, energy and momentum on the grid, plus what has left an open box."""
    x, y, z = np.meshgrid(*[centres(side, 0.2) for side in (6.2, 5, 3.8)], indexing="ij")
    blob = np.exp(-(x**2 + y**2 + 2 * z**2) / 6)
    flow = (0.4, -0.2, 0.1)
    fluids = {
        "open box": Fluid.from_fields(2.2 * blob, 1.2 * blob, flow, periodic=False),
        "periodic box": Fluid.from_fields(2.2 * blob, 1.2 * blob, flow),
        "collision": Fluid.from_particles(initial.cascade()),
    }
    result = Result(plots=[Plot("t (fm/c)", "relative change of the energy")])
    for name, fluid in fluids.items():
        records = evolve(fluid, eos.two_phase(), until=4 if quick else 8).records
        for quantity in "baryon_number", "momentum", "energy":
            total = records[quantity] + records[f"escaped_{quantity}"]
            scale = records["energy" if quantity == "momentum" else quantity][0]
            drift = (total - total[0]) / scale
            result.at_most(
                f"{name}: drift of the {quantity.replace('_', ' ')}", abs(drift).max(), 1e-5
            )
        result.plots[0].curves.append(Curve(name, records["time"], drift))
        if name == "open box":
            result.at_least(
                "open box: share that has left", 1 - records["energy"][-1] / total[0], 0.3
            )
    result.plots[0].curves.append(Curve("", records["time"], 0 * drift, reference=True))
    return result


def vectors_against_scalar(quick: bool) -> Result:
    """A collision on each set of single-precision vectors, against scalar double precision."""
    fluid = Fluid.from_particles(initial.cascade(), spacing=0.4 if quick else 0.2)

    def run(kernels: str) -> History:
        return evolve(fluid, eos.two_phase(), snapshots=[3], kernels=kernels)

    reference = run("scalar")
    exact = reference.snapshots[0].baryon_density
    time = reference.records["time"]
    line = Curve("scalar, double", time, reference.records["moments"][:, 7], reference=True)
    result = Result(plots=[Plot("t (fm/c)", "M₇", [line], "y")])
    for name in instruction_sets():
        history = run(name)
        gap = abs(history.snapshots[0].baryon_density - exact).sum() / exact.sum()
        result.at_most(f"{name}: mean relative gap of N⁰ at 3 fm/c", gap, 1e-4)
        result.within(
            f"{name}: relative gap of the clumping", history.clumping / reference.clumping - 1, 1e-3
        )
        records = history.records
        result.plots[0].curves.append(Curve(name, records["time"], records["moments"][:, 7]))
    return result


def adaptive_against_uniform(quick: bool) -> Result:
    """The default grid and merged surface, against the uniform grid and the unmerged surface."""
    result = Result(plots=[Plot("clumping on the uniform grid", "clumping by default", log="xy")])
    for model in eos.partners():
        rows = []
        for event in range(1 if quick else 4):
            fluid = Fluid.from_particles(initial.cascade(event=event))
            pair = evolve(fluid, model), evolve(fluid, model, grid="uniform", surface_patch=0)
            rows.append([(h.clumping, midrapidity_baryons(h)) for h in pair])
        default, uniform = np.transpose(rows, (1, 0, 2))
        clumping, baryons = np.log(default / uniform).mean(axis=0)
        result.within(f"{model.name}: mean log-ratio of the clumping", clumping, 0.05)
        result.within(f"{model.name}: mean log-ratio of the baryons in |y| < 0.5", baryons, 0.005)
        result.plots[0].curves.append(Curve(model.name, uniform[:, 0], default[:, 0]))
    result.plots[0].curves.append(Curve("equal", [1, 200], [1, 200], reference=True))
    return result


def budgets(quick: bool) -> Result:
    """Baryon number and energy through the surface, unnormalised, and the hadrons' energy."""
    energies = [2.0, 3.5] if quick else [1.0, 2.0, 3.5, 6.0, 10.0]
    rows: list[list[float]] = []
    for elab in energies:
        for event in range(1 if quick else 4):
            fluid = Fluid.from_particles(initial.cascade(elab, event=event))
            for model in eos.partners():
                history = evolve(fluid, model)
                surface, start = history.surface, history.records[0]
                terms = np.array(sampling.expectation(surface).energy_terms) / start["energy"]
                hadrons = sampling.sample(surface, 200, seed=len(rows))
                emitted = hadrons.p0[~hadrons.spectator].sum() / 200 / start["energy"]
                baryons = surface.baryon_number / start["baryon_number"] - 1
                energy = surface.energy / start["energy"] - 1
                rows.append([elab, baryons, energy, emitted - 1 - terms.sum(), abs(terms).sum()])
    elabs, *columns = np.transpose(rows)
    names = (
        "B through the surface",
        "E through the surface",
        "E left unbooked",
        "sum of the |terms|",
    )
    curves = [Curve(name, elabs, values) for name, values in zip(names, columns, strict=True)]
    result = Result(plots=[Plot("E_lab (A GeV)", "share of the fluid's total", curves)])
    for name, values in zip(names[:2], columns, strict=False):
        result.at_most(f"{name}: mean gap", abs(values).mean(), 0.005)
        result.at_most(f"{name}: worst gap", abs(values).max(), 0.02)
    result.at_most(f"{names[2]}: worst", abs(columns[2]).max(), 0.01)
    result.at_most(f"{names[3]}: worst", columns[3].max(), 0.04)
    return result


def midrapidity_baryons(history: History) -> float:
    """Return the expected net baryon number in |y| < 0.5."""
    return float(sampling.expectation(history.surface).rapidity[MIDRAPIDITY].sum())

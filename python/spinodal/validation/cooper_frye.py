"""The sampler against numerical Cooper-Frye integrals, and against formulas for its cumulants."""

import numpy as np
from scipy import stats

from spinodal import _core, hadrons
from spinodal.arrays import Floats
from spinodal.plots import Curve, Plot
from spinodal.sampling import GasState, gas_state, sample
from spinodal.validation import thermal
from spinodal.validation.result import Result

#: The energy and baryon density of matter on the surface, and of cold, degenerate matter.
_HOT, _COLD = (0.586, 0.3), (0.3, 0.3)
_PROTON_SHARE = 0.4
_CHARGES = (5, 2, 0)
#: Along z, like the normals, so that spectra are integrals over p_z and p_T alone.
_FLOW = 0.5
_NORMALS = {"time-like": (1.0, -0.4), "space-like": (0.1, -1.0)}


def yields(quick: bool) -> Result:
    """The yield of every species, with conservation off, against n u·dσ by quadrature."""
    species = thermal.emitted_species()
    codes = np.array([s.pdgcode for s in species])
    result = Result(
        plots=[Plot("expected", "sampled", [Curve("equal", [1, 1e6], [1, 1e6], None, True)], "xy")]
    )
    for matter, (energy, density) in ("hot", _HOT), ("cold", _COLD):
        state = gas_state(energy, density, _PROTON_SHARE * density)
        numbers, energies = np.transpose(
            [np.sum(thermal.densities(s, state), axis=1) for s in species]
        )
        result.within(f"{matter}: energy density of the gas", energies.sum() / energy - 1, 2e-3)
        for name, share in ("baryon_number", 1), ("charge", _PROTON_SHARE), ("strangeness", 0):
            carried = numbers @ [getattr(s, name) for s in species]
            result.within(
                f"{matter}: {name.replace('_', ' ')} per baryon", carried / density - share, 2e-3
            )
        for name, normal in _NORMALS.items():
            drawn, volume = _draw(energy, density, normal, 2e5 if quick else 2e6)
            counts = np.array([np.count_nonzero(drawn["pdgcode"] == code) for code in codes])
            result.counts_match(f"{matter}, {name}", counts, numbers * volume)
            result.plots[0].curves.append(
                Curve(f"{matter}, {name}", numbers[counts > 0] * volume, counts[counts > 0])
            )
    return result


def spectra(quick: bool) -> Result:
    """Spectra of bosons, fermions and a broad resonance, against the positive part of p·dσ f."""
    result = Result()
    cases = [("hot", _HOT, 211), ("hot", _HOT, 2212), ("hot", _HOT, 2114), ("cold", _COLD, 2112)]
    for matter, (energy, density), code in cases:
        state = gas_state(energy, density, _PROTON_SHARE * density)
        species = hadrons.find(code)
        for name, normal in _NORMALS.items():
            drawn, _ = _draw(energy, density, normal, 2e5 if quick else 2e6)
            drawn = drawn[drawn["pdgcode"] == code]
            pz_edges, pt_edges = np.linspace(-2, 5, 71), np.linspace(0, 3, 61)
            expected = len(drawn) * _spectrum(species, state, normal, pz_edges, pt_edges)
            label = f"{species.name}, {matter}, {name}"
            result.compare_histogram(
                label, "p_z (GeV)", drawn["pz"], pz_edges, expected.sum(axis=1)
            )
            transverse = np.histogram(np.hypot(drawn["px"], drawn["py"]), pt_edges)[0]
            result.counts_match(f"{label}, p_T", transverse, expected.sum(axis=0))
    return result


def cumulants(quick: bool) -> Result:
    """K₁ to K₃ of the forward baryons with only B conserved, for 1 and 20 test particles.

    Two fast sources share 30 baryons, and the forward one's share varies between events. Its
    cumulants k_n and the multinomial sampling give the expected K_n in closed form.
    """
    total, forward, chances = 30, np.array([6.0, 9.0, 21.0]), np.array([0.5, 0.3, 0.2])
    k1 = chances @ forward
    k2, k3 = (chances @ (forward - k1) ** order for order in (2, 3))
    a = k1 / total
    density, speed = 0.1, 10.0
    flows = np.array([[0, 0, speed], [0, 0, -speed]])
    surfaces = [
        thermal.elements(
            0.11,
            density,
            flows,
            np.outer([b, total - b], [1, 0, 0, 0]) / (density * np.hypot(1, speed)),
            (total, 12, 0),
        )
        for b in forward
    ]

    result = Result(plots=[Plot("order", "K_n", log="y")])
    for tests in 1, 20:
        n = tests * total
        expected = [
            k1,
            k2 * (1 - 1 / n) + k1 * (1 - a) / tests,
            k3 * (1 - 1 / n) * (1 - 2 / n)
            + 3 * k2 * (1 - 2 * a) * (1 - 1 / n) / tests
            + k1 * (1 - a) * (1 - 2 * a) / tests**2,
        ]
        # Each batch has the three surfaces in their exact proportions, which leaves only the
        # sampler's noise. The mean is known, so the central moments are unbiased.
        batch = np.repeat(range(3), (10 * chances).astype(int))
        values = np.empty((200 if quick else 3000, len(batch)))
        for number, index in enumerate(np.ndindex(values.shape)):
            drawn = sample(
                surfaces[batch[index[1]]], tests, number=number, conserve="baryon_number"
            )
            values[index] = drawn.baryon_number[drawn.pz > 0].sum() / tests
        batches = np.array([values, (values - k1) ** 2, (values - k1) ** 3]).mean(axis=2)
        measured, errors = batches.mean(axis=1), stats.sem(batches, axis=1)
        for order, pull in enumerate((measured - expected) / errors, 1):
            result.within(f"{tests} test particles: K{order}, in standard errors", pull, 4)
        result.plots[0].curves += [
            Curve(f"{tests} test particles", [1, 2, 3], measured, errors),
            Curve("", [1, 2, 3], expected, reference=True),
        ]
    return result


def _draw(
    energy: float, density: float, normal: tuple[float, float], volume: float
) -> tuple[np.typing.NDArray[np.void], float]:
    """Sample one element with this rest-frame volume."""
    scale = volume / (normal[0] * np.hypot(1, _FLOW) - normal[1] * _FLOW)
    dsigma = scale * np.array([normal[0], 0, 0, normal[1]])
    surface = thermal.elements(energy, density, np.array([0, 0, _FLOW]), dsigma, _CHARGES)
    return sample(
        surface, seed=round(1000 * (energy + normal[0])), conserve="none"
    ).to_records(), volume


def _spectrum(
    species: _core.Species,
    state: GasState,
    normal: tuple[float, float],
    pz_edges: Floats,
    pt_edges: Floats,
) -> Floats:
    """The share of each (p_z, p_T) bin, by the midpoint rule on ten times finer bins."""
    fine = 10
    pz, pt = (
        np.linspace(e[0], e[-1], 2 * fine * (len(e) - 1) + 1)[1::2] for e in (pz_edges, pt_edges)
    )
    pz = pz[:, None]
    total = np.zeros((len(pz), len(pt)))
    for mass, share in zip(*thermal.masses(species, 60), strict=True):
        energy = np.sqrt(mass**2 + pz**2 + pt**2)
        flux = np.maximum(normal[0] - normal[1] * pz / energy, 0)
        rest_energy = energy * np.hypot(1, _FLOW) - pz * _FLOW
        total += share * pt * flux * thermal.occupation(species, state, rest_energy)
    shares: Floats = total.reshape(len(pz) // fine, fine, -1, fine).sum(axis=(1, 3)) / total.sum()
    return shares

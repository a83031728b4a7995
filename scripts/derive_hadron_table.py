"""Derive cpp/hadrons/hadrons.json from the `pdg` and `particle` packages.

Usage: python scripts/derive_hadron_table.py [OUTPUT]. The rules are in docs/hadrons.md.
"""

import argparse
import json
import warnings
from pathlib import Path
from typing import Any

import pdg
from hadron_table import channels, listings, multiplets
from hadron_table.channels import Channels
from hadron_table.multiplets import CANCELLED, STABLE, State, antiparticle
from hadron_table.ratios import Listings

TABLE = Path(__file__).resolve().parents[1] / "cpp" / "hadrons" / "hadrons.json"
PHOTON, LAMBDA, SIGMA_0 = 22, 3122, 3212
NARROW = 1e-3  # GeV. A state with a smaller width always has its pole mass.
REACH = 5  # Widths to either side of the pole that a mass distribution may cover.
DIGITS = 6


def derive(api: Any) -> list[dict[str, Any]]:
    """Return a row for each species, with every decay product ahead of its parents."""
    known = multiplets.select(api)
    resonances = [m for m in known.values() if m.name not in STABLE | {"gamma"}]
    listed = Listings(known, {m.name: listings.read(api, m, known) for m in resonances})

    rows: dict[int, dict[str, Any]] = {}
    for multiplet in known.values():
        if multiplet.name in CANCELLED:
            continue
        for state in (s for s in multiplet.states if s.pdgcode > 0):
            decays: Channels = {}
            if state.pdgcode == SIGMA_0:
                decays = {(LAMBDA, PHOTON): 1.0}
            elif multiplet.name in listed.modes:
                decays = _sorted_and_rounded(channels.resolve(listed, multiplet, state))
            rows[state.pdgcode] = _row(state, decays, rows)
            if (code := antiparticle(state.pdgcode)) != state.pdgcode:
                mirrored = {tuple(map(antiparticle, codes)): r for codes, r in decays.items()}
                rows[code] = _row(multiplets.state(code), mirrored, rows)
    return list(rows.values())


def _round(value: float) -> float:
    """Round in two steps, so that a platform's last bit cannot decide a tie."""
    return round(round(value, DIGITS + 4), DIGITS)


def _sorted_and_rounded(decays: Channels) -> Channels:
    """The largest ratio comes first, and absorbs the rounding of the others."""
    ordered = sorted((-_round(ratio), codes) for codes, ratio in decays.items())
    (_, largest), *others = ordered
    rest = {codes: -ratio for ratio, codes in others if ratio}
    return {largest: _round(1 - sum(rest.values())), **rest}


def _row(state: State, decays: Channels, lighter: dict[int, dict[str, Any]]) -> dict[str, Any]:
    min_mass = max_mass = state.mass
    if decays and state.width >= NARROW:
        threshold = min(
            sum(lighter[code]["min_mass"] for code in codes)
            for codes in decays
            if PHOTON not in codes
        )
        # One unit of the last digit keeps the rounded value above the threshold.
        min_mass = _round(max(threshold + 10**-DIGITS, state.mass - REACH * state.width))
        max_mass = _round(state.mass + REACH * state.width)
    return {
        "name": state.name,
        "pdgcode": state.pdgcode,
        "B": state.baryon_number,
        "Q": state.charge,
        "S": state.strangeness,
        "degeneracy": state.degeneracy,
        "multiplet_size": state.multiplet_size,
        "mass": state.mass,
        "width": state.width if decays else 0.0,
        "min_mass": min_mass,
        "max_mass": max_mass,
        "channels": [[ratio, list(codes)] for codes, ratio in decays.items()],
    }


def render(api: Any) -> str:
    """Return the table as JSON with one species a line."""
    citation = api.citation.replace("<i>", "").replace("</i>", "")
    credit = (
        f"Derived by scripts/derive_hadron_table.py from the Review of Particle Physics, "
        f"{api.edition} edition: {citation}. Licence of the data: {api.license}."
    )
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in derive(api))
    return f'{{"credit":{json.dumps(credit)},\n"species":[\n{lines}\n]}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=TABLE)
    output = parser.parse_args().output
    # `pdg` words one query in a way that SQLAlchemy warns about.
    warnings.filterwarnings("ignore", message="Column-expression-level unary distinct")
    output.write_text(render(pdg.connect()))


if __name__ == "__main__":
    main()

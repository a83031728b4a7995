"""The decay channels of one charge state."""

from collections import defaultdict
from itertools import product
from math import prod

from hadron_table import isospin
from hadron_table.listings import Mode
from hadron_table.multiplets import CANCELLED, Multiplet, State
from hadron_table.ratios import Listings

Channels = dict[tuple[int, ...], float]


def resolve(listings: Listings, parent: Multiplet, state: State) -> Channels:
    """Return the ratio of each set of PDG codes that the state decays to."""
    radiative: Channels = defaultdict(float)
    for mode in listings.modes[parent.name]:
        if mode.is_radiative and not mode.open_ended:
            for codes, share in _split(listings, mode, state).items():
                radiative[codes] += mode.ratio * share

    hadronic: Channels = defaultdict(float)
    for mode in listings.hadronic_modes(parent):
        shares = _split(listings, mode, state)
        if not shares:
            raise ValueError(f"{state.name} cannot decay to {' '.join(mode.multiplets)}")
        for codes, share in shares.items():
            hadronic[codes] += mode.ratio * share * (1 - sum(radiative.values()))
    return {**hadronic, **radiative}


def _split(listings: Listings, mode: Mode, parent: State) -> Channels:
    """Divide a mode among the charge states that conserve the parent's B, Q and S."""
    choices = [
        [s for s in listings.multiplets[name].states if not charges or s.charge in charges]
        for name, charges in mode.products
    ]
    shares: Channels = defaultdict(float)
    for states in product(*choices):
        if tuple(map(sum, zip(*(s.charges for s in states), strict=True))) != parent.charges:
            continue
        weight = 1.0
        if not (mode.is_radiative or mode.names_charges):
            isospins = [(s.multiplet_size - 1, s.twice_isospin_3) for s in states]
            weight = float(isospin.weight(isospins, parent.multiplet_size - 1))
        if weight == 0:
            continue
        outcomes = [
            _as_product(listings, name, state, parent).items()
            for name, state in zip(mode.multiplets, states, strict=True)
        ]
        for parts in product(*outcomes):
            codes = tuple(sorted((code for codes, _ in parts for code in codes), reverse=True))
            shares[codes] += weight * prod(share for _, share in parts)
    total = sum(shares.values())
    return {codes: share / total for codes, share in shares.items()}


def _as_product(listings: Listings, name: str, state: State, parent: State) -> Channels:
    """A product stands for itself, unless it is not in the table or outweighs its parent."""
    if name in CANCELLED or state.mass > parent.mass:
        return _split(listings, listings.leading_mode(name), state)
    return {(state.pdgcode,): 1.0}

"""The decay modes of a multiplet, read from the text of the PDG's listings."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from hadron_table.multiplets import Multiplet

SMALLEST_RATIO = 1e-3
# The relative error given to a ratio that is listed without one, such as "~25%".
DEFAULT_ERROR = 0.2

SHORT_NAMES = {
    "Delta": "Delta(1232)",
    "K^*": "K^*(892)",
    "eta^'": "eta^'(958)",
    "n": "N0",
    "omega": "omega(782)",
    "p": "N+",
    "phi": "phi(1020)",
    "rho": "rho(770)",
    "sigma": "f_0(500)",
}
CHARGES = {"": (), "0": (0,), "+": (1,), "-": (-1,), "+-": (-1, 1), "-+": (-1, 1)}
# Leptons, baryon pairs, photon helicities, and sums over modes that are also listed one by one.
SKIPPED = re.compile(r"e\+|mu\+|lepton|pbar|helicity|neutrals|\(K pi\)")
# Three-pion modes that the listings do not split, and that pass through the ρ.
REWORDED = {("phi(1020)", "rho pi + pi+ pi- pi0"): "rho pi", ("a_2(1320)", "3 pi"): "rho pi"}
# No mode is listed for this state. It is observed in K* K̄.
UNLISTED = {"h_1(1415)": "K^*(892) Kbar"}


class Product(NamedTuple):
    multiplet: str
    charges: tuple[int, ...] = ()  # Empty where the listing leaves the charge open.


@dataclass(frozen=True)
class Mode:
    """A decay mode. One that is ``open_ended`` is only "seen", or has ``ratio`` as lower limit."""

    products: tuple[Product, ...]
    ratio: float = 0.0
    error: float = 0.0
    open_ended: bool = False

    @property
    def multiplets(self) -> tuple[str, ...]:
        return tuple(product.multiplet for product in self.products)

    @property
    def is_radiative(self) -> bool:
        return "gamma" in self.multiplets

    @property
    def names_charges(self) -> bool:
        return any(product.charges for product in self.products)


def read(api: Any, parent: Multiplet, known: Mapping[str, Multiplet]) -> list[Mode]:
    """Return the modes in the order of the listing, each final state once."""
    if parent.name in UNLISTED:
        return [Mode(parse_products(UNLISTED[parent.name], known), open_ended=True)]

    listed: list[tuple[Mode, bool]] = []
    is_relative = False
    particle = api.get_particle_by_mcid(abs(parent.states[0].pdgcode))
    for entry in particle.exclusive_branching_fractions(include_subdecays=True):
        text = entry.description.split("-->", 1)[1].strip()
        summary = entry.best_summary()
        if summary is None or SKIPPED.search(text):
            continue
        value = summary.display_value_text or ""
        is_relative |= value.startswith("DEFINED")
        mode = parse_ratio(value, 0.01 if summary.display_in_percent else 1.0)
        if mode and (mode.open_ended or mode.ratio >= SMALLEST_RATIO):
            products = parse_products(REWORDED.get((parent.name, text), text), known)
            is_partial_wave = bool(re.search(r"S=|(?<!_\{)[SPDFGH]-wave", text))
            listed.append((replace(mode, products=products), is_partial_wave))

    modes = _without_charge_states(_sum_partial_waves(listed), parent)
    scale = sum(mode.ratio for mode in modes) if is_relative else 1.0
    return [replace(mode, ratio=mode.ratio / scale, error=mode.error / scale) for mode in modes]


def parse_ratio(text: str, unit: float) -> Mode | None:
    """Read a listed ratio. Upper limits and doubtful or absent modes give None."""
    text = text.replace(" ", "").removeprefix("DEFINEDAS")
    if text in ("seen", "large", "small"):
        return Mode((), open_ended=True)
    if text in ("", "notseen", "possiblyseen") or text.startswith("<"):
        return None
    if power := re.search(r"E(-\d+)$", text):
        text, unit = text[: power.start()], 10.0 ** int(power[1])
    text = re.sub(r"(?<=\d)\(~.*", "", text).strip("()~")

    def numbers(pattern: str) -> list[float]:
        found = re.fullmatch(pattern.replace("#", r"([\d.]+)"), text)
        return [unit * float(number) for number in found.groups()] if found else []

    if limit := numbers(">#"):
        return Mode((), limit[0], DEFAULT_ERROR * limit[0], open_ended=True)
    if ends := numbers("#(?:--?|to)#"):
        return Mode((), (ends[0] + ends[1]) / 2, (ends[1] - ends[0]) / 2)
    if measured := numbers(r"#\+-#") or numbers(r"#\+#-#"):
        return Mode((), measured[0], sum(measured[1:]) / len(measured[1:]))
    if rough := numbers("#"):
        return Mode((), rough[0], DEFAULT_ERROR * rough[0])
    raise ValueError(f"cannot read the branching ratio {text!r}")


def parse_products(text: str, known: Mapping[str, Multiplet]) -> tuple[Product, ...]:
    """Read a final state such as "2pi+ 2pi-" or "N Kbar^*(892), S=3/2, D-wave"."""
    text = re.sub(r",.*|\[.*|\+ c\.c\.|\((including|non|not) .*", "", text)
    text = text.replace("(pi pi)_{S-wave}", " sigma")
    text = re.sub(r"\(?[SPDFGH]-wave\)?|bar|(?<=K0)[SL]", "", text)
    text = re.sub(r"^2\((.*)\)", r"\1 \1", text)
    text = re.sub(r"^\((.*)\)\s*$", r"\1", text)
    text = re.sub(r"(?<!\S)(\d) *(\S+)", lambda m: " ".join([m[2]] * int(m[1])), text)

    products = []
    for word in text.split():
        parts = re.fullmatch(r"(.+?)([-+0]*)", SHORT_NAMES.get(word, word))
        assert parts
        name = SHORT_NAMES.get(parts[1], parts[1])
        if name not in known:
            raise ValueError(f"unknown product {word!r} in {text!r}")
        products.append(Product(name, CHARGES[parts[2]]))
    return tuple(sorted(products))


def _sum_partial_waves(listed: list[tuple[Mode, bool]]) -> list[Mode]:
    """Take a final state's total where it is a number, and else the sum of its partial waves."""
    modes = []
    for products in dict.fromkeys(mode.products for mode, _ in listed):
        entries = [(mode, is_wave) for mode, is_wave in listed if mode.products == products]
        totals = [mode for mode, is_wave in entries if not is_wave and not mode.open_ended]
        waves = [mode for mode, is_wave in entries if is_wave and not mode.open_ended]
        if totals:
            modes.append(totals[0])
        elif waves:
            error = math.hypot(*(wave.error for wave in waves))
            modes.append(Mode(products, math.fsum(wave.ratio for wave in waves), error))
        else:
            modes.append(entries[0][0])
    return modes


def _without_charge_states(modes: list[Mode], parent: Multiplet) -> list[Mode]:
    """Leave the products' charges to isospin, unless the listing knows better.

    It does for photons, and for the measured modes of an isosinglet, such as φ → K⁺K⁻.
    """
    summed = {mode.multiplets for mode in modes if not mode.names_charges}
    kept = []
    for mode in modes:
        if not mode.names_charges or mode.is_radiative:
            kept.append(mode)
        elif mode.multiplets in summed:
            continue
        elif parent.size == 1 and not mode.open_ended:
            kept.append(mode)
        else:
            kept.append(replace(mode, products=tuple(map(Product, mode.multiplets))))
            summed.add(mode.multiplets)
    return kept

"""The trees and branches of a run's ROOT files."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spinodal import _core, features

FORMAT_VERSION = 1

#: One entry of a tree: a value for each branch.
Entry = dict[str, Any]


@dataclass(frozen=True)
class Tree:
    """The branches of a TTree, with their NumPy types."""

    fixed: dict[str, Any]
    #: Arrays whose common length is in the branch `counter`.
    arrays: dict[str, Any] = field(default_factory=dict)
    counter: str = "npart"

    @property
    def branches(self) -> list[str]:
        """The names of all branches."""
        return [*self.fixed, *([self.counter] if self.arrays else []), *self.arrays]


def _all(kind: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), kind)


def _fields(record: np.dtype[np.void]) -> dict[str, Any]:
    return {name: record[name] for name in record.names or ()}


_EVENT: dict[str, Any] = {"ev": "i8", "state_id": "i8", "elab": "f8", "eos": str}
_SAMPLE = _EVENT | _all("i4", "sample test_p")
_HADRONS: dict[str, Any] = {"pdgcode": "i4", **_all("f4", "p0 px py pz"), "spectator": "?"}
_MOMENTUM_BINS = len(features.MOMENTUM_EDGES) - 1

#: What a sample's participants add up to, before and after decays, with their weights.
SAMPLE_BUDGET = _all("f8", "hadron_baryon_number hadron_energy final_baryon_number final_energy")

TREES = {
    "fluid": Tree(
        _EVENT
        | _fields(_core.summary_dtype)
        | {"density_xy": ("f4", (_core.image_pixels, _core.image_pixels))}
        | SAMPLE_BUDGET
    ),
    "samples": Tree(
        _SAMPLE
        | SAMPLE_BUDGET
        | {"momentum_image": ("i4", (_MOMENTUM_BINS, _MOMENTUM_BINS))}
        | {"pair_histogram": ("i4", (_core.pair_bins,)), "pairs": "i8"}
        | _all(("i4", (_core.rapidity_bins,)), "rapidity_baryons rapidity_protons")
    ),
    "particles": Tree(_SAMPLE, _HADRONS),
    "primordial": Tree(_SAMPLE, _HADRONS | _all("f4", "t x y z")),
    "surface": Tree(_EVENT, _fields(_core.element_dtype), "nelem"),
}

#: The trees that every file has. The setting ``keep`` names the others.
ALWAYS_KEPT = ("fluid", "samples")

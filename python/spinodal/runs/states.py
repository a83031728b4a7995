"""Sets of initial states, and whether they belong to one run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal.settings import differences


@dataclass(frozen=True)
class Recipe:
    """All that decides a run's events."""

    settings: dict[str, Any]
    eos_checksums: dict[str, str]

    def differences(self, stored: "Recipe") -> str:
        """Put into words how it differs from `stored`, apart from the number of events."""
        if self == stored:
            return ""
        return differences(stored.settings, self.settings) or "; ".join(
            f"the checksum of the EoS {name} is {own} instead of {other}"
            for name in sorted(self.eos_checksums | stored.eos_checksums)
            if (own := self.eos_checksums.get(name)) != (other := stored.eos_checksums.get(name))
        )


@dataclass(frozen=True)
class Header:
    """What a ROOT file or a raw file says about itself."""

    path: Path
    recipe: Recipe
    elab: float
    #: The numbers of its initial states, in the order of their entries.
    events: NDArray[np.int64]


def common_recipe(recipes: Mapping[Path, Recipe]) -> Recipe:
    """Return the recipe that asks for most events. Raise ValueError if they differ in more."""
    largest = max(recipes.values(), key=lambda recipe: recipe.settings["events"])
    for path, recipe in recipes.items():
        if changes := recipe.differences(largest):
            raise ValueError(f"{path} belongs to another run than its neighbours: {changes}")
    return largest


class States:
    """The (beam energy, number) of the initial states in some files, in eight bytes each."""

    def __init__(self, headers: Iterable[Header]) -> None:
        parts = defaultdict(list)
        for header in headers:
            parts[header.elab].append(header.events)
        self._events = {elab: np.unique(np.concatenate(part)) for elab, part in parts.items()}

    def __len__(self) -> int:
        return sum(map(len, self._events.values()))

    def __contains__(self, state: tuple[float, int]) -> bool:
        events = self.at(state[0])
        place = events.searchsorted(state[1])
        return bool(place < len(events) and events[place] == state[1])

    def at(self, elab: float) -> NDArray[np.int64]:
        """Return the numbers at one beam energy, in ascending order."""
        return self._events.get(elab, np.empty(0, np.int64))

"""A stored run as a source of events."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

from spinodal import hadrons
from spinodal.analysis.parts import ENTRY, Hadrons
from spinodal.arrays import Mask
from spinodal.runs.failures import outstanding
from spinodal.runs.reader import ForeignFileError, Run
from spinodal.settings import differences, resolve

#: The settings in which runs may differ and still be analysed together.
_FREE = ("events", "seed", "elab", "eos", "eos_tables", "test_particles", "samples", "keep")


class StoredPart:
    """The `Part` of one run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        entries = run.read("fluid", ["state_id", "elab", "participants", "ev"])
        # Each initial state has an entry for every equation of state, then its samples in order.
        self.names: list[str] = run.settings["eos"]
        fluid = np.zeros(len(entries), ENTRY)
        fluid["eos"] = np.arange(len(fluid)) % len(self.names)
        fluid["listed"] = "particles" in run.trees
        fluid["seed"] = run.settings["seed"]
        for name in "elab", "participants", "ev":
            fluid[name] = entries[name]
        # The empty events of a file have one hash, but are independent.
        fluid["state"] = entries.state_id.to_numpy() ^ fluid["ev"] * (fluid["participants"] == 0)
        draws = [
            (n, k) for n in run.settings["test_particles"] for k in range(run.settings["samples"])
        ]
        samples = np.repeat(fluid, len(draws))
        samples["test_p"], samples["sample"] = np.tile(np.transpose(draws), len(fluid))
        self.tables = {"fluid": fluid, "samples": samples}

    def read(self, tree: str, branch: str, wanted: Mask) -> Iterator[NDArray[Any]]:
        """Yield a branch's wanted rows, a few at a time."""
        for entries, own in self._chunks(tree, [branch], wanted):
            yield entries[branch].to_numpy()[own]

    def hadrons(self, wanted: Mask) -> Iterator[Hadrons]:
        """Yield the wanted samples' participants, a few samples at a time."""
        names = ["pdgcode", "p0", "px", "py", "pz", "spectator"]
        for entries, own in self._chunks("particles", names, wanted):
            counts = ak.num(entries.pdgcode).to_numpy()
            columns = {name: ak.flatten(entries[name]).to_numpy() for name in names}
            emitted = ~columns.pop("spectator") & np.repeat(own, counts)
            found = Hadrons(counts, columns).where(emitted)
            codes, baryon_numbers = _baryon_numbers()
            baryon_number = baryon_numbers[np.searchsorted(codes, found["pdgcode"])]
            yield Hadrons(found.counts[own], found.columns | {"baryon_number": baryon_number})

    def _chunks(self, tree: str, branches: list[str], wanted: Mask) -> Iterator[tuple[Any, Mask]]:
        left = wanted[: np.flatnonzero(wanted).max(initial=-1) + 1]
        for entries in self.run.iterate(tree, branches) if left.size else ():
            own = np.zeros(len(entries), bool)
            own[: len(left)] = left[: len(own)]
            if own.any():
                yield entries, own
            if not (left := left[len(own) :]).size:
                return


def failure_notes(run: Run) -> list[str]:
    """Say so if some of a run's events failed."""
    if not (failed := outstanding(_folder(run))):
        return []
    return [
        f"{_folder(run)} lacks {len(failed)} initial states that failed, which may bias the "
        "results. 'spinodal status' lists them."
    ]


def is_run_file(path: Path) -> bool:
    """Return whether a file is one of a run's, and not another program's list."""
    try:
        return path.suffix == ".root" and len(Run([path])) > 0
    except ForeignFileError:
        return False


def require_same_physics(runs: Sequence[Run]) -> None:
    """Raise ValueError unless the runs differ only in their size, seed and selection."""
    checksums: dict[str, tuple[str, Run]] = {}
    for run in runs:
        if changes := physics_differences(runs[0].settings, run.settings):
            raise ValueError(
                f"{_folder(run)} has other settings than {_folder(runs[0])}: {changes}. "
                "Analyse them apart."
            )
        for name, checksum in run.eos_checksums.items():
            known, other = checksums.setdefault(name, (checksum, run))
            if known != checksum:
                raise ValueError(
                    f"{_folder(run)} and {_folder(other)} have different tables for the equation "
                    f"of state {name}. Analyse them apart."
                )


def physics_differences(first: dict[str, Any], second: dict[str, Any]) -> str:
    """Put into words how the collisions of the second run differ, apart from their energy."""
    first, second = resolve(first), resolve(second)
    free = _FREE + ("initial_checksum",) * bool(second["initial_checksum"])
    return differences(first, second | {key: first[key] for key in free})


def _folder(run: Run) -> str:
    return str(run.files[0].parent)


@cache
def _baryon_numbers() -> NDArray[np.int32]:
    return np.array(sorted((s.pdgcode, s.baryon_number) for s in hadrons.species()), np.int32).T

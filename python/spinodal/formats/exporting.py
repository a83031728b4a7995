"""Writing a run in the formats of other programs."""

import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

import numpy as np

from spinodal.cores import thread_count
from spinodal.decays import decay
from spinodal.formats import hepmc, oscar2013, vhlle
from spinodal.formats.afterburner import for_smash
from spinodal.formats.codes import assemble
from spinodal.formats.event import EQUAL_SPEED, Beam, Event
from spinodal.formats.stages import Entry, Stage
from spinodal.particles import Charges
from spinodal.runs.reader import open_run
from spinodal.whole_file import whole_file

#: The stages that each format can hold, with its default first.
STAGES = {
    "oscar": ("primordial", "final"),
    "hepmc": ("final", "primordial"),
    "vhlle-surface": ("surface",),
}
_LABELS = ("ev", "state_id", "elab", "eos", "sample", "test_p")


def export(
    folder: str | PathLike[str],
    format: str,
    out: str | PathLike[str] | None = None,
    *,
    stage: str | None = None,
    events: int | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write the run in `folder` as ``"oscar"``, ``"hepmc"`` or ``"vhlle-surface"``.

    Returns the files, which are in `out`, by default ``export`` within the run's folder.

    Parameters
    ----------
    stage
        ``"primordial"`` for the hadrons before decays, which is OSCAR's default, or ``"final"``.
        A stage that the run did not keep is made again from its seed, on `workers` cores.
    events
        Only the initial states with a number below this.
    overwrite
        Whether to replace files. Otherwise they raise FileExistsError before any work.
    progress
        Is told how many samples or surfaces are done, out of how many.
    """
    format = _choice("format", format, STAGES)
    stage = _choice(f"with {format}, stage", stage or STAGES[format][0], STAGES[format])
    if events is not None and events < 1:
        raise ValueError(f"events = {events} is not allowed: it takes 1 or more")
    run = open_run(folder)
    if out is None:
        out = (Path(folder) if Path(folder).is_dir() else Path(folder).parent) / "export"
    # OSCAR needs positions, which only the hadrons before decays have.
    tree = "primordial" if format == "oscar" else {"final": "particles"}.get(stage, stage)
    entries = Stage(run, tree, events, thread_count(workers))
    if not len(entries):
        raise ValueError(f"{folder} holds no initial state with a number below {events}")

    def path_of(entry: Entry) -> Path:
        stem = f"elab{entry['elab']}-{quote(entry['eos'], safe='')}"
        if stage == "surface":
            return Path(out, f"{stem}-ev{entry['ev']:09}-freezeout.dat")
        return Path(out, f"{stem}-tp{entry['test_p']}-{stage}.{format}")

    paths = sorted(
        {
            path_of(entry | {"test_p": test_particles})
            for entry in entries.evolved_events
            for test_particles in run.settings["test_particles"]
        }
    )
    if not overwrite and (taken := [path for path in paths if os.path.lexists(path)]):
        raise FileExistsError(
            f"{taken[0]} exists. Add --overwrite (overwrite=True), or choose another --out"
        )
    named = ((path_of(entry), entry) for entry in _counted(entries, progress))
    if stage == "surface":
        _write_surfaces(named)
    else:
        _write_hadrons(named, format, stage, run.settings)
    return paths


def _choice(key: str, given: str, allowed: Iterable[str]) -> str:
    if given.lower() not in allowed:
        raise ValueError(f"{key} = {given!r} is not allowed: it takes {' or '.join(allowed)}")
    return given.lower()


def _counted(entries: Stage, progress: Callable[[int, int], None]) -> Iterator[Entry]:
    progress(0, len(entries))
    for done, entry in enumerate(entries, 1):
        yield entry
        progress(done, len(entries))


def _write_surfaces(named: Iterable[tuple[Path, Entry]]) -> None:
    for path, entry in named:
        charges = Charges(
            entry["participants"], entry["participant_charge"], entry["participant_strangeness"]
        )
        with whole_file(path) as file:
            file.write(vhlle.surface_text(entry, charges).encode())


def _write_hadrons(
    named: Iterable[tuple[Path, Entry]], format: str, stage: str, settings: dict[str, Any]
) -> None:
    layout = oscar2013 if format == "oscar" else hepmc
    files: dict[Path, BinaryIO] = {}
    written: Counter[Path] = Counter()
    with ExitStack() as stack:
        for path, entry in named:
            if path not in files:
                files[path] = stack.enter_context(whole_file(path))
                files[path].write(layout.preamble(version("spinodal")).encode())
            event = _event(entry, written[path], format, stage, settings)
            files[path].write(layout.event_text(event).encode())
            written[path] += 1
        if layout is hepmc:
            for file in files.values():
                file.write(hepmc.END.encode())


def _event(entry: Entry, number: int, format: str, stage: str, settings: dict[str, Any]) -> Event:
    hadrons = assemble(entry, entry["test_p"])
    labels = {key: str(entry[key]) for key in _LABELS}
    if format == "oscar":
        key = [settings["seed"], *(zlib.crc32(label.encode()) for label in labels.values())]
        decay_seed, smash_seed = np.random.SeedSequence(key).generate_state(2, np.uint64).tolist()
        hadrons = for_smash(decay(hadrons, decay_seed) if stage == "final" else hadrons, smash_seed)
    return Event(
        hadrons[np.argsort(hadrons.spectator, kind="stable")],
        format=format,
        where=f"event {entry['ev']}",
        number=number,
        impact_parameter=entry["impact_b"] if entry["impact_b"] >= 0 else None,
        beam=Beam(
            tuple(settings["projectile"]), tuple(settings["target"]), entry["elab"], EQUAL_SPEED
        ),
        labels=labels | {"spectators": str(hadrons.spectator.sum())},
    )

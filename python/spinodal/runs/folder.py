"""A run's folder while events are added to it."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from spinodal.runs import failures
from spinodal.runs.contents import Contents, read_request, write_request
from spinodal.runs.event import Outcome
from spinodal.runs.locks import FolderLock
from spinodal.runs.shards import Shard
from spinodal.runs.states import Recipe, States
from spinodal.runs.store import Store
from spinodal.whole_file import UNFINISHED


@dataclass(frozen=True)
class Folder:
    """One job's access to a folder."""

    path: Path
    recipe: Recipe
    #: The initial states that it held at the start.
    stored: States
    #: Whether any job has been here before.
    resumed: bool
    _store: Store

    def add(self, outcome: Outcome) -> None:
        """Store an event, or record why it failed."""
        used = Recipe(self.recipe.settings, outcome.eos_checksums)
        if outcome.failure is not None:
            failure = failures.Failure(outcome.elab, outcome.event, outcome.failure)
            failures.record(self.path, failure)
        elif changes := used.differences(self.recipe):
            raise ValueError(
                f"a worker has other tables than this job: {changes}. "
                "All need the same version of spinodal and the same files."
            )
        else:
            self._store.add(outcome)


@contextmanager
def open_folder(path: Path, recipe: Recipe, shard: Shard) -> Iterator[Folder]:
    """Claim a shard of a folder. On leaving, for whatever reason, publish what was added.

    Raises ValueError if the folder holds another run, or another job could make the same events.
    """
    path.mkdir(parents=True, exist_ok=True)
    with _explained(path), ExitStack() as held:
        lock = held.enter_context(closing(FolderLock(path)))
        with lock.starting():
            lock.claim(shard)
        # Reading takes seconds in a large run, so other jobs may start meanwhile.
        _remove_leftovers(path, shard)
        contents = Contents(path)
        _require_same(path, recipe, contents.recipe)
        with lock.starting():
            resumed = _request(path, recipe, lock)
            lock.begin_work()
        store = Store(path, recipe, _suffix(shard.index, shard.count), held.pop_all().close)
    with _explained(path), closing(store):
        yield Folder(path, recipe, contents.stored, resumed, store)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Name the folder in the errors of writing, which name no file."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        raise OSError(
            error.errno,
            f"cannot write to {path}: {error.strerror}. Its ROOT files are whole, "
            "and repeating the command resumes the run.",
        ) from error


def _request(path: Path, recipe: Recipe, lock: FolderLock) -> bool:
    """Note what the job asks for, and return whether one has asked for the same before."""
    earlier = read_request(path)
    if earlier and recipe.differences(earlier):
        # A run that has no events and no job may make way for another.
        binding = earlier if lock.others_at_work() else Contents(path).recipe
        _require_same(path, recipe, binding)
        if binding is None:
            (path / failures.FAILURES).unlink(missing_ok=True)
        earlier = None
    if not earlier or earlier.settings["events"] < recipe.settings["events"]:
        write_request(path, recipe)
    return earlier is not None


def _require_same(path: Path, recipe: Recipe, stored: Recipe | None) -> None:
    if stored and (changes := recipe.differences(stored)):
        raise ValueError(
            f"{path} holds a run with other settings: {changes}. Choose another folder."
        )


def _suffix(index: int | str, count: int) -> str:
    return f".{index}-of-{count}{UNFINISHED}"


def _remove_leftovers(path: Path, shard: Shard) -> None:
    """Remove the working files of dead jobs. Only this division's other shards can be alive."""
    for file in path.glob(f"elab*.root*{UNFINISHED}"):
        own = file.name.endswith(_suffix(shard.index, shard.count))
        if own or not file.match("*" + _suffix("*", shard.count)):
            file.unlink(missing_ok=True)

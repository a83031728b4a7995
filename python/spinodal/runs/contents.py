"""What a run's folder holds at one moment, whether or not jobs are at work in it."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from spinodal import _core
from spinodal.runs.reader import Run, root_files
from spinodal.runs.states import Header, Recipe, States, common_recipe
from spinodal.whole_file import UNFINISHED, publish

#: The largest request of any job, which describes a run before its first file does.
REQUEST = ".request.json"


class Contents:
    """The ROOT files and the executable's raw files. Raises ValueError unless they are one run."""

    def __init__(self, folder: Path) -> None:
        files = root_files(folder)
        #: The ROOT files, if there are any.
        self.run = Run(files) if files else None
        #: The raw files.
        self.raw = [_raw_header(path) for path in sorted(folder.glob("*.raw"))]
        rooted = self.run.headers if self.run else []
        recipes = {header.path: header.recipe for header in rooted + self.raw}
        #: What the files were made with, if there are any.
        self.recipe = common_recipe(recipes) if recipes else None
        #: The initial states in ROOT files.
        self.stored = States(rooted)
        #: Those, and the ones that only wait for `finish`.
        self.done = States(rooted + self.raw)


def read_request(folder: Path) -> Recipe | None:
    """Return the folder's request, if it has one."""
    try:
        return Recipe(**json.loads((folder / REQUEST).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise ValueError(f"{folder / REQUEST} is damaged. Delete it.") from None


def write_request(folder: Path, recipe: Recipe) -> None:
    """Replace the folder's request. Only one job at a time may call this."""
    unfinished = folder / (REQUEST + UNFINISHED)
    unfinished.write_text(json.dumps(asdict(recipe)))
    publish(unfinished, folder / REQUEST)


def _raw_header(path: Path) -> Header:
    header = _core.read_raw_header(path)
    recipe = Recipe(json.loads(header.settings), json.loads(header.eos_checksums))
    return Header(path, recipe, header.elab, np.array(header.events, np.int64))

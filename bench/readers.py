"""How fast particle lists are read, beside SPARKX if that is installed."""

import importlib.util
import sys
from pathlib import Path

from timing import cpu_seconds

from spinodal.formats import read


def report(path: Path) -> None:
    """Print the megabytes of a file that each reader turns into particles in a CPU second."""
    megabytes = path.stat().st_size / 1e6
    seconds = cpu_seconds(lambda: sum(len(event.particles) for event in read(path)), repeats=3)
    print(f"{path}: spinodal {megabytes / seconds:.1f} MB/s")
    if path.suffix == ".oscar" and importlib.util.find_spec("sparkx"):
        oscar = importlib.import_module("sparkx.Oscar").Oscar
        print(f"{path}: SPARKX {megabytes / cpu_seconds(lambda: oscar(str(path))):.1f} MB/s")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        report(Path(name))

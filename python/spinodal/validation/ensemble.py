"""Many events at once, and estimates from them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from spinodal.arrays import Floats
from spinodal.cores import usable_cores
from spinodal.estimate import Estimate

_RESAMPLINGS = 400


def estimate(rows: ArrayLike, statistic: Callable[[Floats], ArrayLike] = np.mean) -> Estimate:
    """Return a statistic of the events along the first axis, with its error by resampling them."""
    values = np.asarray(rows, float)
    picks = np.random.default_rng(0).integers(len(values), size=(_RESAMPLINGS, len(values)))
    error = np.array([statistic(values[pick]) for pick in picks]).std()
    return Estimate(float(np.asarray(statistic(values))), float(error))


@dataclass(frozen=True)
class Ensemble:
    """The events 0 to `events` - 1. The core releases the GIL, so threads share the work."""

    events: int
    workers: int = field(default_factory=usable_cores)
    on_event: Callable[[], None] = lambda: None

    def rows(self, observe: Callable[[int], ArrayLike]) -> Floats:
        """Return what `observe` finds in each event, stacked along a first axis."""
        pool = ThreadPoolExecutor(self.workers)
        try:
            rows = []
            for row in pool.map(observe, range(self.events)):
                rows.append(row)
                self.on_event()
        finally:
            pool.shutdown(cancel_futures=True)
        return np.array(rows, float)

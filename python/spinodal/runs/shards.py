"""Dividing a run among jobs."""

import re
from dataclasses import dataclass

MAX_SHARDS = 1_000_000


@dataclass(frozen=True)
class Shard:
    """The events whose number leaves the remainder `index` when divided by `count`."""

    index: int = 0
    count: int = 1

    @classmethod
    def parse(cls, text: str | None) -> "Shard":
        """Read ``I/N``, where I may count from 0 or from 1. None stands for the whole run."""
        if text is None:
            return cls()
        if match := re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text):
            index, count = map(int, match.groups())
            if 1 <= count <= MAX_SHARDS and index <= count:
                return cls(index % count, count)
        raise ValueError(
            f"shard = {text!r} is not allowed: it takes I/N, "
            f"with N from 1 to {MAX_SHARDS} and I from 0 to N"
        )

    def events(self, requested: int) -> range:
        """Return its numbers among the first `requested`."""
        return range(self.index, requested, self.count)

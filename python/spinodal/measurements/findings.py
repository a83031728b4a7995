"""What a measurement reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spinodal.plots import Plot


@dataclass
class Findings:
    """Tables in Markdown, and plots."""

    tables: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)

    def add_table(self, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
        """Add a table whose first column names the rows."""
        lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
        self.tables.append("".join(f"| {' | '.join(map(str, line))} |\n" for line in lines))

"""Running the checks, and the page that shows them."""

import inspect
import io
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

from spinodal import pages
from spinodal.plots import Plot, figure_of
from spinodal.validation import CHECKS
from spinodal.validation.result import Result


def validate(out: Path, quick: bool = False, log: Callable[[str], None] = print) -> bool:
    """Run every check, write ``index.html`` into `out`, and return whether none failed."""
    out.mkdir(parents=True, exist_ok=True)
    results = {}
    for title, check in CHECKS.items():
        start = time.monotonic()
        result = results[title] = check(quick)
        log(
            f"{_verdict(result):8}{title} ({result.skipped or f'{time.monotonic() - start:.1f} s'})"
        )
        for failure in result.failures:
            log(f"{'':10}{failure.label} is {failure.value:.3g}, not {failure.allowed}")
    pages.write(out / "index.html", f"Validation of spinodal {version('spinodal')}", _page(results))
    return not any(result.failures for result in results.values())


def _verdict(result: Result) -> str:
    return "skipped" if result.skipped else "fail" if result.failures else "pass"


def _page(results: dict[str, Result]) -> Iterator[str]:
    yield pages.paragraph("Points are measured, and lines are references.")
    verdicts = ([pages.Link(title), _verdict(result)] for title, result in results.items())
    yield pages.table(["check", ""], verdicts)
    for title, result in results.items():
        yield pages.heading(title)
        skipped = f" Skipped: {result.skipped}." if result.skipped else ""
        yield pages.paragraph(f"{inspect.getdoc(CHECKS[title])}{skipped}")
        yield from map(_image, result.plots)
        if rows := [
            [c.label, f"{c.value:.3g}", c.allowed, "pass" if c.passed else "fail"]
            for c in result.criteria
        ]:
            yield pages.table(["quantity", "measured", "allowed", ""], rows)


def _image(plot: Plot) -> str:
    svg = io.BytesIO()
    figure_of(plot).savefig(svg, format="svg")
    return pages.image(svg.getvalue(), "svg+xml", f"{plot.y_label} against {plot.x_label}")

"""Running the checks, and the page that shows them."""

import inspect
import io
import time
from collections.abc import Callable
from html import escape
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from spinodal.plots import Plot, figure_of
from spinodal.validation import CHECKS
from spinodal.validation.result import Result

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 0.7em 0 }
td, th { padding: 0.1em 1.2em 0.1em 0; text-align: left }
img { width: 520px; max-width: 100% }
h2 { margin-top: 2em; border-top: 1px solid #ccc; padding-top: 0.6em }
.pass { color: #17692d } .fail { color: #b3200e; font-weight: bold } .skipped { color: #666 }
"""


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
    (out / "index.html").write_text(_page(results), encoding="utf-8")
    return not any(result.failures for result in results.values())


def _verdict(result: Result) -> str:
    return "skipped" if result.skipped else "fail" if result.failures else "pass"


def _page(results: dict[str, Result]) -> str:
    contents = "".join(
        f'<tr><td><a href="#{quote(title)}">{escape(title)}</a>{_cell(_verdict(result))}'
        for title, result in results.items()
    )
    sections = "".join(_section(title, result) for title, result in results.items())
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>spinodal: validation</title>'
        f"<style>{_STYLE}</style><h1>Validation of spinodal {version('spinodal')}</h1>"
        "<p>Points are measured, and lines are references."
        f"<table>{contents}</table>{sections}</html>"
    )


def _section(title: str, result: Result) -> str:
    text = (
        f"{inspect.getdoc(CHECKS[title])} {f'Skipped: {result.skipped}.' if result.skipped else ''}"
    )
    rows = "".join(
        f"<tr><td>{escape(c.label)}<td>{c.value:.3g}<td>{c.allowed}"
        + _cell("pass" if c.passed else "fail")
        for c in result.criteria
    )
    table = f"<table><tr><th>quantity<th>measured<th>allowed<th>{rows}</table>" if rows else ""
    images = "".join(_image(plot) for plot in result.plots)
    return f'<h2 id="{escape(title)}">{escape(title)}</h2><p>{escape(text)}</p>{images}{table}'


def _cell(verdict: str) -> str:
    return f'<td class="{verdict}">{verdict}'


def _image(plot: Plot) -> str:
    svg = io.StringIO()
    figure_of(plot).savefig(svg, format="svg")
    description = escape(f"{plot.y_label} against {plot.x_label}")
    return f'<img alt="{description}" src="data:image/svg+xml,{quote(svg.getvalue())}">'

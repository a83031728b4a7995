"""A study's report: one page that needs no other file."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spinodal.analysis import Events, Scan, reach
from spinodal.analysis.cumulant_report import RATIOS
from spinodal.estimate import Estimate
from spinodal.learning.scores import Score
from spinodal.study.claims import MIN_STATES, Claim
from spinodal.study.figures import Drawn
from spinodal.study.findings import TEST_PARTICLES, Findings, clumping, peak
from spinodal.study.plan import ELAB
from spinodal.tables import write_csv

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em }
div { overflow-x: auto } table { border-collapse: collapse; margin: 0.7em 0 }
td, th { padding: 0.25em 1em 0.25em 0; text-align: left; border-bottom: 1px solid #ddd }
figure { margin: 2em 0 } img { max-width: 100%; max-height: 85vh } h2 { margin-top: 2em }
.confirmed { color: #17692d; font-weight: bold } .contradicted { color: #b3200e; font-weight: bold }
"""
_CLAIMS = ["claim", "quantity", "claimed", "measured", "verdict"]


def write_page(out: Path, findings: Findings, claims: list[Claim], figures: list[Drawn]) -> None:
    """Write ``report.html``, and ``claims.csv`` beside it."""
    rows = [[c.text, c.quantity, c.range, c.measured, c.verdict] for c in claims]
    write_csv(out / "claims.csv", _CLAIMS, rows)
    events = findings.everything
    counts = (
        f"{len(events.select('spinodal', e, None)):,} at {e:g}" for e in events.values("elab")
    )
    changed = ", ".join(f"{key} = {value}" for key, value in findings.plan.settings.items())
    parts = [
        f"<h1>Spinodal clumping, measured again with spinodal {version('spinodal')}</h1>",
        _text(
            "The claims are those of Steinheimer, Pang, Zhou, Koch, Randrup and Stöcker, "
            "arXiv:1906.06562. Each initial state is evolved with the spinodal equation of state "
            f"and with its Maxwell partner. There are {', '.join(counts)} A GeV. "
            + (f"Unlike in the paper, {changed}." if changed else "They are head-on Pb+Pb.")
        ),
        *map(_text, events.notes),
        "<h2>The paper's claims</h2>",
        _text(
            "A claim is confirmed if the 95% interval lies inside its range, and contradicted if "
            f"it lies outside. Under {MIN_STATES} initial states nothing is decided. A difference "
            "is spinodal less Maxwell, and a peak is the mean at 3, 3.5 and 4 A GeV less that at 2 "
            "and 6. N counts test particles. Cumulants are those of net baryons in |y| < 0.5: "
            "sampled, or expected from each event's surface, which has no sampling noise. "
            "After ± stands one standard error, and in brackets the 95% interval."
        ),
        _table(_CLAIMS, rows),
        "<h2>Could the cumulants be seen?</h2>",
        _text(
            "The events that an experiment would need to be three errors from the Maxwell value at "
            "3.5 A GeV, from the expected differences and the sampled errors."
        ),
        _table(["", "spinodal", "difference", "peak", "events for 3σ"], _visibility(findings)),
        "<h2>Classifiers</h2>",
        _table(
            ["model", "held-out initial states", "multiplicity alone", "controls", "set for 95%"],
            (_classifier(str(key), result) for key, result in findings.results.items()),
        ),
    ]
    if findings.urqmd:
        columns = map(_cross_check, (findings.main, findings.urqmd))
        rows = [[name, own, other] for (name, own), (_, other) in zip(*columns, strict=True)]
        parts += ["<h2>From UrQMD's initial states</h2>", _table(["", "cascade", "UrQMD"], rows)]
    parts += ["<h2>Figures</h2>", *map(_figure, figures)]
    (out / "report.html").write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>spinodal: the study</title>'
        f"<style>{_STYLE}</style>{''.join(parts)}</html>",
        encoding="utf-8",
    )


def _visibility(findings: Findings) -> Iterator[list[object]]:
    states = len(findings.main.select("spinodal", ELAB, None))
    for name, orders in RATIOS.items():
        for n in TEST_PARTICLES:
            sampled = findings.ratio(orders, "spinodal", test_particles=n)
            difference = partial(findings.difference, orders, test_particles=n, method="expected")
            expected = difference()
            yield [
                f"{name}, N = {n}",
                *(found.estimate() for found in (sampled, expected, peak(difference))),
                reach(sampled, sampled - expected, states),
            ]


def _classifier(title: str, result: dict[str, Any]) -> list[object]:
    controls = ", ".join(f"{score['accuracy']:.1%}" for score in result["controls"].values())
    needed = result["sets"]["events_for_95_percent"]
    return [
        title,
        Score.of(result),
        f"{result['multiplicity_alone']['accuracy']:.1%}",
        controls or "too few events",
        f"{needed:,}" if needed else "undetermined",
    ]


def _cross_check(events: Events) -> Iterator[tuple[str, Estimate]]:
    scan = Scan(events, [0.5], "net-baryons")
    for name in events.pair():
        yield f"clumping, {name}", clumping(events, name, ELAB).estimate()
    first, second = (
        scan.cumulants(name, test_particles=20, method="expected") for name in events.pair()
    )
    for name, orders in RATIOS.items():
        own, title = first.ratio(*orders), f"{name} at N = 20, expected"
        yield f"spinodal {title}", own.estimate()
        yield f"difference of {title}", (own - second.ratio(*orders)).estimate()


def _text(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        style = f' class="{value}"' if value in ("confirmed", "contradicted") else ""
        return f"<td{style}>{escape(str(value))}"

    titles = "".join(f"<th>{escape(title)}" for title in header)
    body = "".join(f"<tr>{''.join(map(cell, row))}" for row in rows)
    return f"<div><table><tr>{titles}{body}</table></div>"


def _figure(drawn: Drawn) -> str:
    data = base64.b64encode(drawn.file.read_bytes()).decode()
    source, caption = f"data:image/{drawn.file.suffix[1:]};base64,{data}", escape(drawn.caption)
    return (
        f'<figure><img alt="{caption}" src="{source}"><figcaption>{caption}</figcaption></figure>'
    )

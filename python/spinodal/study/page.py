"""A study's report."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from spinodal import pages
from spinodal.analysis import Events, Scan, reach
from spinodal.analysis.cumulant_report import RATIOS
from spinodal.analysis.fluctuations import MIN_STATES
from spinodal.analysis.uncertain import Uncertain, UndeterminedError
from spinodal.estimate import Estimate
from spinodal.learning.scores import Score
from spinodal.pages import paragraph, table
from spinodal.study.claims import Claim
from spinodal.study.figures import Drawn
from spinodal.study.findings import (
    PAPER_EVENTS,
    SKEWNESS,
    TEST_PARTICLES,
    Findings,
    clumping,
    peak,
)
from spinodal.study.plan import ELAB
from spinodal.tables import write_csv

#: Quantities as functions of the beam energy, by their titles.
_Columns = dict[str, Callable[[float], Uncertain]]

_CLAIMS = ["claim", "quantity", "claimed", "measured", "verdict"]
_EXPECTED = "difference, expected"
_OTHER_COUNTS: dict[str, dict[str, Any]] = {
    "N = 1": {"test_particles": 1},
    "N = 20, at fixed participant number": {"test_particles": 20, "volume": "fixed"},
    "N = 20, net protons": {"test_particles": 20, "species": "net-protons"},
}


def write_page(out: Path, findings: Findings, claims: list[Claim], figures: list[Drawn]) -> None:
    """Write ``report.html``, and ``claims.csv`` beside it."""
    rows = [[c.text, c.quantity, c.range, c.measured, c.verdict] for c in claims]
    write_csv(out / "claims.csv", _CLAIMS, rows)
    sections = {
        "Does the skewness peak?": _peak(findings),
        "The paper's claims": _claims(rows),
        "Could the cumulants be seen?": _visibility(findings),
        "Classifiers": _classifiers(findings),
    }
    if findings.urqmd:
        sections["From UrQMD's initial states"] = _cross_check(findings.main, findings.urqmd)
    sections["Figures"] = map(_figure, figures)
    parts = [pages.contents(sections), *_introduction(findings)]
    for title, section in sections.items():
        parts += [pages.heading(title), *section]
    title = f"Spinodal clumping, measured again with spinodal {version('spinodal')}"
    pages.write(out / "report.html", title, parts)


def _introduction(findings: Findings) -> Iterator[str]:
    changed = ", ".join(f"{key} = {value}" for key, value in findings.plan.settings.items())
    yield paragraph(
        "This repeats the study of Steinheimer, Pang, Zhou, Koch, Randrup and Stöcker, "
        "arXiv:1906.06562. Each initial state is evolved with the spinodal equation of state and "
        "with its Maxwell partner. "
        + (f"Unlike in the paper, {changed}." if changed else "All are head-on Pb+Pb.")
    )
    yield paragraph(
        "A difference is spinodal less Maxwell, and a peak is the mean at 3, 3.5 and 4 A GeV less "
        "that at 2 and 6. N counts test particles. Cumulants are those of net baryons in "
        "|y| < 0.5: sampled, or expected from each event's surface, which has no sampling noise. "
        "After ± stands one standard error, and in brackets the 95% interval."
    )
    yield from map(paragraph, findings.everything.notes)


def _skewness_columns(findings: Findings, **how: Any) -> _Columns:
    ratio = partial(findings.ratio, SKEWNESS, **how)
    difference = partial(findings.difference, SKEWNESS, **how)
    return {
        **{f"{name} K3/K2": partial(ratio, name) for name in findings.everything.pair()},
        "difference, sampled": difference,
        _EXPECTED: partial(difference, method="expected"),
    }


def _peak(findings: Findings) -> Iterator[str]:
    events, n = findings.everything, TEST_PARTICLES[-1]
    skewness = _skewness_columns(findings, test_particles=n)
    columns: _Columns = {"spinodal clumping": partial(clumping, events, "spinodal"), **skewness}
    energies = events.values("elab")
    values = [{elab: column(elab) for elab in energies} for column in columns.values()]
    *_, sampled, expected = peaks = [peak(own.__getitem__).estimate() for own in values]
    yield paragraph(
        f"At N = {n}, the difference of K3/K2 has a peak of {sampled} from the sampled baryons, "
        f"and of {expected} from the expected ones. To show in the paper's {PAPER_EVENTS:,} events "
        f"of each kind, it would have to exceed {findings.visible(SKEWNESS, n):g}."
    )
    rows = [
        [f"{elab:g}", f"{findings.states(elab):,}", *(own[elab].estimate() for own in values)]
        for elab in energies
    ]
    yield table(["A GeV", "initial states", *columns], [*rows, ["peak", "", *peaks]])
    yield paragraph("The peak of K3/K2, counted in other ways.")
    yield table(["", *skewness], _other_peaks(findings))


def _other_peaks(findings: Findings) -> Iterator[list[object]]:
    for title, how in _OTHER_COUNTS.items():
        is_stored = findings.report.scan.offers_expected(how.get("species", "net-baryons"))
        try:
            cells = [
                peak(column).estimate() if is_stored or name != _EXPECTED else "not stored"
                for name, column in _skewness_columns(findings, **how).items()
            ]
        except UndeterminedError:
            continue
        yield [title, *cells]


def _claims(rows: list[list[str]]) -> Iterator[str]:
    yield paragraph(
        "A claim is confirmed if the 95% interval lies inside its range, and contradicted if it "
        "lies outside. The paper's text gives no size for the skewness's effects, so their ranges "
        "start where its number of events could show them. Under "
        f"{MIN_STATES} initial states nothing is decided."
    )
    yield table(_CLAIMS, rows)


def _visibility(findings: Findings) -> Iterator[str]:
    yield paragraph(
        "The events that an experiment would need to be three errors from the Maxwell value at "
        "3.5 A GeV, from the expected differences and the sampled errors."
    )
    states, rows = findings.states(ELAB), []
    for name, orders in RATIOS.items():
        for n in TEST_PARTICLES:
            own = findings.ratio(orders, "spinodal", test_particles=n)
            sampled = partial(findings.difference, orders, test_particles=n)
            expected = partial(sampled, method="expected")
            found = own, sampled(), expected(), peak(sampled), peak(expected)
            needed = reach(own, own - expected(), states) if states >= MIN_STATES else "unknown"
            rows.append([f"{name}, N = {n}", *(value.estimate() for value in found), needed])
    titles = map(", ".join, product(("difference", "peak"), ("sampled", "expected")))
    yield table(["", "spinodal", *titles, "events for 3σ"], rows)


def _classifiers(findings: Findings) -> Iterator[str]:
    yield paragraph(
        "Each model is trained on so many initial states at 3.5 A GeV, and its accuracy is that on "
        "others. The two controls have no signal: shuffled labels, and one class against itself. "
        "The last column counts the events whose summed log-odds would reach 95%."
    )
    yield table(
        ["model", "trained on", "held out", "multiplicity alone", "controls", "set for 95%"],
        (_classifier(str(key), result) for key, result in findings.results.items()),
    )


def _classifier(title: str, result: dict[str, Any]) -> list[object]:
    controls = ", ".join(f"{score['accuracy']:.1%}" for score in result["controls"].values())
    needed = result["sets"]["events_for_95_percent"]
    return [
        title,
        f"{result['training_states']:,}",
        Score.of(result),
        f"{result['multiplicity_alone']['accuracy']:.1%}",
        controls or "too few events",
        f"{needed:,}" if needed else "undetermined",
    ]


def _cross_check(cascade: Events, urqmd: Events) -> Iterator[str]:
    own, other = (dict(_compared(events)) for events in (cascade, urqmd))
    yield paragraph(f"{len(urqmd.runs[0]):,} initial states from UrQMD at 3.5 A GeV.")
    yield table(["", "cascade", "UrQMD"], ([name, own[name], other[name]] for name in own))


def _compared(events: Events) -> Iterator[tuple[str, Estimate]]:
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


def _figure(drawn: Drawn) -> str:
    shown = pages.image(drawn.file.read_bytes(), drawn.file.suffix[1:], drawn.caption)
    return pages.figure(shown, drawn.caption)

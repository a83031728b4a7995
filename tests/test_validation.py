"""The quick form of every check of `spinodal validate`, and the command itself."""

import numpy as np
import pytest
from typer.testing import CliRunner

from spinodal.cli import app
from spinodal.estimate import Estimate
from spinodal.plots import Curve, Plot
from spinodal.validation import CHECKS, report
from spinodal.validation.ensemble import estimate
from spinodal.validation.result import Result


@pytest.mark.parametrize("title", CHECKS)
def test_check(title):
    result = CHECKS[title](True)
    if result.skipped:
        pytest.skip(result.skipped)
    assert result.criteria
    assert result.failures == []
    assert all(report.figure_of(plot).axes[0].lines for plot in result.plots)


@pytest.mark.parametrize(("gap", "verdict"), [(0.05, "pass"), (-0.2, "fail"), (np.nan, "fail")])
def test_the_page_and_the_exit_code_give_the_verdict(tmp_path, monkeypatch, gap, verdict):
    def check(quick):
        """Is x < y?"""
        result = Result(plots=[Plot("x", "y", [Curve("points", [1, 2], [1, 2])])])
        result.within("gap", gap, 0.1)
        return result

    monkeypatch.setattr(report, "CHECKS", {"Mock": check})
    outcome = CliRunner().invoke(app, ["validate", "--out", str(tmp_path)])
    assert outcome.exit_code == (verdict == "fail")
    page = (tmp_path / "index.html").read_text()
    assert f'<td class="{verdict}">' in page
    assert "Is x &lt; y?" in page
    assert "<img" in page


def test_counts_that_are_a_percent_off_fail():
    rng, expected = np.random.default_rng(1), np.full(20, 1e5)
    result = Result()
    result.counts_match("right", rng.poisson(expected), expected)
    result.counts_match("wrong", rng.poisson(1.01 * expected), expected)
    assert [failure.label for failure in result.failures] == ["wrong: p-value"]


def test_an_error_from_few_states_counts_for_less():
    # The 95.45% quantiles of Student's t are 13.97 for one degree of freedom and 2.28 for ten.
    assert [Estimate(-13.9, 1).is_clear(2), Estimate(-14.1, 1).is_clear(2)] == [False, True]
    assert [Estimate(2.25, 1).is_clear(11), Estimate(2.3, 1).is_clear(11)] == [False, True]


def test_resampling_gives_the_standard_error():
    values = np.random.default_rng(1).normal(5, 2, 400)
    assert estimate(values) == pytest.approx((values.mean(), 0.1), rel=0.15)
    assert [str(Estimate(12.345, error)) for error in (0.04, 0.2, 7)] == [
        "12.35 ± 0.04",
        "12.35 ± 0.20",
        "12 ± 7",
    ]

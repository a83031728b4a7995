"""The whole study at its smallest, and the rules of its verdicts."""

import csv
import math
import re
from contextlib import nullcontext

import matplotlib.image
import numpy as np
import pytest
from scipy import stats
from test_cli import call

import spinodal
from spinodal.study import Claim, Plan, findings, plan


def test_a_study_of_eight_states_gives_every_figure_and_decides_nothing(tmp_path):
    dry = call("study", "--out", "out", "--events", "8", "--dry-run", folder=tmp_path)
    assert dry.stdout.startswith("56 initial states are left")
    assert not (tmp_path / "out").exists()
    result = call("study", "--out", "out", "--events", "8", folder=tmp_path)
    assert result.returncode == 0, result.stderr
    out = tmp_path / "out"
    for number in range(1, 13):
        assert matplotlib.image.imread(out / "figures" / f"fig{number:02}.png").std() > 0.05
        assert (out / "figures" / f"fig{number:02}.pdf").read_bytes().startswith(b"%PDF")
        with (out / "figures" / f"fig{number:02}.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        assert np.isfinite([float(row["y"]) for row in rows]).sum() == len(rows) > 1

    # The last figure's numbers, from the stored histograms.
    samples = spinodal.open_run(out / "runs" / "3.5").samples
    own = samples[(samples.eos == "spinodal") & (samples.test_p == 20)]
    counts = own.rapidity_baryons.to_numpy()[:, 25:35].sum(axis=1) / 20
    skewness = 8 / 6 * np.mean((counts - counts.mean()) ** 3) / counts.var()
    [row] = [
        r for r in rows if (r["title"], r["curve"], r["x"]) == ("N = 20, raw", "spinodal", "3.5")
    ]
    assert float(row["y"]) == pytest.approx(skewness)

    # The least visible skewness, from SciPy's k-statistics and a plain jackknife.
    rests = [np.delete(counts, k) for k in range(8)]
    error = np.std([stats.kstat(rest, 3) / stats.kstat(rest, 2) for rest in rests]) * math.sqrt(7)
    with (out / "claims.csv").open(encoding="utf-8") as file:
        claimed = {row["quantity"]: row["claimed"] for row in csv.DictReader(file)}
    least = float(claimed["peak of the difference of K3/K2 at N = 20, sampled"].split()[1])
    assert least == pytest.approx(1.96 * error * math.sqrt(2 * 8 / 70_000), rel=0.3)

    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count(">not yet decidable") > 20
    assert not re.search(">confirmed|>contradicted", page)
    assert set(re.findall(r'src="([^;]*)', page)) == {"data:image/png", "data:image/gif"}
    assert Plan(8).cost(out).states == 0
    assert Plan(9).cost(out).states == 2


def test_finer_bins_are_compared_on_the_events_that_kept_their_lists(tmp_path, monkeypatch):
    coarse, fine = findings.Key("momentum-cnn", 20), findings.Key("momentum-cnn", 20, 40)
    monkeypatch.setattr(findings, "KEYS", [coarse, fine])
    monkeypatch.setattr(plan, "_LISTED", 10)
    monkeypatch.setattr(plan, "_SHARES", {})
    large = Plan(20, settings={"projectile": "Ca", "target": "Ca", "spacing": 0.4})
    for name, job in large.jobs(workers=1):
        job.run(tmp_path / "runs" / name, lambda done, total: None)
    found = findings.Findings(tmp_path, large, lambda title: nullcontext(lambda done, total: None))
    results = found.results[coarse], found.results[fine], found.coarse
    assert [result["training_states"] for result in results] == [14, 7, 7]


@pytest.mark.parametrize(
    ("interval", "low", "high", "verdict"),
    [
        ((51, 53), 49, 55, "confirmed"),
        ((54, 56), 49, 55, "not yet decidable"),
        ((40, 60), 49, 55, "not yet decidable"),
        ((56, 58), 49, 55, "contradicted"),
        ((-2, -1), 0, math.inf, "contradicted"),
        ((1, 2), 0, math.inf, "confirmed"),
    ],
)
def test_a_verdict_follows_the_interval(interval, low, high, verdict):
    assert Claim("", "", "", interval, low, high).verdict == verdict


def test_a_large_study_keeps_few_particle_lists_and_repeats_no_state():
    runs = list(Plan(70_000).main.values())
    assert sum(run["events"] for run in runs) == 70_000
    assert [run["events"] for run in runs if run.get("keep") != []] == [10_000]
    assert len({run.get("seed", 1) for run in runs}) == 2


@pytest.mark.parametrize(
    ("arguments", "message"), [((7,), "events = 7"), ((8, 0, {"elab": 2}), "sets elab itself")]
)
def test_a_bad_plan_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Plan(*arguments)

"""Cumulants of runs, files and arrays."""

import csv
import json
from dataclasses import asdict

import matplotlib.image
import numpy as np
import particle_lists as lists
import pytest
from conftest import SMALL
from scipy import stats
from test_cli import call
from test_initial_file import nuclei

import spinodal
from spinodal.analysis import PairSpectra, Report, Scan, cumulants, from_particles, load


@pytest.fixture(scope="module")
def entries(calcium):
    """The run's samples, as plain arrays."""
    return [
        {name: np.array(value) for name, value in entry.items()}
        for entry in spinodal.open_run(calcium).particles.to_list()
    ]


def counted(entries, eos, n, codes, low, high, pt=(0, 99)):
    """Count in the obvious way."""
    chosen = [entry for entry in entries if (entry["eos"], entry["test_p"]) == (eos, n)]
    counts = []
    for entry in chosen:
        y, own_pt = np.arctanh(entry["pz"] / entry["p0"]), np.hypot(entry["px"], entry["py"])
        inside = (low < y) & (y < high) & (pt[0] < own_pt) & (own_pt < pt[1]) & ~entry["spectator"]
        found = entry["pdgcode"][inside]
        counts.append(np.isin(found, codes).sum() - np.isin(-found, codes).sum())
    return np.array(counts), [entry["state_id"] for entry in chosen]


BARYONS = [s.pdgcode for s in spinodal.hadrons.species() if s.baryon_number == 1]


@pytest.mark.parametrize(
    ("species", "codes", "window", "pt"),
    [
        ("net-baryons", BARYONS, (-0.5, 0.5), None),
        ("net-protons", [2212], (-0.5, 0), None),
        ("net-baryons", BARYONS, (-0.25, 0.33), None),
        ("protons", [2212], (-0.5, 0), (0.4, 2)),
    ],
)
def test_a_scan_counts_what_a_loop_counts(calcium, entries, species, codes, window, pt):
    scan = Scan(calcium, [window], [species], pt=pt)
    for eos, n in ("spinodal", 1), ("maxwell", 4):
        counts, states = counted(entries, eos, n, codes, *window, pt or (0, 99))
        expected = cumulants(counts / n, states)
        found = scan.cumulants(eos, window=window, test_particles=n)
        assert (found.samples, found.groups) == (120, 60)
        assert found.value == pytest.approx(expected.value)
        assert found.error == pytest.approx(expected.error)


def test_the_index_agrees_with_the_stored_branches(calcium):
    events, stored = load(calcium), spinodal.open_run(calcium).samples
    table = events.tables["samples"]
    assert [events.names[k] for k in table["eos"]] == stored.eos.tolist()
    for name, branch in ("state", "state_id"), ("test_p", "test_p"), ("sample", "sample"):
        assert table[name].tolist() == stored[branch].tolist()


@pytest.mark.parametrize("n", [1, 20, np.inf])
def test_expected_cumulants_follow_the_law_of_total_cumulance(calcium, n):
    fluid = spinodal.open_run(calcium).fluid
    fluid = fluid[fluid.eos == "maxwell"]
    m, b = fluid.expected_rapidity.to_numpy()[:, 25:35].sum(axis=1), fluid.participants.to_numpy()
    c2 = m * (1 - m / b) / n
    c3 = c2 * (1 - 2 * m / b) / n
    third = stats.kstat(m, 3) + 3 * np.cov(m, c2)[0, 1] + c3.mean()
    found = Scan(calcium).cumulants("maxwell", test_particles=n, method="expected")
    assert found.value[:3] == pytest.approx([m.mean(), m.var(ddof=1) + c2.mean(), third])


def test_expected_and_sampled_cumulants_agree(calcium):
    sampled, expected = (
        Scan(calcium).cumulants("spinodal", test_particles=4, method=method)
        for method in ("sampled", "expected")
    )
    assert sampled.value[0] == pytest.approx(expected.value[0], rel=0.02)
    assert abs((sampled - expected).value[1]) < 4 * (sampled - expected).error[1]


def gas(random, baryons, mesons=0, width=0.7):
    """Protons with Gaussian rapidities, and pions."""
    count = baryons + mesons
    px, py = random.normal(0, 0.4, (2, count))
    y, mt = random.normal(0, width, count), np.sqrt(0.938**2 + px**2 + py**2)
    codes = np.repeat([2212, 211], [baryons, mesons])
    return {"pdgcode": codes, "p0": mt * np.cosh(y), "px": px, "py": py, "pz": mt * np.sinh(y)}


@pytest.fixture(scope="module")
def independent():
    random = np.random.default_rng(1)
    sizes = random.choice([20, 30, 60], 6000)
    return from_particles({"gas": (gas(random, size, size // 10) for size in sizes)})


@pytest.mark.parametrize("volume", ["raw", "fixed", "binned"])
def test_independent_baryons_give_the_binomial_baseline(independent, volume):
    scan = Scan(independent, centrality=(0, 100))
    found, baseline = (
        scan.cumulants("gas", volume=volume, method=m) for m in ("sampled", "binomial")
    )
    assert np.all(np.abs((found - baseline).value) <= 4 * (found - baseline).error + 1e-9)
    if volume != "raw":
        share = 2 * stats.norm.cdf(0.5 / 0.7) - 1
        assert baseline.ratio(2, 1).value == pytest.approx(1 - share, abs=0.005)


def test_centrality_takes_the_events_with_the_most_pions(independent):
    found = Scan(independent, [9], centrality=(0, 20)).cumulants("gas", window=9)
    assert found.value == pytest.approx([60, 0, 0, 0])


def test_a_simulated_detector_is_corrected_for(independent):
    true, seen, corrected = (
        Scan(independent, **options).cumulants("gas")
        for options in ({}, {"detector": 0.5}, {"detector": 0.5, "efficiency": 0.5})
    )
    assert seen.value[0] == pytest.approx(true.value[0] / 2, rel=0.01)
    assert np.all(np.abs((corrected - true).value) < 4 * (corrected - true).error)


def test_arrays_and_an_export_give_what_their_run_gives(calcium, entries, tmp_path):
    arrays = from_particles(
        {"maxwell": [e for e in entries if (e["eos"], e["test_p"]) == ("maxwell", 4)]},
        test_particles=4,
    )
    expected = Scan(calcium).cumulants("maxwell", test_particles=4)
    found = Scan(arrays).cumulants("maxwell")
    assert found.value == pytest.approx(expected.value)
    assert found.error == pytest.approx(expected.error)

    # An export has its own decays, and brings the classes, weights and initial states along.
    files = spinodal.export(calcium, "oscar", tmp_path, stage="final", events=10, workers=1)
    exported = Scan(files).cumulants("maxwell", test_particles=4)
    assert (exported.samples, exported.groups) == (20, 10)
    counts, _ = counted(entries, "maxwell", 4, BARYONS, -0.5, 0.5)
    assert exported.value[0] == pytest.approx(counts[:20].mean() / 4, rel=0.02)
    assert load([f"mine={file}" for file in files]).names == ["mine"]


def test_empty_events_count():
    random = np.random.default_rng(2)
    events = from_particles({"thin": [gas(random, size) for size in [0] * 9 + [10]]})
    assert Scan(events, [9]).cumulants("thin", window=9).value[0] == pytest.approx(1)


def test_runs_with_one_seed_are_paired_and_count_once(calcium, tmp_path):
    for eos in "maxwell", "spinodal":
        settings = {"events": 8, "eos": eos, "test_particles": 4, "keep": []}
        spinodal.generate(tmp_path / eos, SMALL | settings, workers=1)
    apart = [tmp_path / "maxwell", tmp_path / "spinodal"]
    assert load(apart).pair() == ("spinodal", "maxwell")
    first, second = (Scan(apart).cumulants(eos, method="expected") for eos in load(apart).names)
    assert (first - second).error[0] < 0.2 * first.error[0]
    for pt in None, (0.2, 2):
        alone, joined = (
            Scan(runs, pt=pt).cumulants("maxwell", test_particles=4)
            for runs in (calcium, [*apart, calcium])
        )
        assert joined.samples == 120
        assert joined.value == pytest.approx(alone.value)

    with pytest.raises(ValueError, match="--keep particles"):
        Scan(apart, pt=(0.4, 2))
    with pytest.raises(ValueError, match="a comparison takes two equations of state"):
        PairSpectra(apart[0])
    assert "There is only maxwell" in Report(Scan(apart[0], [0.5])).notes[0]


def test_runs_with_other_physics_are_refused(calcium, tmp_path):
    spinodal.generate(tmp_path, SMALL | {"events": 1, "gradient_length": 0.05}, workers=1)
    with pytest.raises(ValueError, match=r"other settings .* gradient_length is 0\.05 instead"):
        load([calcium, tmp_path])
    with pytest.raises(ValueError, match="oo few events"):
        Report(Scan(tmp_path))


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"pdgcode": [2212]}, "lacks p0, px, py, pz"),
        ({"pdgcode": [2212], "p0": [1], "px": [0, 0], "py": [0], "pz": [0]}, "px has the shape"),
        ({"pdgcode": [2212], "p0": [1], "px": [np.nan], "py": [0], "pz": [0]}, "not finite"),
        ({"pdgcode": [2212], "p0": [0.1], "px": [0], "py": [0], "pz": [0.5]}, "whole energy"),
    ],
)
def test_bad_arrays_are_named(event, message):
    with pytest.raises(ValueError, match=f"mine, event 0: .*{message}"):
        from_particles({"mine": [event]})


def test_the_pair_spectra_see_a_stretch_as_a_shift_alone(calcium):
    events = load(calcium)
    spectra = PairSpectra(events, test_particles=4)
    fluid = spinodal.open_run(calcium).fluid
    terms = (
        fluid.ground_state_energy + fluid.pressure_energy + fluid.negative_flux_energy
    ).to_numpy()
    bound = spectra.budget_bound()
    assert bound.energy.value == pytest.approx(np.mean(terms[::2] - terms[1::2]))

    # The energy that a stretch really costs the stored baryons.
    rows, cost = events.select("maxwell", 3.5, 4), 0
    for hadrons in events.hadrons(rows):
        baryons = hadrons.where(hadrons["baryon_number"] > 0)
        cost += np.sum((baryons.pt**2 + baryons["pz"] ** 2) / baryons["p0"]) / 4 / len(rows)
    assert bound.possible_shift.value == pytest.approx(bound.energy.value / cost, rel=0.1)
    assert asdict(bound)["possible_accuracy"] >= 0.5


def test_the_command_writes_numbers_and_figures(calcium, tmp_path):
    spinodal.generate(tmp_path / "low", SMALL | {"events": 6, "elab": 2}, workers=1)
    options = ["--window", "0.5", "--window=-0.5,0", "--species", "Net-Baryons", "--json"]
    result = call("cumulants", calcium, "low", *options, folder=tmp_path)
    assert result.returncode == 0, result.stderr
    printed = json.loads(result.stdout, parse_constant=pytest.fail)
    assert any("in one bin" in note for note in printed["notes"])
    with (tmp_path / "cumulants" / "cumulants.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["value"]) for row in rows] == [row["value"] for row in printed["rows"]]
    wanted = {"eos": "spinodal − maxwell", "elab": 3.5, "y_min": -0.5, "y_max": 0.5}
    wanted |= {"test_particles": 4, "volume": "raw", "method": "sampled", "quantity": "K3/K2"}
    [row] = [row for row in printed["rows"] if wanted.items() <= row.items()]
    first, second = (
        Scan(calcium).cumulants(eos, test_particles=4).ratio(3, 2)
        for eos in ("spinodal", "maxwell")
    )
    assert row["value"] == pytest.approx((first - second).value)
    assert matplotlib.image.imread(tmp_path / "cumulants" / "net-baryons-energy.png").std() > 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--window", "5,6"], "5 < y < 6 is empty"),
        (["--window", "0"], "empty or endless"),
        (["--pt", "2,1"], "pt = (2.0, 1.0) is not allowed"),
        (["--eos", "spinodal,soft"], "no equation of state 'soft' here, only spinodal, maxwell"),
    ],
)
def test_the_command_explains_what_it_cannot_do(calcium, tmp_path, options, message):
    result = call("cumulants", calcium, *options, folder=tmp_path)
    assert result.returncode == 2
    assert message in result.stderr


def test_names_stay_text(tmp_path):
    random = np.random.default_rng(3)
    name = "=SUM(A1) $\\frac{$ [/red]"
    report = Report(
        Scan(from_particles({name: [gas(random, 20) for _ in range(9)]}), [0.5], "baryons")
    )
    report.write(tmp_path)
    assert f"\n'{name}," in (tmp_path / "cumulants.csv").read_text(encoding="utf-8")
    assert next(next(report.tables()).columns[0].cells).plain == name


def test_a_files_empty_and_repeated_events_all_count(tmp_path):
    (tmp_path / "list").write_text(lists.oscar([[[]]] * 4 + [[nuclei(1)]] * 2, extended=True))
    settings = {"initial": tmp_path / "list", "spacing": 0.4}
    with pytest.warns(UserWarning, match="gives about 3.5 A GeV"):
        spinodal.generate(tmp_path / "run", settings, workers=1)
    found = Scan(tmp_path / "run", [2.9]).cumulants("maxwell", window=2.9, test_particles=1)
    assert (found.samples, found.groups) == (6, 5)
    assert found.value[0] == pytest.approx(2 * 18 / 6)

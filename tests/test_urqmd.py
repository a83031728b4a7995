"""UrQMD as a source of the initial state. The tests that run it need the extra ``urqmd``."""

import importlib.metadata
import importlib.util
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from spinodal import hadrons
from spinodal.initial import UrqmdError, cascade, observables, require_urqmd, run_urqmd, urqmd
from spinodal.settings import checked

needs_urqmd = pytest.mark.skipif(
    importlib.util.find_spec("chromo") is None, reason="needs the extra urqmd"
)
CALCIUM = {"projectile": "Ca", "target": "Ca"}


def test_importing_does_not_load_chromo():
    script = "import sys, spinodal, spinodal.initial; sys.exit('chromo' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("installed", [None, "0.10.0"])
def test_a_missing_extra_gives_the_install_command(monkeypatch, installed):
    def version(name):
        if installed is None:
            raise importlib.metadata.PackageNotFoundError(name)
        return installed

    monkeypatch.setattr(importlib.metadata, "version", version)
    with pytest.raises(ImportError, match=r"pip install '\.\[urqmd\]'"):
        require_urqmd()


@needs_urqmd
def test_lead_events_are_complete_and_as_expected():
    starts = [urqmd(3.5, event=event) for event in range(4)]
    masses = {species.pdgcode: species.mass for species in hadrons.table().species}
    for start in starts:
        totals = [start[name].sum() for name in ("baryon_number", "charge", "strangeness")]
        assert totals == [416, 164, 0]
        np.testing.assert_array_equal(start.t, cascade(3.5).t[0])
        # In the target's frame the momentum would be 900 GeV.
        assert abs(start.pz.sum()) < 10
        assert start.p0.sum() == pytest.approx(416 * 0.939 * np.sqrt(1 + 3.5 / 1.878), rel=0.02)
        spectators = start[start.spectator]
        np.testing.assert_allclose(spectators.mass, [masses[code] for code in spectators.pdgcode])
    assert any(np.any((start.pdgcode == 0) & (start.baryon_number == 1)) for start in starts)

    rows = [observables.of_hadrons(start) for start in starts]
    for name, expected in {"rms_x": 3.41, "rms_z": 1.73, "rms_pz": 0.671, "rms_pt": 0.679}.items():
        assert np.mean([row[name] for row in rows]) == pytest.approx(expected, rel=0.05)
    # With widths that do not match the options there are 20% more pions.
    pions = [np.isin(start.pdgcode, (211, 111, -211)).sum() for start in starts]
    assert np.mean(pions) == pytest.approx(90, rel=0.15)


@needs_urqmd
def test_the_impact_parameter_is_drawn_from_its_range_and_lies_along_x():
    given = checked({**CALCIUM, "impact_parameter": (4, 6)})
    impacts = set()
    for event in range(5):
        records, impact = run_urqmd(given, event)
        impacts.add(impact)
        assert 4 <= impact <= 6
        forward = records[records["spectator"] & (records["pz"] > 0)]
        assert impact / 2 < forward["x"].mean() < impact / 2 + 2
    assert len(impacts) == 5


@needs_urqmd
@pytest.mark.parametrize("pair", [((1, 0), (208, 82)), ((12, 6), (1, 1))])
def test_a_nucleon_may_be_projectile_or_target(pair):
    start = urqmd(projectile=pair[0], target=pair[1])
    assert [start.baryon_number.sum(), start.charge.sum()] == list(np.sum(pair, axis=0))


@needs_urqmd
def test_a_fortran_stop_fails_one_event_and_changes_no_other():
    urqmd(10, event=1, projectile="C")
    before = urqmd(event=7, **CALCIUM).to_records()
    with pytest.raises(UrqmdError, match=r"(?s)stopped in event 3 .*no collision"):
        urqmd(event=3, projectile="He", target="He", impact_parameter=30)
    np.testing.assert_array_equal(urqmd(event=7, **CALCIUM).to_records(), before)
    assert not np.array_equal(urqmd(event=7, seed=2, **CALCIUM).to_records(), before)


@needs_urqmd
def test_a_pool_worker_gets_the_same_event_and_leaves_no_files(monkeypatch, tmp_path):
    here = urqmd(event=7, **CALCIUM)
    monkeypatch.setitem(os.environ, "TMPDIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(urqmd, event=7, **CALCIUM).result()
        assert len(list(tmp_path.iterdir())) == 1
    np.testing.assert_array_equal(there.to_records(), here.to_records())
    assert list(tmp_path.iterdir()) == []

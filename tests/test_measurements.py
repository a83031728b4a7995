"""The manual's measurements, on a few small events."""

import importlib.util
from functools import partial

import numpy as np
import pytest

from spinodal import initial
from spinodal.measurements import clumping, final_state, initial_state, measure

needs_urqmd = pytest.mark.skipif(
    not importlib.util.find_spec("chromo"), reason="needs the extra urqmd"
)


@pytest.mark.parametrize(
    "name",
    ["clumping", "causes", "convergence", "adaptive-grid", "data"]
    + [pytest.param(name, marks=needs_urqmd) for name in ("initial-state", "hadrons")],
)
def test_a_measurement_gives_finite_tables(tmp_path, monkeypatch, name):
    monkeypatch.setattr(initial, "cascade", partial(initial.cascade, projectile="Ca", target="Ca"))
    monkeypatch.setattr(clumping, "CAUSE_ENERGIES", [3.5])
    monkeypatch.setattr(clumping, "PUBLISHED", {3.5: clumping.PUBLISHED[3.5]})
    monkeypatch.setattr(clumping, "_SPACINGS", [0.4, 0.2])
    monkeypatch.setattr(initial_state, "ENERGIES", [1.0])
    monkeypatch.setattr(final_state, "ENERGIES", [2.0])
    monkeypatch.setattr(final_state, "_CENTRAL_GOLD", {})
    text = measure(name, tmp_path, events=3)
    assert text == (tmp_path / f"{name}.md").read_text()
    assert "±" in text
    assert "nan" not in text


def test_the_kurtosis_of_poisson_counts_is_one_whatever_the_participants():
    rng = np.random.default_rng(1)
    participants = rng.uniform(300, 400, 500)
    counts = rng.poisson(2, (500, 1000)) + 0.1 * participants[:, None]
    assert final_state._kurtosis(np.column_stack([participants, counts])) == pytest.approx(
        1, abs=0.1
    )


def test_an_unknown_measurement_lists_the_known(tmp_path):
    with pytest.raises(ValueError, match="only initial-state, clumping"):
        measure("everything", tmp_path)

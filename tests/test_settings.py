"""Settings are checked by key, and read as people type them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinodal import settings
from spinodal.runs.generate import plan

KEYS = [row["key"] for row in settings.describe()]


def test_the_defaults_are_the_papers():
    resolved = settings.resolve({})
    assert resolved == {row["key"]: row["default"] for row in settings.describe()}
    paper = {"elab": [3.5], "projectile": [208, 82], "impact_parameter": [0, 0], "spacing": 0.2}
    paper |= {"gradient_length": 0.033, "test_particles": [1, 20], "eos": ["spinodal", "maxwell"]}
    assert resolved | paper == resolved


@pytest.mark.parametrize(
    ("given", "key", "resolved"),
    [
        ({"elab": 2}, "elab", [2.0]),
        ({"elab": np.array([2, 4.0])}, "elab", [2.0, 4.0]),
        ({"sqrt_s": 3.0}, "elab", [pytest.approx(2.915, abs=0.001)]),
        ({"events": 1e3}, "events", 1000),
        ({"target": "AU"}, "target", [197, 79]),
        ({"eos": "Maxwell"}, "eos", ["maxwell"]),
        ({"initial": "UrQMD"}, "initial", "urqmd"),
        ({"initial": Path("Gone/Au.f14")}, "initial", "Gone/Au.f14"),
        ({"impact_parameter": 7}, "impact_parameter", [7, 7]),
        ({"keep": []}, "keep", []),
    ],
)
def test_values_are_resolved(given, key, resolved):
    assert settings.resolve(given)[key] == resolved


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"spcing": 0.2}, "unknown setting 'spcing'. Did you mean 'spacing'"),
        ({"spacing": -0.2}, "spacing = -0.2 .* from 0.02 to 1 fm"),
        ({"elab": 200}, "elab = 200 .* from 0.5 to 15 A GeV"),
        ({"elab": float("nan")}, "elab"),
        ({"elab": [2, 2]}, "without repeats"),
        ({"sqrt_s": 200}, "sqrt_s = 200"),
        ({"sqrt_s": 3, "elab": 3}, "not both"),
        ({"events": 2.5}, "events = 2.5 .* an integer"),
        ({"events": True}, "events"),
        ({"seed": 2**64}, "seed"),
        ({"eos": []}, "eos"),
        ({"initial": ""}, "initial .* cascade or urqmd or the path of a file"),
        ({"target": [40, 41]}, "target"),
        ({"impact_parameter": [5, 2]}, "impact_parameter"),
        ({"spacing": 0.8, "smearing_width": 0.4}, "smearing_width = 0.4 .* at least the spacing"),
    ],
)
def test_a_refusal_names_the_key_and_what_it_takes(given, message):
    with pytest.raises(ValueError, match=message):
        settings.resolve(given)


def test_settings_stored_without_a_checksum_compare_equal():
    stored = settings.resolve({})
    del stored["initial_checksum"]
    assert not settings.differences(stored, {})
    assert "initial_checksum" in settings.differences(stored, {"initial_checksum": "0A"})


def test_what_cannot_fit_in_memory_is_refused_before_any_work():
    with pytest.raises(ValueError, match=r"spacing = 0.02 .* GB .* at least 0\.\d+ fm"):
        plan({"spacing": 0.02, "grid": "uniform", "events": 1000}, workers=1000)
    with pytest.raises(ValueError, match=r"samples = 100000 .* GB"):
        plan({"samples": 100_000, "test_particles": 10_000}, workers=1)


scalars = st.one_of(st.booleans(), st.integers(), st.floats(), st.floats(0, 2), st.text(max_size=8))


@given(st.sampled_from(KEYS), st.one_of(scalars, st.lists(scalars, max_size=3)))
def test_any_value_is_refused_by_its_key_or_survives_a_round_trip(key, value):
    try:
        resolved = settings.resolve({key: value})
    except ValueError as error:
        resolved = str(error)
    assert key in resolved
    assert isinstance(resolved, str) or settings.resolve(resolved) == resolved


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.4", 0.4),
        ("Au", "Au"),
        ('"Au"', "Au"),
        ("2, 3.5,", [2, 3.5]),
        ("[0,3.4]", [0, 3.4]),
        ("", []),
    ],
)
def test_values_as_typed(text, value):
    assert settings.parse_value(text) == value


def test_a_file_from_windows_reads_like_any_other(tmp_path):
    path = tmp_path / "run.toml"
    path.write_bytes(b"\xef\xbb\xbf# My run\r\n\r\nelab = [2, 4]\r\ntarget = 'Au'\r\n")
    assert settings.load(path) == {"elab": [2, 4], "target": "Au"}


def test_a_broken_file_is_named_with_its_line(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text("events = 2\nelab = 3,5\n")
    with pytest.raises(ValueError, match=r"run\.toml .* line 2"):
        settings.load(path)

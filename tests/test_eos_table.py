"""Tables of a free energy, as people save them, and their place in the settings."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from spinodal import eos, settings

HEADER = "T[MeV] n[fm^-3] f[MeV/fm^3]"


def free_energy(mev, n):
    """In MeV/fm³. Its pressure is 200 n²."""
    return n * (940 + 200 * n - 0.05 * mev**2)


ROWS = [(t, n, free_energy(t, n)) for t in range(0, 21, 4) for n in (np.arange(33) / 32).tolist()]
LINES = [HEADER, *(f"{t} {n} {f}" for t, n, f in ROWS)]


def read(folder, text):
    (folder / "model.txt").write_bytes(text.encode() if isinstance(text, str) else text)
    return eos.from_table(folder / "model.txt")


def rows(form):
    return "\n".join(form.format(t=t, n=n, f=f, i=i) for i, (t, n, f) in enumerate(ROWS))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def clean(folder):
    return read(folder, "\n".join(LINES))


def test_an_even_table_gives_its_formula(clean):
    n = np.linspace(0.1, 1, 50)
    state = clean.isotherm(0.013, n)
    np.testing.assert_allclose(state.pressure, 0.2 * n**2, rtol=2e-3)
    np.testing.assert_allclose(state.entropy_density, 0.1 * 13 * n, rtol=1e-6)
    assert (clean.max_temperature, clean.max_density) == (0.02, 1)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + "\r\n".join(LINES) + "\r\n\r\n",
        "\r".join(LINES),
        "f against T and n\n6 33\n\n# T (MeV)\tRHO_B (1/fm^3)\tF (MeV fm^-3)\n# ---\n"
        + rows("{t}\t{n}\t{f}  # row {i}\n"),
        ',"f [MeV/fm³]",phase,"n_B [fm⁻³]","Temperature [MeV]"\n'
        + rows('{i},"{f}",gas,{n},{t}')
        + "\n,,,,",
        HEADER.replace(" ", ";") + "\n" + rows("{t:+.1E};{n:.8E};{f:.17E}").replace("E", "D"),
        "\n".join(LINES + LINES[5:9]),
    ],
    ids=["windows", "old-mac", "title", "spreadsheet", "fortran", "overlap"],
)
def test_a_file_as_saved_reads_like_a_clean_one(folder, clean, text):
    assert read(folder, text).checksum == clean.checksum


@limits(max_examples=4)
@given(st.permutations(LINES[1:]))
def test_rows_may_come_in_any_order(folder, clean, lines):
    assert read(folder, "\n".join([HEADER, *lines])).checksum == clean.checksum


def changed(number, line):
    return "\n".join([*LINES[: number - 1], line, *LINES[number:]])


def only(keep):
    return "\n".join([HEADER, *(f"{t} {n} {f}" for t, n, f in ROWS if keep(t, n))])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"names the columns, such as: T\[MeV\]"),
        (changed(1, ""), "names the columns"),
        ("\n".join(LINES).encode("utf-16"), "UTF-8"),
        (changed(1, "T n[fm^-3] f[MeV/fm^3]"), r"line 1, .* temperature .* unit, \[MeV\] or"),
        (changed(1, "T[MeV] n[n0] f[MeV/fm^3]"), "line 1, .* baryon density .* unit"),
        (changed(1, HEADER + " rho[fm^-3]"), "more than one column is the baryon density"),
        (changed(1, "T[GeV] n[fm^-3] f[MeV/fm^3]"), "highest temperature is 20000 MeV"),
        (changed(1, "T[MeV] n[fm^-3] f[GeV/fm^3]"), "f/n is 946.25 GeV"),
        (HEADER, "no rows below line 1"),
        (changed(7, "0 0.15625"), "line 7 has 2 fields, but line 1 names 3"),
        (changed(7, "0;0,15625;151,7"), "line 7 .* decimal mark"),
        (changed(7, "0 0.15625 nan"), "line 7 has 'nan'"),
        (changed(7, "0 0.15625 1é"), r"line 7 has '1\?\?'"),
        (changed(7, ""), "no row for T = 0 MeV and n = 0.15625"),
        (changed(7, "0 0.125 1"), "lines 6 and 7 differ"),
        (changed(7, "0" * 10_001), "line 7 is longer"),
        (only(lambda t, n: t == 0), "1 different temperatures"),
        (only(lambda t, n: n > 0), "lowest density is 0.03125"),
        (only(lambda t, n: n == 0 or n > 0.1), "densities above 0 run from 0.125"),
        (HEADER + "\n" + rows("1{t:02} {n} {f}"), "lowest temperature is 100 MeV"),
    ],
    ids=lambda value: str(value)[-20:].encode("ascii", "ignore").decode().replace("\0", ""),
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(folder, text, message):
    with pytest.raises(ValueError, match=rf"model\.txt: .*{message}"):
        read(folder, text)


def test_what_is_no_small_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(10**9)
    for name, message in ("gone", "No such file"), ("", "directory"), ("huge.txt", "500 MB"):
        with pytest.raises(ValueError, match=message):
            eos.from_table(tmp_path / name)


@limits(max_examples=40)
@given(st.integers(0, 300), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_file_is_refused_or_still_usable(folder, place, length, noise):
    text = "\n".join(LINES).encode()
    try:
        outcome = read(folder, text[:place] + noise + text[place + length :]).pressure(0.528, 0.5)
    except ValueError as error:
        outcome = str(error)
    assert "model.txt: " in outcome if isinstance(outcome, str) else 0 < outcome < 0.1


@pytest.mark.parametrize(
    ("given", "names", "tables"),
    [
        ({"eos": "Gone/Set-IV.txt+Maxwell"}, ["set_iv", "set_iv-maxwell"], ["Gone/Set-IV.txt"]),
        ({"eos": ["b.txt", "Spinodal", "./a"]}, ["b", "spinodal", "a"], ["a", "b.txt"]),
        ({"eos": "spinodal+maxwell"}, ["spinodal", "maxwell"], []),
        ({"eos": "a-maxwell", "eos_tables": "a.txt"}, ["a-maxwell"], ["a.txt"]),
        ({"eos_tables": "a.txt"}, ["a", "a-maxwell"], ["a.txt"]),
        ({"eos": "new/a.txt", "eos_tables": "old/a.txt"}, ["a"], ["new/a.txt"]),
    ],
)
def test_paths_become_names_without_their_files(given, names, tables):
    resolved = settings.resolve(given)
    assert resolved["eos"] == names
    assert list(map(Path, resolved["eos_tables"])) == [Path.cwd() / table for table in tables]
    assert settings.resolve(resolved) == resolved


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("spinodl", "spinodal, maxwell, or a table's path"),
        ("Maxwell.txt", "the name maxwell is taken"),
        (["a/x.txt", "b/X.csv"], "the name x is taken"),
        (["x.txt", "x.txt+maxwell"], "lists x twice"),
        (["spinodal", "Spinodal"], "lists spinodal twice"),
    ],
)
def test_an_unknown_or_ambiguous_name_is_refused(entries, message):
    with pytest.raises(ValueError, match=message):
        settings.resolve({"eos": entries})

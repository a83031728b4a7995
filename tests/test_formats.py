"""The readers, on lists whose totals are known from the rows that they were written from."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import particle
import particle_lists as lists
import pytest
from particle_lists import WRITERS, Kind, Row, block, totals, totals_of

import spinodal
from spinodal.formats import Beam, CutFileError, codes, read, text, urqmd_types

EVENTS = [[block(2 * n, 6 + n, 2.5), block(2 * n + 1, 9 + n, 5.0)] for n in range(3)]
LAST = [totals(blocks[-1]) for blocks in EVENTS]
SAMPLES = Path(__file__).parents[2] / "shared" / "samples"


@pytest.fixture
def events_of(tmp_path):
    def events_of(content, **options):
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(tmp_path / "list", **options))

    return events_of


def assert_totals(events, expected):
    assert [totals_of(e) for e in events] == [pytest.approx(t, rel=1e-5) for t in expected]


@pytest.mark.parametrize("name", WRITERS)
def test_every_column_comes_from_the_last_block(events_of, name):
    events = events_of(WRITERS[name](EVENTS))
    assert_totals(events, LAST)
    rows, event = EVENTS[1][-1], events[1]
    found = np.array([event.particles[name] for name in ("t", "x", "y", "z", "px", "py", "pz")]).T
    assert found == pytest.approx(np.array([r.position + r.momentum for r in rows]), rel=1e-5)
    assert event.particles.pdgcode.tolist() == [row.kind.pdgcode for row in rows]
    assert (event.time, int(event.impact_parameter)) == (5, 1)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "My events\n\n" + text.replace("\n", " \n\n"),
        lambda text: text.upper(),
        lambda text: text.lower(),
        lambda text: text.rstrip(),
    ],
    ids=["gzip", "windows", "mac", "title", "upper", "lower", "no last line end"],
)
def test_a_file_reads_however_it_was_saved(events_of, name, saved):
    assert_totals(events_of(saved(WRITERS[name](EVENTS))), LAST)


@pytest.mark.parametrize("name", ["oscar", "f14", "osc1997a"])
def test_tabs_separate_too_and_files_can_be_joined(events_of, name):
    lines = WRITERS[name](EVENTS).splitlines()
    assert_totals(
        events_of(2 * "".join("\t".join(line.split()) + "\n" for line in lines)), 2 * LAST
    )


@pytest.mark.parametrize("name", ["oscar", "f14"])
def test_a_time_chooses_its_block(events_of, name):
    events = events_of(WRITERS[name](EVENTS), time=2.5)
    assert_totals(events, [totals(blocks[0]) for blocks in EVENTS])
    assert events[0].block_times == (2.5, 5)
    with pytest.raises(ValueError, match=r"line \d+: .* no block at t = 3 fm/c, only at 2.5, 5"):
        events_of(WRITERS[name](EVENTS), time=3)


@pytest.mark.parametrize("name", ["extended", "f14"])
def test_spectators_are_the_nucleons_that_never_collided(events_of, name):
    rows = block(1, 60)
    [event] = events_of(WRITERS[name]([[rows]]))
    expected = [row.kind in {lists.PROTON, lists.NEUTRON} and not row.collisions for row in rows]
    assert event.marks_spectators
    assert event.particles.spectator.tolist() == expected
    assert any(expected)


def test_urqmd_lists_spectators_where_they_started_in_osc1997a(events_of):
    events = [[[Row(lists.PROTON, (time, 0, 0, 0), (0, 0, 1)) for time in (0, 4)]]]
    [event] = events_of(lists.osc1997a(events))
    assert (event.particles.spectator.tolist(), event.time) == ([True, False], None)
    assert not events_of(lists.osc1997a(events, program="3DHydro"))[0].particles.spectator.any()


@pytest.mark.parametrize("name", WRITERS)
def test_empty_events_are_counted(events_of, name):
    events = events_of(WRITERS[name]([[[]], EVENTS[0], [[]]]))
    assert_totals(events, [totals([]), LAST[0], totals([])])


def test_oscar_ensembles_alternate_and_may_lack_a_block(events_of):
    content = "#!OSCAR2013 particle_lists t x y z mass p0 px py pz pdg ID charge\n"
    for step, kind in enumerate(["in", "out"]):
        for ensemble in (0, 1):
            rows = EVENTS[ensemble][step]
            content += f"# event 7 ensemble {ensemble} {kind} {len(rows)}\n# a comment\n"
            content += "".join(lists.oscar_rows(rows))
    content += "".join(f"# event 7 ensemble {k} end 0 impact 2.000 empty no\n" for k in range(3))
    events = events_of(content)
    assert_totals(events, [*LAST[:2], totals([])])
    assert [(event.number, event.ensemble) for event in events] == [(7, 0), (7, 1), (7, 2)]


def test_oscar_columns_go_by_their_names(events_of):
    body = "# event 0 out 1\n{}\n# event 0 end\n"
    [custom] = events_of(
        "#!ASCII particle_lists pz spin0 pdg py mass px\n" + body.format("4 9 3122 0 3 0")
    )
    assert totals_of(custom) == (1, 1, 0, -1, 5)
    assert custom.time is None
    header = "# 3.3 initial conditions\n# tau x y eta mt px py Rap pdg charge\n"
    [milne] = events_of(header + body.format(f"4 0 0 {np.log(2)} 8 1 1 {-np.log(2)} 211 1"))
    found = [milne.particles[name][0] for name in ("t", "z", "p0", "pz")]
    assert found == pytest.approx([5, 3, 10, -6])


def test_a_wrong_oscar_count_warns_once(events_of):
    content = lists.oscar(EVENTS).replace("out 9", "out 90").replace("out 10", "out 1")
    with pytest.warns(UserWarning, match="line 11: 90 particles are declared, but 9") as caught:
        assert_totals(events_of(content), LAST)
    assert len(caught) == 1


def test_test_particles_come_from_the_file_or_the_caller(events_of):
    recorded = lists.osc1997a(EVENTS, test_particles=20)
    assert events_of(recorded)[0].particles.test_particles == 20
    assert events_of(lists.oscar(EVENTS), test_particles=5)[0].particles.test_particles == 5
    with pytest.raises(ValueError, match="records 20 test particles, not 5"):
        events_of(recorded, test_particles=5)


def test_the_beam_is_what_the_header_states(events_of):
    assert events_of(lists.urqmd(EVENTS))[0].beam == Beam((12, 6), (12, 6), 3.5, "equal-speed")
    assert events_of(lists.urqmd(EVENTS, betas=(-0.8, 0, -0.97)))[0].beam.frame == "target"
    assert events_of(lists.urqmd(EVENTS, nuclei=(0, 0)))[0].beam is None
    assert events_of(lists.osc1997a(EVENTS, frame="pro"))[0].beam.frame == "projectile"


def at_rest(*kinds):
    return [[[Row(kind, (5, 0, 0, 0), (0, 0, 0)) for kind in kinds]]]


def test_urqmd_numbers_its_baryons_by_version(events_of):
    ityp_27 = at_rest(lists.KINDS[4])
    assert events_of(lists.urqmd(ityp_27))[0].particles.pdgcode == [3122]
    with pytest.raises(ValueError, match=r"line 12: the charge does not fit .* version 40000"):
        events_of(lists.urqmd(ityp_27, version=40000))
    kinds = [
        Kind(12224, 27, 3, 1.7, 1, 2, 0),
        Kind(3122, 41, 0, 1.116, 1, 0, -1),
        Kind(0, -23, -1, 2.9, -1, -1, 0),
        Kind(0, 65, -1, 1.69, 1, -1, -2),
        Kind(1000020040, 203, 0, 3.727, 4, 2, 0),
        Kind(-1010010030, -211, 0, 2.991, -3, -1, 1),
        Kind(4232, 5232, 0, 2.47, 1, 1, -1),
    ]
    hadrons = events_of(lists.urqmd(at_rest(*kinds), version=40000))[0].particles
    for name in ("pdgcode", "baryon_number", "charge", "strangeness"):
        assert hadrons[name].tolist() == [getattr(kind, name) for kind in kinds]


def test_urqmd_fortran_oddities(events_of):
    rows = [Row(lists.PROTON, (5, 1.5e-101, 0, 0), (0, 0, 0), 77777), *block(1, 3)]
    content = lists.urqmd([[rows]]).replace("77777", "*****")
    assert "0.15000000-100" in content
    set_aside = lists.urqmd_row(rows[0]).replace("   20000277777", "       -1   -1")
    [event] = events_of(content.replace(8 * "       1" + "\n", 8 * "       1" + "\n" + set_aside))
    assert_totals([event], [totals([rows[0], *rows])])
    assert event.particles.x[1] == 1.5e-101
    assert event.particles.spectator[:2].tolist() == [True, False]


def test_urqmd_option_41_has_a_wider_origin_and_four_more_columns(events_of):
    content = lists.urqmd(EVENTS)
    further = f"{1234567890:10}{3 * lists.fortran(1e34, 16, 8)}{12345678:8}\n"
    for row in EVENTS[0][-1]:
        content = content.replace(lists.urqmd_row(row), lists.urqmd_row(row)[:-5] + further)
    assert_totals(events_of(content), LAST)


def test_a_nucleus_in_file_13_has_its_kinematics_last(events_of):
    deuteron = Row(Kind(0, 200, 0, 1.876, 2, 1, 0), (5, 1, 2, 3), (0, 0, 1))
    line = lists.urqmd_row(deuteron, 13)
    content = lists.urqmd([[[deuteron]]], 13, version=40000)
    blanked = content.replace(line, 8 * lists.fortran(0, 16, 8) + line[128:])
    assert_totals(events_of(blanked), [totals([deuteron])])


def test_osc1997a_keeps_baryons_that_have_no_standard_code(events_of):
    nuclei = [Kind(99200, 0, 0, 1.876, 2, 1, 0), Kind(7003002, 0, 0, 2.808, 3, 2, 0)]
    nameless = [Kind(0, 0, 0, 2.1, 1, 0, 0), Kind(0, 0, 0, 1.38, 0, 0, 0)]
    events = at_rest(*nuclei, *nameless, *18 * [lists.NEUTRON])
    with pytest.warns(UserWarning, match="line 7: the PDG code 0"):
        [event] = events_of(lists.osc1997a(events))
    assert_totals([event], [totals(events[0][0])])
    assert event.particles.pdgcode[:2].tolist() == [1000010020, 1000020030]


def test_charges_from_digits_agree_with_the_pdg():
    for species in spinodal.hadrons.species():
        expected = species.baryon_number, species.charge, species.strangeness
        assert codes.charges(species.pdgcode) == expected
    hadrons = particle.Particle.findall(lambda p: p.pdgid.is_hadron or 11 <= abs(p.pdgid) <= 16)
    # The digits of tetraquarks and pentaquarks follow other rules.
    hadrons = [known for known in hadrons if abs(known.pdgid) < 10**8]
    for known in hadrons:
        assert codes.charges(int(known.pdgid)).charge == known.charge, known
    assert len(hadrons) > 400
    assert codes.charges(-19922219) == (-1, -1, 0)


def test_urqmd_types_fill_whole_multiplets_of_known_hadrons():
    for kind in [*range(1, 56), *range(100, 133)]:
        found = {q: urqmd_types.identify(kind, q, False).pdgcode for q in (-1, 0, 1, 2)}
        states = [particle.Particle.from_pdgid(code) for code in found.values() if code]
        assert bool(states) != (kind in {11, 12, 13, 15, 16, 51, 53, 54})
        assert [state.charge for state in states] == [q for q in found if found[q]]
        assert all(len(states) == 2 * state.I + 1 for state in states if kind != 100)


@pytest.mark.parametrize("packed", [False, True])
def test_root_entries_are_blocks_of_alternating_ensembles(tmp_path, packed):
    entries = [(0, k, step, EVENTS[k][step]) for step in (0, 1) for k in (0, 1)]
    # A second file that was joined on starts again at event 0.
    lists.write_root(path := tmp_path / "a:b", [*entries, (0, 0, 0, EVENTS[2][1])], 3)
    if packed:
        path.write_bytes(gzip.compress(path.read_bytes()))
    events = list(read(path))
    assert_totals(events, LAST)
    assert [event.block_times for event in events] == [(2.5, 5), (2.5, 5), (5,)]
    assert (events[1].ensemble, events[1].particles.test_particles) == (1, 3)


def test_root_blocks_in_pieces_are_joined(tmp_path):
    large = block(1, 10_003)
    entries = [(0, 0, 0, large[:10_000]), (0, 0, 0, large[10_000:])]
    lists.write_root(path := tmp_path / "ic.root", entries + [(1, 0, 0, [r]) for r in large[:5]])
    assert_totals(read(path), [totals(large), totals(large[:5])])
    path.write_bytes(path.read_bytes()[:-100_000])
    with pytest.raises(ValueError, match=r"ic.root, entry 0: .* cut short"):
        list(read(path))


def edited(name, line, change):
    lines = WRITERS[name](EVENTS).splitlines(keepends=True)
    lines[line - 1] = change(lines[line - 1])
    return "".join(lines)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: no header"),
        ("1 2 3\n" + lists.oscar(EVENTS), "line 1: no header"),
        ("x" * 20_000, "line 1: .* 10000 characters"),
        (edited("oscar", 1, lambda s: s.replace("particle_lists", "Photons")), "line 1: .*photons"),
        (edited("oscar", 1, lambda s: s.replace("pdg", "code")), "line 1: .* columns pdg"),
        (edited("oscar", 2, lambda s: s.replace("GeV", "MeV")), "line 2: .* not MeV"),
        (edited("oscar", 4, lambda s: ""), "line 4: expected a line such as"),
        (edited("oscar", 15, lambda s: "5 " + s), "line 15: expected 12 columns, but found 13"),
        (edited("oscar", 15, lambda s: "five" + s[1:]), "line 15: t is 'five'"),
        (edited("oscar", 15, lambda s: "nan" + s[1:]), "line 15: t is not a finite"),
        (edited("oscar", 15, lambda s: s[:-1] + ".5\n"), "line 15: charge is not an integer"),
        (edited("oscar", 21, lambda s: ""), "line 21: event 0 lacks its footer"),
        (edited("oscar", 21, lambda s: s + s), "line 22: event 0 has a second footer"),
        (edited("f14", 1, lambda s: s.replace(" 14", " 15")), "line 1: UrQMD's file 15"),
        (edited("f14", 4, lambda s: ""), "line 1: .* lacks the event's impact"),
        (edited("f14", 13, lambda s: ""), "line 17: .* after 5 of its 6 particles"),
        (edited("f14", 13, lambda s: s + s), "line 18: .* goes on after its 6"),
        (edited("f14", 20, lambda s: s[:-1] + 5 * " 0" + "\n"), "line 20: .* layout of 20 columns"),
        (edited("osc1997a", 4, lambda s: s.replace(" 9 ", "99 ")), "line 14: an event starts"),
        (edited("osc1997a", 4, lambda s: s.replace(" 9 ", " 8 ")), "line 13: expected an event"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("line") else "",
)
def test_a_fault_is_named_with_its_line_and_is_no_cut(events_of, content, message):
    with pytest.raises(ValueError, match=f"list, {message}"):
        events_of(content, complete_events=True)


def test_a_block_has_a_limit(events_of, monkeypatch):
    monkeypatch.setattr(text, "MAX_BLOCK_LINES", 8)
    with pytest.raises(ValueError, match="line 20: a block may have 8 particles"):
        events_of(lists.oscar(EVENTS))


def test_a_cut_gzip_stream_offers_its_complete_events(events_of):
    content = gzip.compress(lists.oscar(EVENTS).encode())
    for missing, complete in ((4, 3), (200, 2)):
        with pytest.raises(CutFileError, match="--complete-events"):
            events_of(content[:-missing])
        assert_totals(events_of(content[:-missing], complete_events=True), LAST[:complete])


def test_a_damaged_gzip_stream_is_no_cut(events_of):
    content = gzip.compress(lists.oscar(EVENTS).encode())
    with pytest.raises(ValueError, match="list: the gzip stream is damaged: CRC"):
        events_of(content[:-8] + bytes(8), complete_events=True)


def test_inspect(tmp_path):
    def inspect(*options):
        command = [sys.executable, "-m", "spinodal", "inspect", "cut.f14", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    content = lists.urqmd(EVENTS)[:-300]
    (tmp_path / "cut.f14").write_text(content)
    refused = inspect()
    assert (refused.returncode, refused.stdout) == (2, "")
    assert f"cut.f14, line {len(content.splitlines())}: the file is cut short" in refused.stderr
    events = json.loads(inspect("--json", "--complete-events").stdout)["events"]
    keys = ["particles", "baryon_number", "charge", "strangeness", "energy"]
    assert [[event[key] for key in keys] for event in events] == [
        pytest.approx(expected) for expected in LAST[:2]
    ]
    shown = inspect("--complete-events", "--time", "2.5").stdout
    assert "UrQMD f14, 2 events, 13 particles" in shown
    assert "(12, 6) + (12, 6) at 3.5 A GeV" in shown


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real files are not part of the project")
@pytest.mark.filterwarnings("ignore:.*particles are declared")
def test_real_files_give_their_listed_totals():
    table = [line.split("|")[1:-1] for line in (SAMPLES / "SOURCES.md").read_text().splitlines()]
    listed = [[cell.strip() for cell in row] for row in table if len(row) == 8][2:]
    assert {row[0] for row in listed} == {path.name for path in SAMPLES.iterdir()} - {"SOURCES.md"}
    for name, _, count, first, baryons, charge, energy, sizes in listed:
        events = list(read(SAMPLES / name))
        expected = int(count) * [first] if sizes.endswith("each") else sizes.split()
        assert [str(len(event.particles)) for event in events] == expected, name
        found = totals_of(events[0])
        assert (found[1], found[4]) == (int(baryons), pytest.approx(float(energy), abs=1e-6)), name
        assert charge in {str(found[2]), "no column"}, name

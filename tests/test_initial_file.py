"""Other programs' files as initial states."""

import gzip
import math
from pathlib import Path

import numpy as np
import particle_lists as lists
import pytest
from particle_lists import NEUTRON, PROTON, Kind, Row
from test_cli import call
from test_docs import blocks

import spinodal
from spinodal.formats import CutFileError
from spinodal.initial import InitialFile

BEAM_MOMENTUM = math.sqrt(0.938 * 3.5 / 2)
REAL_FILE = Path(__file__).parents[2] / "shared" / "samples" / "urqmd23_pbpb_t0p5.f14"


def nuclei(seed, projectile=12, target=12, time=5.0, momenta=(BEAM_MOMENTUM, -BEAM_MOMENTUM)):
    """Two overlapping nuclei with the momenta of 3.5 A GeV."""
    rows = lists.block(seed, projectile + target, time, [PROTON, NEUTRON])
    return [row._replace(momentum=(0, 0, momenta[n >= projectile])) for n, row in enumerate(rows)]


EVENTS = [[nuclei(n, time=2.5), nuclei(n + 10)] for n in range(4)]


@pytest.fixture
def states_of(tmp_path):
    def states_of(content, **options):
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        return InitialFile(tmp_path / "list", **options)

    return states_of


def test_events_come_in_any_order(states_of):
    states = states_of(gzip.compress(lists.urqmd(EVENTS).encode()))
    assert (len(states), states.elab, states.projectile) == (4, 3.5, (12, 6))
    assert states.remarks == ["Of several time blocks, that at t = 5 fm/c is used."]
    for event in 3, 0, 2, 0:
        records, impact_parameter = states[event]
        assert records["x"] == pytest.approx([row.position[1] for row in EVENTS[event][1]])
        assert records["spectator"].sum() == 6
        assert impact_parameter == event + 0.25
    with pytest.raises(IndexError, match="events 0 to 3, but not 4"):
        states[4]


def test_a_late_state_gets_a_remark(states_of):
    late = [row._replace(position=tuple(40 * x for x in row.position)) for row in nuclei(1)]
    assert "final state" in states_of(lists.oscar([[late]], extended=True)).remarks[0]


def test_the_checksum_follows_the_states(states_of):
    content = lists.oscar(EVENTS)
    checksum = states_of(content).checksum
    assert states_of(gzip.compress(content.replace("\n", "\r\n").encode())).checksum == checksum
    assert states_of(content, time=2.5).checksum != checksum
    assert states_of(lists.oscar(EVENTS[::-1])).checksum != checksum


def test_a_file_without_a_beam_has_its_energy_estimated(states_of):
    states = states_of(lists.oscar(EVENTS))
    assert states.elab is None
    assert states.estimated_elab == pytest.approx(3.5)
    assert "all nucleons enter the fluid" in states.remarks[0]


def test_times_may_differ_by_their_rounding(states_of):
    rows = [row._replace(position=(200 + 1e-3 * row.collisions / 3, 0, 0, 0)) for row in nuclei(1)]
    assert states_of(lists.oscar([[rows]])).particles(0).t.tolist() == 24 * [200]


def test_a_warning_of_the_reader_becomes_a_remark(states_of):
    states = states_of(lists.oscar(EVENTS).replace("out 24", "out 25"))
    assert "line 4: 25 particles are declared" in states.remarks[-1]


def test_unequal_nuclei_have_a_net_momentum(states_of):
    events = [[nuclei(1, 12, 40)]]
    assert len(states_of(lists.urqmd(events, nuclei=(12, 40)))) == 1
    assert len(states_of(lists.oscar(events), mass_numbers=(12, 40))) == 1
    with pytest.raises(ValueError, match=r"-0.43\), but equal nuclei would give \(0, 0, 0.00\)"):
        states_of(lists.oscar(events))


def with_row(row):
    return lists.oscar([*EVENTS, [[*nuclei(1), row]]])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (with_row(Row(PROTON, (6, 0, 0, 0), (0, 0, 0))), "line 208: event 4 .* times from 5 to 6"),
        (with_row(Row(PROTON, (5, 0, 0, 2000), (0, 0, 0))), "beyond 1000 fm"),
        (lists.oscar(EVENTS).replace(" 1.587", " 1.187"), "particle 1 needs an energy"),
        (lists.oscar([[nuclei(1, momenta=(4.3, 0))]]), r"over its energy is \(0.00, 0.00, 0.81\)"),
        (lists.urqmd(EVENTS, betas=(-0.8, 0, -0.97)), "its frame is 'target'"),
        (lists.osc1997a(EVENTS, test_particles=2), "2 test particles"),
        (lists.oscar([[nuclei(1, 400, 400)]]), "baryon number of 800"),
        (lists.oscar(EVENTS).replace(" z ", " spinz "), "lacks one of the columns"),
        (lists.urqmd(EVENTS) + lists.urqmd(EVENTS, nuclei=(13, 13)), "another beam"),
        (lists.oscar([]), "holds no complete event"),
    ],
    ids=range(10),
)
def test_what_is_no_initial_state_is_refused_up_front(states_of, content, reason):
    with pytest.raises(ValueError, match=reason):
        states_of(content)


def test_a_cut_file_serves_with_its_complete_events(states_of):
    content = lists.oscar(EVENTS)[:-500]
    with pytest.raises(CutFileError):
        states_of(content)
    assert len(states_of(content, complete_events=True)) == 3


def test_the_manual_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("test.f14").write_text(lists.urqmd(EVENTS))
    names = {}
    for example in blocks("docs/formats.md", "python"):
        exec(example, names)
    assert names["fluid"].charges.baryon_number == 18


def final_hadrons(start):
    fluid = spinodal.Fluid.from_particles(start, spacing=0.4)
    history = spinodal.evolve(fluid, spinodal.eos.two_phase(), threads=1)
    return spinodal.decay(spinodal.sample(history.surface))


def test_unknown_codes_keep_their_charges_through_all_stages(states_of):
    strangers = [
        Kind(19922219, 0, 0, 2.1, 1, 1, 0),
        Kind(1010010030, 0, 0, 2.99, 3, 1, -1),
        Kind(0, 0, 0, 1.95, 1, -1, -2),
    ]
    rows = nuclei(1) + [Row(kind, (5, 0, 0, 0), (0, 0, 0), 0) for kind in strangers]
    states = states_of(lists.oscar([[rows], [[]]], extended=True))
    final = final_hadrons(states.particles(0))
    sums = final.baryon_number.sum(), final.charge.sum(), final.strangeness.sum()
    assert sums == lists.totals(rows)[1:4]
    assert final.spectator.sum() == 6
    assert len(final_hadrons(states.particles(1))) == 0


@pytest.mark.skipif(not REAL_FILE.exists(), reason="the real files are not part of the project")
def test_a_real_file_evolves():
    states = InitialFile(REAL_FILE)
    assert states.estimated_elab == pytest.approx(states.elab, rel=0.1)
    assert "have not yet passed" in states.remarks[0]
    final = final_hadrons(states.particles(0))
    assert (final.baryon_number.sum(), final.charge.sum(), final.strangeness.sum()) == (416, 164, 0)
    assert np.sum(final.p0) == pytest.approx(4267.5, rel=0.05)


def test_a_run_starts_from_a_file_resumes_after_a_move_and_refuses_a_change(tmp_path):
    content = lists.urqmd(EVENTS)
    (tmp_path / "a,b.f14").write_text(content)
    options = ["--out", "out", "--set", "spacing=0.4", "--eos", "maxwell", "--workers", "2"]
    result = call("run", "--initial", "a,b.f14", "--events", "3", *options, folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "that at t = 5 fm/c is used" in result.stderr

    (tmp_path / "a,b.f14").unlink()
    (tmp_path / "moved.gz").write_bytes(gzip.compress(content.encode()))
    assert call("run", "--initial", "moved.gz", *options, folder=tmp_path).returncode == 0
    run = spinodal.open_run(tmp_path / "out")
    assert (run.settings["elab"], run.settings["target"]) == ([3.5], [12, 6])
    assert run.fluid.impact_b.tolist() == [0.25, 1.25, 2.25, 3.25]
    energies = [lists.totals(event[1])[-1] for event in EVENTS]
    assert (run.fluid.initial_energy + run.fluid.spectator_energy).tolist() == pytest.approx(
        energies
    )
    assert len(spinodal.export(tmp_path / "out", "vhlle-surface", workers=1)) == 4

    result = call(
        "run", "--initial", "moved.gz", "--set", "initial_time=2.5", *options, folder=tmp_path
    )
    assert result.returncode == 2
    assert "initial_time is 2.5 instead of 0" in result.stderr
    (tmp_path / "moved.gz").write_text(lists.urqmd(EVENTS[::-1]))
    assert (
        "initial_checksum is"
        in call("run", "--initial", "moved.gz", *options, folder=tmp_path).stderr
    )
    with pytest.raises(ValueError, match="has changed"):
        spinodal.export(tmp_path / "out", "oscar")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"events": 5}, "events = 5 is not allowed: .* has 4"),
        ({"elab": 2}, "has 3.5 A GeV"),
        ({"target": "Au"}, r"target = \[197, 79\] is not allowed"),
        ({"impact_parameter": 3}, "impact_parameter has no effect"),
        ({"initial": "cascde"}, "'cascde' is not cascade, urqmd or a file"),
    ],
)
def test_settings_that_contradict_the_file_are_refused(tmp_path, settings, message):
    (tmp_path / "list").write_text(lists.urqmd(EVENTS))
    with pytest.raises(ValueError, match=message):
        spinodal.generate(tmp_path / "out", {"initial": tmp_path / "list"} | settings)
    assert not (tmp_path / "out").exists()

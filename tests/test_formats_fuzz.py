"""Damaged files: a reader gives the right totals, or says where the fault is."""

import gzip
import re
import warnings

import particle_lists as lists
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from particle_lists import WRITERS, block, totals, totals_of

from spinodal.formats import CutFileError, read
from spinodal.formats.description import as_text, describe

EVENTS = [[block(2 * n, 2 + n, 2.5), block(2 * n + 1, 3 + n, 5.0)] for n in range(3)]
EXPECTED = [pytest.approx(totals(blocks[-1]), rel=1e-5) for blocks in EVENTS]
TEXTS = {name: write(EVENTS) for name, write in WRITERS.items()}
names = st.sampled_from(list(TEXTS))
places = st.integers(0, 10**6).map(lambda n: n * 7919)
words = st.sampled_from(
    ["", "0", "-1", "1e308", "-1e308", "nan", "inf", "1e-400", "9" * 30, "#", "***", "\0", "٣", "."]
) | st.text(max_size=4, alphabet=st.characters(codec="utf-8"))
quick = settings(max_examples=2 * settings().max_examples)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "list"


def outcome(path, content, **options):
    """The totals of the events that were read, and the error or warning if there was one."""
    path.write_bytes(content)
    events, complaint = [], None
    try:
        events.extend(totals_of(event) for event in read(path, **options))
    except (ValueError, UserWarning) as raised:
        complaint = raised
    located = rf"{re.escape(str(path))}(, (line|entry) \d+:|: the gzip stream)"
    assert not complaint or re.match(located, str(complaint))
    return events, complaint


@quick
@given(names, places)
def test_a_cut_anywhere_gives_exactly_the_complete_events(path, name, place):
    ends = [len(WRITERS[name](EVENTS[:count])) for count in (1, 2, 3)]
    cut = ends[0] + place % (ends[2] - ends[0])
    content = TEXTS[name][:cut]
    events, complaint = outcome(path, content.encode())
    assert events == EXPECTED[: len(events)]
    assert len(events) >= sum(end <= cut for end in ends)
    if complaint:
        assert isinstance(complaint, CutFileError)
        assert f"line {len(content.splitlines())}:" in str(complaint)
        assert outcome(path, content.encode(), complete_events=True) == (events, None)
    else:
        # Nothing but blanks or a footer's tail separates it from a file of these events.
        assert len(content.rstrip()) <= ends[len(events) - 1]


@quick
@given(names, places, st.sampled_from([0, 2]))
def test_a_lost_or_doubled_line_changes_no_total_silently(path, name, place, copies):
    lines = TEXTS[name].splitlines(keepends=True)
    lines[place % len(lines)] *= copies
    events, complaint = outcome(path, "".join(lines).encode())
    assert complaint or events == EXPECTED


@quick
@given(names, places, st.integers(1, 255))
def test_a_changed_byte_of_a_gzip_stream_changes_no_total_silently(path, name, place, mask):
    content = bytearray(gzip.compress(TEXTS[name].encode(), mtime=0))
    content[place % len(content)] ^= mask
    events, complaint = outcome(path, content)
    assert complaint or events == EXPECTED


@quick
@given(names, st.lists(st.tuples(places, words), min_size=1, max_size=3))
def test_replaced_fields_raise_nothing_but_a_located_error(path, name, changes):
    fields = re.split(r"(\s+)", TEXTS[name])
    for place, word in changes:
        fields[place % len(fields)] = word
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        events, complaint = outcome(path, "".join(fields).encode())
        if not complaint:
            assert len((description := describe(path))["events"]) == len(events)
            assert str(path) in as_text(description)


@pytest.fixture(scope="module")
def root_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("root") / "Particles.root"
    lists.write_root(path, [(n, 0, 0, blocks[-1]) for n, blocks in enumerate(EVENTS)])
    return path.read_bytes()


@settings(max_examples=settings().max_examples // 4)
@given(places)
def test_a_cut_root_file_changes_no_total_silently(path, root_bytes, place):
    events, complaint = outcome(path, root_bytes[: place % len(root_bytes)])
    assert complaint or events == EXPECTED

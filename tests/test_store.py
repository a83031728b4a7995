"""Checkpoints, and the order of events, with copies of one event in place of many."""

import errno
import json
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

import awkward as ak
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jobs import TINY, visible, wait_until

import spinodal
from spinodal.runs import failures, reader, store, workers, writer
from spinodal.runs.event import Outcome, simulate
from spinodal.runs.folder import open_folder
from spinodal.runs.shards import Shard
from spinodal.runs.states import Recipe
from spinodal.whole_file import UNFINISHED


@pytest.fixture(scope="module")
def model():
    return simulate(json.dumps(spinodal.settings.resolve(TINY)), 2.0, 0)


@pytest.fixture(scope="module")
def recipe(model):
    return Recipe(spinodal.settings.resolve(TINY), model.eos_checksums)


def numbered(model, event):
    entries = {tree: [e | {"ev": event} for e in rows] for tree, rows in model.entries.items()}
    return replace(model, event=event, entries=entries)


@settings(max_examples=8)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=5))
def test_a_reader_sees_exactly_the_last_checkpoint(tmp_path_factory, model, recipe, batches):
    out = tmp_path_factory.mktemp("growing")
    file = writer.GrowingFile(out / "a.root", UNFINISHED, recipe, 2.0)
    for batch in [1, *batches]:
        before = len(file)
        for event in range(before, before + batch):
            file.add(event, numbered(model, event).entries)
        assert visible(out) == list(range(before))
        file.checkpoint()
    file.finish()
    assert [path.name for path in out.iterdir()] == ["a.root"]
    particles = spinodal.open_run(out).particles
    assert particles.ev.tolist() == list(range(len(file)))
    assert particles.px.tolist() == [model.entries["particles"][0]["px"].tolist()] * len(file)


def test_an_open_run_keeps_its_events_while_its_file_grows(tmp_path, model, recipe):
    file = writer.GrowingFile(tmp_path / "a.root", UNFINISHED, recipe, 2.0)
    file.add(0, model.entries)
    file.checkpoint()
    run = spinodal.open_run(tmp_path)
    file.add(1, numbered(model, 1).entries)
    file.finish()
    assert (len(run), run.fluid.ev.tolist(), visible(tmp_path)) == (1, [0], [0, 1])


def test_files_are_few_and_chunks_are_small(tmp_path, model, recipe, monkeypatch):
    with open_folder(tmp_path, recipe, Shard()) as folder:
        for event in range(2100):
            folder.add(numbered(model, event))
    run = spinodal.open_run(tmp_path)
    assert len(run.files) == 3
    monkeypatch.setattr(reader, "_CHUNK_BYTES", 4_000_000)
    chunks = list(run.iterate("fluid", ["ev", "density_xy"]))
    assert 3e6 < max(chunk.nbytes for chunk in chunks) <= 4e6
    assert ak.concatenate([chunk.ev for chunk in chunks]).tolist() == list(range(2100))


def test_finished_events_appear_while_no_other_arrives(tmp_path, model, recipe, monkeypatch):
    monkeypatch.setattr(store, "_FIRST_SECONDS", 0.05)
    with open_folder(tmp_path, recipe, Shard()) as folder:
        folder.add(model)
        assert wait_until(lambda: visible(tmp_path)) == [0]


def test_a_failed_checkpoint_leaves_the_one_before(tmp_path, model, recipe, monkeypatch):
    def copy_half(source, target):
        target.write_bytes(source.read_bytes()[:1000])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store, "_FIRST_SECONDS", 0.05)
    kept = store.Store(tmp_path, recipe, UNFINISHED, lambda: None)
    kept.add(model)
    wait_until(lambda: visible(tmp_path))
    monkeypatch.setattr(writer.shutil, "copyfile", copy_half)
    with suppress(OSError):
        kept.add(numbered(model, 1))
    wait_until(lambda: list(tmp_path.glob("*.copy*")))
    with pytest.raises(OSError, match="No space left"):
        kept.close()
    assert (visible(tmp_path), len(list(tmp_path.iterdir()))) == ([0], 1)


def test_a_worker_with_other_tables_is_refused(tmp_path, model, recipe):
    with (
        open_folder(tmp_path, recipe, Shard()) as folder,
        pytest.raises(ValueError, match=r"a worker has other tables.*spinodal is 0 instead of"),
    ):
        folder.add(replace(model, eos_checksums={"spinodal": "0"}))
    assert visible(tmp_path) == []


def test_a_slow_event_does_not_hold_back_the_others(monkeypatch):
    class FirstIsSlow(workers.ThisProcess):
        def capacity(self):
            return 3

        def submit(self, elab, event, start):
            future = slow if event == 0 else Future()
            if event > 0:
                future.set_result(Outcome(elab, event))
            return future

    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0.01)
    slow = Future()
    outcomes = workers.outcomes(FirstIsSlow("", 1), [(2.0, event) for event in range(7)])
    assert [next(outcomes).event for _ in range(6)] == [1, 2, 3, 4, 5, 6]
    slow.set_result(Outcome(2.0, 0))
    assert [outcome.event for outcome in outcomes] == [0]


@given(st.text(), st.integers(0, 30))
def test_a_failure_is_read_back_even_after_a_line_that_was_cut(tmp_path_factory, cause, cut):
    out = tmp_path_factory.mktemp("failed")
    (out / "failures.jsonl").write_text('{"elab": 3.5, "ev": 17, "cause": "lost"}'[:cut])
    for text in "an earlier cause", cause + '{"elab"':
        failures.record(out, failures.Failure(2.0, 4, text))
        assert failures.outstanding(out) == [(2.0, 4, text)]

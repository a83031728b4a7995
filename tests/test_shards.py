"""Jobs that share a folder."""

import json
import re
import subprocess
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jobs import ENDLESS, TINY, assert_undisturbed, job, visible, wait_for_a_file

import spinodal
from spinodal.runs.folder import open_folder
from spinodal.runs.generate import plan
from spinodal.runs.locks import FolderLock
from spinodal.runs.shards import MAX_SHARDS, Shard
from spinodal.runs.states import Recipe
from spinodal.runs.status import status

COUNTS = st.integers(1, 4) | st.sampled_from([MAX_SHARDS - 1, MAX_SHARDS])
SHARDS = st.builds(lambda i, n: Shard(i % n, n), st.integers(-2, 3), COUNTS)


@given(st.integers(1, 30), st.integers(0, 100), st.sampled_from([0, 1]))
def test_the_shards_of_an_array_have_each_event_once(count, events, first):
    shards = [Shard.parse(f"{index}/{count}") for index in range(first, first + count)]
    assert sorted(n for shard in shards for n in shard.events(events)) == list(range(events))


@given(SHARDS, SHARDS)
def test_only_different_shards_of_one_division_work_together(tmp_path_factory, first, second):
    folder = tmp_path_factory.getbasetemp()
    with closing(FolderLock(folder)) as one, closing(FolderLock(folder)) as other:
        one.claim(first)
        if first.count != second.count or first == second:
            with pytest.raises(ValueError, match="another job"):
                other.claim(second)
            one.close()
        other.claim(second)


def test_shards_of_any_division_add_up_to_the_run(tmp_path):
    with job(tmp_path, 40, "--shard=1/3") as one, job(tmp_path, 40, "--shard=3/3") as other:
        assert (one.wait(timeout=300), other.wait(timeout=300)) == (0, 0)
    assert visible(tmp_path) == [n for n in range(40) if n % 3 != 2]
    assert [status(tmp_path)[key] for key in ("requested", "complete")] == [40, 27]
    spinodal.generate(tmp_path, TINY | {"events": 40}, workers=1, shard="0/2")
    assert visible(tmp_path) == [n for n in range(40) if n % 6 != 5]
    spinodal.generate(tmp_path, TINY | {"events": 40}, workers=2)
    assert_undisturbed(tmp_path, 40)


def test_a_job_that_could_repeat_events_is_refused_until_the_other_is_dead(tmp_path):
    settings = TINY | {"events": 4}
    with job(tmp_path, ENDLESS, "--shard=0/2", "--workers=1") as process:
        wait_for_a_file(tmp_path, process)
        for shard in "2/2", "0/3", None:
            with pytest.raises(ValueError, match="another job"):
                plan(settings, 1, shard).run(tmp_path, print)
        assert status(tmp_path)["complete"] > 0
    spinodal.generate(tmp_path, settings, workers=1)
    assert visible(tmp_path)[:4] == [0, 1, 2, 3]


def test_a_live_job_s_settings_hold_before_its_first_file(tmp_path):
    recipe = Recipe(spinodal.settings.resolve({"events": 7, "elab": [2, 3]}), {})
    other = Recipe(recipe.settings | {"seed": 2, "events": 1}, {})
    with open_folder(tmp_path, recipe, Shard(0, 2)):
        assert [status(tmp_path)[key] for key in ("requested", "complete", "failed")] == [14, 0, 0]
        with (
            pytest.raises(ValueError, match="seed is 2 instead of 1"),
            open_folder(tmp_path, other, Shard(1, 2)),
        ):
            pass
    (tmp_path / "failures.jsonl").write_text(json.dumps({"elab": 2, "ev": 0, "cause": ""}))
    with open_folder(tmp_path, other, Shard(1, 2)):
        assert [status(tmp_path)[key] for key in ("requested", "failed")] == [2, 0]


def test_a_shard_without_events_succeeds(tmp_path):
    with job(tmp_path, 2, "--shard=5/8") as process:
        assert process.wait(timeout=300) == 0
    assert visible(tmp_path) == []


def test_the_manual_s_slurm_script_takes_its_shard(tmp_path):
    page = (Path(__file__).parents[1] / "docs" / "cluster.md").read_text()
    [script] = re.findall(r"```bash\n(.*?)```", page, re.DOTALL)
    (tmp_path / "study.toml").write_text("".join(f"{k} = {v!r}\n" for k, v in TINY.items()))
    slurm = {"SLURM_ARRAY_TASK_ID": "7", "SLURM_CPUS_PER_TASK": "1"}
    subprocess.run(
        ["/bin/bash", "-c", script.replace("--events 100000", "--events 120")],
        cwd=tmp_path,
        env=slurm | {"PATH": sysconfig.get_path("scripts")},
        check=True,
    )
    assert visible(tmp_path / "runs" / "study") == [7, 57, 107]

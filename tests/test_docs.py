"""The manual's examples run, and its links lead somewhere."""

import importlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import spinodal
from spinodal import settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks("docs/python.md", "python"):
        exec(block, names)
    assert len(names["run"]) == 2


def test_the_examples_of_an_own_equation_of_state_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks("docs/own-eos.md", "python"):
        exec(block, names)
    assert names["report"].problems == []
    assert names["run"].fluid.eos.tolist() == ["soft", "soft-maxwell"]


@pytest.mark.parametrize(
    ("page", "left"), [("cumulants", "runs/small"), ("classifiers", "models/pairs/result.json")]
)
def test_the_analysis_examples_run(tmp_path, monkeypatch, page, left):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(f"docs/{page}.md", "python")), {})
    assert (tmp_path / left).exists()


def test_the_tutorial_runs(tmp_path):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    script = "\n".join(blocks("docs/tutorial.md", "bash"))
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
    result = subprocess.run(["bash", "-ec", script], capture_output=True, **options)
    assert result.returncode == 0, result.stderr
    assert "Complete: 100 of 100 initial states" in result.stdout
    assert "Together they favour" in result.stdout


def test_the_reference_lists_real_names():
    listed = set()
    text = (ROOT / "docs" / "reference.md").read_text()
    for module, rows in re.findall(r"^## `(.*)`\n\n((?:.+\n)+)", text, re.MULTILINE):
        for cell in re.findall(r"^\| (`.*?) \|", rows, re.MULTILINE):
            for name in re.findall(r"`(\w+)", cell):
                assert getattr(importlib.import_module(module), name).__doc__
                listed.add(name)
        listed.add(module.removeprefix("spinodal."))
    assert listed >= {*spinodal.__all__, *spinodal.analysis.__all__, *spinodal.learning.__all__}


def test_the_settings_example_is_valid():
    [block] = blocks("docs/running.md", "toml")
    assert settings.resolve(tomllib.loads(block))["target"] == [197, 79]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]

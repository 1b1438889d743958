"""The commands and code that the docs show."""

import re
import shlex
import sys

import pytest

from deixis import cli
from experiments import run, sweep
from experiments.building import read_data
from tests.support.running import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def commands(start):
    """Without those that need the reader's own files."""
    lines = [line.partition(start) for block in blocks("sh") for line in block.splitlines()]
    found = [
        shlex.split(rest, comments=True)
        for before, there, rest in lines
        if there and "#" not in before
    ]
    return [words for words in found if not re.search(r"mine\.|OUT/|/own|serve", " ".join(words))]


class CheckedError(Exception):
    pass


@pytest.mark.parametrize(
    ("main", "words"),
    [
        (module.main, words)
        for module in (run, sweep)
        for words in commands(f"-m {module.__name__} ")
        if "--cfg" not in words and words
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_experiment_commands_reach_their_training(main, words, demo_dir, runner, monkeypatch):
    """Other tests train these cells. Here each command must plan them and find their data."""

    def check(cells, _):
        for cell in {cell.name: cell for cell in cells}.values():
            assert read_data(cell).parts["test"]
        raise CheckedError

    monkeypatch.setattr(run, "run_cells", check)
    monkeypatch.chdir(ROOT)
    words = [word.replace("=DIR", f"={demo_dir}") for word in words if "output_dir" not in word]
    with pytest.raises(CheckedError):
        runner(
            *words, "corpora.iapr.data.test_size=60", "corpora.iapr.data.holdout_size=30", main=main
        )


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("words", commands("deixis "), ids=" ".join)
def test_photo_commands_answer(words, scratch, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["deixis", *words])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert stop.value.code == 0 and capsys.readouterr().out


def test_python_examples_run(scratch, capsys):
    for block in blocks("python"):
        exec(block, {})
    assert "the spoon" in capsys.readouterr().out


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []

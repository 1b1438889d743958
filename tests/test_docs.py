"""The commands and code that the docs show, run to their end."""

import csv
import re
import shlex
import sys
from importlib import import_module
from pathlib import Path

import pytest

from datamodules.readers.references import ReferenceFiles
from deixis import cli
from tests.support.running import ROOT, SMALL

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_ELSEWHERE = (
    "make ",  # by CI
    "deixis serve",  # test_server
    "python -m experiments.download refcocog",  # test_download
    "torchrun ",  # test_distributed
    *("export ", "wandb ", "python -m experiments.collect"),  # test_sweeps
    *("sbatch ", "python -m benchmarks."),  # these need a cluster, or the real data
)
DEMO_SIZES = ["corpora.iapr.data.test_size=60", "corpora.iapr.data.holdout_size=30"]


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def scripts():
    """Each block's commands."""
    found = [
        [line for line in block.splitlines() if line and not line.startswith(RUN_ELSEWHERE)]
        for block in blocks("sh")
    ]
    return [lines for lines in found if lines]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    for name in ("examples", "sweeps"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)


def own_data(demo_dir):
    """A folder with both manifests, over a few demo photos."""
    files, folder = ReferenceFiles(demo_dir, "refcocog", "umd"), Path("own")
    folder.mkdir()
    rows = [
        (files.photos / one.scene.file_name, one.target.box, one.target.category, one.text, split)
        for split, count in (("train", 12), ("val", 2))
        for one in files.read(split)[0][:count]
    ]
    for name in ("expression", "caption"):
        with (folder / f"{name}s.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("image", "box", "label", name, "split"), *rows])
    return folder


@pytest.mark.parametrize("lines", scripts(), ids=lambda lines: lines[0])
def test_commands(lines, scratch, demo_dir, runner, monkeypatch, capsys):
    """DIR is the demo scenes, with stand-in networks. Your own data meets the real ones."""
    is_own = any("/own" in line for line in lines)
    data_dir = own_data(demo_dir) if is_own else demo_dir
    monkeypatch.setenv("DEIXIS_CACHE_DIR", str(runner.cache_dir))
    if "checkpoint=OUT" in lines[0]:
        Path("OUT").symlink_to(runner("+exp=table3", "cells=graph_onehot", "seeds=0").folder)
    for line in lines:
        words = shlex.split(line.replace("=DIR", f"={data_dir}"), comments=True)
        if words[0] == "deixis":
            monkeypatch.setattr(sys, "argv", words)
            with pytest.raises(SystemExit, match=r"^0$"):
                cli.main()
        else:
            assert words[:2] == ["python", "-m"], line
            quick = ["trainer.max_epochs=1"] if is_own else SMALL + DEMO_SIZES
            if "trainer.devices=3" in words:
                quick = [*quick, "cells=graph_onehot"]
            import_module(words[2]).main(words[3:] + (quick if "export" not in line else []))
        assert capsys.readouterr().out or "export" in line, line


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

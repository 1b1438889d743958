"""The built wheel, away from the checkout."""

import shutil
import zipfile

from tests.support.running import ROOT, python

PACKAGES = ("deixis", "datamodules", "lightning_modules", "callbacks", "experiments")


def test_the_wheel_holds_every_file_and_runs(runner, tmp_path):
    for name in PACKAGES:
        shutil.copytree(
            ROOT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    wanted = {
        p.relative_to(tmp_path / "source").as_posix()
        for p in (tmp_path / "source").glob("*/**/*.*")
    }
    python("-c", "import setuptools.build_meta as b; b.build_wheel('..')", cwd=tmp_path / "source")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    arguments = "+exp=table3", "cells=graph_onehot", "seeds=0", *runner.places()
    assert (
        "Graph, one-hot"
        in python(
            "-m", "experiments.run", *arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")
        ).stdout
    )

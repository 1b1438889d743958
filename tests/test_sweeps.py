import json
import subprocess
import sys
import threading

import numpy as np
import pytest
import yaml

from deixis.errors import InputError
from experiments import sweep
from experiments.cells import plan_cells
from experiments.config import load_config
from experiments.sweeping.definition import as_overrides, read_sweep
from experiments.sweeping.search import next_point
from tests.support.running import ROOT, Output, environment, python
from tests.support.wandb_service import ENTITY, PROJECT, SWEEP, WandbService


def edited(name, folder, **changes):
    path = folder / f"{name}.yaml"
    path.write_text(
        yaml.safe_dump(yaml.safe_load((ROOT / "sweeps" / path.name).read_text()) | changes)
    )
    return path


def figures(output):
    return [(cell["name"], cell["seed"], cell["metrics"]) for cell in output.results["cells"]]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "sweeps").glob("*.yaml")), ids=lambda path: path.stem
)
def test_a_grid_is_its_table_and_a_trial_is_one_cell(path, runner):
    definition = read_sweep(path)
    overrides = [*definition.overrides, *runner.places()]
    middle = {name: space.at(0.5) for name, space in definition.parameters.items()}
    assert len(plan_cells(load_config(overrides + as_overrides(middle)))) == 1
    if definition.method == "grid":
        table = [(cell.name, cell.seed) for cell in plan_cells(load_config(overrides))]
        assert [(point["cells"], point["seeds"]) for point in definition.grid()] == table


def test_a_local_sweep_computes_the_figures_of_the_table(runner, fresh_runner):
    table = runner("+exp=table3", "seeds=0", "trainer.max_epochs=1")
    swept = fresh_runner(
        ROOT / "sweeps/rec_table3.yaml", "seeds=0", "trainer.max_epochs=1", main=sweep.main
    )
    assert figures(swept) == figures(table)
    assert swept.text() == table.text()


def test_a_search_names_its_best_trial_by_held_out_data(runner, tmp_path):
    path = edited("search_graph", tmp_path, run_cap=5)
    output = runner(path, "trainer.max_epochs=1", main=sweep.main)
    best = max(output.results["cells"], key=lambda cell: cell["holdout_score"])
    assert len(output.cells) == 5
    assert f"lr={best['config']['optimizer']['lr']}" in output.text().split("Best on held-out")[1]
    assert "Accuracy" not in output.text()


def test_bayesian_search_closes_in_on_a_peak():
    points, scores = [], []
    for _ in range(14):
        points.append(next_point(points, scores, 2, bayes=True))
        scores.append(-np.square(points[-1] - [0.8, 0.3]).sum())
    assert max(scores) > -0.002


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "annealing"}, "sweep method"),
        ({"parameters": {"graph.epochs": {"min": 1, "max": 3}}}, "needs `values`"),
        ({"parameters": {"graph.epoch": {"values": [1]}}}, "Did you mean"),
        ({"command": ["python"]}, "names no experiment"),
    ],
)
def test_a_bad_sweep_file_is_explained(changes, message, runner, tmp_path):
    with pytest.raises(InputError, match=message):
        runner(edited("rec_table3", tmp_path, **changes), main=sweep.main)


def test_offline_wandb_records_a_run(runner, tmp_path):
    arguments = "+exp=table3", "cells=graph_onehot", "seeds=0", "logger=wandb"
    homes = {f"WANDB_{name}_DIR": str(tmp_path) for name in ("CONFIG", "CACHE", "DATA")}
    output = runner.in_process_of_its_own(*arguments, **homes)
    (record,) = output.folder.glob("wandb/offline-run-*/*.wandb")
    for word in (
        b"train/loss",
        b"test/accuracy",
        b"holdout/score",
        b"examples",
        b"predictions.jsonl",
    ):
        assert word in record.read_bytes()


def test_two_real_agents_complete_a_grid_that_is_then_collected(fresh_runner, runner, tmp_path):
    grid = {"cells": {"values": ["graph_onehot", "mao_onehot"]}, "seeds": {"values": [0]}}
    path = edited("rec_table3", tmp_path, parameters=grid)
    with WandbService() as service:
        threading.Thread(target=service.serve_forever, daemon=True).start()
        settings = service.environment(tmp_path) | {"DEIXIS_CACHE_DIR": str(fresh_runner.cache_dir)}
        python("-m", "wandb", "sweep", path, cwd=tmp_path, **settings)
        name = f"{ENTITY}/{PROJECT}/{SWEEP}"
        command = [sys.executable, "-m", "wandb", "agent", name]
        agents = [
            subprocess.Popen(command, cwd=tmp_path, env=environment(**settings)) for _ in "ab"
        ]
        try:
            assert [agent.wait(300) for agent in agents] == [0, 0]
        finally:
            for agent in agents:
                agent.kill()
        python("-m", "experiments.collect", name, f"output_dir={tmp_path / 'table'}", **settings)
        service.shutdown()

    runs = list(service.runs.values())
    assert sorted(run["config"]["cell"]["value"] for run in runs) == grid["cells"]["values"]
    assert all(run["state"] == "finished" and "examples" in run["summary"] for run in runs)
    assert all(sum("train/loss" in point for point in run["history"]) == 6 for run in runs)
    uploaded = [body for key, body in service.uploads.items() if key.endswith("predictions.jsonl")]
    assert [json.loads(body.splitlines()[0]).keys() >= {"box"} for body in uploaded] == [True, True]
    table = runner("+exp=table3", "cells=[graph_onehot,mao_onehot]", "seeds=0")
    assert Output(tmp_path / "table").text() == table.text()

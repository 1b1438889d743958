import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from datamodules.batches import evaluation_plan, training_plan
from deixis.errors import InputError
from tests.support.gradient_step import CASES, first_gradient
from tests.support.running import Output, python

CPU = "trainer.accelerator=cpu"
ONE = "+exp=table3", "cells=graph_vgg", "seeds=0", "graph.epochs=2", CPU


def torchrun(*options):
    return "-m", "torch.distributed.run", "--master-addr=127.0.0.1", *options


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"--master-port={probe.getsockname()[1]}"


@given(st.integers(1, 300), st.integers(1, 20), st.integers(1, 5))
def test_plans_cover_every_example_and_divide_evenly(count, batch_size, ranks):
    ids, lengths = range(count), np.arange(count) % 7
    batches = training_plan(ids, lengths, batch_size, ranks, [0])
    assert set(np.concatenate(batches)) == set(ids) and sum(map(len, batches)) < count + ranks
    assert all(len(batch) % ranks == 0 for batch in batches)

    def plan(size, rank):
        return [tuple(batch) for batch in evaluation_plan(ids, lengths, batch_size, size, rank)]

    assert all(plan(ranks, rank) for rank in range(ranks))
    assert {batch for rank in range(ranks) for batch in plan(ranks, rank)} == set(plan(1, 0))


def test_three_ranks_take_the_step_of_one_process_in_every_module(runner, tmp_path):
    overrides = [CPU, *runner.places()]
    alone = [first_gradient(case + overrides) for case in CASES]
    python(
        *torchrun("--nproc-per-node=3", free_port()),
        "-m",
        "tests.support.gradient_step",
        tmp_path / "g.pt",
        *overrides,
    )
    for case, ours, expected in zip(CASES, torch.load(tmp_path / "g.pt"), alone, strict=True):
        assert expected.abs().max() > 0
        assert (ours - expected).abs().max() <= 1e-4 * expected.abs().max(), case


def test_three_ranks_score_each_example_once_and_as_one_process_would(fresh_runner):
    output = fresh_runner(*ONE, "trainer=ddp", "trainer.devices=3")
    cell, rows = output.cells["graph_vgg"], output.predictions("graph_vgg")
    assert len(rows) == len({row["sentence_id"] for row in rows}) == 280
    assert (cell["training"]["world_size"], cell["training"]["batch_size"]) == (3, 18)
    assert cell["metrics"]["accuracy"] > 0.8
    assert (
        fresh_runner(*ONE, f"checkpoint={output.checkpoint('graph_vgg')}").predictions("graph_vgg")
        == rows
    )


def test_two_nodes_score_a_captioner_over_the_whole_corpus(runner):
    arguments = (
        "+exp=caption/coco",
        "cells=best",
        "decoder.epochs=2",
        "consensus.model.neighbours=5",
        CPU,
    )
    alone = runner(*arguments)
    arguments += (f"checkpoint={alone.checkpoint('best')}",)
    port, places = free_port(), [runner.places(), runner.places()]

    def node(rank):
        launcher = torchrun("--nnodes=2", f"--node-rank={rank}", port)
        python(*launcher, "-m", "experiments.run", *arguments, *places[rank])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(node, (0, 1)))
    assert not runner.folder.exists()  # only rank 0 writes
    together = Output(runner.scratch / places[0][1].split("=")[1])
    assert together.cells["best"]["training"]["world_size"] == 2
    assert together.predictions("best") == alone.predictions("best")
    assert together.cells["best"]["metrics"] == alone.cells["best"]["metrics"]


def test_a_launcher_gets_one_cell(runner, monkeypatch):
    for name, value in {"TORCHELASTIC_RUN_ID": "x", "RANK": "0", "WORLD_SIZE": "2"}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match="one cell a launch"):
        runner("+exp=table3")


GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize(
    ("accelerator", "precision"),
    [
        ("cpu", "bf16-mixed"),
        *(pytest.param("gpu", p, marks=GPU) for p in ("32-true", "bf16-mixed", "16-mixed")),
    ],
)
@pytest.mark.parametrize(
    ("experiment", "cells"),
    [
        ("table3", "[graph_vgg,mao_vgg]"),
        ("table5", "probe"),
        ("rec/best", "best_photo"),
        ("caption/coco", "[best,neuraltalk,nic,show_attend_tell,adaptive]"),
        ("caption/attributes", "[object_lstm,object_linear]"),
        ("caption/detector", "rcnn"),
    ],
)
def test_every_model_learns_on_each_device_and_precision(
    experiment, cells, accelerator, precision, runner
):
    trainer = (
        f"trainer.accelerator={accelerator}",
        f"trainer.precision={precision}",
        "trainer.max_epochs=2",
    )
    for cell in runner(f"+exp={experiment}", f"cells={cells}", "seeds=0", *trainer).cells.values():
        assert cell["curves"][1]["train/loss"] < cell["curves"][0]["train/loss"], cell["name"]

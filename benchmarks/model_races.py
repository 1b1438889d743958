"""The models' fast paths against their obvious forms, on the cells' own data and settings."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import torch
from torch.nn import functional as F

from benchmarks import printed
from benchmarks.timing import Race
from callbacks.history import History
from callbacks.predictions import Predictions
from callbacks.progress import Progress
from datamodules.batches import evaluation_plan, training_plan
from deixis.text.teacher_forcing import shifted
from deixis.text.vocabulary import PAD
from experiments.building import build_module, build_trainer, read_data
from experiments.cells import plan_cells
from experiments.config import load_config
from experiments.training import matmul_precision

TURNS = range(6)
GRAPH = "+exp=table3", "cells=graph_onehot"
REGION = "+exp=caption/table4", "cells=region", "keywords=region_labels"


class Bench:
    """A cell on the CPU, with a random part of its training examples."""

    def __init__(self, data_dir: Path, overrides: tuple[str, ...], examples: int) -> None:
        settings = [*overrides, f"data_dir={data_dir}", "seeds=0", "trainer.accelerator=cpu"]
        (self.cell,) = plan_cells(load_config(settings))
        self.data: Any = read_data(self.cell)
        self.data.encode(torch.device("cpu"))
        self.data.batch_size = self.cell.recipe["batch_size"]
        self.ids = self.data.parts["train"] = Random(0).sample(self.data.parts["train"], examples)
        self.module = build_module(self.cell, self.data)
        torch.set_flush_denormal(True)

    def lightning_epoch(self, _: object = None) -> float:
        """With the callbacks of a real cell. Returns the mean loss."""
        history = History(float, keep_best=False)
        callbacks = [Predictions(), history, Progress("benchmark", history)]
        options = {"logger": False, "enable_checkpointing": False, "limit_val_batches": 0}
        trainer = build_trainer(self.cell, max_epochs=1, callbacks=callbacks, **options)
        with matmul_precision(self.cell, "training"):
            trainer.fit(self.module.train(), datamodule=self.data)
        return history.curves[0]["train/loss"]

    def bare_epoch(
        self, batches: Callable[[], Any], loss: Callable[[Any, Any], Any], fused: bool
    ) -> Callable:
        """A plain loop on a model of its own, with the cell's optimiser and schedule."""
        model, steps = build_module(self.cell, self.data).model, len(self.plan())

        def epoch(_: object) -> float:
            optimizer = self.module.make_optimizer(model.parameters()) if fused else plain()
            losses = []
            schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
            for batch in batches():
                optimizer.zero_grad()
                losses.append(loss(model, batch))
                losses[-1].backward()
                optimizer.step()
                schedule.step()
            return fmean(one.item() for one in losses)

        def plain() -> torch.optim.Optimizer:
            return torch.optim.Adam(model.parameters(), self.cell.recipe["optimizer"]["lr"])

        return epoch

    def plan(self) -> list[list[int]]:
        batches = training_plan(self.ids, self.data.lengths, self.data.batch_size, 1, [0, 0])
        return [batch.tolist() for batch in batches]

    def shuffled(self) -> list[list[int]]:
        size = self.data.batch_size
        return [self.ids[start : start + size] for start in range(0, len(self.ids), size)]

    def evaluate(self, count: int) -> tuple[list[int], Callable[[object], list[Any]]]:
        """Some test examples, and a function that answers them in the cell's batches."""
        ids = self.data.parts["test"][:count]
        self.module.eval()

        @torch.inference_mode()
        @matmul_precision(self.cell, "prediction")
        def answers(_: object) -> list[Any]:
            found, size = {}, self.data.evaluation_batch_size
            for batch in evaluation_plan(ids, self.data.lengths, size, 1, 0):
                outputs = self.module.predict_step(self.data.collate(batch.tolist()))
                found.update(zip(batch, outputs["answers"], strict=True))
            return [found[index] for index in ids]

        return ids, answers


def _last_loss(losses: list[float]) -> str:
    return f"loss {losses[-1]:.3f}"


def _accuracy(bench: Bench, ids: list[int]) -> Callable[[list], str]:
    targets = [bench.data.targets[index] for index in ids]
    return lambda found: (
        f"accuracy {100 * fmean(a[0] == t for a, t in zip(found[0], targets, strict=True)):.2f}"
    )


def graph_training(data_dir: Path) -> Race:
    """An epoch of 4,000 through Lightning, against the printed equations one example at a time."""
    bench = Bench(data_dir, GRAPH, 4000)
    batches = [printed.singles(bench.data.collate(ids)) for ids in bench.shuffled()]

    def loss(model: Any, batch: list[printed.Single]) -> torch.Tensor:
        return torch.stack([printed.sampled_hinge(model, one) for one in batch]).mean()

    peer = bench.bare_epoch(lambda: batches, loss, fused=False)
    return Race(bench.lightning_epoch, peer, TURNS[:4], _last_loss)


def graph_evaluation(data_dir: Path) -> Race:
    """5,000 answers, collation included, against the printed equations one example at a time."""
    bench = Bench(data_dir, GRAPH, 4000)
    bench.lightning_epoch()
    ids, ours = bench.evaluate(5000)
    singles = [printed.singles(bench.data.collate([index]))[0] for index in ids]

    @torch.inference_mode()
    def peer(_: object) -> list[list[int]]:
        return [[printed.best_subject(bench.module.model, one)] for one in singles]

    return Race(ours, peer, TURNS, _accuracy(bench, ids))


def lightning(data_dir: Path) -> Race:
    """An epoch of the graph model through Lightning, against the same in a bare loop."""
    bench = Bench(data_dir, GRAPH, 6000)
    peer = bench.bare_epoch(
        lambda: map(bench.data.collate, bench.plan()), lambda m, b: m.loss(b), True
    )
    return Race(bench.lightning_epoch, peer, TURNS, _last_loss)


def mao_ranking(data_dir: Path) -> Race:
    """Ranking the candidates of 300 expressions, against one candidate at a time."""
    bench = Bench(data_dir, ("+exp=table3", "cells=mao_onehot"), 2000)
    bench.lightning_epoch()
    ids, ours = bench.evaluate(300)
    batches, model = [bench.data.collate([index]) for index in ids], bench.module.model

    @torch.inference_mode()
    def peer(_: object) -> list[list[int]]:
        answers = []
        for batch in batches:
            masks = torch.eye(batch.present.shape[1], dtype=torch.bool)[:, None]
            answers.append(
                [int(torch.stack([model.region_scores(batch, m).max() for m in masks]).argmax())]
            )
        return answers

    return Race(ours, peer, TURNS[:4], _accuracy(bench, ids))


def captioner_training(data_dir: Path) -> Race:
    """An epoch of 2,400 descriptions, against shuffled, padded batches with a full softmax."""
    bench = Bench(data_dir, REGION, 2400)

    def loss(model: Any, batch: Any) -> torch.Tensor:
        model.dropout = torch.nn.Dropout(model.dropout.p)
        inputs, targets = shifted(batch.words)
        outputs, _ = model.advance(model.dropout(model.embedding(inputs)), *model.start(batch))
        logits = model.output(model.dropout(outputs)).flatten(0, 1)
        surprise = F.cross_entropy(logits, targets.flatten(), ignore_index=PAD, reduction="sum")
        return surprise / len(inputs)

    peer = bench.bare_epoch(lambda: map(bench.data.collate, bench.shuffled()), loss, fused=False)
    return Race(bench.lightning_epoch, peer, TURNS[:3], _last_loss)


def beam_search(data_dir: Path) -> Race:
    """Decoding 256 descriptions, against one sentence at a time."""
    bench = Bench(data_dir, REGION, 4000)
    bench.lightning_epoch()
    ids, ours = bench.evaluate(256)
    batches = [bench.data.collate([index]) for index in ids]

    @torch.inference_mode()
    def peer(_: object) -> list[list[str]]:
        return [bench.module.model(batch)[0] for batch in batches]

    def cider(found: list) -> str:
        return f"CIDEr {bench.module.holdout_score(list(map(bench.data.row, ids, found[0]))):.3f}"

    return Race(ours, peer, TURNS[:4], cider)

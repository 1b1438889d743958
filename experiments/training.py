"""One cell, in one of its processes: train, predict, score and store."""

import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from lightning import Trainer
from lightning.pytorch.loggers import CSVLogger, Logger

from callbacks.history import History
from callbacks.predictions import Predictions
from callbacks.progress import Progress
from callbacks.resuming import EpochCheckpoint
from datamodules.base import CellData
from datamodules.batches import share
from deixis.files import Row, write_json, write_jsonl
from deixis.weights import write_checkpoint
from experiments.building import build_module, build_trainer, read_data, trained_weights
from experiments.cells import Cell
from experiments.provenance import provenance
from lightning_modules.base import CellModule

TERMINATED = 128 + signal.SIGTERM


def compute(cell: Cell, data: CellData | None = None, loggers: Sequence[Logger] = ()) -> None:
    """`data` is the cell's own, if that is already read and encoded."""
    started = time.perf_counter()
    torch.set_flush_denormal(True)  # denormals slow a processor several times over
    predictions = Predictions()

    def rows(part: str) -> list[Row]:
        assert data
        answers = predictions.answers
        return [data.row(index, answers[index]) for index in data.parts[part] if index in answers]

    history = History(
        lambda: module.holdout_score(rows("holdout")), cell.recipe.get("keep_best", True)
    )
    resumable = EpochCheckpoint(cell.directory / "last.ckpt", cell.seed)
    trainer = build_trainer(
        cell,
        callbacks=[predictions, history, Progress(cell.title, history), resumable],
        logger=[CSVLogger(cell.directory, name=None, version=""), *loggers],
    )
    if data is None:
        data = read_data(cell)
        data.encode(trainer.strategy.root_device)
    data.seed, data.batch_size = cell.seed, cell.recipe["batch_size"]
    module = build_module(cell, data)

    if cell.recipe["epochs"]:
        _fit(cell, trainer, module, data, resumable)
        if history.best_weights:
            module.load_state_dict(history.best_weights)
    with matmul_precision(cell, "prediction"):
        trainer.predict(module, datamodule=data, return_predictions=False)
    if trainer.received_sigterm:  # which Lightning only notes while it predicts
        raise SystemExit(TERMINATED)
    if not trainer.is_global_zero:
        return

    parts = {name: rows(name) for name in data.predicted_parts}
    result = {
        **_scores(module, data, parts),
        "holdout_score": history.best_score,
        "seconds": round(time.perf_counter() - started, 2),
        "training": _effort(cell, trainer, history),
        "curves": history.curves,
        "provenance": provenance(trainer.strategy.root_device),
    }
    if cell.recipe["epochs"]:
        write_checkpoint(cell.directory / "model.ckpt", vars(trained_weights(cell, module, data)))
    write_jsonl(cell.directory / "predictions.jsonl", parts["test"])
    write_json(cell.directory / "result.json", result)
    resumable.path.unlink(missing_ok=True)


def _fit(
    cell: Cell, trainer: Trainer, module: CellModule, data: CellData, resumable: EpochCheckpoint
) -> None:
    if not data.parts["holdout"]:
        trainer.limit_val_batches = 0
    try:
        with matmul_precision(cell, "training"):
            start = resumable.path if resumable.path.exists() else None
            trainer.fit(module, datamodule=data, ckpt_path=start, weights_only=True)
    except SystemExit as stop:  # Lightning answers SIGTERM with status 0, which reads as success
        raise SystemExit(stop.code or TERMINATED) from None


@contextmanager
def matmul_precision(cell: Cell, stage: str) -> Iterator[None]:
    """`medium` lets torch pick faster kernels, in bfloat16 on hardware with matrix units."""
    usual = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision(cell.recipe.get("matmul_precision", {}).get(stage, usual))
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(usual)


def _scores(module: CellModule, data: CellData, parts: dict[str, list[Row]]) -> dict[str, Any]:
    test = parts["test"]
    return {
        "data": data.label,
        "n": len(test),
        "metrics": module.score(parts),
        "counts": module.counts(parts),
        "notes": data.notes,
        "findings": data.findings(test) | module.findings(test, data.spec),
    }


def _effort(cell: Cell, trainer: Trainer, history: History) -> dict[str, float]:
    ranks = trainer.world_size
    return {
        "examples": history.examples,
        "seconds": round(history.seconds, 3),
        "batch_size": share(cell.recipe["batch_size"], ranks) * ranks,
        "world_size": ranks,
        "resumed_from_step": history.resumed_from_step,
    }

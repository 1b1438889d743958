"""The course of training: throughput, curves, and the weights of the best epoch."""

import math
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

from lightning import Callback, LightningModule, Trainer
from torch import Tensor

from callbacks.predictions import from_all_ranks
from deixis.errors import InputError


class History(Callback):
    """Adds a point to `curves` at the end of each epoch. All of it survives a resumed run.

    Args:
        holdout_score: of the validation pass that has just ended.
        keep_best: keep the weights of the best epoch, and not of the last.
    """

    def __init__(self, holdout_score: Callable[[], float], keep_best: bool) -> None:
        self.holdout_score, self.keep_best = holdout_score, keep_best
        self.curves: list[dict[str, float]] = []
        self.best_weights: dict[str, Tensor] = {}
        self.best_score: float | None = None
        self.examples, self.seconds, self.resumed_from_step = 0, 0.0, 0

    def state_dict(self) -> dict[str, Any]:
        names = "curves", "best_weights", "best_score", "examples", "seconds"
        return {name: getattr(self, name) for name in names}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)

    def on_load_checkpoint(
        self, trainer: Trainer, module: LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        self.resumed_from_step = checkpoint["global_step"]
        for point in checkpoint["callbacks"][self.state_key]["curves"]:  # a log starts anew
            _log(trainer, point)

    def on_train_epoch_start(self, trainer: Trainer, module: LightningModule) -> None:
        self.loss: Tensor | float = 0.0
        self.seen = self.steps = 0
        self.score: float | None = None
        self.started = self.stopped = time.perf_counter()

    def on_train_batch_end(
        self, trainer: Trainer, module: LightningModule, outputs: Any, batch: Any, *_: Any
    ) -> None:
        self.loss += outputs["loss"].float()  # read at the epoch's end, so a GPU need not wait
        self.steps += 1
        self.seen += len(batch.ids)
        self.stopped = time.perf_counter()

    def on_validation_end(self, trainer: Trainer, module: LightningModule) -> None:
        self.score = self.holdout_score()

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        own = float(self.loss) / self.steps, self.seen, self.stopped - self.started
        losses, seen, seconds = zip(*from_all_ranks(own), strict=True)
        if not math.isfinite(sum(losses)):
            raise InputError("Training diverged: the loss is not finite. Lower the learning rate.")
        self.examples += sum(seen)
        self.seconds += max(seconds)
        point = {
            "epoch": len(self.curves) + 1,
            "train/loss": fmean(losses),
            "train/examples_per_second": sum(seen) / max(seconds),
        }
        if self.score is not None:
            point["holdout/epoch_score"] = self.score
            self._consider(module, self.score)
        self.curves.append(point)
        _log(trainer, point)

    def _consider(self, module: LightningModule, score: float) -> None:
        if not self.keep_best:
            self.best_score = score
        elif self.best_score is None or score >= self.best_score:
            self.best_score = score
            self.best_weights = {k: v.to("cpu", copy=True) for k, v in module.state_dict().items()}


def _log(trainer: Trainer, point: dict[str, float]) -> None:
    for logger in trainer.loggers:
        logger.log_metrics(point, step=int(point["epoch"]))
        logger.save()

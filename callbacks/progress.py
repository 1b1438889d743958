"""A bar on a terminal, and a line for each epoch in a log."""

from typing import Any

from lightning import Callback, LightningModule, Trainer

from callbacks.history import History
from deixis.progress import console, progress_bar


class Progress(Callback):
    def __init__(self, title: str, history: History) -> None:
        self.title, self.history, self.bar = title, history, progress_bar()

    def on_train_start(self, trainer: Trainer, module: LightningModule) -> None:
        self._start(trainer, trainer.estimated_stepping_batches, trainer.global_step)

    def on_predict_start(self, trainer: Trainer, module: LightningModule) -> None:
        self._start(trainer, trainer.num_predict_batches[0], 0)

    def on_train_batch_end(self, *_: Any, **__: Any) -> None:
        self.bar.advance(self.task)

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        point = self.history.curves[-1]
        line = f"{self.title}: epoch {point['epoch']}, loss {point['train/loss']:.3f}"
        if "holdout/epoch_score" in point:
            line += f", held-out {module.monitor} {point['holdout/epoch_score']:.3f}"
        self.bar.update(self.task, description=line)
        if trainer.is_global_zero and not console.is_terminal:
            console.print(line)

    def on_train_end(self, *_: Any, **__: Any) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    on_predict_batch_end = on_train_batch_end
    on_predict_end = on_exception = on_train_end

    def _start(self, trainer: Trainer, total: float, completed: int) -> None:
        self.bar = progress_bar()
        self.task = self.bar.add_task(self.title, total=total, completed=completed)
        if trainer.is_global_zero:
            self.bar.start()

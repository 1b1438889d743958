"""Gathering each example's answer from whichever rank computed it."""

from typing import Any

from lightning import Callback
from torch import distributed


class Predictions(Callback):
    """After a validation or prediction pass, every rank's `answers` has each example once."""

    def __init__(self) -> None:
        self.answers: dict[int, Any] = {}

    def on_validation_start(self, *_: Any, **__: Any) -> None:
        self.answers = {}

    def on_validation_batch_end(self, *arguments: Any, **_: Any) -> None:
        _trainer, _module, outputs, batch = arguments[:4]
        self.answers.update(zip(batch.ids.tolist(), outputs["answers"], strict=True))

    def on_validation_epoch_end(self, *_: Any, **__: Any) -> None:
        for answers in from_all_ranks(self.answers):
            self.answers.update(answers)

    on_predict_start = on_validation_start
    on_predict_batch_end = on_validation_batch_end
    on_predict_epoch_end = on_validation_epoch_end


def from_all_ranks(value: Any) -> list[Any]:
    if not distributed.is_initialized():
        return [value]
    values: list[Any] = [None] * distributed.get_world_size()
    distributed.all_gather_object(values, value)
    return values

"""What every DataModule does: hold numbered examples in parts, and batch them for any rank."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from lightning import LightningDataModule

from datamodules.batches import Batches, evaluation_plan, training_plan
from datamodules.cache.keys import lot
from datamodules.storage import Storage
from deixis.errors import InputError
from deixis.files import Row
from deixis.vision.photos import check_photo

Item = TypeVar("Item")


class CellData(LightningDataModule):
    """The parts are `train`, `holdout` (cut from the training data, to pick checkpoints) and
    `test`. Any further part is predicted along with `test`, for a metric of its own."""

    label: str  # the data set and split that are scored
    parts: dict[str, list[int]]
    spec: Any  # what a model must know of the data before it is built
    batch_size = 16  # over all ranks
    evaluation_batch_size = 256
    seed = 0

    def __init__(self, storage: Storage, skip_missing_images: bool = False) -> None:
        super().__init__()
        self.storage, self.skip_missing_images = storage, skip_missing_images
        self.notes: list[str] = []
        self.saved: dict[str, Any] = {}  # the `learned()` of the data that trained a checkpoint

    def read(self) -> None:
        """Read and check every file, and set `label` and `parts`. Runs no network."""
        raise NotImplementedError

    def encode(self, device: torch.device) -> None:
        """Extract features, and set `spec`."""
        raise NotImplementedError

    def collate(self, ids: list[int]) -> Any:
        """A batch, whose `ids` field holds `ids`."""
        raise NotImplementedError

    def row(self, example: int, output: Any) -> Row:
        """The line of predictions.jsonl for a model's output. It holds the truth too."""
        raise NotImplementedError

    def length(self, example: int) -> float:
        """What decides the padding of a batch."""
        return 0

    def learned(self) -> dict[str, Any]:
        """Plain values that a checkpoint needs beside its weights, such as the vocabulary."""
        return {}

    def findings(self, rows: Sequence[Row]) -> dict[str, list[Row]]:
        """Named listings that tables may show."""
        return {}

    def with_photos(
        self, items: list[Item], photo: Callable[[Item], Path], part: str, needed: bool = True
    ) -> list[Item]:
        """The items whose photo is there, if photos are `needed` or missing ones are skipped.

        A needed photo that is damaged, or missing and not to be skipped, is an error.
        """
        if not needed and not self.skip_missing_images:
            return items
        there = {path: path.is_file() for path in dict.fromkeys(map(photo, items))}
        missing = [path for path, found in there.items() if not found]
        if missing and not self.skip_missing_images:
            raise InputError(
                f"{len(missing):,} of {len(there):,} {part} photos are missing, such as "
                f"{missing[0]}. docs/data.md says where to get them; "
                "skip_missing_images=true uses the rest."
            )
        for path in filter(there.get, there) if needed else ():
            check_photo(path)
        kept = [item for item in items if there[photo(item)]]
        if missing:
            self.notes.append(f"{len(kept):,} of {len(items):,} {part} examples have a photo.")
        return kept

    def unseen(self, test: list[Item], image_id: Callable[[Item], int]) -> list[Item]:
        """Splits overlap, so a checkpoint of another source may have trained on test images."""
        if not self.saved or self.saved["source"] == self.source_name:
            return test
        seen = set(self.saved["image_ids"])
        kept = [item for item in test if image_id(item) not in seen]
        if dropped := len(test) - len(kept):
            self.notes.append(f"Left out: {dropped:,} examples on images that the checkpoint saw.")
        return kept

    @property
    def source_name(self) -> str:
        """The data set and the scheme that splits it."""
        return self.label

    def train_dataloader(self) -> Batches:
        trainer = self.trainer
        assert trainer

        def plan() -> list[np.ndarray]:
            seed, ranks = (self.seed, trainer.current_epoch), trainer.world_size
            batches = training_plan(self.parts["train"], self.lengths, self.batch_size, ranks, seed)
            return [batch[trainer.global_rank :: ranks] for batch in batches]

        return Batches(plan, self.collate)

    def val_dataloader(self) -> Batches:
        return self._evaluation(self.parts["holdout"])

    def predict_dataloader(self) -> Batches:
        return self._evaluation(sorted(set().union(*self.predicted_parts.values())))

    @property
    def predicted_parts(self) -> dict[str, list[int]]:
        return {name: ids for name, ids in self.parts.items() if name not in ("train", "holdout")}

    def transfer_batch_to_device(self, batch: Any, device: torch.device, *_: Any, **__: Any) -> Any:
        if device.type == "cpu":  # spares a walk through every field at every step
            return batch
        return super().transfer_batch_to_device(batch, device, 0)

    def _evaluation(self, ids: Sequence[int]) -> Batches:
        assert self.trainer
        place = self.trainer.world_size, self.trainer.global_rank
        plan = evaluation_plan(ids, self.lengths, self.evaluation_batch_size, *place)
        return Batches(lambda: plan, self.collate)

    @cached_property
    def lengths(self) -> np.ndarray:
        count = 1 + max(max(ids, default=0) for ids in self.parts.values())
        return np.array([self.length(example) for example in range(count)])


def consecutive_parts(tested: int, held: int, total: int) -> dict[str, list[int]]:
    """For examples that lie in the order test, holdout, train."""
    ids, start = list(range(total)), tested + held
    return {"test": ids[:tested], "holdout": ids[tested:start], "train": ids[start:]}


def parts_by_lot(tested: int, image_ids: Sequence[int], holdout: float) -> dict[str, list[int]]:
    """For test examples and then training ones, of whose images a share is held out."""
    parts: dict[str, list[int]] = {"test": list(range(tested)), "train": [], "holdout": []}
    for index in range(tested, len(image_ids)):
        parts["holdout" if lot(image_ids[index]) < holdout else "train"].append(index)
    return parts

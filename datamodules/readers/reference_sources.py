"""Choosing where referring expressions come from."""

from pathlib import Path

from datamodules.readers.references import SPLITS, ReferenceFiles
from datamodules.referring_examples import ReferenceSource
from deixis.errors import require_choice


def open_references(data_dir: Path, dataset: str, scheme: str | None, split: str) -> ReferenceSource:
    require_choice("dataset", dataset, SPLITS)
    files = ReferenceFiles(data_dir, dataset, scheme or next(iter(SPLITS[dataset])))
    require_choice(f"{files.name} split", split, SPLITS[dataset][files.scheme])
    return files

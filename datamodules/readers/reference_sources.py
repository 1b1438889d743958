"""Choosing where referring expressions come from."""

from pathlib import Path
from typing import Protocol

from datamodules.readers.reference_manifest import ReferenceManifest
from datamodules.readers.reference_tables import HUB_COPIES, ReferenceTables
from datamodules.readers.references import SPLITS, Reference, ReferenceFiles
from datamodules.storage import Storage
from deixis.errors import require_choice
from deixis.manifests import MANIFEST_SUFFIXES


class ReferenceSource(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def photos(self) -> Path: ...

    def read(self, split: str) -> tuple[list[Reference], list[str]]:
        """The references of a split, and the names of the categories."""


def open_references(
    storage: Storage, dataset: str, scheme: str | None = None, split: str | None = None
) -> ReferenceSource:
    """`split`, if given, is checked as one to test on."""
    path, splits = storage.data_dir / dataset, ["val", "test"]
    source: ReferenceSource
    if path.suffix.lower() in MANIFEST_SUFFIXES:
        source = ReferenceManifest(path)
    elif dataset in HUB_COPIES or (dataset not in SPLITS and any(path.rglob("*.parquet"))):
        source = ReferenceTables(storage.data_dir, dataset, storage.cache_dir)
    else:
        require_choice("dataset", dataset, [*SPLITS, *HUB_COPIES, "a manifest", "a Parquet folder"])
        files = ReferenceFiles(storage.data_dir, dataset, scheme or next(iter(SPLITS[dataset])))
        source, splits = files, SPLITS[dataset][files.scheme]
    if split is not None:
        require_choice(f"{source.name} split", split, splits)
    return source

"""The data_dir of demo runs, drawn once into the cache."""

import shutil
from pathlib import Path

from filelock import FileLock

from datamodules.cache.keys import source_digest
from deixis.progress import console


def demo_data_dir(cache_dir: Path) -> Path:
    folder = cache_dir / "demo" / source_digest(__name__)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            from datamodules.demo import attributes, captions, references

            console.print("Drawing demo scenes")
            scratch = folder.with_suffix(".partial")
            shutil.rmtree(scratch, ignore_errors=True)
            for part in (references, captions, attributes):
                part.write(scratch)
            scratch.rename(folder)
    return folder

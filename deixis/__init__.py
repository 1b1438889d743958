"""Connect words to regions of a picture."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deixis.errors import InputError
    from deixis.photo.describer import Describer
    from deixis.photo.locator import Locator

__all__ = ["Describer", "InputError", "Locator"]

_MODULES = {"Describer": "photo.describer", "Locator": "photo.locator", "InputError": "errors"}

# oneDNN keeps compiled code for each shape of tensor that it meets: gigabytes, at the usual limits.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `deixis --help` does not wait for torch."""
    if name not in _MODULES:
        raise AttributeError(f"module 'deixis' has no attribute {name!r}")
    return getattr(import_module(f"deixis.{_MODULES[name]}"), name)

"""A cell is one model on one data set with one seed. Its key says when a result may be reused."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from datamodules.cache.keys import digest, source_digest, tree_digest
from datamodules.demo.folder import demo_data_dir
from datamodules.storage import Storage
from deixis.environment import precision_key
from deixis.errors import InputError, require_choice
from deixis.files import read_json
from deixis.manifests import MANIFEST_SUFFIXES, photo_of, read_manifest
from experiments.ranks import world_size

LIBRARIES = (
    "torch",
    "lightning",
    "transformers",
    "timm",
    "openvino",
    "gensim",
    "textblob",
    "pycocoevalcap",
)
RESULT_FORMAT = 1


@dataclass(frozen=True)
class Cell:
    name: str
    label: str
    seed: int
    recipe: dict[str, Any]  # module, model, data, optimizer, epochs and batch_size
    trainer: dict[str, Any]
    storage: Storage
    key: str

    @property
    def title(self) -> str:
        return f"{self.name}, seed {self.seed}"

    @property
    def directory(self) -> Path:
        return self.storage.cache_dir / "cells" / self.key

    @property
    def is_finished(self) -> bool:
        """result.json is written last."""
        return all(
            (self.directory / name).exists() for name in ("result.json", "predictions.jsonl")
        )

    def result(self) -> dict[str, Any]:
        return read_json(self.directory / "result.json")


def plan_cells(config: dict[str, Any]) -> list[Cell]:
    cache_dir = _path(config["cache_dir"])
    data_dir = _path(config["data_dir"]) if config["data_dir"] else demo_data_dir(cache_dir)
    if not data_dir.is_dir():
        raise InputError(f"data_dir {data_dir} is not a folder. docs/data.md gives its layout.")
    trainer = dict(config["trainer"])
    epochs = trainer.pop("max_epochs")
    files = cache(tree_digest)
    cells = []
    for name in _names(config):
        recipe = _recipe(config, name, epochs)
        label, reads = recipe.pop("label"), recipe.pop("reads", ["."])
        inputs = [data_dir / part for part in reads] + list(_named_files(recipe["data"]))
        inputs += [photo for path in inputs for photo in _listed_photos(path)]
        storage = Storage(data_dir, cache_dir, digest(list(map(files, inputs))))
        identity = _identity(recipe, trainer, storage, files)
        cells += [
            Cell(name, label, seed, recipe, trainer, storage, digest(identity, seed))
            for seed in _seeds(config)
        ]
    return cells


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def _identity(
    recipe: dict[str, Any], trainer: dict[str, Any], storage: Storage, files: Callable[[Path], str]
) -> str:
    code = source_digest("experiments.training", *_targets(recipe))
    named = list(map(files, _named_files(recipe)))
    settings = recipe, trainer, world_size(trainer), precision_key()
    return digest(settings, storage.fingerprint, named, code, library_versions(), RESULT_FORMAT)


def _names(config: dict[str, Any]) -> list[str]:
    table = config["table"]
    defaults = table["cells"]
    if config["keywords"] == "region_labels":
        defaults = [name for name in defaults if name not in config["needs_pixels"]]
    names = _listed(defaults if config["cells"] is None else config["cells"], "cells")
    for name in names:
        require_choice(f"cell of {table['name']}", name, table["cells"] + table["also"])
    if config["checkpoint"] and len(names) > 1:
        raise InputError("A checkpoint is one model's. Name its cell, as in cells=[graph_onehot].")
    return names


def _seeds(config: dict[str, Any]) -> list[int]:
    defaults = [0] if config["checkpoint"] else config["table"]["seeds"]
    seeds = _listed(defaults if config["seeds"] is None else config["seeds"], "seeds")
    if not all(type(seed) is int and 0 <= seed < 2**32 for seed in seeds):
        raise InputError(f"seeds must be whole numbers from 0 up, as in [0,1,2], not {seeds}.")
    return seeds


def _listed(value: Any, setting: str) -> list[Any]:
    """A sweep passes one value where a user passes a list."""
    values = value if isinstance(value, list) else [value]
    if not values:
        raise InputError(f"{setting} is empty.")
    return [item for index, item in enumerate(values) if item not in values[:index]]


def _recipe(config: dict[str, Any], name: str, epochs: int | None) -> dict[str, Any]:
    """The sections that a recipe uses, overlaid with its own settings."""
    own = dict(config["recipes"][name])
    recipe: dict[str, Any] = {"epochs": 0, "batch_size": 1}
    for section in [*(config[used] for used in own.pop("use")), own]:
        recipe = _overlaid(recipe, section)
    if epochs is not None and recipe["epochs"]:
        recipe["epochs"] = epochs
    if type(recipe["epochs"]) is not int or recipe["epochs"] < 0 or recipe["batch_size"] < 1:
        raise InputError(f"{name} needs a whole number of epochs, and a batch size from 1 up.")
    if config["checkpoint"]:
        recipe |= {"checkpoint": str(_path(config["checkpoint"])), "epochs": 0}
    return recipe


def _overlaid(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in top.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlaid(base[key], value) if nested else value
    return merged


def _leaves(node: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(node, dict):
        for inner, value in node.items():
            yield from _leaves(value, inner)
    else:
        yield key, node


def _targets(recipe: dict[str, Any]) -> list[str]:
    return [value for key, value in _leaves(recipe) if key == "_target_"]


def _named_files(settings: dict[str, Any]) -> Iterator[Path]:
    """Files that settings name, such as word vectors and checkpoints: their content counts."""
    for _, value in _leaves(settings):
        if isinstance(value, str) and (path := Path(value).expanduser()).is_file():
            yield path


def _listed_photos(path: Path) -> list[Path]:
    """A manifest's photos are its data too, wherever they are. Its reader reports any fault."""
    photos: set[Path] = set()
    if path.suffix.lower() in MANIFEST_SUFFIXES:
        with suppress(InputError):
            photos.update(photo_of(row, path) for _, row in read_manifest(path, ["image"]))
    return sorted(photos)


def _path(value: object) -> Path:
    return Path(str(value)).expanduser().absolute()

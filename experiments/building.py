"""From a cell's recipe to its DataModule, LightningModule and Trainer."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from hydra.utils import get_object
from lightning import Trainer
from lightning.fabric.utilities.exceptions import MisconfigurationException
from lightning.pytorch.plugins.environments import (
    LightningEnvironment,
    SLURMEnvironment,
    TorchElasticEnvironment,
)
from lightning.pytorch.strategies import DDPStrategy

from callbacks.resuming import VersionedCheckpointIO
from datamodules.base import CellData
from deixis.errors import InputError, require_choice
from deixis.weights import Weights, read_weights
from experiments.cells import Cell
from experiments.ranks import launched
from lightning_modules.base import CellModule

PRECISIONS = ("32-true", "bf16-mixed", "16-mixed")  # the models keep their weights in float32

for _package in ("lightning", "lightning.pytorch", "lightning.fabric"):
    logging.getLogger(_package).setLevel(logging.ERROR)
warnings.filterwarnings("ignore", module=r"lightning\.")  # advice on workers, loggers and srun
if not torch.cuda.is_available():  # or Adam searches for the driver again at every step
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def read_data(cell: Cell) -> CellData:
    """The cell's data, with every file checked and no features yet."""
    data: CellData = _build(cell.recipe["data"], cell.storage)
    if saved := _saved(cell):
        data.saved = saved.data
    data.read()
    for part in ("test", "train") if cell.recipe["epochs"] else ("test",):
        if not data.parts[part]:
            raise InputError(f"No {part} example of {data.label} is left.")
    return data


def build_module(cell: Cell, data: CellData) -> CellModule:
    torch.manual_seed(cell.seed)
    saved = _saved(cell)
    settings = {**cell.recipe["model"], **(saved.settings if saved else {})}
    model = _build({**settings, "_target_": cell.recipe["model"]["_target_"]}, data.spec)
    if saved:
        saved.load_into(model)
    optimizer = None
    if cell.recipe["epochs"]:
        given = {key: value for key, value in cell.recipe["optimizer"].items() if value is not None}
        optimizer = partial(_build, given)
        optimizer([torch.zeros(1)])  # a bad setting shows now, before any training
    return _build(cell.recipe["module"], model, optimizer)


def build_trainer(cell: Cell, **options: Any) -> Trainer:
    defaults = {
        "max_epochs": cell.recipe["epochs"],
        "default_root_dir": cell.directory,
        "enable_progress_bar": False,
        "enable_model_summary": False,
        "num_sanity_val_steps": 0,
        "use_distributed_sampler": False,
        "log_every_n_steps": 0,
    }
    with _settings_of("trainer"):
        trainer = Trainer(**{**defaults, **options, **cell.trainer, **_processes(cell.trainer)})
    require_choice("trainer.precision", trainer.precision, PRECISIONS)
    return trainer


def trained_weights(cell: Cell, module: CellModule, data: CellData) -> Weights:
    settings = dict(cell.recipe["model"])
    tensors = {name: tensor.cpu() for name, tensor in module.model.state_dict().items()}
    learned = data.learned() | {"inputs": _inputs(cell)}
    return Weights(settings.pop("_target_").split(".")[-1], settings, learned, tensors)


def _processes(trainer: dict[str, Any]) -> dict[str, Any]:
    """The launcher decides the number of nodes and of devices on each."""
    _, size = launched() or (0, 1)
    plugins: list[Any] = [VersionedCheckpointIO()]
    if size == 1:
        return {"plugins": [*plugins, LightningEnvironment()]}
    if TorchElasticEnvironment.detect():
        plugins.append(TorchElasticEnvironment())
        local = int(os.environ["LOCAL_WORLD_SIZE"])
    else:  # the batch script requeues, so that the whole table goes on
        plugins.append(SLURMEnvironment(auto_requeue=False))
        local = size // int(os.environ["SLURM_STEP_NUM_NODES"])
    return {
        "plugins": plugins,
        "strategy": DDPStrategy(broadcast_buffers=False),
        "devices": trainer["devices"] if isinstance(trainer["devices"], list) else local,
        "num_nodes": size // local,
    }


def _saved(cell: Cell) -> Weights | None:
    if "checkpoint" not in cell.recipe:
        return None
    kind = cell.recipe["model"]["_target_"].split(".")[-1]
    saved = read_weights(Path(cell.recipe["checkpoint"]), kind)
    for name, value in saved.data.get("inputs", {}).items():
        if _inputs(cell).get(name) != value:
            raise InputError(f"The checkpoint was trained with {name}={value}.")
    return saved


def _inputs(cell: Cell) -> dict[str, Any]:
    """The settings that decide what a model's inputs mean."""
    names = "features", "backbone", "encoder", "keywords"
    return {name: cell.recipe["data"].get(name) for name in names}


def _build(settings: dict[str, Any], *arguments: Any) -> Any:
    """Only the outermost `_target_` is code: the other settings are passed as they are."""
    options = dict(settings)
    target = options.pop("_target_")
    with _settings_of(target):
        return get_object(target)(*arguments, **options)


@contextmanager
def _settings_of(name: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, ImportError, MisconfigurationException) as error:
        raise InputError(f"Bad setting for {name}: {error}") from error

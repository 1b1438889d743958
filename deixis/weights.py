"""Trained models on disk: checkpoints, and the safetensors files exported from them.

Neither format can run code, and neither names code to run: `kind` is only compared.
"""

import io
import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from deixis.errors import InputError
from deixis.files import reading, write_bytes

FORMAT_VERSION = 1


@dataclass
class Weights:
    kind: str  # the name of the model's class
    settings: dict[str, Any]  # its arguments
    data: dict[str, Any]  # what it learnt of the data: vocabulary, classes, image ids
    tensors: dict[str, Tensor]

    def load_into(self, model: nn.Module) -> None:
        try:
            model.load_state_dict(self.tensors)
        except RuntimeError as error:
            raise InputError(f"The weights do not fit this model or data: {error}") from error


def read_checkpoint(path: Path) -> dict[str, Any]:
    with reading(path, "a deixis checkpoint"):
        try:
            content = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, pickle.UnpicklingError) as error:
            raise ValueError("it does not load as plain tensors") from error
        _check_version(path, content["format_version"])
        return content


def write_checkpoint(path: Path, content: dict[str, Any]) -> None:
    buffer = io.BytesIO()  # so that a full disk is an OSError, not torch's own
    torch.save({**content, "format_version": FORMAT_VERSION}, buffer)
    write_bytes(path, buffer.getbuffer())


def read_weights(path: Path, kind: str | None = None) -> Weights:
    """From a finished cell's model.ckpt, or a .safetensors file."""
    with reading(path, "a trained deixis model"):
        content = _read_exported(path) if path.suffix == ".safetensors" else read_checkpoint(path)
        weights = Weights(*(content[name] for name in ("kind", "settings", "data", "tensors")))
    if kind and weights.kind != kind:
        raise InputError(f"{path} holds a {weights.kind}, and a {kind} is needed here.")
    return weights


def export_weights(weights: Weights, path: Path) -> None:
    """Write a safetensors file, with the large matrices in float16."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() and tensor.dim() > 1 else tensor).clone()
        for name, tensor in weights.tensors.items()
    }
    header = {**vars(weights), "tensors": None, "format_version": FORMAT_VERSION}
    metadata = {"deixis": json.dumps(header, separators=(",", ":"))}
    write_bytes(path, safetensors.torch.save(tensors, metadata))


def _read_exported(path: Path) -> dict[str, Any]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["deixis"])
    except safetensors.SafetensorError as error:
        raise ValueError(error) from error
    _check_version(path, header["format_version"])
    return {**header, "tensors": safetensors.torch.load_file(path)}


def _check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and deixis reads up to {FORMAT_VERSION}. Upgrade it."
        )

"""Compiling a part of a network with OpenVINO.

The converted network is kept beside the hub's cache, so later runs never import its model code.
"""

import gc
import inspect
import json
import sys
import warnings
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import xxhash
from huggingface_hub import constants

from deixis.progress import console
from deixis.vision.frozen import Frozen, Part
from deixis.vision.precision import has_bfloat16

# Importing OpenVINO reports to Google Analytics, unless this module cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
import openvino as ov  # noqa: E402
from openvino import opset13 as ops  # noqa: E402


def compiled(kind: type[Part], name: str) -> Frozen:
    core, path = ov.Core(), _cache_path(kind, name)
    try:
        model = core.read_model(path)
    except RuntimeError:  # not there yet, or damaged
        console.print(f"Compiling {name} ({kind.__name__}) for later runs")
        model = _converted(kind(name).eval())
        with suppress(OSError, RuntimeError):  # a cache that cannot be written only costs time
            _save(model, path)
            model = core.read_model(path)  # mapped from the file
        gc.collect()  # the tracer's cycles hold torch's weights
    settings = {
        "INFERENCE_PRECISION_HINT": "bf16" if has_bfloat16() else "f32",
        "INFERENCE_NUM_THREADS": torch.get_num_threads(),
        "ENABLE_CPU_PINNING": False,  # ranks and agents share the cores
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128,  # activations that share one scale
    }
    network = core.compile_model(model, "CPU", settings)
    return Frozen(
        lambda inputs: list(map(torch.from_numpy, network(inputs.numpy()).values())),
        json.loads(model.get_rt_info("facts").astype(str)),
    )


def _cache_path(kind: type[Part], name: str) -> Path:
    """A hub name counts by its name alone, and a folder by the times of its files."""
    times = sorted(file.stat().st_mtime_ns for file in Path(name).glob("*"))
    code = inspect.getsource(kind), Path(__file__).read_text("utf-8")
    key = json.dumps([name, times, code, version("openvino"), version("transformers")])
    stem = f"{kind.__name__}-{xxhash.xxh3_64_hexdigest(key.encode())}"
    return Path(constants.HF_ASSETS_CACHE, "deixis", f"{stem}.xml")


@torch.inference_mode(False)
@torch.no_grad()
@torch.autocast("cpu", enabled=False)
def _converted(part: Part) -> ov.Model:
    shape = [-1 if axis in part.free_axes else size for axis, size in enumerate(part.example.shape)]
    with warnings.catch_warnings(action="ignore"):  # the tracer's, on the config's constants
        model = ov.convert_model(part, example_input=part.example, input=[shape])
    if part.int8:
        _quantise(model)
    model.set_rt_info(json.dumps(part.facts), "facts")
    return model


def _quantise(model: ov.Model) -> None:
    """Give each linear layer 8-bit weights, with a scale and a zero for each output.

    OpenVINO then rounds the layer's inputs to 8 bits as it runs, so no calibration is needed.
    """
    products = [node for node in model.get_ops() if node.get_type_name() == "MatMul"]
    for product in products:
        constant = product.input_value(1).get_node()
        if constant.get_type_name() != "Constant" or not product.get_attributes()["transpose_b"]:
            continue
        weights = constant.data  # (outputs, inputs)
        low = weights.min(-1, keepdims=True, initial=-1e-2)
        scale = ((weights.max(-1, keepdims=True, initial=1e-2) - low) / 255).astype(np.float16)
        zero = np.rint(-low / scale).clip(0, 255)
        levels = (np.rint(weights / scale) + zero).clip(0, 255)
        levels, zero = (
            ops.convert(ops.constant(x.astype(np.uint8)), "f16") for x in (levels, zero)
        )
        restored = ops.multiply(ops.subtract(levels, zero), ops.constant(scale))
        product.input(1).replace_source_output(ops.convert(restored, "f32").output(0))


def _save(model: ov.Model, path: Path) -> None:
    """The weights arrive first, so whoever finds the graph finds them too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        scratch = Path(folder, path.name)
        ov.save_model(model, scratch, compress_to_fp16=False)
        for suffix in (".bin", ".xml"):
            scratch.with_suffix(suffix).replace(path.with_suffix(suffix))

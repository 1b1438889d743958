"""The vision stages over a data set's photos, with every network's answers cached."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from datamodules.cache.features import Crop, extract
from datamodules.detectors import CachedDetector
from datamodules.embeddings import CachedEncoder
from datamodules.extractors import CnnFeatures
from deixis.boxes import Box
from deixis.captioning.attributes import AttributeBatch, AttributeLstm
from deixis.captioning.inputs import CaptionSpec
from deixis.captioning.stages import Stages
from deixis.captioning.zero_shot import PROMPTS
from deixis.errors import InputError
from deixis.text.vocabulary import Vocabulary
from deixis.weights import Weights, read_weights


def read_attribute_lstm(path: str, kind: str) -> Weights:
    weights = read_weights(Path(path).expanduser(), AttributeLstm.__name__)
    if weights.data["kind"] != kind:
        raise InputError(f"{path} names {weights.data['kind']} attributes, not {kind} attributes.")
    return weights


def cached_stages(
    detector: CachedDetector,
    encoder: CachedEncoder,
    lstms: dict[str, Weights],
    device: torch.device,
) -> Stages[Path]:
    cache_dir = encoder.cache_dir
    return Stages(
        detect=lambda photos: detector.of(cache_dir, photos, device),
        embed=encoder.regions,
        prompts=encoder.sentences(PROMPTS),
        readers={kind: partial(_attributes, lstms[kind], cache_dir, device) for kind in lstms},
    )


@torch.inference_mode()
def _attributes(
    weights: Weights, cache_dir: Path, device: torch.device, regions: Sequence[tuple[Path, Box]]
) -> list[list[str]]:
    extractor = CnnFeatures(weights.data["backbone"], device)
    vectors = extract(cache_dir, extractor, [Crop(*region) for region in regions])
    features = torch.from_numpy(np.array(vectors, np.float32))[:, None]
    spec = CaptionSpec(Vocabulary(weights.data["words"]), feature_size=features.shape[-1])
    model = AttributeLstm(spec, **weights.settings).eval()
    weights.load_into(model)
    batches = [AttributeBatch(torch.arange(len(chunk)), chunk) for chunk in features.split(256)]
    return [words for batch in batches for words in model(batch)]

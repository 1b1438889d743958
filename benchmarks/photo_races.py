"""The product against other pretrained models, on photos that nothing was tuned to."""

import json
import subprocess
import sys
import tempfile
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from PIL import Image

import deixis
from benchmarks.accuracy import SPLITS, pictured
from benchmarks.peers import owlvit_locator, smolvlm_describer
from benchmarks.timing import Race, on_first_use
from datamodules.readers.coco_captions import read_coco_captions
from datamodules.readers.iapr import read_iapr
from deixis.boxes import hits
from deixis.metrics.coco import caption_scores
from deixis.vision.backbones import load_backbone
from deixis.vision.pixels import IMAGENET_DEVIATION, IMAGENET_MEAN

PHOTOS = 60
VGG = "timm/vgg16.tv_in1k"


def _json_of(*arguments: object) -> Any:
    """What `python -m ARGUMENTS` prints."""
    command = [sys.executable, "-m", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def _accuracy(asked: list, boxes: list) -> str:
    right = [hits(box, one.target.box) for box, (_, one) in zip(boxes, asked, strict=True)]
    return f"accuracy {100 * fmean(right):.0f} of {len(right)}"


def _locating(data_dir: Path, again: bool, novel: bool) -> Race:
    locator, peer = deixis.Locator(), on_first_use(owlvit_locator)
    firsts, asked = {}, []
    for photo, pairs in groupby(pictured(data_dir, *SPLITS[0]), lambda pair: pair[0]):
        fitting = [one for _, one in pairs if bool(locator.reader.read(one.text).novel) == novel]
        if fitting and (not again or fitting[0].target != fitting[-1].target):
            firsts[photo] = fitting[0].text
            asked.append((photo, fitting[-1]))
    asked = asked[:PHOTOS]
    return Race(
        lambda pair: locator.locate(pair[0], pair[1].text).box,
        lambda pair: peer(pair[0], pair[1].text),
        asked,
        partial(_accuracy, asked),
        before=lambda pair: again and locator.locate(pair[0], firsts[pair[0]]),
    )


def locate(data_dir: Path) -> Race:
    """`locate` on a new photo, against OWL-ViT."""
    return _locating(data_dir, again=False, novel=False)


def locate_again(data_dir: Path) -> Race:
    """A question about another object of the same photo, against OWL-ViT."""
    return _locating(data_dir, again=True, novel=False)


def locate_novel(data_dir: Path) -> Race:
    """`locate` with a noun outside COCO's classes, against OWL-ViT."""
    return _locating(data_dir, again=False, novel=True)


def locate_command(data_dir: Path) -> Race:
    """`deixis locate` as a whole process, against a script with OWL-ViT's pipeline."""
    asked = pictured(data_dir, *SPLITS[0])[::100]
    return Race(
        lambda pair: _json_of("deixis", "locate", pair[0], pair[1].text, "--json")["box"],
        lambda pair: _json_of("benchmarks.peers", "locate", pair[0], pair[1].text),
        asked,
        partial(_accuracy, asked),
    )


def describe(data_dir: Path) -> Race:
    """`describe`, against SmolVLM-256M."""
    images, describer = read_coco_captions(data_dir, "val2017", False)[:12], deixis.Describer()
    references = [image.texts for image in images]
    return Race(
        lambda photo: describer.describe(photo).caption,
        on_first_use(smolvlm_describer),
        [image.photo for image in images],
        lambda said: f"CIDEr {caption_scores(said, references)['CIDEr']:.2f}",
    )


def score(data_dir: Path) -> Race:
    """`deixis score` on 2,400 descriptions as a whole process, against stock pycocoevalcap."""
    texts = [image.texts for image in sorted(read_iapr(data_dir, False))[:2401]]
    folder = tempfile.TemporaryDirectory()
    files = {"said.json": texts[1:], "known.json": texts[:-1]}
    for name, content in files.items():
        Path(folder.name, name).write_text(json.dumps(dict(enumerate(content))))

    def scores(*command: str) -> dict[str, float]:
        return _json_of(*command, *(f"{folder.name}/{name}" for name in files))

    return Race(
        lambda _: scores("deixis", "score"),
        lambda _: scores("benchmarks.peers", "score"),
        range(6),
        lambda found: " ".join(f"{value:.7f}" for value in found[0].values()),
    )


def vgg(data_dir: Path) -> Race:
    """VGG-16's fc7 for 24 crops, against timm on one crop at a time."""
    import timm
    from torchvision.transforms.functional import normalize, to_tensor

    network = cache(lambda: timm.create_model(f"hf-hub:{VGG}", pretrained=True).eval())
    paths = sorted((data_dir / "coco/val2017").iterdir())[:96]
    crops = [Image.open(path).convert("RGB").resize((224, 224)) for path in paths]

    @torch.inference_mode()
    def one_by_one(some: list[Image.Image]) -> torch.Tensor:
        pixels = [normalize(to_tensor(crop), IMAGENET_MEAN, IMAGENET_DEVIATION) for crop in some]
        maps = [network().forward_features(one[None]) for one in pixels]
        return torch.cat([network().forward_head(one, pre_logits=True) for one in maps])

    def likeness(found: list[torch.Tensor]) -> str:
        cosines = torch.cosine_similarity(found[0], one_by_one(crops[:24]))
        return f"least cosine to float32 {cosines.min():.4f}"

    return Race(
        on_first_use(lambda: load_backbone(VGG).vectors),
        one_by_one,
        [crops[start : start + 24] for start in range(0, len(crops), 24)],
        likeness,
    )

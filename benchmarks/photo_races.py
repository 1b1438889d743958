"""The product against other pretrained models, on photos that nothing was tuned to."""

import json
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import fmean

import torch
from PIL import Image

import deixis
from benchmarks.accuracy import SPLITS, pictured
from benchmarks.peers import owlvit_locator, smolvlm_describer
from benchmarks.timing import Race
from datamodules.readers.coco_captions import read_coco_captions
from datamodules.readers.iapr import read_iapr
from deixis.boxes import hits
from deixis.metrics.coco import caption_scores
from deixis.vision.backbones import load_backbone

PHOTOS = 25
VGG = "timm/vgg16.tv_in1k"


def _locating(data_dir: Path, again: bool, novel: bool) -> Race:
    locator, peer = deixis.Locator(), owlvit_locator()
    firsts, asked = {}, []
    for photo, pairs in groupby(pictured(data_dir, *SPLITS[0]), lambda pair: pair[0]):
        fitting = [one for _, one in pairs if bool(locator.reader.read(one.text).novel) == novel]
        if fitting and (not again or fitting[0].target != fitting[-1].target):
            firsts[photo] = fitting[0].text
            asked.append((photo, fitting[-1]))
    asked = asked[:PHOTOS]

    def accuracy(boxes: list) -> str:
        right = [hits(box, one.target.box) for box, (_, one) in zip(boxes, asked, strict=True)]
        return f"accuracy {100 * fmean(right):.0f}"

    return Race(
        lambda pair: locator.locate(pair[0], pair[1].text).box,
        lambda pair: peer(pair[0], pair[1].text),
        asked,
        accuracy,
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


def describe(data_dir: Path) -> Race:
    """`describe`, against SmolVLM-256M."""
    images, describer = read_coco_captions(data_dir, "val2017", False)[:12], deixis.Describer()
    references = [image.texts for image in images]
    return Race(
        lambda photo: describer.describe(photo).caption,
        smolvlm_describer(),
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
        arguments = [sys.executable, "-m", *command, *(f"{folder.name}/{name}" for name in files)]
        return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)

    return Race(
        lambda _: scores("deixis", "score"),
        lambda _: scores("benchmarks.peers"),
        range(4),
        lambda found: " ".join(f"{value:.7f}" for value in found[0].values()),
    )


def vgg(data_dir: Path) -> Race:
    """VGG-16's fc7 for 24 crops, against timm on one crop at a time."""
    import timm
    from torchvision.transforms.functional import normalize, to_tensor

    ours, network = load_backbone(VGG), timm.create_model(f"hf-hub:{VGG}", pretrained=True).eval()
    paths = sorted((data_dir / "coco/val2017").iterdir())[:96]
    crops = [Image.open(path).convert("RGB").resize((224, 224)) for path in paths]

    @torch.inference_mode()
    def one_by_one(some: list[Image.Image]) -> torch.Tensor:
        pixels = [normalize(to_tensor(crop), ours.mean, ours.deviation)[None] for crop in some]
        return torch.cat(
            [network.forward_head(network.forward_features(x), pre_logits=True) for x in pixels]
        )

    exact = one_by_one(crops[:24])
    return Race(
        ours.vectors,
        one_by_one,
        [crops[start : start + 24] for start in range(0, len(crops), 24)],
        lambda found: (
            f"least cosine to float32 {torch.cosine_similarity(found[0], exact).min():.4f}"
        ),
    )

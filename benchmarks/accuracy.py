"""How often the shipped models are right, through the same calls as a user's.

python -m benchmarks.accuracy DATA_DIR [locate] [owlvit] [refer] [describe]
"""

import sys
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from statistics import fmean

import deixis
from benchmarks.peers import owlvit_best_boxes
from datamodules.readers.coco_captions import read_coco_captions
from datamodules.readers.references import Reference, ReferenceFiles
from deixis.boxes import Box, hits
from deixis.metrics.chair import chair
from deixis.metrics.coco import caption_scores
from deixis.progress import tracked

SPLITS = (("refcocog", "umd", "test"), ("refcoco", "unc", "val"))


def pictured(data_dir: Path, dataset: str, scheme: str, split: str) -> list[tuple[Path, Reference]]:
    """The references that have a photo, photo by photo."""
    files = ReferenceFiles(data_dir, dataset, scheme)
    pairs = [(files.photos / one.scene.file_name, one) for one in files.read(split)[0]]
    return sorted((pair for pair in pairs if pair[0].exists()), key=lambda pair: pair[0])


def locating(data_dir: Path, locate: Callable[[Path, list[str]], list[Box]]) -> Iterator[str]:
    for split in SPLITS:
        right: list[bool] = []
        for photo, pairs in groupby(tracked(pictured(data_dir, *split), split[0]), lambda p: p[0]):
            asked = [one for _, one in pairs]
            boxes = locate(photo, [one.text for one in asked])
            right += map(hits, boxes, (one.target.box for one in asked))
        yield f"{' '.join(split)}: accuracy {100 * fmean(right):.1f}, n {len(right)}"


def locate(data_dir: Path) -> Iterator[str]:
    locator, found = deixis.Locator(), []

    def boxes(photo: Path, texts: list[str]) -> list[Box]:
        answers = [locator.locate(photo, text) for text in texts]
        found.extend(answer.found for answer in answers)
        return [answer.box for answer in answers]

    yield from locating(data_dir, boxes)
    yield f"found is true for {100 * fmean(found):.1f}% of them"


def owlvit(data_dir: Path) -> Iterator[str]:
    return locating(data_dir, owlvit_best_boxes())


def refer(data_dir: Path) -> Iterator[str]:
    people: dict[tuple[Path, Box], list[str]] = {}
    for photo, one in pictured(data_dir, *SPLITS[0]):
        people.setdefault((photo, one.target.box), []).append(one.text)
    locator, said, returned = deixis.Locator(), [], []
    for photo, box in tracked(people, "refer"):
        said.append(locator.refer(photo, box).expression)
        returned.append(hits(locator.locate(photo, said[-1]).box, box))
    cider = caption_scores(said, list(people.values()))["CIDEr"]
    yield f"returns to the box {100 * fmean(returned):.1f}%, CIDEr {cider:.3f}, n {len(said)}"


def describe(data_dir: Path) -> Iterator[str]:
    images, describer = read_coco_captions(data_dir, "val2017", True), deixis.Describer()
    said = [describer.describe(image.photo).caption for image in tracked(images, "describe")]
    scores = caption_scores(said, [image.texts for image in images])
    scores["CHAIR"] = chair(
        (caption, image.texts, [one.label for one in image.objects])
        for caption, image in zip(said, images, strict=True)
        if image.objects
    )
    yield ", ".join(f"{name} {value:.3f}" for name, value in scores.items()) + f", n {len(said)}"


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (locate, owlvit, refer, describe)}
    for name in sys.argv[2:] or measures:
        for line in measures[name](Path(sys.argv[1])):
            print(f"{name}: {line}", flush=True)

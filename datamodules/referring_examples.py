"""Referring expressions, parsed once and kept as Arrow tables."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from datamodules.cache.keys import digest, source_digest
from datamodules.cache.tables import prepared
from datamodules.readers.coco import Region, Scene
from datamodules.readers.reference_sources import ReferenceSource
from datamodules.readers.references import Reference
from datamodules.storage import Storage
from deixis.files import Row
from deixis.text.parsing import Mention, parse
from deixis.text.tokens import tokenize


class Example(NamedTuple):
    sentence_id: int
    annotation_id: int
    text: str
    words: list[str]
    mentions: list[Mention]
    scene: Scene
    photo: Path
    target: Region
    proposals: list[Region]

    @property
    def is_relational(self) -> bool:
        """The stand-in for the paper's hand-picked sets: a relation, and a look-alike."""
        alike = [region for region in self.scene.objects if region.category == self.target.category]
        return len(self.mentions) > 1 and len(alike) > 1


def load_examples(
    storage: Storage, source: ReferenceSource, split: str
) -> tuple[list[Example], list[str]]:
    """The examples of a split, and the names of the categories."""
    code = source_digest(__name__)
    key = digest(storage.fingerprint, source.name, split, code)
    read = cache(lambda: source.read(split))
    names = prepared(storage.cache_dir, f"{key}-names", lambda: [{"names": read()[1]}])
    scene_rows = prepared(storage.cache_dir, f"{key}-scenes", lambda: _scene_rows(read()[0]))
    rows = prepared(storage.cache_dir, key, lambda: list(map(_expression_row, read()[0])))

    folder, scenes = source.photos, {}
    for row in scene_rows.to_list():
        objects = dict(enumerate(map(_region, row["objects"])))
        scene = Scene(row["image_id"], row["file_name"], row["width"], row["height"], objects)
        proposals = list(map(_region, row["proposals"]))
        scenes[scene.image_id] = scene, folder / scene.file_name, proposals
    examples = []
    for row in rows.to_list():
        scene, photo, proposals = scenes[row["image_id"]]
        mentions = [Mention(**mention) for mention in row["mentions"]]
        text = row["sentence_id"], row["annotation_id"], row["text"], row["words"], mentions
        examples.append(Example(*text, scene, photo, _region(row["target"]), proposals))
    return examples, names[0]["names"]


def _scene_rows(references: list[Reference]) -> list[Row]:
    last = {reference.scene.image_id: reference for reference in references}
    return [
        {
            "image_id": image_id,
            "file_name": reference.scene.file_name,
            "width": reference.scene.width,
            "height": reference.scene.height,
            "objects": [region._asdict() for region in reference.scene.objects],
            "proposals": [region._asdict() for region in reference.proposals],
        }
        for image_id, reference in last.items()
    ]


def _expression_row(reference: Reference) -> Row:
    words = tokenize(reference.text)
    return {
        "sentence_id": reference.sentence_id,
        "annotation_id": reference.annotation_id,
        "image_id": reference.scene.image_id,
        "text": reference.text,
        "words": words,
        "mentions": [vars(mention) for mention in parse(words)],
        "target": reference.target._asdict(),
    }


def _region(row: Row) -> Region:
    return Region(tuple(row["box"]), row["category"], row["crowd"])

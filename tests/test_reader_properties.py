"""Each reader, on generated files: what is written is what is read, and any damage is explained."""

import json
import math
import pickle
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from datamodules.readers.attributes import read_face_attributes
from datamodules.readers.caption_manifest import read_caption_manifest
from datamodules.readers.coco import read_instances
from datamodules.readers.coco_captions import read_coco_captions, read_karpathy
from datamodules.readers.iapr import read_description, read_region_labels
from datamodules.readers.reference_manifest import ReferenceManifest
from datamodules.readers.references import ReferenceFiles
from deixis.errors import InputError
from deixis.files import write_bytes, write_json, write_text
from deixis.metrics.files import read_captions
from deixis.names.attributes import PERSON_ATTRIBUTES, PUBFIG_COLUMNS
from experiments.sweeping.definition import read_sweep

IMAGES = [{"id": 1, "file_name": "a.jpg", "width": 64, "height": 48}]
INSTANCES = {
    "images": IMAGES,
    "categories": [{"id": 1, "name": "dog"}],
    "annotations": [{"id": 2, "image_id": 1, "category_id": 1, "bbox": [1, 2, 30, 40]}],
}
CAPTIONS = {"images": IMAGES, "annotations": [{"image_id": 1, "caption": "a dog"}]}
CANDIDATES = [{"bounding_box": [1, 2, 3, 4], "predicted_object_name": "dog"}]
GOOGLE = {
    "annotations": [
        {"annotation_id": 2, "image_id": 1, "refexp_ids": [3], "region_candidates": CANDIDATES}
    ],
    "refexps": [{"refexp_id": 3, "raw": "a dog"}],
}
REFER = [{"split": "val", "image_id": 1, "ann_id": 2, "sentences": [{"sent_id": 3, "raw": "dog"}]}]
KARPATHY = {"cocoid": 1, "filepath": "x", "filename": "a.jpg", "sentences": [{"raw": "a dog"}]}
ROW = {"image": "a.jpg", "split": "val", "label": "dog", "box": [1, 2, 30, 40]}
SWEEP = {
    "method": "bayes",
    "command": ["+exp=table3"],
    "run_cap": 2,
    "parameters": {"a": {"values": [1]}, "b": {"min": 1, "max": 2, "distribution": "uniform"}},
}


def references(scheme):
    return lambda path: ReferenceFiles(path.parents[1], "refcocog", scheme).read("val")[0]


FILES = {  # name: its content, and its reader
    "instances.json": (INSTANCES, read_instances),
    "google_refexp/google_refexp_val_201511.json": (GOOGLE, references("google")),
    "refcocog/refs(umd).p": (REFER, references("umd")),
    "coco/annotations/captions_x.json": (
        CAPTIONS,
        lambda path: read_coco_captions(path.parents[2], "x", False),
    ),
    "dataset_coco.json": (
        {"images": [KARPATHY | {"split": "test"}]},
        lambda path: read_karpathy(path.parent, ("test",), False),
    ),
    "expressions.jsonl": (
        ROW | {"expression": "a dog"},
        lambda p: ReferenceManifest(p).read("val"),
    ),
    "captions.jsonl": (ROW | {"caption": "a dog"}, read_caption_manifest),
    "references.json": (CAPTIONS, read_captions),
    "sweep.yaml": (SWEEP, read_sweep),
}
ODD_VALUES = [None, "", "x", "1", -1, 0, 1.5, 10**400, math.nan, math.inf, True, [], [[]], {}]
WORDS = st.lists(st.text("abzñé-&", min_size=1), min_size=1, max_size=5)


def damaged(node):
    """Every copy of `node` with one value odd or gone."""
    yield from ODD_VALUES
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        for value in damaged(node[key]):
            copy = node.copy()
            copy[key] = value
            yield copy
        copy = node.copy()
        del copy[key]
        yield copy


@pytest.mark.parametrize("name", FILES)
def test_any_one_odd_value_is_read_or_explained(name, tmp_path):
    (content, read), path, refused = FILES[name], tmp_path / name, 0
    write_json(tmp_path / "refcocog/instances.json", INSTANCES)
    Image.new("RGB", (64, 48)).save(tmp_path / "a.jpg")
    path.parent.mkdir(parents=True, exist_ok=True)

    def attempt(value):
        path.write_bytes(pickle.dumps(value) if name[-2:] == ".p" else json.dumps(value).encode())
        return read(path)

    assert attempt(content)
    for value in damaged(content):
        try:
            attempt(value)
        except InputError as error:
            refused += 1
            assert str(tmp_path) in str(error), value
    assert refused


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(st.lists(st.integers(-99, 99) | st.sampled_from(ODD_VALUES), min_size=4, max_size=4))
def test_a_box_ends_up_inside_its_photo_or_is_refused(folder, box):
    annotation = INSTANCES["annotations"][0] | {"bbox": box}
    write_json(folder / "i.json", INSTANCES | {"annotations": [annotation]})
    with suppress(InputError):
        x1, y1, x2, y2 = read_instances(folder / "i.json").scenes[1].annotations[2].box
        assert all(0 <= x <= 64 for x in (x1, x2)) and all(0 <= y <= 48 for y in (y1, y2))


@given(WORDS, st.sampled_from([" ", "\r\n", "\n\t"]))
def test_a_description_keeps_its_words(folder, words, space):
    text = f"<DOC><DESCRIPTION>{space.join(words)}{space}</DESCRIPTION></DOC>"
    write_bytes(folder / "1.eng", text.encode("latin-1"))
    assert read_description(folder / "1.eng").split() == words


@given(st.dictionaries(st.integers(0, 40000), WORDS, min_size=1), st.sampled_from(["\n", "\r\n\n"]))
def test_region_labels_come_back(folder, labels, end):
    lines = [f"{key}\t{' '.join(names)}{end}" for key, names in labels.items()]
    write_text(folder / "iaprtc12/region_labels.tsv", "\ufeff" + "".join(lines))
    assert read_region_labels(folder) == labels


@given(st.permutations(sorted(set(PUBFIG_COLUMNS.values()))), st.integers(0, 25))
def test_face_attributes_follow_their_columns_in_any_order(folder, columns, count):
    scores = ["0.5" if index < count else "-1e-3" for index in range(len(columns))]
    lines = ["#", "person", "imagenum", *columns], ["A B", "1", *scores]
    write_text(folder / "lfw_attributes.txt", "\n".join(map("\t".join, lines)))
    labels = dict(zip(PERSON_ATTRIBUTES, read_face_attributes(folder)[0].labels, strict=True))
    assert labels.pop("female") == -labels["male"]
    assert {PUBFIG_COLUMNS[word] for word in labels if labels[word] > 0} == set(columns[:count])

import json
import pickle
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from datamodules.readers.coco import read_instances
from datamodules.readers.reference_sources import open_references
from datamodules.readers.references import ReferenceFiles
from datamodules.storage import Storage
from deixis.errors import InputError
from deixis.files import read_json, write_json

INSTANCES = "coco/annotations/instances_train2014.json"
GOOGLE = "google_refexp/google_refexp_val_201511.json"


@pytest.fixture
def data(demo_dir, tmp_path):
    for name in ("google_refexp", "refcocog", "coco/annotations"):
        shutil.copytree(demo_dir / name, tmp_path / name)
    return tmp_path


def read(data, scheme="google", split="val"):
    return ReferenceFiles(data, "refcocog", scheme).read(split)[0]


def gist(references):
    return [(one.text, one.scene.image_id, one.target, one.scene.objects) for one in references]


def test_googles_two_forms_and_the_refer_layout_agree(data):
    raw, content = read(data), read_json(data / GOOGLE)
    aligned = {
        "images": {
            str(a["image_id"]): {"region_candidates": a.pop("region_candidates")}
            for a in content["annotations"]
        },
        "annotations": {str(a["annotation_id"]): a for a in content["annotations"]},
        "refexps": {str(r["refexp_id"]): r for r in content["refexps"]},
    }
    (data / GOOGLE).unlink()
    write_json(data / GOOGLE.replace(".json", "_coco_aligned.json"), aligned)
    assert read(data) == raw and raw[0].proposals
    shutil.rmtree(data / "google_refexp")
    assert gist(read(data)) == gist(raw)


def test_googles_own_aligned_sample(samples, tmp_path):
    content = read_json(samples / "google_refexp_coco_aligned.json")
    annotations = [a | {"id": a["annotation_id"]} for a in content["annotations"].values()]
    images = [image | {"id": int(key)} for key, image in content["images"].items()]
    categories = [{"id": a["category_id"], "name": "thing"} for a in annotations]
    write_json(
        tmp_path / INSTANCES,
        {"images": images, "annotations": annotations, "categories": categories},
    )
    write_json(tmp_path / GOOGLE.replace(".json", "_coco_aligned.json"), content)
    assert {one.text for one in read(tmp_path)} == {
        one["raw"] for one in content["refexps"].values()
    }


def test_a_repeated_annotation_is_merged(data):
    before, content = read(data), read_json(data / GOOGLE)
    write_json(data / GOOGLE, content | {"annotations": content["annotations"] * 2})
    assert read(data) == before


def test_crowds_and_empty_boxes_are_no_candidates_and_boxes_are_clipped(tmp_path):
    boxes = [([-5, 0, 20, 500], 0), ([1, 1, 5, 5], 1), ([3, 3, 0, 4], 0), ([200, 0, 9, 9], 0)]
    content = {
        "images": [{"id": "7", "file_name": "a.jpg", "width": 100, "height": 50}],
        "categories": [{"id": 1, "name": "dog"}],
        "annotations": [
            {"id": key, "image_id": 7, "category_id": 1, "bbox": box, "iscrowd": crowd}
            for key, (box, crowd) in enumerate(boxes)
        ],
    }
    (tmp_path / "i.json").write_text(json.dumps(content), "utf-8-sig")
    assert [one.box for one in read_instances(tmp_path / "i.json").scenes[7].objects] == [
        (0, 0, 15, 50)
    ]


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_runs_no_code(data):
    (data / "refcocog/refs(umd).p").write_bytes(pickle.dumps([Planted(data / "ran")]))
    with pytest.raises(InputError, match="refused"):
        read(data, "umd")
    assert not (data / "ran").exists()


@pytest.mark.parametrize(
    ("name", "scheme"), [(GOOGLE, "google"), (INSTANCES, "google"), ("refcocog/refs(umd).p", "umd")]
)
def test_a_file_cut_anywhere_is_named(name, scheme, data):
    whole = (data / name).read_bytes().strip()

    @given(st.integers(0, len(whole) - 1))
    def check(length):
        (data / name).write_bytes(whole[:length])
        with pytest.raises(InputError) as error:
            read(data, scheme)
        assert name in str(error.value)

    check()


@pytest.mark.parametrize("copy", ["jxu124", "lmms-lab"])
def test_the_hubs_parquet_files(copy, data):
    expected, rows = read(data), []
    for one in expected:
        x1, y1, x2, y2 = box = one.target.box
        name = f"COCO_train2014_{one.scene.image_id:012}_5.jpg"
        rows.append(
            {"image_id": one.scene.image_id, "bbox": box, "sentences": [{"raw": one.text}]}
            if copy == "jxu124"
            else {
                "file_name": name,
                "bbox": [x1, y1, x2 - x1, y2 - y1],
                "answer": [one.text],
                "image": b"",
            }
        )
    (data / "hub/data").mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(rows), data / "hub/data/validation-00000-of-00001.parquet")
    source = open_references(Storage(data, data / "cache", ""), "hub")
    assert gist(source.read("val")[0]) == gist(expected)
    with pytest.raises(InputError, match="no train split"):
        source.read("train")


def test_the_real_splits_have_their_sizes(real_dir):
    assert len(read(real_dir)) == 5000
    assert len(read(real_dir, "umd", "test")) == 9602

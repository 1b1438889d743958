import shutil

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from datamodules.readers.attributes import read_face_attributes, read_imagenet_attributes
from datamodules.readers.coco_captions import read_karpathy
from datamodules.readers.iapr import read_description, read_iapr, read_region_labels, split_iapr
from datamodules.readers.nyuv2 import read_nyuv2
from deixis.errors import InputError
from deixis.files import write_json, write_text
from deixis.names.attributes import PERSON_ATTRIBUTES, PUBFIG_COLUMNS


def test_eng_files_with_accents_and_a_bare_ampersand(tmp_path):
    text = "<DOC>\r\n<DESCRIPTION>vicuñas &\r\n R&not &amp; a café; </DESCRIPTION></DOC>"
    (tmp_path / "1.eng").write_bytes(text.encode("latin-1"))
    assert read_description(tmp_path / "1.eng") == "vicuñas & R&not & a café;"


def test_official_eng_files(samples):
    assert read_description(samples / "23327.eng").startswith("two brown vicuñas are grazing")


def test_saiaprs_own_files(tmp_path):
    write_text(tmp_path / "saiapr_tc-12/wlist100.txt", "1\tsky-blue\n2\tgroup of persons\n")
    write_text(
        tmp_path / "saiapr_tc-12/00/features.txt", "25\t1\t0.5\t0.1\t2\n25\t2\t0.2\t0.3\t1\n"
    )
    assert read_region_labels(tmp_path) == {25: ["group-of-persons", "sky-blue"]}


def test_the_iapr_split_shares_no_text_and_trains_on_no_scored_block(demo_dir):
    train, holdout, test = split_iapr(read_iapr(demo_dir, with_labels=True), 62, 30)
    assert len(test) == 62 and len(holdout) > 15 and test[0].labels
    assert not {one.texts[0] for one in train} & {one.texts[0] for one in test + holdout}
    assert not {one.image_id // 100 for one in train} & {
        one.image_id // 100 for one in test + holdout
    }


def test_karpathys_split_uses_cocos_ids(tmp_path):
    images = [
        {
            "filepath": "val2014",
            "filename": f"{key}.jpg",
            "cocoid": key,
            "imgid": 0,
            "split": split,
            "sentences": [{"raw": "A dog. "}],
        }
        for key, split in [(5, "restval"), (6, "test")]
    ]
    write_json(tmp_path / "coco/dataset_coco.json", {"images": images})
    (found,) = read_karpathy(tmp_path, ("train", "restval"), with_objects=True)
    assert found[:3] == (5, tmp_path / "coco/val2014/5.jpg", ["A dog."])


@pytest.mark.parametrize("mark", ["#\t", "# ", ""])
def test_pubfig_with_its_rectangles(mark, tmp_path):
    columns = sorted(set(PUBFIG_COLUMNS.values()))
    scores = ["0.2" if name == "Blond Hair" else "-1e-3" for name in columns]
    lines = [
        "# PubFig",
        mark + "\t".join(["person", "imagenum", *columns]),
        "\t".join(["A B", "3", *scores]),
    ]
    write_text(tmp_path / "pubfig/pubfig_attributes.txt", "\r\n".join(lines))
    write_text(
        tmp_path / "pubfig/dev_urls.txt",
        "# x\n#\tperson\timagenum\turl\trect\tmd5sum\nA B\t3\tu\t10,0,30,50\tm\n",
    )
    (tmp_path / "pubfig/images").mkdir()
    Image.new("RGB", (100, 50)).save(tmp_path / "pubfig/images/A_B_0003.jpg")
    (face,) = read_face_attributes(tmp_path)
    assert [w for w, label in zip(PERSON_ATTRIBUTES, face.labels, strict=True) if label > 0] == [
        "blonde hair",
        "female",
    ]
    assert face.box == pytest.approx((0.1, 0, 0.3, 1))


def test_pubfigs_official_column_names(samples):
    assert set(PUBFIG_COLUMNS.values()) <= set(
        (samples / "pubfig_attribute_names.txt").read_text().splitlines()
    )


def test_the_official_attribute_file(real_dir):
    regions = read_imagenet_attributes(real_dir)
    assert len(regions) == 9600 and sum(one.photo.exists() for one in regions) == 396
    assert all(
        0 <= x1 <= x2 <= 1 and 0 <= y1 <= y2 <= 1 for x1, y1, x2, y2 in (r.box for r in regions)
    )


def test_nyuv2_photos_come_upright_out_of_the_hdf5_file(demo_dir, tmp_path):
    (tmp_path / "nyuv2/descriptions_info").mkdir(parents=True)
    shutil.copy(
        demo_dir / "nyuv2/descriptions_info/in0001.mat", tmp_path / "nyuv2/descriptions_info"
    )
    photo = np.random.default_rng(0).integers(0, 255, (4, 6, 3), np.uint8)
    with h5py.File(tmp_path / "nyuv2/nyu_depth_v2_labeled.mat", "w") as file:
        file["images"] = photo.transpose(2, 1, 0)[None]
    (room,) = read_nyuv2(tmp_path, tmp_path / "cache")
    assert (np.asarray(Image.open(room.photo)) == photo).all() and room.texts[0].startswith(
        "There is"
    )


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("imagenet_attributes/attrann.mat", read_imagenet_attributes),
        ("nyuv2/descriptions_info/in0001.mat", lambda root: read_nyuv2(root, root)),
        ("iaprtc12/annotations_complete_eng/00/20.eng", lambda root: read_iapr(root, False)),
    ],
)
def test_a_file_cut_short_is_named(name, read, demo_dir, tmp_path):
    whole = (demo_dir / name).read_bytes()
    (tmp_path / name).parent.mkdir(parents=True)

    @given(st.integers(0, len(whole) // 2))
    def check(length):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(InputError, match=name):
            read(tmp_path)

    check()

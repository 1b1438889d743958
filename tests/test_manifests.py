import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datamodules.readers.references import ReferenceFiles
from deixis.errors import InputError
from deixis.manifests import box_of, parse_box, photo_of, read_manifest
from tests.support.running import SMALL

SAVED = {
    "clean.csv": 'image,expression,box\na/b.jpg,"the café, left","1,2,30.5,40"\n',
    "excel.csv": "\ufeffsep=;\r\nBox;Image ;EXPRESSION;\r\n;;;\r\n"
    "1,2,30.5,40;a\\b.jpg;the café, left;\r\n\r\n",
    "titled.csv": "My image list, 2026;;\n;;\nimage;expression;box\n"
    "a/b.jpg;the café, left;1,2,30.5,40\n",
    "columns.csv": "image;x1;y1;x2;y2;expression\na/b.jpg;1;2;30,5;40;the café, left",
    "tabs.tsv": "\nimage\texpression\tbox\na/b.jpg\tthe café, left\t[1, 2, 30.5, 40]\n",
    "lines.jsonl": '\ufeff{"Image": "a/b.jpg", "expression": "the café, left", '
    '"box": [1,2,30.5,40]}\r\n\r\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_read_alike(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name].encode())
    ((_, row),) = read_manifest(tmp_path / name, ["image"])
    found = photo_of(row, tmp_path / name), row["expression"], box_of(row)
    assert found == (tmp_path / "a/b.jpg", "the café, left", (1, 2, 30.5, 40))


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\r\0")), min_size=1, max_size=4
    ),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_spreadsheet(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [("image", "caption"), *(("a", t) for t in texts)]
        )
    assert [row["caption"] for _, row in read_manifest(path, [])] == [
        text.strip() for text in texts
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"image,caption\na.jpg,a dog, running\n", "line 2: There are more cells"),
        (b'image,caption\na.jpg,"a dog\nb.jpg,a cat\n', "is not CSV"),
        (b"photo,caption\na.jpg,x\n", "has no 'image'"),
        (b"image,Image\na,b\n", "two columns"),
        (b"image,caption\na.jpg,caf\xe9\n", "CSV UTF-8"),
        (b"Photos\n\nimage,caption\na.jpg,a dog, running\n", "line 4: There are more cells"),
        (b"", "no rows"),
    ],
)
def test_what_is_ambiguous_is_explained(content, message, tmp_path):
    (tmp_path / "m.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_manifest(tmp_path / "m.csv", ["image"])


@pytest.mark.parametrize(
    "box", ["1,2,3", "5,5,1,9", [0, 0, "x", 1], None, "0,0,inf,1", "nan,0,1,1", 7]
)
def test_a_bad_box_is_refused(box):
    with pytest.raises(InputError, match="A box is"):
        parse_box(box)


def test_a_comma_that_may_mark_thousands_is_not_guessed():
    with pytest.raises(InputError, match="thousands or decimals"):
        box_of({"x1": "0", "y1": "0", "x2": "1,200", "y2": "5"})


def test_own_expressions_train_a_model(demo_dir, runner, tmp_path):
    rows = []
    for one in ReferenceFiles(demo_dir, "refcocog", "google").read("train")[0][:600]:
        image = str(demo_dir / "coco/train2014" / one.scene.file_name)
        for region in one.scene.objects:
            text = one.text if region == one.target else ""
            rows.append(
                {"image": image, "box": region.box, "label": region.category, "expression": text}
            )
    (tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
    output = runner(
        "+exp=rec/own",
        f"data_dir={tmp_path}",
        "dataset=mine.jsonl",
        *SMALL[:3],
        "attentive.epochs=4",
    )
    assert output.metric("best_photo") > output.metric("largest_box") + 0.3


def test_own_captions_train_a_model(demo_dir, runner, tmp_path):
    content = json.loads((demo_dir / "coco/annotations/captions_train2017.json").read_text())
    with (tmp_path / "captions.csv").open("w", newline="") as file:
        rows = [
            (demo_dir / f"coco/train2017/{a['image_id']:012}.jpg", a["caption"])
            for a in content["annotations"]
        ]
        csv.writer(file, delimiter=";").writerows([("Image", "Caption"), *rows])
    settings = "cells=[best,constant]", "decoder.epochs=4", "decoder.model.dim=48"
    output = runner("+exp=caption/own", f"data_dir={tmp_path}", *SMALL[:3], *settings)
    assert output.metric("best", "CIDEr") > output.metric("constant", "CIDEr")

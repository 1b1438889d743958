"""The shipped models, with their pretrained networks, on a real photo."""

import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

import deixis
from datamodules.readers.coco_captions import read_coco_captions
from datamodules.readers.references import ReferenceFiles
from deixis import cli
from deixis.boxes import hits
from deixis.photo import networks
from deixis.text.ethnicity import ETHNIC_WORDS
from deixis.text.tokens import tokenize
from deixis.weights import read_weights
from tests.support.running import ROOT, python

COFFEE = ROOT / "examples/coffee.jpg"
CUP, SPOON, SAUCER = (170, 18, 412, 305), (322, 65, 425, 328), (75, 70, 482, 390)


@pytest.fixture(scope="module")
def locator():
    return deixis.Locator()


@pytest.fixture(scope="module")
def twins():
    pair = Image.new("RGB", (1200, 400))
    pair.paste(Image.open(COFFEE))
    pair.paste(ImageOps.mirror(Image.open(COFFEE)), (600, 0))
    return pair


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["deixis", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, capsys.readouterr().out

    return call


def test_each_phrase_gets_its_box(locator):
    answer = locator.locate(COFFEE, "the spoon next to the cup")
    assert (
        answer.found and answer.label == "spoon" and hits(answer.box, SPOON) and answer.score > 0.5
    )
    assert answer.mentions[1].phrase == "the cup" and hits(answer.mentions[1].box, CUP)


def test_a_part_takes_the_box_of_its_whole_and_an_absent_landmark_none(locator):
    answer = locator.locate(COFFEE, "the cup with a brown handle next to the dog")
    assert [(m.phrase, m.box) for m in answer.mentions] == [
        ("the cup", answer.box),
        ("a brown handle", answer.box),
    ]


def test_a_larger_thing_of_another_kind_never_outvotes_the_noun(locator):
    answer = locator.locate(COFFEE, "cup")
    assert answer.found and answer.label == "cup"


def test_words_choose_between_twins(locator, twins):
    assert locator.locate(twins, "the cup on the left").box[2] < 600
    assert locator.locate(twins, "right mug").box[0] > 600


@pytest.mark.parametrize(
    "typed", ["THE SPOON!!", "spoon", "the sopon \U0001f944", "the zzyzx spoon"]
)
def test_expressions_as_people_type_them(typed, locator):
    assert hits(locator.locate(COFFEE, typed).box, SPOON)


def test_things_outside_coco_are_found_and_absent_ones_are_not(locator):
    answer = locator.locate(COFFEE, "the saucer under the cup")
    assert answer.found and hits(answer.box, SAUCER)
    for absent in ("the giraffe", "the trombone"):
        answer = locator.locate(COFFEE, absent)
        assert not answer.found and answer.score <= 0.05 and len(answer.box) == 4
    assert not locator.locate(Image.new("RGB", (1, 1)), "the dog").found


def test_the_users_own_boxes(locator):
    boxes = [
        {"box": CUP, "label": "Mug"},
        {"box": SPOON},
        {"box": (0, 0, 50, 50), "label": "coaster"},
        {"box": (500, 0, 550, 50), "label": "🍪"},
    ]
    for text, box in [("the cup", CUP), ("the spoon", SPOON), ("the coaster", (0, 0, 50, 50))]:
        answer = locator.locate(COFFEE, text, boxes)
        assert answer.found and answer.box == box


@pytest.mark.parametrize(
    ("expression", "boxes", "message"),
    [
        ("\U0001f436 !", None, "no words"),
        ("dog " * 101, None, "limit"),
        (None, None, "must be text"),
        ("dog", [], "one or more"),
        ("dog", [[0, 0, 5, 5]] * 201, "limit is 200"),
        ("dog", [{"box": [700, 0, 800, 9]}], "outside the 600 x 400"),
    ],
)
def test_bad_questions_are_explained(expression, boxes, message, locator):
    with pytest.raises(deixis.InputError, match=message):
        locator.locate(COFFEE, expression, boxes)


def test_a_further_question_reuses_the_pixels_and_a_changed_file_does_not(
    locator, monkeypatch, tmp_path
):
    detector, calls = networks.detector(networks.USUAL_DETECTOR), []
    detect, path = detector.detect, shutil.copy(COFFEE, tmp_path)
    monkeypatch.setattr(detector, "detect", lambda photo: calls.append(1) or detect(photo))
    spoon = locator.locate(path, "the spoon")
    locator.locate(path, "the cup")
    assert len(calls) == 1
    ImageOps.mirror(Image.open(COFFEE)).save(path)
    assert not hits(locator.locate(path, "the spoon").box, spoon.box)


def test_boxes_are_in_the_pixels_of_the_upright_full_photo(locator, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(COFFEE).resize((3600, 2400)).transpose(Image.Transpose.ROTATE_90).save(
        tmp_path / "a.jpg", exif=exif
    )
    assert hits(locator.locate(tmp_path / "a.jpg", "the spoon").box, 6 * np.array(SPOON))
    assert locator.locate(np.asarray(Image.open(COFFEE)), "the cup") == locator.locate(
        COFFEE, "the cup"
    )


def test_refer_comes_back_to_its_box(locator, twins):
    box = locator.locate(twins, "the right cup").box
    answer = locator.refer(twins, box)
    assert answer.verified and "cup" in answer.expression and "right" in answer.expression
    assert locator.locate(twins, answer.expression).box == box


def test_a_description_links_its_nouns_to_boxes():
    description = deixis.Describer().describe(COFFEE)
    assert "cup" in description.caption and description.scene
    assert any(one.label == "cup" and hits(one.box, CUP) for one in description.mentions)
    assert description.caption == deixis.Describer().describe(Image.open(COFFEE)).caption


def test_no_description_can_state_ethnicity(monkeypatch):
    describer = deixis.Describer()
    assert not ETHNIC_WORDS & {*describer.model.vocabulary.words, *describer.keywords.words}
    monkeypatch.setattr(describer, "_words", lambda _: tokenize("an asian woman and a white man"))
    assert describer.describe(COFFEE).caption == "A woman and a man."


def test_the_shipped_heads_are_small():
    assert sum(path.stat().st_size for path in networks.SHIPPED.iterdir()) < 30 * 10**6


def test_the_shipped_heads_saw_no_evaluation_image(real_dir):
    scored = {image.image_id for image in read_coco_captions(real_dir, "val2017", False)}
    for name in ("refcocog/google/val", "refcocog/umd/val", "refcocog/umd/test", "refcoco/unc/val"):
        dataset, scheme, split = name.split("/")
        scored |= {
            one.scene.image_id for one in ReferenceFiles(real_dir, dataset, scheme).read(split)[0]
        }
    for path in networks.SHIPPED.iterdir():
        seen = set(read_weights(path).data["image_ids"])
        assert len(seen) > 1000 and not seen & scored


def test_a_bad_row_of_a_batch_spoils_no_other(command, tmp_path):
    shutil.copy(COFFEE, tmp_path)
    good = json.dumps({"image": "coffee.jpg", "expression": "the spoon"})
    (tmp_path / "b.jsonl").write_text(
        "\n".join([good, "{cut", good.replace("coffee", "tea"), "[1]", good])
    )
    status, output = command("locate", "--batch", tmp_path / "b.jsonl", "--json")
    rows = list(map(json.loads, output.splitlines()))
    assert status == 1 and ["error" in row for row in rows] == [False, True, True, True, False]
    assert "tea.jpg is missing" in rows[2]["error"] and hits(rows[4]["box"], SPOON)


def test_the_commands_print_and_draw(command, tmp_path):
    status, output = command("locate", COFFEE, "a zebra", "--json", "--draw", tmp_path / "a.png")
    assert status == 0 and json.loads(output)["found"] is False
    assert Image.open(tmp_path / "a.png").width == 600
    assert "spoon" in command("refer", COFFEE, "--box", ",".join(map(str, SPOON)))[1]
    for name in ("B.JPG", ".hidden.jpg", "notes.txt"):
        shutil.copy(COFFEE, tmp_path / name)
    status, output = command("describe", tmp_path, "--json")
    assert [json.loads(line)["image"] for line in output.splitlines()] == [
        f"{tmp_path}/B.JPG",
        f"{tmp_path}/a.png",
    ]
    assert (
        "would overwrite"
        in command("locate", tmp_path / "B.JPG", "cup", "--draw", tmp_path / "B.JPG")[0]
    )
    assert "needs --token" in command("serve", "--host", "0.0.0.0")[0]
    assert (
        "is needed here"
        in command("describe", COFFEE, "--model", networks.SHIPPED / "locator.safetensors")[0]
    )


def test_help_never_imports_torch():
    assert " torch\n" not in python("-X", "importtime", "-m", "deixis", "--help").stderr

import shutil

import pytest
import torch

from datamodules.demo.scenes import DrawnScene, save
from deixis.captioning.stages import Stages
from deixis.captioning.zero_shot import PROMPTS
from deixis.detection.detections import Detection
from deixis.errors import InputError
from deixis.files import read_json, write_json
from tests.support.running import SMALL

BASELINES = ["neuraltalk", "nic", "show_attend_tell", "adaptive"]


def captions(output, cell):
    return [row["caption"] for row in output.predictions(cell)]


def test_every_captioner_beats_the_constant_sentence(runner):
    output = runner("+exp=caption/table4")
    for cell in ["region", *BASELINES]:
        assert output.metric(cell, "CIDEr") > 1.3 * output.metric("constant", "CIDEr"), cell
    gallery = runner("+exp=caption/table5")
    assert gallery.text("report.html").count("<img") == 8 and "| Reference " in gallery.text()


def test_region_labels_leave_out_the_baselines_and_need_no_photo(runner, demo_dir, tmp_path):
    shutil.copytree(
        demo_dir / "iaprtc12", tmp_path / "iaprtc12", ignore=shutil.ignore_patterns("images")
    )
    sizes = "corpora.iapr.data.test_size=60", "corpora.iapr.data.holdout_size=30"
    arguments = "+exp=caption/table4", f"data_dir={tmp_path}", *sizes, *SMALL
    with pytest.raises(InputError, match=r"'cells=\[constant\]'"):
        runner(*arguments)
    output = runner(*arguments, "keywords=region_labels")
    assert list(output.cells) == ["region", "constant", "nearest"]
    assert "Region-based (quoted)" in output.text()


def test_references_never_reach_a_caption_and_odd_data_ends_no_run(runner, demo_dir, tmp_path):
    shutil.copytree(demo_dir / "coco", tmp_path / "coco", ignore=shutil.ignore_patterns("*2014*"))
    save(DrawnScene(0, "sky", []).picture(), tmp_path / "coco/val2017/000000001400.jpg")
    train = read_json(path := tmp_path / "coco/annotations/captions_train2017.json")
    for index, entry in enumerate(train["annotations"]):
        entry["caption"] = (
            ["", "kite " * 80][index]
            if index < 2
            else f"an Asian white man sees {entry['caption']}"
        )
    write_json(path, train)
    arguments = (
        "+exp=caption/coco",
        "cells=[best,nearest]",
        f"data_dir={tmp_path}",
        "decoder.model.dim=32",
        *SMALL,
    )
    before = runner(*arguments)

    test = read_json(path := tmp_path / "coco/annotations/captions_val2017.json")
    for index, entry in enumerate(test["annotations"]):
        entry["caption"] = "a green boat " * (1 + index % 7)
    write_json(path, test)
    after = runner(*arguments)
    for cell in ("best", "nearest"):
        assert captions(after, cell) == captions(before, cell)
        assert after.metric(cell, "Bleu_1") != before.metric(cell, "Bleu_1")
        assert all(
            text and "asian" not in text and "white man" not in text
            for text in captions(after, cell)
        )
    assert after.predictions("nearest")[0]["keywords"] == ["sky"]  # nothing was detected


def test_attribute_models_beat_the_control_and_feed_the_pipeline(runner):
    output = runner("+exp=caption/attributes", "seeds=0")
    for kind in ("object", "person"):
        for model in ("lstm", "linear"):
            assert (
                output.metric(f"{kind}_{model}", "mean_f1")
                > output.metric(f"{kind}_frequent", "mean_f1") + 0.3
            )
    checkpoints = [
        f"{kind}_checkpoint={output.checkpoint(f'{kind}_lstm')}" for kind in ("object", "person")
    ]
    table = runner("+exp=caption/table3", *checkpoints)
    counts = {
        (row["Group"], row["Word"]): row["Examples"]
        for row in table.cells["scene"]["findings"]["stages"]
    }
    assert "object attributes by the trained LSTM" in table.text()
    assert counts["object attribute", "round"] > 0 and counts["scene", "pasture"] > 0
    with pytest.raises(InputError, match="not person attributes"):
        runner(
            "+exp=caption/table3", checkpoints[0].replace("object_checkpoint", "person_checkpoint")
        )


def test_the_lstm_sees_a_persons_head_and_its_ethnicity_is_dropped():
    seen = []

    def reader(regions):
        seen.extend(box for _, box in regions)
        return [["asian", "white", "indian", "glasses"]]

    person = Detection((0.0, 0.0, 0.5, 1.0), "person", 0.9)
    stages = Stages(
        lambda _: [[person]],
        lambda r: torch.ones(len(r), 2),
        torch.ones(len(PROMPTS), 2),
        {"person": reader},
    )
    assert stages.observe(["photo"])[0].keywords == ["glasses", "person"]
    assert seen == [pytest.approx((0.1, 0, 0.4, 0.3))]


@pytest.mark.parametrize(("table", "size"), [("table1", 26), ("table2", 25)])
def test_vocabulary_tables(table, size, runner):
    lines = runner(f"+exp=caption/{table}").text("table.csv").splitlines()
    assert len(lines) == 1 + size and any(not line.endswith("0.000") for line in lines[1:])


def test_nyuv2_is_described_from_cocos_text(runner):
    output = runner("+exp=caption/nyuv2", "cells=[nearest,constant]")
    assert output.metric("nearest", "CIDEr") > output.metric("constant", "CIDEr")
    assert "Reference" in runner("+exp=caption/table6", "cells=[nearest,constant]").text()


def test_the_papers_preset_trains(runner):
    output = runner(
        "+exp=caption/table4",
        "preset=paper",
        "cells=region",
        "decoder.model.dim=32",
        "decoder.epochs=3",
    )
    losses = [point["train/loss"] for point in output.cells["region"]["curves"]]
    assert losses[-1] < losses[0] and "COCO's captions" in output.text()


def test_the_rcnn_learns_and_supplies_candidates(runner):
    output = runner("+exp=caption/detector", "cells=rcnn")
    assert output.metric("rcnn", "mAP_50") > 0.5
    model = f"detectors.rcnn.model={output.checkpoint('rcnn')}"
    found = runner(
        "+exp=table3",
        "cells=graph_onehot",
        "graph.epochs=2",
        "seeds=0",
        "scheme=umd",
        "candidates=detected",
        "detector=rcnn",
        model,
    )
    assert found.metric("graph_onehot") > 0.5


def test_pretrained_detectors_on_real_photos(runner, real_dir):
    output = runner(
        "+exp=caption/detector",
        f"data_dir={real_dir}",
        "cells=[detr,owlvit]",
        "boxes.data.test.limit=4",
    )
    assert output.metric("detr", "mAP_50") > 0.3 and output.metric("owlvit", "mAP_50") > 0.2

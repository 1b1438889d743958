import shutil

import pytest

from deixis.boxes import hits
from deixis.errors import InputError
from experiments import run
from tests.support.running import SMALL, python

ONE = "+exp=table3", "cells=graph_onehot", "seeds=0"


@pytest.fixture
def data(demo_dir, tmp_path):
    for name in ("google_refexp", "coco/annotations", "coco/train2014"):
        shutil.copytree(demo_dir / name, tmp_path / "data" / name)
    return tmp_path / "data"


def test_relations_and_pixels_decide_the_demo(runner):
    graphs = "graph_onehot,graph_local_onehot,graph_vgg,graph_vgg_shuffled"
    output = runner("+exp=table3", f"cells=[{graphs},mao_onehot,largest_box]", "seeds=0")
    assert output.metric("graph_onehot") > output.metric("graph_local_onehot") + 0.05
    assert output.metric("graph_vgg") > output.metric("graph_onehot") + 0.05
    assert output.metric("graph_vgg") > output.metric("graph_vgg_shuffled") + 0.2
    assert output.metric("mao_onehot") > output.metric("largest_box") + 0.2
    assert "demo data" in output.text() and "paper" not in output.text()
    assert output.text("report.html").count("<image") > 6


def test_results_agree_with_their_predictions(runner):
    output = runner(*ONE)
    cell, rows = output.cells["graph_onehot"], output.predictions("graph_onehot")
    assert cell["n"] == len(rows) == len({row["sentence_id"] for row in rows}) == 280
    assert cell["metrics"]["accuracy"] == pytest.approx(
        sum(hits(r["box"], r["target"]) for r in rows) / 280
    )
    assert cell["training"]["examples"] % 6 == 0 and cell["training"]["batch_size"] == 16
    assert cell["holdout_score"] == max(point["holdout/epoch_score"] for point in cell["curves"])


def test_seeds_give_a_mean_and_a_deviation(runner):
    output = runner("+exp=table2", "cells=graph_vgg", "seeds=[0,1]", "trainer.max_epochs=1")
    assert output.text().count("±") == 4 and "Set B, deviation" in output.text("table.csv")


def test_table4_finds_each_categorys_own_name(runner):
    for row in runner("+exp=table4").cells["graph_onehot"]["findings"]["words"]:
        words = row["Words"].split(", ")
        assert (
            next(w for w in words if w in ("person", "frisbee", "book", "kite", "boat"))
            == row["Category"]
        )


def test_the_probe_reads_categories_from_pixels(runner):
    assert runner("+exp=table5", "seeds=0").metric("probe") > 0.9


def test_pixels_lift_the_best_model(runner):
    output = runner(
        "+exp=rec/best",
        "cells=[best_onehot,best_photo]",
        "attentive.epochs=5",
        "candidates=detected",
    )
    assert output.metric("best_photo") > output.metric("best_onehot") + 0.05 > 0.85
    assert len(output.predictions("best_photo")[0]["mentions"]) >= 1


@pytest.mark.parametrize(
    "setting",
    ["candidates=multibox", "graph.model.latent=marginal", "dataset=refcoco+ split=testB"],
)
def test_options_learn_too(setting, runner):
    assert runner(*ONE, "graph.epochs=2", *setting.split()).metric("graph_onehot") > 0.7


def test_a_checkpoint_is_scored_without_training(runner):
    trained = runner(*ONE)
    checkpoint = f"checkpoint={trained.checkpoint('graph_onehot')}"
    again = runner(*ONE, checkpoint, "graph.model.dim=7")
    assert again.predictions("graph_onehot") == trained.predictions("graph_onehot")
    assert again.cells["graph_onehot"]["training"]["examples"] == 0
    other = runner(*ONE, checkpoint, "scheme=umd", "split=test")
    assert other.cells["graph_onehot"]["n"] == 140 and other.metric("graph_onehot") > 0.7
    with pytest.raises(InputError, match="holds a GraphModel"):
        runner("+exp=table3", "cells=mao_onehot", checkpoint)
    with pytest.raises(InputError, match="trained with features=onehot"):
        runner("+exp=table3", "cells=graph_vgg", checkpoint)


def test_a_missing_photo_stops_the_run_or_is_skipped_by_all(data, fresh_runner):
    (data / "coco/train2014/000000000700.jpg").unlink()
    arguments = "+exp=table3", f"data_dir={data}", "cells=[graph_onehot,graph_vgg]", *SMALL
    with pytest.raises(InputError, match=r"(?s)000000000700.jpg.*'cells=\[graph_onehot\]'"):
        fresh_runner(*arguments)
    assert not (fresh_runner.cache_dir / "cells").exists()
    output = fresh_runner(*arguments, "skip_missing_images=true")
    assert [cell["n"] for cell in output.cells.values()] == [278, 278]
    assert "278 of 280 test examples" in output.text() and "61.77" in output.text()


def test_a_damaged_photo_is_never_skipped(data, fresh_runner):
    photo = data / "coco/train2014/000000000001.jpg"
    photo.write_bytes(photo.read_bytes()[:900])
    with pytest.raises(InputError, match=r"000000000001\.jpg is cut off"):
        fresh_runner("+exp=table1", f"data_dir={data}", "skip_missing_images=true", *SMALL)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("seed=1", "Did you mean 'seeds'"),
        ("+dta_dir=x", "Did you mean 'data_dir'"),
        ("data_dir=", "is empty"),
        ("data_dir=/no/such ü,folder", "is not a folder"),
        ("split=test", "Choose from: val"),
        ("cells=[graph]", "Unknown cell"),
        ("seeds=[a]", "whole numbers"),
        ("graph.epochs=many", "whole number"),
        ("skip_missing_images=maybe", "true or false"),
        ("graph.model.latent=best", "Unknown latent"),
        ("+graph.model.depth=2", "depth"),
        ("+trainer.speed=2", "speed"),
        ("trainer.precision=bf16-true", "Choose from: 32-true"),
        ("logger=tensorboard", "Unknown logger"),
        ("+exp=table9", "Unknown experiment"),
        ("cells=[a", "Bad override"),
        ("table3", "NAME=VALUE"),
    ],
)
def test_bad_settings_are_explained(override, message, runner):
    others = [one for one in ONE if one.split("=")[0] != override.split("=")[0]]
    with pytest.raises(InputError, match=message):
        runner(*others, override)


def test_an_error_is_one_line_and_a_failing_status():
    done = python("-m", "experiments.run", "+exp=table3", "celss=[a]", check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_with_no_experiment_they_are_listed(capsys):
    run.main([])
    listed = capsys.readouterr().out
    assert "+exp=rec/table3" in listed and "+exp=caption/detector" in listed

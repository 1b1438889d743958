import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from datamodules.cache import keys
from datamodules.cache.features import Crop, extract
from datamodules.cache.tables import prepared
from deixis import files
from experiments.cells import plan_cells
from experiments.config import load_config
from tests.support.running import python


def key(cache_dir, *overrides, exp="table3"):
    (cell,) = plan_cells(
        load_config(
            [f"+exp={exp}", "cells=graph_vgg", "seeds=0", f"cache_dir={cache_dir}", *overrides]
        )
    )
    return cell.key


def test_the_key_follows_what_decides_a_result_and_nothing_else(runner, monkeypatch):
    usual = key(runner.cache_dir)
    assert (
        key(runner.cache_dir, "output_dir=x", "logger=wandb", "mao.epochs=1", exp="table1") == usual
    )
    changes = [
        "graph.optimizer.lr=0.1",
        "trainer.devices=2",
        "trainer.precision=bf16-mixed",
        "holdout=0.2",
    ]
    assert len({usual, *(key(runner.cache_dir, change) for change in changes)}) == 5
    monkeypatch.setenv("DEIXIS_FLOAT32", "1")
    assert key(runner.cache_dir) != usual


def test_the_key_follows_the_content_of_files(demo_dir, tmp_path):
    shutil.copytree(demo_dir / "google_refexp", tmp_path / "data/google_refexp")
    vectors, path = (
        tmp_path / "v.txt",
        tmp_path / "data/google_refexp/google_refexp_val_201511.json",
    )
    vectors.write_text("1 1\na 1")
    overrides = f"data_dir={tmp_path / 'data'}", f"word_vectors={vectors}"
    seen = [key(tmp_path, *overrides)]
    path.touch()
    assert key(tmp_path, *overrides) == seen[0]
    for change in (
        lambda: path.write_text(path.read_text().replace("kite", "kits")),
        lambda: vectors.write_text("1 1\na 2"),
        lambda: files.write_bytes(tmp_path / "data/coco/train2014/new.jpg", b""),
    ):
        change()
        seen.append(key(tmp_path, *overrides))
    assert len(set(seen)) == 4


def test_source_digests_follow_imports_and_ignore_comments(tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "_user_roots", lambda: [tmp_path])
    (tmp_path / "my_model.py").write_text("def build():\n    from my_layers import SIZE\n")
    digests = []
    for source in ("SIZE = 1", "SIZE = 1  # a comment", "SIZE = 2"):
        (tmp_path / "my_layers.py").write_text(source)
        digests.append(keys.source_digest("my_model.build"))
    assert digests[0] == digests[1] != digests[2]


def test_a_cached_table_never_imports_torch(runner):
    arguments = ["+exp=table3", "cells=graph_onehot", "seeds=0"]
    runner(*arguments)
    code = f"import sys, experiments.run as r; r.main({arguments + runner.places()})"
    code += "; print('torch' in sys.modules)"
    assert python("-c", code).stdout.endswith("False\n")


def test_an_interrupted_preparation_leaves_nothing(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files.os, "fsync", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        prepared(tmp_path, "key", lambda: [{"a": 1}])
    assert prepared(tmp_path, "key", lambda: [{"a": 2}])[0] == {"a": 2}
    assert prepared(tmp_path, "key", lambda: [{"a": 3}])[0] == {"a": 2}


class Counting:
    identity, batch_size = ("counting",), 4

    def __init__(self):
        self.seen = []

    def __call__(self, regions):
        self.seen += regions
        return [np.array([np.asarray(photo).mean(), box[2]]) for photo, box in regions]


def test_features_are_shared_out_computed_once_and_keyed_by_content(demo_dir, tmp_path):
    photos = sorted((demo_dir / "coco/val2017").iterdir())[:20]
    crops, extractor = (
        [Crop(photo, (0, 0, side, 1)) for photo in photos for side in (0.5, 1)],
        Counting(),
    )
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda _: extract(tmp_path, extractor, crops), range(3)))
    assert np.array_equal(answers[0], answers[2]) and [a[1] for a in answers[0][:2]] == [0.5, 1]
    renamed = Crop(shutil.copy(photos[3], tmp_path / "renamed.jpg"))
    assert np.array_equal(extract(tmp_path, extractor, [renamed])[0], answers[0][7])
    assert len(extractor.seen) == 40

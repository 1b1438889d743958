import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from deixis import weights
from deixis.errors import InputError
from experiments import export
from tests.support.running import environment

CELL = "+exp=table3", "cells=graph_vgg", "seeds=0", "graph.epochs=8", "trainer.accelerator=cpu"


def assert_resumed_exactly(fresh_runner, runner):
    resumed, whole = fresh_runner(*CELL), runner(*CELL)
    ours, theirs = (
        weights.read_weights(o.checkpoint("graph_vgg")).tensors for o in (resumed, whole)
    )
    assert all(torch.equal(ours[name], theirs[name]) for name in theirs)
    assert resumed.predictions("graph_vgg") == whole.predictions("graph_vgg")
    cell, undisturbed = resumed.cells["graph_vgg"], whole.cells["graph_vgg"]
    assert cell["training"]["resumed_from_step"] > 0
    assert cell["training"]["examples"] == undisturbed["training"]["examples"]
    assert [p["train/loss"] for p in cell["curves"]] == [
        p["train/loss"] for p in undisturbed["curves"]
    ]
    assert len((resumed.folder / cell["log"]).read_text().splitlines()) == 1 + 8


def heed_interrupts():
    """A shell makes its background jobs, and so their children, ignore SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_ends_as_an_undisturbed_one(stop, fresh_runner, runner):
    command = [sys.executable, "-m", "experiments.run", *CELL, *fresh_runner.places()]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=environment(), preexec_fn=heed_interrupts
    ) as process:
        assert any("epoch 3" in line for line in process.stderr)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    (checkpoint,) = fresh_runner.cache_dir.glob("cells/*/last.ckpt")
    assert torch.load(checkpoint, weights_only=True)["format_version"] == 1
    assert_resumed_exactly(fresh_runner, runner)


@pytest.mark.parametrize("writes", [3, 8], ids=["in training", "after the last epoch"])
def test_a_full_disk_loses_no_checkpoint(writes, fresh_runner, runner, monkeypatch):
    write, done = Path.write_bytes, []

    def filling(path, content):
        if ".ckpt" in path.name:
            done.append(path)
            if len(done) > writes:
                write(path, content[:100])
                raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", filling)
        fresh_runner(*CELL)
    assert_resumed_exactly(fresh_runner, runner)


def test_exported_weights_score_as_their_checkpoint_does(runner, tmp_path):
    trained = runner(*CELL)
    export.main([str(trained.checkpoint("graph_vgg")), str(tmp_path / "m.safetensors")])
    again = runner(*CELL, f"checkpoint={tmp_path / 'm.safetensors'}")
    assert again.metric("graph_vgg") == pytest.approx(trained.metric("graph_vgg"), abs=0.005)


def test_newer_damaged_and_foreign_files_are_refused(tmp_path):
    torch.save({"format_version": 99}, tmp_path / "new.ckpt")
    torch.save({"format_version": 1, "code": InputError()}, tmp_path / "code.ckpt")
    (tmp_path / "cut.safetensors").write_bytes(b"12345")
    for name, message in [
        ("new.ckpt", "Upgrade"),
        ("code.ckpt", "plain tensors"),
        ("cut.safetensors", "damaged"),
        ("no.ckpt", "missing"),
    ]:
        with pytest.raises(InputError, match=message):
            weights.read_weights(tmp_path / name)

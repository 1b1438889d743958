"""OpenVINO's form of a network, against torch's."""

import pytest
import torch
from huggingface_hub import constants
from torch import nn
from torchvision.ops import batched_nms

from deixis.detection.detections import surest
from deixis.vision.frozen import Part, load_frozen
from tests.support.running import python

CPU = torch.device("cpu")
built = []


class Tiny(Part):
    example = torch.zeros(2, 256)

    def __init__(self, name):
        super().__init__()
        built.append(name)
        torch.manual_seed(len(name))
        self.layers = nn.Sequential(nn.Linear(256, 256), nn.GELU(), nn.Linear(256, 64))
        self.layers[0].weight.data[0] = 0  # a row with no range
        self.facts = {"name": f"<{name}> & café"}

    def forward(self, inputs):
        return (self.layers(inputs),)


@pytest.fixture(autouse=True)
def assets(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    built.clear()
    return tmp_path / "assets"


def check(name):
    inputs, frozen = torch.randn(5, 256), load_frozen(Tiny, name, CPU)
    exact = Tiny(name)(inputs)[0]
    built.pop()
    assert (frozen.run(inputs)[0] - exact).norm() < 0.02 * exact.norm()
    assert frozen.facts == {"name": f"<{name}> & café"}


def test_each_network_is_converted_once_with_8_bit_weights(assets):
    for name in ("a", "a", "bb", "a"):
        check(name)
    assert built == ["a", "bb"]
    assert [path.stat().st_size < 100_000 for path in assets.rglob("*.bin")] == [True, True]


@pytest.mark.parametrize("suffix", ["xml", "bin"])
def test_a_file_cut_short_is_made_again(suffix, assets):
    check("a")
    path = next(assets.rglob(f"*.{suffix}"))
    path.write_bytes(path.read_bytes()[:500])
    check("a")
    check("a")
    assert built == ["a", "a"]


def test_a_cache_that_cannot_be_written_is_done_without(assets):
    assets.write_text("not a folder")
    check("a")


def test_openvino_reports_to_nobody():
    code = "import deixis.vision.compiling, openvino.tools.ovc.telemetry_utils as t; print(t.tm)"
    assert "telemetry_stub" in python("-c", code, CI="true").stdout


@pytest.mark.parametrize("seed", range(3))
def test_suppression_equals_torchvisions(seed):
    torch.manual_seed(seed)
    corners, labels, scores = torch.rand(300, 2) / 2, torch.randint(3, (300,)), torch.rand(300)
    boxes = torch.cat([corners, corners + 0.1 + torch.rand(300, 2) / 3], 1)
    kept = batched_nms(boxes, scores, labels, 0.4)[:100]
    assert [one.score for one in surest(boxes, labels, scores, "abc", 0, 0.4)] == scores[
        kept
    ].tolist()

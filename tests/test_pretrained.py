"""The hub's networks: as we run them against as transformers does, and with no network."""

import json
import shutil
import socketserver
import threading
from pathlib import Path

import pytest
import torch
from huggingface_hub import hf_hub_download
from PIL import Image

from benchmarks.peers import owlvit_locator
from deixis.boxes import WHOLE_PHOTO, iou, scaled
from deixis.detection.detr import DETR, Detr
from deixis.detection.owlvit import OWLVIT, OwlVit
from deixis.errors import InputError
from deixis.hub import load_pretrained
from deixis.vision.siglip import SIGLIP, Siglip
from tests.support.running import ROOT, python

COFFEE = ROOT / "examples/coffee.jpg"


@pytest.mark.parametrize(("float32", "least"), [("1", 0.9999), ("0", 0.99)])
def test_siglip_gives_the_vectors_of_its_own_processor(float32, least, monkeypatch):
    monkeypatch.setenv("DEIXIS_FLOAT32", float32)
    photo, text, ours = Image.open(COFFEE), "The spoon, next to a cup", Siglip()
    inputs = load_pretrained("AutoProcessor", SIGLIP)(
        text=[text], images=photo, padding="max_length", return_tensors="pt"
    )
    with torch.inference_mode():
        theirs = load_pretrained("SiglipModel", SIGLIP)(**inputs)
    assert ours.regions([(photo, WHOLE_PHOTO)])[0] @ theirs.image_embeds[0] > least
    assert ours.sentences([text])[0] @ theirs.text_embeds[0] > least


def test_detr_finds_the_boxes_of_its_pipeline():
    from transformers import pipeline

    photo = Image.open(COFFEE)
    theirs = pipeline("object-detection", DETR, device="cpu")(photo, threshold=0.9)
    ours = Detr(DETR, 800, torch.device("cpu")).detect(photo)
    assert len(theirs) > 1
    for found in theirs:
        alike = [scaled(one.box, *photo.size) for one in ours if one.label == found["label"]]
        assert max(iou(box, list(found["box"].values())) for box in alike) > 0.95


def test_owlvit_finds_the_box_of_its_pipeline():
    photo = Image.open(COFFEE)
    best = OwlVit(["saucer"]).detect(photo)[0]
    assert (
        iou(scaled(best.box, *photo.size), owlvit_locator()(COFFEE, "a photo of a saucer")) > 0.95
    )


def test_cached_models_ask_the_hub_nothing():
    question = "-m", "deixis", "refer", COFFEE, "--box", "322,65,425,328"
    expected, asked = python(*question).stdout, []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *_: asked.append(1)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_address[1]}"
        done = python(*question, HF_ENDPOINT=address, HF_HUB_DISABLE_TELEMETRY="1")
        hub.shutdown()
    assert done.stdout == expected and not asked


def test_a_tokenizer_with_no_vocabulary_is_refused(tmp_path):
    shutil.copy(hf_hub_download(OWLVIT, "config.json"), tmp_path / "config.json")
    with pytest.raises(InputError, match="no vocabulary"):
        load_pretrained("AutoTokenizer", str(tmp_path))


def test_a_model_that_cannot_be_fetched_stops_a_batch_and_says_how_to_get_it(tmp_path):
    row = json.dumps({"image": str(COFFEE), "expression": "cup"})
    Path(tmp_path, "rows.jsonl").write_text(f"{row}\n{row}\n")
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ASSETS_CACHE": str(tmp_path),
    }
    done = python(
        "-m", "deixis", "locate", "--batch", tmp_path / "rows.jsonl", check=False, **offline
    )
    assert done.returncode == 1 and done.stderr.count(f"hf download {DETR}") == 1
    assert "Traceback" not in done.stderr

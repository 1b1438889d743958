"""Choosing a caption data set by name."""

from typing import Any

from datamodules.captions import CaptionData
from datamodules.coco_captions import CocoCaptionData
from datamodules.iapr import IaprData
from datamodules.nyuv2 import Nyuv2Data
from datamodules.own_captions import OwnCaptionData
from datamodules.storage import Storage

CORPORA: dict[str, type[CaptionData]] = {
    "iapr": IaprData,
    "coco": CocoCaptionData,
    "nyuv2": Nyuv2Data,
    "own": OwnCaptionData,
}


def caption_data(storage: Storage, corpus: str, **options: Any) -> CaptionData:
    return CORPORA[corpus](storage, **options)

"""Demo descriptions, as COCO, IAPR TC-12 and NYUv2 store them."""

from pathlib import Path
from random import Random

from scipy.io import savemat

from datamodules.demo.scenes import CATEGORIES, DrawnScene, coco_instances, random_scene, save
from deixis.files import write_bytes, write_json, write_text

TRAINING_SCENES, TEST_SCENES = 400, 60
IAPR_STEP = 20  # ids this far apart fill many blocks of a hundred
ENG = """<DOC>
<DOCNO>annotations/{folder}/{id}.eng</DOCNO>
<TITLE>Shapes & colours, café</TITLE>
<DESCRIPTION>{text}; </DESCRIPTION>
<IMAGE>images/{folder}/{id}.jpg</IMAGE>
</DOC>
"""


def write(root: Path) -> None:
    random = Random(1)
    scenes = [
        random_scene(
            random, 1000 + index, random.sample(CATEGORIES, random.randint(1, 2)), (40, 56)
        )
        for index in range(TRAINING_SCENES + TEST_SCENES)
    ]
    _write_coco(root / "coco", "train2017", scenes[:TRAINING_SCENES])
    _write_coco(root / "coco", "val2017", scenes[TRAINING_SCENES:])
    _write_iapr(root / "iaprtc12", scenes)
    _write_nyuv2(root / "nyuv2", scenes[TRAINING_SCENES:])


def _sentences(scene: DrawnScene) -> list[str]:
    things = [f"a {t.colour} {t.category}" for t in sorted(scene.things, key=lambda t: t.category)]
    return [
        f"a {scene.background} with {' and '.join(things)}",
        f"There is {' near '.join(things)} in the {scene.background}.",
    ]


def _write_coco(root: Path, split: str, scenes: list[DrawnScene]) -> None:
    instances = coco_instances(scenes)
    captions = [
        {"id": 10 * scene.image_id + index, "image_id": scene.image_id, "caption": text}
        for scene in scenes
        for index, text in enumerate(_sentences(scene))
    ]
    write_json(root / f"annotations/instances_{split}.json", instances)
    content = {"images": instances["images"], "annotations": captions}
    write_json(root / f"annotations/captions_{split}.json", content)
    for scene in scenes:
        save(scene.picture(), root / split / scene.file_name)


def _write_iapr(root: Path, scenes: list[DrawnScene]) -> None:
    labels = []
    for index, scene in enumerate(scenes, 1):
        key = IAPR_STEP * index
        folder = f"{key // 1000:02}"
        text = ENG.format(folder=folder, id=key, text=_sentences(scene)[0])
        write_bytes(root / f"annotations_complete_eng/{folder}/{key}.eng", text.encode("latin-1"))
        save(scene.picture(), root / f"images/{folder}/{key}.jpg")
        labels.append(f"{key}\t{' '.join(t.category for t in scene.things)} {scene.background}\n")
    write_text(root / "region_labels.tsv", "".join(labels))


def _write_nyuv2(root: Path, scenes: list[DrawnScene]) -> None:
    (root / "descriptions_info").mkdir(parents=True)
    for index, scene in enumerate(scenes, 1):
        content = {"descriptions": {"text": _sentences(scene)[1]}}
        savemat(root / f"descriptions_info/in{index:04}.mat", content)
        save(scene.picture(), root / f"images/{index:04}.jpg")

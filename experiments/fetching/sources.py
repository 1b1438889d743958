"""Where each data set is published, and where it goes under `data_dir`."""

from typing import NamedTuple

COCO = "http://images.cocodataset.org"
REFER = "https://web.archive.org/web/{}/https://bvisionweb1.cs.unc.edu/licheng/referit/data/{}.zip"
PUBFIG = "https://www.cs.columbia.edu/CAVE/databases/pubfig/download"


class Download(NamedTuple):
    url: str
    gives: str  # a file or folder that is there once it is laid out
    into: str  # the folder in which it is unpacked or kept
    name: str = ""  # if the address does not end in one

    @property
    def file_name(self) -> str:
        return self.name or self.url.rpartition("/")[2]


class DataSet(NamedTuple):
    downloads: list[Download]
    by_hand: str = ""  # what no address provides


def _coco_annotations(year: int) -> Download:
    url = f"{COCO}/annotations/annotations_trainval{year}.zip"
    return Download(url, f"coco/annotations/instances_train{year}.json", "coco")


def _coco_photos(split: str) -> DataSet:
    return DataSet([Download(f"{COCO}/zips/{split}.zip", f"coco/{split}", "coco")])


def _refer(name: str, stamp: int) -> DataSet:
    return DataSet([Download(REFER.format(stamp, name), f"{name}/instances.json", ".")])


DATA_SETS = {
    "google_refexp": DataSet(
        [
            Download(
                "https://storage.googleapis.com/refexp/google_refexp_dataset_release.zip",
                "google_refexp/google_refexp_train_201511.json",
                "google_refexp",
            ),
            _coco_annotations(2014),
        ]
    ),
    "refcocog": _refer("refcocog", 20220413012904),
    "refcoco": _refer("refcoco", 20220413011718),
    "refcoco+": _refer("refcoco+", 20220413011656),
    "coco_annotations2014": DataSet([_coco_annotations(2014)]),
    "coco_annotations2017": DataSet([_coco_annotations(2017)]),
    **{f"coco_{s}": _coco_photos(s) for s in ("train2014", "val2014", "train2017", "val2017")},
    "iaprtc12": DataSet(
        [
            Download(
                "http://www-i6.informatik.rwth-aachen.de/imageclef/resources/iaprtc12.tgz",
                "iaprtc12/annotations_complete_eng",
                ".",
            )
        ],
        "For keywords=region_labels, get SAIAPR TC-12 from ImageCLEF, as saiapr_tc-12/.",
    ),
    "lfw": DataSet(
        [
            Download(f"{PUBFIG}/lfw_attributes.txt", "pubfig/lfw_attributes.txt", "pubfig"),
            Download(
                "https://ndownloader.figshare.com/files/5976018", "pubfig/lfw", "pubfig", "lfw.tgz"
            ),
        ]
    ),
    "pubfig": DataSet(
        [
            Download(f"{PUBFIG}/{name}", f"pubfig/{name}", "pubfig")
            for name in ("pubfig_attributes.txt", "dev_urls.txt", "eval_urls.txt")
        ],
        "PubFig ships no photos, and most of its links are dead. Put those that you have in "
        "pubfig/images/ as First_Last_0001.jpg, or download lfw, which has the same attributes.",
    ),
    "imagenet_attributes": DataSet(
        [
            Download(
                "http://image-net.org/downloads/attributes/attrann.mat",
                "imagenet_attributes/attrann.mat",
                "imagenet_attributes",
            )
        ],
        "The photos need an account at image-net.org. Put them under imagenet_attributes/images/.",
    ),
    "nyuv2": DataSet(
        [],
        "No address is known for the sentences of NYUv2. Ask their authors for descriptions_info/ "
        "and put it in nyuv2/ beside images/ or nyu_depth_v2_labeled.mat, or write "
        "nyuv2/manifest.csv with the columns image and caption.",
    ),
}

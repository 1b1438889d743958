"""ImageNet's object attributes (Russakovsky and Fei-Fei 2010), split 70/15/15."""

from datamodules.attributes import AttributeData
from datamodules.readers.attributes import Attributed, read_imagenet_attributes


class ImageNetAttributeData(AttributeData):
    label, kind, test_share = "ImageNet attributes", "object", 0.15

    def records(self) -> list[Attributed]:
        return read_imagenet_attributes(self.storage.data_dir)

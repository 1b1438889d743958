"""The face attributes of PubFig or LFW (Kumar et al. 2009), split 75/12.5/12.5 by person."""

from datamodules.attributes import AttributeData
from datamodules.readers.attributes import Attributed, read_face_attributes


class PubFigData(AttributeData):
    label, kind, test_share = "PubFig or LFW attributes", "person", 0.125

    def records(self) -> list[Attributed]:
        return read_face_attributes(self.storage.data_dir)

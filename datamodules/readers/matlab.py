"""MATLAB files, as plain dictionaries and arrays."""

import zlib
from pathlib import Path
from typing import Any

from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from deixis.files import reading


def read_mat(path: Path) -> dict[str, Any]:
    with reading(path, "a MATLAB file"), path.open("rb") as file:
        try:
            return loadmat(file, simplify_cells=True)
        except (MatReadError, NotImplementedError, zlib.error) as error:
            raise ValueError(error) from error

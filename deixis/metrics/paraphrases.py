"""The part of METEOR's paraphrase table that a corpus can use.

METEOR spends most of its time loading five million pairs, of which a corpus holds a few thousand.
A pair counts only if both its phrases occur, so leaving out the others changes no score.
"""

import gzip
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from deixis.metrics.java import PYCOCOEVALCAP

LONGEST_PHRASE = 7


def read_paraphrases() -> pa.ChunkedArray:
    """The table's lines: a probability, a phrase and its paraphrase, over and over."""
    return csv.read_csv(
        str(PYCOCOEVALCAP / "meteor" / "data" / "paraphrase-en.gz"),
        csv.ReadOptions(column_names=["line"], block_size=1 << 24),
        csv.ParseOptions(delimiter="\x1f", quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types={"line": pa.binary()}),
    )["line"]


def write_usable(lines: pa.ChunkedArray, texts: Iterable[str], path: Path) -> None:
    """Write the pairs whose phrases are in `texts`, which METEOR has normalised."""
    phrases = {
        b" ".join(words[start:stop])
        for words in (text.encode().split() for text in set(texts))
        for start in range(len(words))
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    }
    found = pc.is_in(lines, pa.array(phrases, pa.binary())).to_numpy().reshape(-1, 3)
    usable = lines.filter(np.repeat(found[:, 1] & found[:, 2], 3)).to_pylist()
    path.write_bytes(gzip.compress(b"".join(line + b"\n" for line in usable), compresslevel=1))

"""The part of METEOR's paraphrase table that a corpus can use.

METEOR spends most of its time loading five million pairs, of which a corpus holds a few thousand.
A pair counts only if both its phrases occur, so leaving out the others changes no score.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip  # twice as fast as zlib
from pyarrow import csv

from deixis.metrics.java import PYCOCOEVALCAP

LONGEST_PHRASE = 7


def read_paraphrases() -> pa.ChunkedArray:
    """The table's lines: a probability, a phrase and its paraphrase, over and over."""
    with igzip.open(str(PYCOCOEVALCAP / "meteor" / "data" / "paraphrase-en.gz")) as file:
        return csv.read_csv(
            file,
            csv.ReadOptions(column_names=["line"], block_size=1 << 22),
            csv.ParseOptions(delimiter="\x1f", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types={"line": pa.binary()}),
        )["line"]


def phrases_in(texts: Iterable[str]) -> pa.Array:
    """Every run of words that the table could hold, in text that METEOR has normalised."""
    phrases = {
        b" ".join(words[start:stop])
        for words in (text.encode().split() for text in set(texts))
        for start in range(len(words))
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    }
    return pa.array(phrases, pa.binary())


def usable_table(phrases: pa.Array, lines: pa.ChunkedArray) -> bytes:
    """A file of the entries whose two phrases are both among `phrases`."""
    for column in (1, 2):  # the first pass leaves little for the second
        own = lines.filter(np.tile(np.arange(3) == column, len(lines) // 3))
        lines = lines.filter(np.repeat(pc.is_in(own, phrases).to_numpy(), 3))
    return igzip.compress(b"".join(line + b"\n" for line in lines.to_pylist()))

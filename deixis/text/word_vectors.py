"""Initial word vectors, through gensim: read from a file or the hub, or trained on the spot."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from deixis.errors import InputError
from deixis.files import reading
from deixis.hub import fetching
from deixis.pickles import read_pickle

_SAVED_SUFFIXES = (".model", ".kv")
_FILE_SUFFIXES = (*_SAVED_SUFFIXES, ".bin", ".vec", ".txt", ".gz", ".bz2")


def train_vectors(sentences: Sequence[Sequence[str]], words: Sequence[str], dim: int) -> np.ndarray:
    """(len(words), dim) skip-gram vectors. One worker, so that they are repeatable."""
    from gensim.models import Word2Vec

    model = Word2Vec(sentences, vector_size=dim, sg=1, min_count=1, epochs=3, workers=1, seed=0)
    return _rows(model.wv, words)


def locate_vectors(name: str) -> Path:
    """The file `name`, or the vectors file of the hub repository `name`."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.suffix in _FILE_SUFFIXES or name.count("/") != 1 or name[0] in "./~":
        raise InputError(
            f"word_vectors={name} is neither a file nor a hub name such as "
            "fse/word2vec-google-news-300."
        )
    from huggingface_hub import snapshot_download

    with fetching(name):
        files = sorted(Path(snapshot_download(name)).iterdir())
        found = [file for suffix in _FILE_SUFFIXES for file in files if file.suffix == suffix]
        if not found:
            raise ValueError("it holds no word2vec or KeyedVectors file")
    return found[0]


def read_vectors(path: Path, words: Sequence[str]) -> np.ndarray:
    """(len(words), D) vectors from a word2vec file, binary or text, or a saved KeyedVectors."""
    from gensim.models import KeyedVectors

    with reading(path, "a word2vec file"):
        if path.suffix in _SAVED_SUFFIXES:
            return _rows(_saved_vectors(path), words)
        return _rows(KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes), words)


def _rows(vectors: Any, words: Sequence[str]) -> np.ndarray:
    """A row of zeros for a word that is absent in every letter case."""
    rows = np.zeros((len(words), vectors.vector_size), np.float32)
    for row, word in zip(rows, words, strict=True):
        spellings = [form for form in (word, word.title(), word.upper()) if form in vectors]
        if spellings:
            row[:] = vectors[spellings[0]]
    return rows


class _Inert:
    """Takes the place of any object in a pickle, and only remembers what it was given."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


def _saved_vectors(path: Path) -> Any:
    """What `KeyedVectors.load` gives, which cannot be used: it runs whatever the pickle says."""
    from gensim.models import KeyedVectors

    names = "KeyedVectors Word2VecKeyedVectors Vocab _reconstruct _frombuffer ndarray dtype scalar"
    state = read_pickle(path, dict.fromkeys(names.split(), _Inert)).state
    words = state.get("index_to_key") or state["index2word"]
    vectors = KeyedVectors(state["vector_size"])
    vectors.key_to_index = {word: index for index, word in enumerate(words)}
    if inline := state.get("vectors"):
        raw = inline.state[-1] if inline.state else inline.arguments[0]
        vectors.vectors = np.frombuffer(raw, np.float32).reshape(len(words), vectors.vector_size)
    else:
        vectors.vectors = np.load(f"{path}.vectors.npy", mmap_mode="r")
    return vectors

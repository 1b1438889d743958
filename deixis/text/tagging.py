"""Parts of speech and noun chunks, from textblob's bundled parser."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from typing import Any, cast

_BEFORE_A_NOUN = {"DT", "JJ", "JJR", "JJS", "PRP$", "POS", "CD"}
_PLAIN_VERB = {"VB", "VBP", "VBZ", "MD"}
_PARTICIPLE = {"VBG", "VBN", "VBD"}
_AUXILIARIES = {"is", "are", "has", "have"}
_NEARNESS = {"next", "close", "closest", "nearest", "near"}
_FIXED_TAGS = {
    **dict.fromkeys(["left", "right", "front", "back", "top", "bottom", "middle", "one"], "NN"),
    **dict.fromkeys([*_NEARNESS, "that", "behind"], "IN"),
    **dict.fromkeys(["bear", "bears", "sink", "remote", "building", "plant", "skis"], "NN"),
    "'s": "POS",
}


def tag(words: Sequence[str]) -> list[str]:
    """Penn Treebank tags.

    The tagger gives each word its commonest tag in newspapers. Descriptions of photos are mostly
    noun phrases, so a "verb" where only a noun or an adjective can stand is retagged.
    """
    tags = [_FIXED_TAGS.get(word, found) for word, found in _parser().find_tags(list(words))]
    for index, word in enumerate(words):
        previous = tags[index - 1] if index else "DT"
        following = tags[index + 1] if index + 1 < len(tags) else ""
        if previous not in _BEFORE_A_NOUN or word in _AUXILIARIES:
            continue
        if word in _NEARNESS and previous == "DT":  # "the closest chair"
            tags[index] = "JJ"
        elif tags[index] in _PLAIN_VERB:
            tags[index] = "NN"
        elif tags[index] in _PARTICIPLE and (previous == "DT" or tags[index] != "VBG"):
            tags[index] = "JJ" if following.startswith(("NN", "JJ")) else "NN"
    return tags


def in_noun_chunk(words: Sequence[str], tags: Sequence[str]) -> list[bool]:
    """Whether each word belongs to a noun phrase."""
    chunked = _parser().find_chunks([list(pair) for pair in zip(words, tags, strict=True)])
    return [token[2].endswith("-NP") for token in chunked]


def nouns_and_adjectives(words: Sequence[str]) -> list[str]:
    pairs = zip(words, tag(words), strict=True)
    return [word for word, found in pairs if found.startswith(("NN", "JJ"))]


def is_english(word: str) -> bool:
    return word in _parser().lexicon


@cache
def _parser() -> Any:
    """textblob's own __init__ imports NLTK, which takes over a second and which the parser never
    uses. So the package stands empty while the parser loads, and is then forgotten."""
    if "textblob" in sys.modules:
        return import_module("textblob.en").parser
    sys.modules["textblob"] = module_from_spec(cast(ModuleSpec, find_spec("textblob")))
    try:
        return import_module("textblob.en").parser
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "textblob"]:
            del sys.modules[name]

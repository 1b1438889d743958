"""Splitting text into words."""

import re
import unicodedata
from collections.abc import Iterable

PAUSES = (",", ";")

_CLITIC = re.compile(r"(?<=\w)\s*['\u2019]\s*s\b")
_WORD = re.compile(r"(?<!\S)'s\b|[^\W_]+")
_CAPTION_WORD = re.compile(r"(?<!\S)'s\b|[^\W_]+(?:-[^\W_]+)*|[,;]")


def tokenize(text: str) -> list[str]:
    """Lower-case words and `'s`. Punctuation and spacing change nothing."""
    return _WORD.findall(_plain(text))


def caption_words(text: str) -> list[str]:
    """As `tokenize`, but hyphens stay in words, and commas and semicolons between them stay."""
    words = _CAPTION_WORD.findall(_plain(text))
    while words and words[-1] in PAUSES:
        words.pop()
    return words


def as_sentence(words: Iterable[str]) -> str:
    return re.sub(r" (?=[,;]|'s\b)", "", " ".join(words))


def _plain(text: str) -> str:
    return _CLITIC.sub(" 's", unicodedata.normalize("NFKC", text).lower())

"""Keeping ethnicity out of what the product says."""

from collections.abc import Sequence

from deixis.names.lists import listed
from deixis.names.synonyms import PEOPLE
from deixis.text.lexicon import Lexicon

ETHNIC_WORDS = frozenset(
    listed("""
        asian, indian, caucasian, african, african-american, afro-american, hispanic, latino,
        latina, oriental, arab, arabic, chinese, japanese, korean, thai, vietnamese, mexican,
        indigenous, indio, aboriginal, aborigine, maori, ethnic, jewish, gypsy, negro, european,
        middle-eastern, eastern, american, native, skinned, light-skinned, dark-skinned
    """)
)
SKIN_COLOURS = frozenset(listed("white, black, brown, coloured, colored, dark, light, fair"))
_BETWEEN = frozenset(listed("young, old, older, little, elderly, small, tall, middle-aged"))
_PERSON = Lexicon(dict.fromkeys([*PEOPLE, "couple", "skin", "skinned"], "person"))
_ARTICLES = ("a", "an")


def without_ethnicity(words: Sequence[str]) -> list[str]:
    """Drop words for an ethnicity, and a colour that is said of a person or of skin."""
    kept: list[str] = []
    dropped = False
    for word in words:
        if (word,) in _PERSON.forms:
            start = len(kept)
            while start and (kept[start - 1] in _BETWEEN or kept[start - 1] in SKIN_COLOURS):
                start -= 1
            if SKIN_COLOURS.intersection(kept[start:]):
                rest = [one for one in kept[start:] if one not in SKIN_COLOURS]
                kept[start:] = []
                kept[-1:] = _agreed(kept[-1:], (rest or [word])[0])
                kept += rest
        if word.removesuffix("s") in ETHNIC_WORDS or word.endswith("-skinned"):
            dropped = True
            continue
        if dropped:
            kept[-1:] = _agreed(kept[-1:], word)
        kept.append(word)
        dropped = False
    return kept


def article(word: str) -> str:
    return "an" if word[0] in "aeiou" else "a"


def _agreed(before: list[str], word: str) -> list[str]:
    return [article(word) if one in _ARTICLES else one for one in before]

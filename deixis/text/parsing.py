"""Parsing a referring expression into a tree of noun phrases (Ran et al., section 3)."""

from dataclasses import dataclass, field
from itertools import groupby

from deixis.names.lists import listed
from deixis.text.tagging import in_noun_chunk, tag

# "To the left of" and "in the foreground" speak of where a thing is, and name no other thing.
PLACE_WORDS = frozenset(
    listed("""
        left, right, front, back, top, bottom, middle, center, centre, side, corner, end, edge,
        foreground, background, far, upper, lower, hand, picture, photo, image, frame, screen,
        camera
    """)
)
_PLACE_HEADS = PLACE_WORDS - {"hand", "screen", "camera"}
_NOMINAL_TAGS = ("JJ", "CD", "POS", "PRP$", "DT", "NN")


@dataclass
class Mention:
    """A noun phrase, and the words that relate it to an earlier one, its parent."""

    phrase: list[str]
    relation: list[str] = field(default_factory=list)
    parent: int = -1


def parse(words: list[str]) -> list[Mention]:
    """The subject, then each other noun phrase. With no noun, all the words are the subject."""
    mentions: list[Mention] = []
    between: list[str] = []
    for is_phrase, run in _runs(words):
        phrase = [word for word, _ in run]
        if not is_phrase or (mentions and _is_place(run)):
            between += phrase
            continue
        relation = between
        if not mentions:
            mentions.append(Mention(relation + phrase))
        elif relation == ["and"] and len(mentions) == 1:
            mentions[0].phrase += relation + phrase
        elif relation == ["and"]:
            mentions.append(Mention(phrase, list(mentions[-1].relation), mentions[-1].parent))
        else:
            mentions.append(Mention(phrase, relation, _parent(relation, len(mentions) - 1)))
        between = []
    if not mentions:
        return [Mention(list(words))]
    _attach_tail(mentions, between)
    return mentions


def _runs(words: list[str]) -> list[tuple[bool, list[tuple[str, str]]]]:
    """Alternating runs of tagged words inside and outside noun phrases."""
    tags = tag(words)
    inside = [
        (chunked or found.startswith(_NOMINAL_TAGS)) and found not in ("PRP", "CC", "VBG")
        for chunked, found in zip(in_noun_chunk(words, tags), tags, strict=True)
    ]
    for index in range(1, len(words) - 1):  # "a black and white cat" is one phrase
        if tags[index] == "CC" and tags[index - 1] == "JJ" and tags[index + 1] != "DT":
            inside[index] = True
    runs = groupby(zip(inside, words, tags, strict=True), key=lambda entry: entry[0])
    return [(is_phrase, [entry[1:] for entry in run]) for is_phrase, run in runs]


def _is_place(run: list[tuple[str, str]]) -> bool:
    content = {word for word, found in run if found not in ("DT", "PRP$")}
    return content <= PLACE_WORDS and (not content or bool(content & _PLACE_HEADS))


def _parent(relation: list[str], previous: int) -> int:
    """Relative clauses and "of" go on about the phrase before; all else is about the subject."""
    return previous if relation[0] in ("of", "that", "which", "who") else 0


def _attach_tail(mentions: list[Mention], tail: list[str]) -> None:
    """Give a home to the words after the last phrase: "on the left", "on it", "smiling"."""
    if _PLACE_HEADS.intersection(tail):
        mentions.append(Mention(tail, list(tail), 0))
    elif len(mentions) > 1:
        mentions[-1].relation += tail
    else:
        mentions[0].phrase += tail


def head_noun(phrase: list[str]) -> str:
    """What a phrase is about: the last noun of its first noun phrase. Empty if it has none."""
    for is_phrase, run in _runs(phrase):
        nouns = [word for word, found in run if found.startswith("NN") and word not in _PLACE_HEADS]
        if is_phrase and nouns:
            return nouns[-1]
    return ""

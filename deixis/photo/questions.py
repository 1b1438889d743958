"""Reading what a user typed: its words, its phrases, and what each phrase is a name of."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from deixis.errors import InputError
from deixis.names.lists import listed
from deixis.text.lexicon import Lexicon
from deixis.text.parsing import Mention, head_noun, parse
from deixis.text.tagging import is_english
from deixis.text.tokens import tokenize
from deixis.text.vocabulary import Vocabulary

MAX_WORDS, MAX_CHARACTERS = 100, 2000
# A phrase after one of these is a landmark, and not a part of the subject such as its shirt.
SPATIAL_WORDS = frozenset(
    listed("""
        by, near, nearest, next, beside, behind, under, below, beneath, underneath, above, over,
        closest, against, between
    """)
)
# These name no kind of thing that a detector could look for.
VAGUE_NOUNS = listed("""
    one, thing, object, item, animal, vehicle, food, fruit, vegetable, piece, part, half, slice,
    bunch, group, pile, stack, row, set, section, portion, area, spot, leftmost, rightmost, other,
    camera, viewer, photographer, ground, floor
""")


class Question(NamedTuple):
    words: list[str]
    mentions: list[Mention]
    categories: list[str | None]  # of each phrase, where it names one that the model knows
    novel: dict[int, str]  # by phrase: the subject's or a landmark's noun, if it names none


class QuestionReader:
    def __init__(self, vocabulary: Vocabulary, categories: Sequence[str]) -> None:
        self.vocabulary, self.lexicon = vocabulary, Lexicon.of_objects(categories)

    def read(self, expression: object) -> Question:
        if not isinstance(expression, str):
            raise InputError("The expression must be text.")
        if len(expression) > MAX_CHARACTERS or len(typed := tokenize(expression)) > MAX_WORDS:
            raise InputError(
                f"An expression's limit is {MAX_WORDS} words and {MAX_CHARACTERS:,} characters."
            )
        if not typed:
            raise InputError("The expression has no words. Say what to find, as in 'the left dog'.")
        words = list(map(self._spelt, typed))
        mentions = parse(words)
        categories, novel = [], {}
        for index, mention in enumerate(mentions):
            head = head_noun(mention.phrase)
            names = self.lexicon.find(mention.phrase)
            own = [name for name in names if head in mention.phrase[name.start : name.stop]]
            matters = index == 0 or SPATIAL_WORDS.intersection(mention.relation)
            if head and matters and not own and head.removesuffix("s") not in VAGUE_NOUNS:
                novel[index] = head
            categories.append(own[0].label if own else None)
        return Question(words, mentions, categories, novel)

    def category_of(self, label: str) -> str | None:
        """The known category that a user's label means, such as "couch" for "Sofa"."""
        words = tokenize(label)
        names = (name.label for name in self.lexicon.find(words) if name.stop == len(words))
        return next(names, None)

    def _spelt(self, word: str) -> str:
        """The commonest known word that one slip of the fingers makes into `word`."""
        ids = self.vocabulary.ids
        if (word,) in self.lexicon.forms or len(word) < 4 or not word.isalpha() or is_english(word):
            return word
        near = [one for one in (word, *_slips(word)) if one in ids]
        return min(near, key=ids.__getitem__, default=word)


def _slips(word: str) -> Iterator[str]:
    for cut in range(1, len(word) + 1):  # the first letter is seldom wrong
        before, after = word[:cut], word[cut:]
        yield from (before + after[1:], before + after[1:2] + after[:1] + after[2:])
        yield from (
            before + letter + rest for letter in ascii_lowercase for rest in (after, after[1:])
        )

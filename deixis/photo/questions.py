"""Reading what a user typed: its words, its phrases, and what each phrase is a name of."""

import difflib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from deixis.errors import InputError
from deixis.text.lexicon import Lexicon
from deixis.text.parsing import Mention, head_noun, parse
from deixis.text.tagging import is_english
from deixis.text.tokens import tokenize
from deixis.text.vocabulary import Vocabulary

MAX_WORDS, MAX_CHARACTERS = 100, 2000
# A phrase after one of these is a landmark, and not a part of the subject such as its shirt.
SPATIAL_WORDS = frozenset(
    "by near nearest next beside behind under below beneath underneath above over closest "
    "against between".split()
)


class Question(NamedTuple):
    words: list[str]
    mentions: list[Mention]
    categories: list[str | None]  # of each phrase, where it names one that the model knows
    novel: dict[int, str]  # the nouns that the model has not learnt, by phrase


class QuestionReader:
    """`subjects` are the nouns that the model has learnt to find, such as "shirt" for a person."""

    def __init__(
        self, vocabulary: Vocabulary, categories: Sequence[str], subjects: Collection[str]
    ) -> None:
        self.vocabulary, self.subjects = vocabulary, set(subjects)
        self.lexicon = Lexicon.of_objects(categories)

    def read(self, expression: object) -> Question:
        if not isinstance(expression, str):
            raise InputError("The expression must be text.")
        if len(expression) > MAX_CHARACTERS or len(typed := tokenize(expression)) > MAX_WORDS:
            raise InputError(
                f"The limit of an expression is {MAX_WORDS} words and {MAX_CHARACTERS:,} characters."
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
            is_landmark = bool(SPATIAL_WORDS.intersection(mention.relation))
            learnt = head in self.subjects
            if head and not own and not learnt and (index == 0 or is_landmark):
                novel[index] = head
            categories.append(own[0].label if own else None)
        return Question(words, mentions, categories, novel)

    def category_of(self, label: str) -> str | None:
        """The known category that a user's label means, such as "couch" for "Sofa"."""
        words = tokenize(label)
        return next(
            (name.label for name in self.lexicon.find(words) if name.stop == len(words)), None
        )

    def _spelt(self, word: str) -> str:
        """The known word that a slip of the fingers meant."""
        if word in self.vocabulary.ids or len(word) < 4 or not word.isalpha() or is_english(word):
            return word
        near = [
            known for known in self.vocabulary.words if known[0] == word[0] and is_english(known)
        ]
        return (difflib.get_close_matches(word, near, n=1, cutoff=0.8) or [word])[0]

"""Words and their ids."""

from collections import Counter
from collections.abc import Iterable, Sequence

PAD, UNKNOWN, START, STOP = range(4)
SPECIAL_WORDS = ("<pad>", "<unknown>", "<start>", "<stop>")


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([*SPECIAL_WORDS, *words]))
        self.ids = {word: index for index, word in enumerate(self.words)}

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]], min_count: int = 1) -> "Vocabulary":
        """The words that occur at least `min_count` times, commonest first."""
        counts = Counter(word for sentence in sentences for word in sentence)
        ranked = sorted(counts, key=lambda word: (-counts[word], word))
        return cls(word for word in ranked if counts[word] >= min_count)

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[index] for index in ids if index >= len(SPECIAL_WORDS)]

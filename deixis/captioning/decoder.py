"""What every sentence generator shares: its loss, and decoding by beam search."""

from typing import Any

from torch import Tensor, nn

from deixis.captioning.dropout import Dropout
from deixis.captioning.inputs import MAX_WORDS, CaptionSpec
from deixis.captioning.search import State, beam_search
from deixis.text.teacher_forcing import log_likelihoods, shifted


class Decoder(nn.Module):
    """A subclass says how to `start` from a batch and how to `advance` over words.

    Args:
        length_power: a finished sentence's log-probability is divided by its length to this power.
    """

    min_words = 1

    def __init__(
        self,
        spec: CaptionSpec,
        dim: int = 256,
        dropout: float = 0.3,
        beam: int = 3,
        length_power: float = 0.7,
    ) -> None:
        super().__init__()
        if beam < 1:
            raise ValueError("beam must be 1 or more")
        self.vocabulary, self.dim = spec.vocabulary, dim
        self.beam, self.length_power = beam, length_power
        self.embedding = nn.Embedding(len(spec.vocabulary), dim)
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(dim, len(spec.vocabulary))

    def start(self, batch: Any) -> tuple[State, State]:
        """What is read at every step, and the first recurrent state. Each tensor is (B, ...)."""
        raise NotImplementedError

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        """From (B, T, D) embedded words: the (B, T, D) inputs of the softmax, and the new state."""
        raise NotImplementedError

    def loss(self, batch: Any) -> Tensor:
        inputs, targets = shifted(batch.words)
        outputs, _ = self.advance(self.dropout(self.embedding(inputs)), *self.start(batch))
        return -log_likelihoods(self.dropout(outputs), targets, self.output).mean()

    def step(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        """(B, V) log-probabilities of what follows the (B,) words."""
        outputs, hidden = self.advance(self.embedding(words)[:, None], memory, hidden)
        return self.output(outputs[:, 0]).float().log_softmax(-1), hidden

    def search(self, memory: State, hidden: State) -> list[list[int]]:
        limits = self.min_words, MAX_WORDS
        return beam_search(self.step, memory, hidden, self.beam, limits, self.length_power)

    def forward(self, batch: Any) -> list[list[str]]:
        return [self.vocabulary.decode(ids) for ids in self.search(*self.start(batch))]

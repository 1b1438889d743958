"""The generator of Kinghorn et al., section 3.4: keywords are translated into a sentence."""

from typing import Any

import torch
from torch import Tensor, nn

from deixis.captioning.attention import AdditiveAttention
from deixis.captioning.decoder import Decoder
from deixis.captioning.inputs import CaptionBatch, CaptionSpec
from deixis.captioning.search import State
from deixis.text.vocabulary import PAD


class Seq2Seq(Decoder):
    """A GRU reads the keywords into one fixed vector, which a second GRU sees at every word.

    With `attention`, each word is also chosen from a weighted sum of the reader's states. The sum
    joins after the recurrence, so that a known sentence still takes one pass of the GRU.
    """

    def __init__(self, spec: CaptionSpec, attention: bool = False, **options: Any) -> None:
        super().__init__(spec, **options)
        dim = self.dim
        self.keywords = nn.Embedding(len(spec.keywords), dim, padding_idx=PAD)
        self.reader = nn.GRU(dim, dim, batch_first=True)
        self.first_state, self.at_each_word = nn.Linear(dim, dim), nn.Linear(dim, dim)
        self.writer = nn.GRU(dim, dim, batch_first=True)
        self.attention = AdditiveAttention(dim) if attention else None
        self.mix = nn.Linear(2 * dim, dim)

    def read(self, batch: CaptionBatch) -> tuple[Tensor, Tensor, Tensor]:
        """The (B, D) fixed vector, the (B, K, D) states, and the (B, K) mask of real keywords."""
        present = batch.keywords != PAD
        embedded = self.dropout(self.keywords(batch.keywords))
        states = self.reader(embedded)[0] + embedded
        summary = (states * present[..., None]).sum(1) * present.sum(1, keepdim=True).rsqrt()
        return self.dropout(summary), states, present

    def start(self, batch: CaptionBatch) -> tuple[State, State]:
        summary, states, present = self.read(batch)
        memory: State = (self.at_each_word(summary)[:, None],)
        if self.attention:
            memory += (states, self.attention.key(states)[:, None], ~present[:, None])
        return memory, (self.first_state(summary).tanh(),)

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        outputs, last = self.writer(words + memory[0], hidden[0][None].to(words.dtype))
        context = memory[0].expand_as(outputs)
        if self.attention:
            states, keys, padding = memory[1:]
            weights = self.attention(outputs, keys).masked_fill(padding, -torch.inf).softmax(-1)
            context = context + weights @ states
        return outputs + self.mix(torch.cat([outputs, context], -1)).tanh(), (last[0],)

"""The decoders that see the whole photo and no regions: the baselines of Kinghorn et al."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.captioning.attention import AdditiveAttention
from deixis.captioning.decoder import Decoder
from deixis.captioning.inputs import CaptionBatch, CaptionSpec
from deixis.captioning.search import State
from deixis.text.teacher_forcing import log_likelihoods, shifted
from deixis.text.vocabulary import PAD


class PhotoDecoder(Decoder):
    def __init__(self, spec: CaptionSpec, **options: Any) -> None:
        super().__init__(spec, **options)
        self.projection = nn.Linear(spec.feature_size, self.dim)

    def see(self, batch: CaptionBatch) -> Tensor:
        """(B, C, D) cells of the photo, at a scale that saturates no gate."""
        features = F.layer_norm(batch.features, batch.features.shape[1:])
        return F.layer_norm(self.projection(self.dropout(features)), (self.dim,))


class NeuralTalk(PhotoDecoder):
    """Karpathy and Fei-Fei 2015: a plain ReLU network, biased by the photo at its first step."""

    def __init__(self, spec: CaptionSpec, **options: Any) -> None:
        super().__init__(spec, **options)
        self.rnn = nn.RNN(self.dim, self.dim, nonlinearity="relu", batch_first=True)

    def start(self, batch: CaptionBatch) -> tuple[State, State]:
        """The bias rides in the state, and is zero after the first word."""
        bias = self.see(batch)[:, 0]
        return (), (torch.zeros_like(bias), bias)

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        state, bias = hidden
        biased = words + F.pad(bias[:, None], (0, 0, 0, words.shape[1] - 1))
        outputs, last = self.rnn(biased, state[None].to(biased.dtype))
        return outputs, (last[0], torch.zeros_like(bias))


class Nic(PhotoDecoder):
    """Vinyals et al. 2015: an LSTM that reads the photo once, as if it were the first word."""

    def __init__(self, spec: CaptionSpec, **options: Any) -> None:
        super().__init__(spec, **options)
        self.lstm = nn.LSTM(self.dim, self.dim, batch_first=True)

    def start(self, batch: CaptionBatch) -> tuple[State, State]:
        _, (state, cell) = self.lstm(self.see(batch))
        return (), (state[0], cell[0])

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        outputs, (state, cell) = self.lstm(words, (hidden[0][None], hidden[1][None]))
        return outputs, (state[0], cell[0])


class AttendingDecoder(PhotoDecoder):
    """An LSTM that reads a word and a view of the photo's cells at each step."""

    def __init__(self, spec: CaptionSpec, **options: Any) -> None:
        super().__init__(spec, **options)
        self.first_state = nn.Linear(self.dim, 2 * self.dim)
        self.cell = nn.LSTMCell(2 * self.dim, self.dim)
        self.attention = AdditiveAttention(self.dim)

    def start(self, batch: CaptionBatch) -> tuple[State, State]:
        cells = self.see(batch).relu()
        hidden = self.first_state(cells.mean(1)).tanh().chunk(2, -1)
        return (cells, self.attention.key(cells)[:, None]), hidden


class ShowAttendTell(AttendingDecoder):
    """Xu et al. 2015: gated soft attention feeds the LSTM, and should reach each cell once."""

    def __init__(self, spec: CaptionSpec, coverage_weight: float = 1.0, **options: Any) -> None:
        super().__init__(spec, **options)
        self.coverage_weight = coverage_weight
        self.gate = nn.Linear(self.dim, 1)
        self.deep_output = nn.Linear(2 * self.dim, self.dim)

    def attend(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State, Tensor]:
        """As `advance`, with the (B, T, C) attention weights."""
        cells, keys = memory
        outputs, weights = [], []
        for word in words.unbind(1):
            weights.append(self.attention(hidden[0][:, None], keys).softmax(-1))
            context = self.gate(hidden[0]).sigmoid() * (weights[-1] @ cells)[:, 0]
            hidden = self.cell(torch.cat([word, context], -1), hidden)
            outputs.append(torch.cat([hidden[0], context], -1))
        deep = words + self.deep_output(torch.stack(outputs, 1))
        return deep.tanh(), hidden, torch.cat(weights, 1)

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        return self.attend(words, memory, hidden)[:2]

    def loss(self, batch: CaptionBatch) -> Tensor:
        """With the doubly stochastic penalty, as a mean over the cells."""
        inputs, targets = shifted(batch.words)
        outputs, _, weights = self.attend(self.dropout(self.embedding(inputs)), *self.start(batch))
        coverage = (weights * (targets != PAD)[..., None]).sum(1)
        surprise = -log_likelihoods(self.dropout(outputs), targets, self.output).mean()
        return surprise + self.coverage_weight * (1 - coverage).square().mean()


class AdaptiveAttention(AttendingDecoder):
    """Lu et al. 2017: a sentinel, read from the LSTM's memory, competes with the photo's cells."""

    def __init__(self, spec: CaptionSpec, **options: Any) -> None:
        super().__init__(spec, **options)
        self.sentinel_gate = nn.Linear(3 * self.dim, self.dim)
        self.sentinel_key = nn.Linear(self.dim, self.attention.key.out_features)

    def advance(self, words: Tensor, memory: State, hidden: State) -> tuple[Tensor, State]:
        cells, keys = memory
        whole, history = cells.mean(1), []
        for word in words.unbind(1):
            inputs = torch.cat([word, whole], -1)
            gate = self.sentinel_gate(torch.cat([inputs, hidden[0]], -1)).sigmoid()
            hidden = self.cell(inputs, hidden)
            history.append((hidden[0], gate * hidden[1].tanh()))
        states, sentinels = (torch.stack(steps, 1) for steps in zip(*history, strict=True))
        own = self.attention(states, self.sentinel_key(sentinels)[:, :, None])
        weights = torch.cat([self.attention(states, keys), own], -1).softmax(-1)
        return states + weights[..., :-1] @ cells + weights[..., -1:] * sentinels, hidden

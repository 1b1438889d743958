"""The baseline of Mao et al. 2016: the region under which the expression is likeliest."""

from typing import Literal, get_args

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.errors import require_choice
from deixis.referring.encoders import VisualEncoder, word_table
from deixis.referring.inputs import ReferringBatch, ReferringSpec
from deixis.text.teacher_forcing import log_likelihoods, shifted

Objective = Literal["likelihood", "mmi"]

REGION_GAIN, BOX_GAIN = 3.0, 4.0  # bring what tells regions apart to the scale of the words
LOOK_ALIKE_BONUS = 0.3  # added to a uniform draw


class MaoModel(nn.Module):
    """An LSTM language model that sees the region, the whole photo and the box at every step."""

    def __init__(
        self,
        spec: ReferringSpec,
        dim: int = 128,
        objective: Objective = "mmi",
        negatives: int = 3,
        mmi_weight: float = 20.0,
        dropout: float = 0.2,
        feature_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        require_choice("objective", objective, get_args(Objective))
        self.negatives = negatives if objective == "mmi" else 0
        self.mmi_weight = mmi_weight
        self.words = nn.Embedding.from_pretrained(word_table(spec, dim, scale=0.5), freeze=False)
        self.visual = VisualEncoder(spec, feature_dropout)
        self.condition = nn.Linear(2 * self.visual.size + 5, dim)
        self.lstm = nn.LSTM(2 * dim, dim, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(dim, len(spec.vocabulary))

    def forward(self, batch: ReferringBatch) -> Tensor:
        """(B, 1) likeliest region."""
        return self.region_scores(batch).argmax(1, keepdim=True)

    def region_scores(self, batch: ReferringBatch, among: Tensor | None = None) -> Tensor:
        """(B, R) log p(expression | region), and -inf outside the (B, R) mask `among`."""
        among = batch.present if among is None else among
        rows, columns = among.nonzero(as_tuple=True)  # (N,) each
        regions = self.visual(batch.features[rows, columns]) * REGION_GAIN
        boxes = (batch.boxes[rows, columns] - 0.5) * BOX_GAIN
        photos = self.visual(batch.context)[rows]
        condition = self.condition(torch.cat([regions, photos, boxes], -1))
        inputs, targets = shifted(batch.words)
        words = self.dropout(self.words(inputs))[rows]  # (N, T + 1, D)
        states, _ = self.lstm(torch.cat([words, condition[:, None].expand_as(words)], -1))
        # The regions of an example share a dropout mask, or its noise would decide among them.
        keep = self.dropout(states.new_ones(len(inputs), *states.shape[1:]))
        scores = log_likelihoods(states * keep[rows], targets[rows], self.output)
        return scores.new_full(among.shape, -torch.inf).index_put((rows, columns), scores)

    def loss(self, batch: ReferringBatch) -> Tensor:
        """Negative log-likelihood; for MMI, plus a softmax over the target and some rivals."""
        target = batch.target[:, None]
        scores = self.region_scores(batch, self._with_rivals(batch))
        mmi = F.cross_entropy(scores, batch.target)
        return self.mmi_weight * mmi - scores.gather(1, target).mean()

    def _with_rivals(self, batch: ReferringBatch) -> Tensor:
        """(B, R) mask of the target and random other regions, likelier of its own category."""
        target = batch.target[:, None]
        alike = batch.categories == batch.categories.gather(1, target)
        draws = torch.rand(alike.shape, device=alike.device)
        priority = (draws + LOOK_ALIKE_BONUS * alike) * batch.present
        count = min(1 + self.negatives, priority.shape[1])
        chosen = priority.scatter(1, target, torch.inf).topk(count).indices
        return torch.zeros_like(alike).scatter(1, chosen, True) & batch.present

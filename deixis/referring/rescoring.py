"""Letting the pixels decide among the few regions that the words and boxes leave open."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.referring.inference import EXCLUDED
from deixis.text.parsing import Mention

EVIDENCE_SIZE = 4  # the detector's log-confidence, then a likeness to each of `sentences`
NEUTRAL = "a photo of an object."  # takes out how like any sentence a crop is
REACH = 7.0  # nats behind the leader, past which pixels seldom overturn the answer
CONFIDENCE_WEIGHT = 8.0
LIKENESS_SCALE = 50.0


def sentences(words: list[str], mentions: list[Mention]) -> list[str]:
    """What each crop is compared with: the expression, its subject, and nothing in particular."""
    return [" ".join(words), " ".join(mentions[0].phrase), NEUTRAL]


class Rescoring(nn.Module):
    """A weighted sum of the graph's (B, R) log-probabilities and (B, R, EVIDENCE_SIZE) evidence."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.weights = nn.Parameter(torch.tensor([1.0, 1.0, 0.3, -0.3]))

    def forward(self, log_probs: Tensor, evidence: Tensor) -> Tensor:
        """(B, R) logits."""
        listed = self.shortlist(log_probs, evidence)
        return self._sum(log_probs, evidence).masked_fill(~listed, EXCLUDED)

    def shortlist(self, log_probs: Tensor, evidence: Tensor) -> Tensor:
        """(B, R) mask of the regions whose pixels are worth a look. It reads no likeness."""
        prior = _prior(log_probs, evidence)
        top = prior.topk(min(self.size, prior.shape[1])).values
        return prior >= torch.maximum(top[:, -1:], top[:, :1] - REACH)

    def losses(self, log_probs: Tensor, evidence: Tensor, target: Tensor) -> Tensor:
        """(B,), over the shortlist and the target."""
        among = self.shortlist(log_probs, evidence).scatter(1, target[:, None], True)
        logits = self._sum(log_probs, evidence).masked_fill(~among, EXCLUDED)
        return F.cross_entropy(logits, target, reduction="none")

    @staticmethod
    def has_pixels(evidence: Tensor) -> Tensor:
        return (evidence[..., 1:] != 0).flatten(1).any(1)

    def _sum(self, log_probs: Tensor, evidence: Tensor) -> Tensor:
        prior = _prior(log_probs, evidence).clamp(min=-50)
        terms = torch.cat([prior[..., None], LIKENESS_SCALE * evidence[..., 1:]], -1)
        return (terms * self.weights).sum(-1)


def _prior(log_probs: Tensor, evidence: Tensor) -> Tensor:
    return log_probs + CONFIDENCE_WEIGHT * evidence[..., 0]

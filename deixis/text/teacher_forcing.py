"""Scoring known sentences under a language model."""

from torch import Tensor, nn
from torch.nn import functional as F

from deixis.text.vocabulary import PAD, START, STOP


def shifted(words: Tensor) -> tuple[Tensor, Tensor]:
    """From (B, T) padded words: the (B, T + 1) inputs after START, and the targets up to STOP."""
    lengths = (words != PAD).sum(1, keepdim=True)
    return F.pad(words, (1, 0), value=START), F.pad(words, (0, 1)).scatter(1, lengths, STOP)


def log_likelihoods(states: Tensor, targets: Tensor, output: nn.Module) -> Tensor:
    """(B,) log-probability of each sentence. The softmax is computed for no padded step.

    Args:
        states: (B, T, H) states that predict the (B, T) targets.
        output: from states to logits over the vocabulary.
    """
    real = (targets != PAD).flatten().nonzero()[:, 0]
    logits = output(states.flatten(0, 1).index_select(0, real))
    surprise = F.cross_entropy(logits, targets.flatten()[real], reduction="none")
    return surprise.new_zeros(len(targets)).index_add(0, real // targets.shape[1], -surprise)

"""The graph model of Ran et al.: phrases aligned with regions, relations with pairs of boxes."""

from typing import Literal, get_args

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.errors import require_choice
from deixis.referring.encoders import VisualEncoder, drop_words, word_table
from deixis.referring.inference import EXCLUDED, best_alignment, subtree_scores
from deixis.referring.inputs import ReferringBatch, ReferringSpec
from deixis.referring.scores import global_scores, local_scores
from deixis.text.vocabulary import PAD

LatentEdges = Literal["sample", "max", "marginal"]

INITIAL_DEVIATION = 0.3
CENTRAL_BOX = (0.25, 0.25, 0.75, 0.75, 0.25)


class GraphModel(nn.Module):
    """Scores are computed in float32 at any precision: their squared norms cancel in half."""

    def __init__(
        self,
        spec: ReferringSpec,
        dim: int = 300,
        global_score: bool = True,
        latent: LatentEdges = "sample",
        margin: float = 1.0,
        word_dropout: float = 0.0,
        feature_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        require_choice("latent", latent, get_args(LatentEdges))
        self.latent, self.margin, self.global_score = latent, margin, global_score
        self.word_dropout = word_dropout
        self.words = nn.Parameter(word_table(spec, dim, scale=1.0))
        self.visual = VisualEncoder(spec, feature_dropout, length=3.0)
        self.region_projection = nn.Linear(self.visual.size + 5, dim)
        self.local_theta = nn.Parameter(torch.randn(dim) * INITIAL_DEVIATION)
        if global_score:
            self.pair_projection = nn.Parameter(torch.randn(dim, 11) * INITIAL_DEVIATION)
            self.global_theta = nn.Parameter(torch.randn(dim) * INITIAL_DEVIATION)

    def forward(self, batch: ReferringBatch) -> Tensor:
        """(B, P) region of each phrase in the best graph (Eq. 1). Phrase 0 is the subject."""
        visual = self.visual(batch.features)
        with torch.autocast(visual.device.type, enabled=False):
            local, relations = self.local(batch, visual)
            if not self.global_score:
                return local.argmax(-1)
            return best_alignment(local, self.pairwise(batch, relations), batch.parents)

    def loss(self, batch: ReferringBatch) -> Tensor:
        """Eq. 12, a hinge between the right subject and the best wrong one, or its likelihood."""
        visual = self.visual(batch.features)
        with torch.autocast(visual.device.type, enabled=False):
            scores = self.subject_scores(batch, visual)
            if self.latent == "marginal":
                return F.cross_entropy(scores, batch.target)
            right = batch.target[:, None]
            margins = torch.full_like(scores, self.margin).scatter_(1, right, 0.0)
            return ((scores + margins).amax(1, keepdim=True) - scores.gather(1, right)).mean()

    def subject_scores(self, batch: ReferringBatch, visual: Tensor) -> Tensor:
        """(B, R) score with the subject on each region, up to a constant for each example."""
        local, relations = self.local(batch, visual)
        if not self.global_score:
            return local[:, 0]
        if self.latent == "sample":
            return local[:, 0] + self._sampled_relations(batch, local[:, 1:].detach(), relations)
        combine = torch.amax if self.latent == "max" else torch.logsumexp
        return subtree_scores(local, self.pairwise(batch, relations), batch.parents, combine)[:, 0]

    def local(self, batch: ReferringBatch, visual: Tensor) -> tuple[Tensor, Tensor]:
        """(B, P, R) local scores, and the (B, P - 1, D) relations."""
        bags = batch.mentions.flatten(0, 2)
        if self.training:
            bags = drop_words(bags, self.word_dropout)
        means = F.embedding_bag(bags, self.words, padding_idx=PAD)
        phrases, relations = means.unflatten(0, batch.mentions.shape[:3]).unbind(2)
        regions = self.region_projection(torch.cat([visual.float(), batch.boxes], -1))  # Eq. 5
        scores = local_scores(phrases, regions, self.local_theta)
        return torch.where(batch.present[:, None], scores, EXCLUDED), relations[:, 1:]

    def pairwise(self, batch: ReferringBatch, relations: Tensor) -> Tensor:
        """(B, P - 1, R, R) global scores."""
        boxes = batch.boxes[:, None]
        return global_scores(relations, boxes, boxes, self.pair_projection, self.global_theta)

    def _sampled_relations(self, batch: ReferringBatch, local: Tensor, relations: Tensor) -> Tensor:
        """(B, R) global scores at the subject, with each other phrase's region drawn from the
        softmax of its local scores (section 3.2). The rest of the graph cancels in the hinge."""
        drawn = (local - torch.empty_like(local).exponential_().log()).argmax(-1)  # Gumbel-max
        children = batch.boxes.gather(1, drawn[..., None].expand(-1, -1, 5))  # (B, P - 1, 5)
        pairs = batch.boxes[:, None], children[:, :, None]
        scores = global_scores(relations, *pairs, self.pair_projection, self.global_theta)[..., 0]
        return (scores * (batch.parents[:, 1:, None] == 0)).sum(1)

    @torch.no_grad()
    def word_scores(self) -> Tensor:
        """(categories, V) local score of each word with a one-hot category in a central box.

        Only differences between regions are ever trained, so each word's mean is taken off.
        """
        categories = torch.eye(self.visual.size, device=self.words.device)
        boxes = categories.new_tensor(CENTRAL_BOX).expand(len(categories), -1)
        regions = self.region_projection(torch.cat([categories, boxes], -1))
        scores = local_scores(self.words[None], regions[None], self.local_theta)[0].T
        return scores - scores.mean(0)

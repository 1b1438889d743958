"""The strongest referring model: Ran et al.'s graph, with learnt attention and richer geometry."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.referring.encoders import drop_words, word_table
from deixis.referring.geometry import PAIR_SIZE, PLACE_SIZE, mirrored, pair_features, place_features
from deixis.referring.inference import EXCLUDED, align_below, subtree_scores
from deixis.referring.inputs import ReferringBatch, ReferringSpec
from deixis.referring.rescoring import Rescoring
from deixis.text.vocabulary import PAD

PAIR_DIM = 48
# Annotators chose large objects, so size alone could outvote the noun. A category this many nats
# behind the likeliest one in the photo is never the subject.
KIND_REACH = 5.0


class Graph(NamedTuple):
    """With one phrase more than the parse has: the last, which attention alone finds."""

    scores: Tensor  # (B, P + 1, R) of each phrase on each region, with all below it
    pairwise: Tensor  # (B, P, R, R)
    parents: Tensor  # (B, P + 1)
    kinds: Tensor  # (B, categories + 1) logits of the subject's category

    @property
    def subject(self) -> Tensor:
        """(B, R) log-probabilities."""
        return self.scores[:, 0].log_softmax(-1)


class AttentiveModel(nn.Module):
    """A BiGRU reads the expression. The subject attends over all of it, and each other phrase
    and relation over its own words. Latent edges are summed out.

    Examples with pixels train `rescoring` alone, which so learns how far the rest can be trusted.
    """

    mirror_words: Tensor

    def __init__(
        self,
        spec: ReferringSpec,
        dim: int = 128,
        dropout: float = 0.3,
        word_dropout: float = 0.1,
        mirror: float = 0.5,
        kind_weight: float = 0.5,
        unknown_rate: float = 0.03,
        shortlist: int = 4,
    ) -> None:
        super().__init__()
        self.word_dropout, self.mirror, self.kind_weight = word_dropout, mirror, kind_weight
        self.unknown_rate = unknown_rate  # of hidden categories, so that it can place novel things
        self.words = nn.Embedding.from_pretrained(word_table(spec, dim, scale=0.5), freeze=False)
        self.reader = nn.GRU(dim, dim // 2, batch_first=True)
        self.back_reader = nn.GRU(dim, dim // 2, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.attention = nn.Linear(dim, 4)  # subject, place, other phrases, relations
        self.kind = nn.Linear(dim, len(spec.categories) + 1)
        self.category = nn.Embedding(len(spec.categories) + 1, 16)
        self.place = _layers(PLACE_SIZE + 16, dim, dim)
        self.pair = _layers(PAIR_SIZE, PAIR_DIM, PAIR_DIM)
        self.subject_place, self.other_place = nn.Linear(2 * dim, dim), nn.Linear(dim, dim)
        self.relation = _layers(2 * dim, dim, PAIR_DIM)
        self.rescoring = Rescoring(shortlist)
        self.register_buffer("mirror_words", _mirror_words(spec), persistent=False)

    def forward(self, batch: ReferringBatch) -> Tensor:
        """(B, P) region of each phrase. Phrase 0 is the subject."""
        graph = self.graph(batch)
        return self.align(graph, self.rescoring(graph.subject, batch.evidence).argmax(-1))

    def align(self, graph: Graph, subjects: Tensor) -> Tensor:
        return align_below(subjects, graph.scores, graph.pairwise, graph.parents)[:, :-1]

    def loss(self, batch: ReferringBatch) -> Tensor:
        kinds = batch.categories.gather(1, batch.target[:, None])[:, 0]
        graph = self.graph(self._augmented(batch) if self.training else batch)
        own = F.nll_loss(graph.subject, batch.target, reduction="none")
        own = own + self.kind_weight * F.cross_entropy(graph.kinds, kinds, reduction="none")
        rescored = self.rescoring.losses(graph.subject.detach(), batch.evidence, batch.target)
        return torch.where(self.rescoring.has_pixels(batch.evidence), rescored, own).mean()

    def graph(self, batch: ReferringBatch, allowed: Tensor | None = None) -> Graph:
        """`allowed` is a (B, P, R) mask of the regions that each phrase may take."""
        subject, place, phrases, relations = self._read(batch)
        categories = batch.categories.clamp(min=0)
        places = torch.cat(
            [place_features(batch.boxes, batch.categories), self.category(categories)], -1
        )
        kinds = self.kind(torch.cat([subject, phrases], 1)).float()  # (B, P + 1, categories + 1)
        wanted = torch.cat(
            [self.subject_place(torch.cat([subject, place], -1)), self.other_place(phrases)], 1
        )
        local = kinds.gather(2, categories[:, None].expand(-1, kinds.shape[1], -1))
        local = local + wanted @ self.place(places).mT / wanted.shape[-1] ** 0.5
        local = local.masked_fill(~batch.present[:, None], EXCLUDED)
        if allowed is not None:
            local = local.masked_fill(~F.pad(allowed, (0, 0, 0, 1), value=True), EXCLUDED)
        if not self.training:
            own = kinds[:, 0].gather(1, categories).masked_fill(local[:, 0] <= EXCLUDED, EXCLUDED)
            local[:, 0].masked_fill_(own < own.amax(1, keepdim=True) - KIND_REACH, EXCLUDED)
        pairs = self.pair(pair_features(batch.boxes, batch.categories))
        pairwise = self.relation(torch.cat([relations, phrases], -1)) @ pairs.flatten(1, 2).mT
        pairwise = pairwise.unflatten(-1, pairs.shape[1:3]).float() / PAIR_DIM**0.5
        parents = F.pad(batch.parents, (0, 1))
        scores = subtree_scores(local, pairwise, parents, torch.logsumexp)
        return Graph(scores, pairwise, parents, kinds[:, 0])

    def _read(self, batch: ReferringBatch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """(B, 1, D) subject and place, and (B, P, D) other phrases and their relations."""
        real = batch.words != PAD
        words = drop_words(batch.words, self.word_dropout) if self.training else batch.words
        embedded = self.dropout(self.words(words))
        steps = torch.arange(words.shape[1], device=words.device)
        lasts = real.sum(1, keepdim=True) - 1
        flip = ((lasts - steps) % len(steps))[..., None]  # padding stays last
        backward = self.back_reader(embedded.take_along_dim(flip, 1))[0].take_along_dim(flip, 1)
        states = torch.cat([self.reader(embedded)[0], backward], -1)
        energies, values = self.attention(states).mT.float(), self.dropout(states + embedded)

        def pooled(head: int, among: Tensor) -> Tensor:
            masked = energies[:, head, None].masked_fill(~(among & real[:, None]), EXCLUDED)
            return (masked.softmax(-1) * real[:, None]) @ values

        inside = (batch.mentions[:, 1:, :, :, None] == batch.words[:, None, None, None]).any(3)
        inside = F.pad(inside, (0, 0, 0, 0, 0, 1), value=True)  # (B, P, 2, T)
        whole, (phrases, relations) = real[:, None], inside.unbind(2)
        return pooled(0, whole), pooled(1, whole), pooled(2, phrases), pooled(3, relations)

    def _augmented(self, batch: ReferringBatch) -> ReferringBatch:
        """Mirror some scenes along with their words, and hide some categories."""
        flip, hide = torch.rand(2, len(batch.ids), 1, device=batch.words.device)
        flip, own = flip < self.mirror, batch.categories.gather(1, batch.target[:, None])
        hidden = (hide < self.unknown_rate) & (batch.categories == own)
        return batch._replace(
            words=torch.where(flip, self.mirror_words[batch.words], batch.words),
            mentions=torch.where(
                flip[..., None, None], self.mirror_words[batch.mentions], batch.mentions
            ),
            boxes=torch.where(flip[..., None], mirrored(batch.boxes), batch.boxes),
            categories=batch.categories.masked_fill(hidden, self.category.num_embeddings - 1),
        )


def _layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _mirror_words(spec: ReferringSpec) -> Tensor:
    """(V,) the word that says the same of a mirrored scene."""
    ids = spec.vocabulary.ids
    swapped = [
        word.replace("left", "right") if "left" in word else word.replace("right", "left")
        for word in spec.vocabulary.words
    ]
    return torch.tensor([ids.get(word, index) for index, word in enumerate(swapped)])

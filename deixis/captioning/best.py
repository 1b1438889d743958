"""The strongest captioner: the attending generator, with the photo's gist and a consensus."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.captioning.consensus import most_typical, rarities
from deixis.captioning.inputs import MAX_WORDS, CaptionBatch, CaptionSpec
from deixis.captioning.neighbours import Neighbours, corpus_keywords
from deixis.captioning.search import sample
from deixis.captioning.seq2seq import Seq2Seq
from deixis.names.objects import COCO_OBJECTS
from deixis.padding import pad, unpadded
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import PAUSES

TRUST_AFTER_A_FAULT = 0.7
LITTLE_WORDS = 12  # ids up to here are the commonest words, such as "a" and "of"
SAMPLED_AT_ONCE = 16  # examples, so that their samples' softmax stays in the processor's cache


class ConsensusCaptioner(Seq2Seq):
    """Says the sentence that agrees best with the model's own samples.

    It trains on text alone and still sees the photo. `topics` are clusters of captions in an
    image-text encoder's space. The gist of a caption or of a photo is the mean of its nearest
    topics, so both arrive as the same kind of vector.

    Args:
        topics: their number. With 0, only the keywords are read.
        samples: sentences drawn for the consensus, beside the beam's.
        neighbours: training captions with like keywords that join them.
    """

    topic_vectors: Tensor  # (topics, F)
    rarity: Tensor
    corpus_words: Tensor  # (N, T), kept only for `neighbours`
    corpus_keywords: Tensor  # (N, K)
    prompts: Tensor  # kept so that describing a photo needs no text tower

    def __init__(
        self,
        spec: CaptionSpec,
        topics: int = 0,
        nearest_topics: int = 6,
        samples: int = 48,
        temperature: float = 0.7,
        neighbours: int = 0,
        **options: Any,
    ) -> None:
        super().__init__(spec, attention=True, **options)
        self.nearest_topics, self.samples, self.temperature = nearest_topics, samples, temperature
        self.pauses = {spec.vocabulary.ids.get(mark) for mark in PAUSES}
        self.keyword_vocabulary = spec.keywords
        self.lexicon = Lexicon.of_objects(
            name for name in COCO_OBJECTS if name in spec.keywords.ids
        )
        corpus = [spec.vocabulary.encode(pair.words) for pair in spec.corpus]
        self.register_buffer("rarity", torch.tensor(rarities(list(map(self._spoken, corpus)))))
        self.register_buffer("topic_vectors", _cluster(spec, topics if spec.feature_size else 0))
        self.register_buffer("prompts", torch.empty(0) if spec.prompts is None else spec.prompts)
        self.gist = nn.Linear(spec.feature_size, 2 * self.dim) if len(self.topic_vectors) else None
        self.neighbour_count = neighbours
        if neighbours:
            words = pad([np.array(ids, np.int32) for ids in corpus]) if corpus else torch.empty(0)
            keywords = corpus_keywords(spec) if corpus else torch.empty(0)
            self.register_buffer("corpus_words", words)
            self.register_buffer("corpus_keywords", keywords)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.corpus_keywords, len(self.keyword_vocabulary))

    def read(self, batch: CaptionBatch) -> tuple[Tensor, Tensor, Tensor]:
        summary, states, present = super().read(batch)
        if self.gist is None:
            return summary, states, present
        whole, key = self.gist(self.dropout(self._gist(batch.features[:, 0]))).chunk(2, -1)
        states = torch.cat([states, key[:, None]], 1)
        return summary + whole, states, F.pad(present, (0, 1), value=True)

    def forward(self, batch: CaptionBatch) -> list[list[str]]:
        memory, hidden = self.start(batch)
        pools = [[sentence] for sentence in self.search(memory, hidden)]
        for start in range(0, len(pools) if self.samples else 0, SAMPLED_AT_ONCE):
            rows = slice(start, start + SAMPLED_AT_ONCE)
            own_memory, own_hidden = (tuple(t[rows] for t in state) for state in (memory, hidden))
            limits = self.min_words, MAX_WORDS
            drawn = sample(
                self.step, own_memory, own_hidden, self.samples, limits, self.temperature
            )
            for pool, sentences in zip(pools[rows], drawn, strict=True):
                pool += sentences
        if self.neighbour_count:
            nearest = self.neighbours.nearest(batch.keywords, self.neighbour_count)
            for pool, indices in zip(pools, nearest, strict=True):
                pool += unpadded(self.corpus_words[indices])
        rarity = self.rarity.cpu().numpy()
        chosen = [
            pool[most_typical(list(map(self._spoken, pool)), rarity, self._trust(pool, keywords))]
            for pool, keywords in zip(pools, batch.keywords.tolist(), strict=True)
        ]
        return [self.vocabulary.decode(ids) for ids in chosen]

    def _trust(self, pool: list[list[int]], keywords: list[int]) -> np.ndarray | float:
        """For a photo: less for each object that the detector did not see, and for each word
        that is said twice, as in "a bridge with a bridge on it"."""
        if self.gist is None:
            return 1.0
        seen, faults = set(self.keyword_vocabulary.decode(keywords)), []
        for ids in pool:
            named = {name.label for name in self.lexicon.find(self.vocabulary.decode(ids))}
            content = [word for word in ids if word > LITTLE_WORDS]
            faults.append(len(named - seen) + len(content) - len(set(content)))
        return TRUST_AFTER_A_FAULT ** np.array(faults)

    def _spoken(self, ids: list[int]) -> list[int]:
        return [word for word in ids if word not in self.pauses]

    @torch.no_grad()
    def _gist(self, vectors: Tensor) -> Tensor:
        """(B, F). In training, a random few of the nearest topics: photos find them less surely."""
        count = min(self.nearest_topics, len(self.topic_vectors))
        reach = min(3 * count, len(self.topic_vectors)) if self.training else count
        nearest = (vectors @ self.topic_vectors.T).topk(reach).indices
        picks = torch.rand(nearest.shape, device=nearest.device).topk(count).indices
        mean = self.topic_vectors[nearest.gather(1, picks.sort().values)].mean(1)
        return F.normalize(mean - self.topic_vectors.mean(0)) * mean.shape[1] ** 0.5

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        """The buffers' sizes depend on the corpus, which a model to be loaded has not seen."""
        for name, buffer in list(self.named_buffers(recurse=False)):
            saved = state.get(prefix + name, buffer)
            dtype = buffer.dtype if saved.is_floating_point() else saved.dtype
            setattr(self, name, buffer.new_empty(saved.shape, dtype=dtype))
        super()._load_from_state_dict(state, prefix, *rest)


def _cluster(spec: CaptionSpec, count: int) -> Tensor:
    """(at most `count`, F) unit centres, by spherical k-means. Zeros for a model to be loaded."""
    if spec.embeddings is None or not count:
        return torch.zeros(count, spec.feature_size)
    points = spec.embeddings.unique(dim=0)
    centres = points[torch.randperm(len(points))[:count]]
    for _ in range(3):
        owners = torch.cat([(chunk @ centres.T).argmax(1) for chunk in points.split(2048)])
        centres = F.normalize((1e-3 * centres).index_add(0, owners, points))
    return centres

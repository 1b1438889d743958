from functools import partial
from itertools import product

import numpy as np
import pytest
import torch

from deixis.captioning.consensus import agreement, most_typical, rarities
from deixis.captioning.controls import NearestCaption
from deixis.captioning.dropout import Dropout
from deixis.captioning.holistic import AdaptiveAttention, NeuralTalk, Nic, ShowAttendTell
from deixis.captioning.inputs import MAX_WORDS, Pair, encode_keywords
from deixis.captioning.search import beam_search, sample
from deixis.captioning.seq2seq import Seq2Seq
from deixis.padding import pad
from deixis.text.vocabulary import STOP
from tests.support.batches import caption_inputs

DECODERS = {
    "fixed": (Seq2Seq, 1),
    "attention": (partial(Seq2Seq, attention=True), 1),
    "neuraltalk": (NeuralTalk, 1),
    "nic": (Nic, 1),
    "show_attend_tell": (partial(ShowAttendTell, coverage_weight=0), 4),
    "adaptive": (AdaptiveAttention, 4),
}


def built(name, seed=0):
    torch.manual_seed(seed)
    make, cells = DECODERS[name]
    spec, batch = caption_inputs(cells=cells)
    model = make(spec, dim=8).eval().requires_grad_(False)
    model.output.weight *= 8  # so that examples differ in their answers
    return model, batch


def example(batch, row):
    one = type(batch)(*(tensor[row : row + 1] for tensor in batch))
    return one._replace(keywords=one.keywords[one.keywords > 0][None])


@pytest.mark.parametrize("power", [0.0, 1.0])
@pytest.mark.parametrize("name", DECODERS)
def test_a_wide_beam_equals_exhaustive_search(name, power):
    """The oracle scores whole sentences in one pass, so this also ties stepping to training."""
    model, batch = built(name)
    found = beam_search(model.step, *model.start(batch), 200, (1, 3), power)
    sentences = [
        list(s) for size in (1, 2, 3) for s in product(range(STOP + 1, STOP + 4), repeat=size)
    ]
    for row, answer in enumerate(found):
        one = example(batch, row)
        scores = [
            -model.loss(one._replace(words=torch.tensor([s]))) / (len(s) + 1) ** power
            for s in sentences
        ]
        assert answer == sentences[int(np.argmax(scores))]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", DECODERS)
def test_a_batch_says_what_its_examples_say_alone(name, seed):
    model, batch = built(name, seed)
    assert model(batch) == [model(example(batch, row))[0] for row in range(4)]


def test_samples_follow_the_model_and_not_the_batch():
    model, batch = built("attention")
    drawn = sample(model.step, *model.start(batch), 3000, (1, 1))
    assert drawn[2] == sample(model.step, *model.start(example(batch, 2)), 3000, (1, 1))[0]
    chances = model.step(batch.keywords[:, 0], *model.start(batch))[0][2, STOP + 1 :].softmax(0)
    shares = np.bincount([words[0] for words in drawn[2]], minlength=STOP + 4)[STOP + 1 :] / 3000
    assert shares == pytest.approx(chances.numpy(), abs=0.03)


def test_a_model_that_never_stops_is_cut_at_fifty_words():
    model, batch = built("fixed")
    model.output.bias[STOP] = -1e4
    assert {len(words) for words in model(batch)} == {MAX_WORDS}


def test_unknown_keywords_are_ignored_and_none_at_all_still_gives_a_sentence():
    model, batch = built("attention")
    vocabulary = caption_inputs()[0].keywords
    rows = [encode_keywords(words, vocabulary) for words in (["a"], ["zebra", "a"], [], ["zebra"])]
    said = model(batch._replace(keywords=pad(rows)))
    assert said[0] == said[1] and said[2] == said[3] != []


def test_the_coverage_penalty_is_charged():
    model, batch = built("show_attend_tell")
    plain = model.loss(batch)
    model.coverage_weight = 1.0
    assert model.loss(batch) > plain


def test_agreement_is_the_cosine_of_ngrams():
    sentences = [[4, 5, 6, 7], [4, 5, 8], [9], []]
    scores = agreement(sentences, np.ones_like(rarities(sentences)))
    assert scores[0, 1] == pytest.approx((2 / 12**0.5 + 1 / 6**0.5) * np.exp(-1 / 72))
    assert scores.diagonal() == pytest.approx([4, 3, 1, 0])
    assert most_typical([[4, 5], [4, 5, 6, 7], [6, 7], [9]], rarities(sentences)) == 1


def test_nearest_weighs_rare_keywords():
    spec, batch = caption_inputs()
    spec.corpus = [Pair(["a"], ["common"])] * 5 + [Pair(["b"], ["rare"])]
    keywords = pad([encode_keywords(words, spec.keywords) for words in (["a", "b"], ["a"])])
    assert NearestCaption(spec)(batch._replace(keywords=keywords)) == [["rare"], ["common"]]


@pytest.mark.parametrize("rate", [0.1, 0.25, 0.9])
def test_dropout_drops_its_share_everywhere_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones, dropout = torch.ones(20001, 7), Dropout(rate)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 7, abs=0.015)
    assert dropped.max() == pytest.approx(1 / (1 - rate)) and dropout.eval()(ones).equal(ones)

import itertools
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import printed
from deixis.referring.attentive import AttentiveModel
from deixis.referring.graph import GraphModel
from deixis.referring.mao import MaoModel
from deixis.referring.rescoring import Rescoring
from deixis.text.vocabulary import START, STOP
from tests.support.batches import SPEC, batch_of, random_batch, random_example

seeds = st.integers(0, 10**6)
close = torch.testing.assert_close


def graph_model(seed=0, **options):
    torch.manual_seed(seed)
    return GraphModel(SPEC, dim=12, **options).eval()


def gradients(model, value):
    found = torch.autograd.grad(value, list(model.parameters()), materialize_grads=True)
    return torch.cat([gradient.flatten() for gradient in found])


@given(seeds)
def test_factorised_scores_equal_the_printed_equations(seed):
    model, batch = graph_model(seed), random_batch(seed)
    local, relations = model.local(batch, batch.features)
    pairwise = model.pairwise(batch, relations)
    for row, one in enumerate(printed.singles(batch)):
        phrases, regions = len(one.phrases), len(one.boxes)
        close(local[row, :phrases, :regions], printed.local_table(model, one), atol=1e-5, rtol=1e-4)
        for edge, table in enumerate(printed.global_tables(model, one)):
            close(pairwise[row, edge, :regions, :regions], table, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("latent", ["max", "marginal"])
@pytest.mark.parametrize("seed", range(5))
def test_losses_and_gradients_equal_those_over_all_graphs(latent, seed):
    model, batch, losses = graph_model(seed, latent=latent), random_batch(seed), []
    for one in printed.singles(batch):
        graphs = printed.all_graphs(model, one)
        right = torch.stack([score for picks, score in graphs.items() if picks[0] == one.target])
        if latent == "marginal":
            losses.append(torch.stack([*graphs.values()]).logsumexp(0) - right.logsumexp(0))
        else:
            rivals = [score + (picks[0] != one.target) for picks, score in graphs.items()]
            losses.append(torch.stack(rivals).max() - right.max())
    expected, loss = torch.stack(losses).mean(), model.loss(batch)
    close(loss, expected, atol=1e-4, rtol=1e-4)
    close(gradients(model, loss), gradients(model, expected), atol=1e-4, rtol=1e-3)


def test_the_sampled_hinge_has_the_printed_expectation():
    model, example = graph_model(), random_example(Random(1), regions=4, phrases=3)
    with torch.no_grad():
        model.local_theta *= 8
        model.global_theta *= 8
        one = printed.singles(batch_of([example]))[0]
        draws = torch.stack([printed.sampled_hinge(model, one) for _ in range(1500)])
        assert draws.std() > 0.05
        assert (
            abs(model.loss(batch_of([example] * 6000)) - draws.mean()) < 4 * draws.std() / 1200**0.5
        )


@given(seeds)
def test_inference_equals_enumeration(seed):
    model, batch = graph_model(seed), random_batch(seed, size=2)
    with torch.no_grad():
        for picks, one in zip(model(batch).tolist(), printed.singles(batch), strict=True):
            graphs = printed.all_graphs(model, one)
            assert graphs[tuple(picks[: len(one.phrases)])] >= max(graphs.values()) - 1e-4


SCORERS = {
    "graph": (lambda: graph_model(latent="max"), lambda m, b: m.subject_scores(b, b.features)),
    "local": (
        lambda: graph_model(global_score=False),
        lambda m, b: m.subject_scores(b, b.features),
    ),
    "mao": (lambda: MaoModel(SPEC, dim=8), lambda m, b: m.region_scores(b)),
    "attentive": (lambda: AttentiveModel(SPEC, dim=8), lambda m, b: m.graph(b).subject),
}


@pytest.mark.parametrize("name", SCORERS)
@given(seeds)
def test_padding_and_the_order_of_boxes_change_nothing(name, seed):
    torch.manual_seed(seed)
    random, model, score = Random(seed), SCORERS[name][0]().eval(), SCORERS[name][1]
    mentions, boxes, labels, _ = example = random_example(random)
    order = random.sample(range(len(boxes)), len(boxes))
    shuffled = mentions, [boxes[i] for i in order], [labels[i] for i in order], 0
    alone = score(model, batch_of([example]))[0]
    padded = score(model, batch_of([shuffled, random_example(random, regions=7, phrases=6)]))[0]
    close(padded[: len(boxes)].log_softmax(0), alone[order].log_softmax(0), atol=2e-4, rtol=1e-3)
    assert padded.argmax() < len(boxes)


def test_mao_scores_are_the_likelihood_word_by_word():
    torch.manual_seed(0)
    model, batch = MaoModel(SPEC, dim=8).eval(), batch_of([random_example(Random(0), regions=2)])
    inputs = torch.cat([3 * batch.features[0, 1], batch.context[0], 4 * batch.boxes[0, 1] - 2])
    words, state, total = [START, *batch.words[0].tolist(), STOP], None, 0
    for word, following in itertools.pairwise(words):
        output, state = model.lstm(
            torch.cat([model.words.weight[word], model.condition(inputs)])[None], state
        )
        total += model.output(output[0]).log_softmax(0)[following]
    close(model.region_scores(batch)[0, 1], total)


def test_mmi_adds_to_the_likelihood_loss_only_where_there_are_rivals():
    plain, mmi = (MaoModel(SPEC, dim=8, objective=name).eval() for name in ("likelihood", "mmi"))
    mmi.load_state_dict(plain.state_dict())
    alone, crowded = (batch_of([random_example(Random(0), regions=count)]) for count in (1, 4))
    close(mmi.loss(alone), plain.loss(alone))
    assert mmi.loss(crowded) > plain.loss(crowded) + 1


def test_pixels_decide_only_within_the_shortlist():
    log_probs, evidence = torch.tensor([[0.5, 0.499, 1e-5]]).log(), torch.zeros(1, 3, 4)
    evidence[0, :, 1] = torch.tensor([0.0, 0.05, 0.9])
    assert Rescoring(size=4)(log_probs, evidence).argmax() == 1


def test_examples_with_pixels_train_only_the_rescoring():
    model, batch = AttentiveModel(SPEC, dim=8), random_batch(3)
    model.loss(batch._replace(evidence=torch.rand(batch.evidence.shape) / 10)).backward()
    moved = [name for name, parameter in model.named_parameters() if parameter.grad.any()]
    assert moved == ["rescoring.weights"]

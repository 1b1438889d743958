"""Small random inputs for the models."""

from random import Random

import torch

from deixis.captioning.inputs import CaptionBatch, CaptionSpec
from deixis.referring.inputs import ReferringSpec, collate, encode_expression, encode_scene
from deixis.text.parsing import Mention
from deixis.text.vocabulary import START, STOP, Vocabulary

WORDS = ["left", "right", *"abcdefgh"]
SPEC = ReferringSpec(Vocabulary(WORDS), ["cat", "dog", "cup"], 3, one_hot=True)


def random_example(random: Random, regions=None, phrases=None):
    """Mentions, boxes, labels and a target."""

    def words():
        return random.choices(WORDS, k=random.randint(1, 3))

    def box():
        x, y = random.uniform(0, 0.6), random.uniform(0, 0.6)
        return x, y, x + random.uniform(0.05, 0.4), y + random.uniform(0.05, 0.4)

    mentions = [Mention(words())]
    for index in range(1, phrases or random.randint(1, 4)):
        mentions.append(Mention(words(), words(), random.randrange(index)))
    count = regions or random.randint(1, 4)
    return (
        mentions,
        [box() for _ in range(count)],
        random.choices(SPEC.categories, k=count),
        random.randrange(count),
    )


def batch_of(examples):
    expressions = [
        encode_expression(
            mentions, [w for m in mentions for w in m.relation + m.phrase], SPEC.vocabulary
        )
        for mentions, *_ in examples
    ]
    scenes = [encode_scene(boxes, labels, SPEC.categories) for _, boxes, labels, _ in examples]
    batch = collate(range(len(examples)), expressions, scenes, [example[3] for example in examples])
    return batch._replace(evidence=torch.zeros(*batch.categories.shape, 4))


def random_batch(seed, size=5):
    random = Random(seed)
    return batch_of([random_example(random) for _ in range(size)])


def caption_inputs(size=4, cells=1, words="xyz"):
    spec = CaptionSpec(Vocabulary(words), Vocabulary("abc"), feature_size=6)
    keywords = torch.randint(STOP + 1, len(spec.keywords), (size, 4))
    keywords[:, 0], keywords[0, 1:], keywords[1, 3:] = START, 0, 0
    said = torch.randint(STOP + 1, len(spec.vocabulary), (size, 3))
    said[1, 1:] = 0
    return spec, CaptionBatch(torch.arange(size), keywords, torch.randn(size, cells, 6), said)

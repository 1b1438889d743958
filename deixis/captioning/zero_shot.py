"""Scenes and attributes by comparing a region with sentences (sections 3.2 and 3.3)."""

from torch import Tensor, nn

from deixis.captioning.inputs import CaptionBatch, CaptionSpec
from deixis.names.attributes import OBJECT_GROUPS, SPOKEN_PERSON_GROUPS
from deixis.names.scenes import SCENES

SHARPNESS = 100.0  # about SigLIP's own scale from cosine to logit
SURE_ATTRIBUTE = {"colour": 0.5, "gender": 0.6}  # within its group
SURE_OTHERWISE = 0.9

_PEOPLE = {
    "male": "a man",
    "female": "a woman",
    "child": "a child",
    "youth": "a young adult",
    "middle aged": "a middle-aged person",
    "senior": "an elderly person",
    "bald": "a bald person",
}
_GROUPS = {"person": SPOKEN_PERSON_GROUPS, "object": OBJECT_GROUPS}
_PLAIN = {"person": "a photo of a person.", "object": "a photo of an object."}


def _prompt(kind: str, word: str) -> str:
    if kind == "person":
        return f"a photo of {_PEOPLE.get(word, f'a person with {word}')}."
    return f"a photo of a {word} object."


_SCENE_PROMPTS = [f"a photo of a {' '.join(name.split('/')[::-1])}." for name in SCENES]
_ATTRIBUTE_PROMPTS = [
    _prompt(kind, word) for kind in _GROUPS for words in _GROUPS[kind].values() for word in words
]
PROMPTS = [*_SCENE_PROMPTS, *_PLAIN.values(), *_ATTRIBUTE_PROMPTS]
_INDEX = {prompt: index for index, prompt in enumerate(PROMPTS)}


def classify_scenes(photos: Tensor, prompts: Tensor) -> list[tuple[str, float]]:
    """The Places name of each photo, and its probability.

    Args:
        photos: (N, D) from the image-text encoder.
        prompts: (len(PROMPTS), D) from the same.
    """
    best = (SHARPNESS * photos @ prompts[: len(SCENES)].T).softmax(-1).max(-1)
    pairs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
    return [(SCENES[index], probability) for index, probability in pairs]


def name_attributes(region: Tensor, kind: str, prompts: Tensor) -> list[str]:
    """At most one word of each group, for the (D,) region of a `person` or an `object`.

    Each group but gender competes with a sentence that claims nothing.
    """
    logits, found = SHARPNESS * prompts @ region, []
    for group, words in _GROUPS[kind].items():
        rivals = [_prompt(kind, word) for word in words] + [_PLAIN[kind]] * (group != "gender")
        chances = logits[[_INDEX[prompt] for prompt in rivals]].softmax(-1)[: len(words)]
        if chances.max() >= SURE_ATTRIBUTE.get(group, SURE_OTHERWISE):
            found.append(words[int(chances.argmax())])
    return found


class SceneClassifier(nn.Module):
    prompts: Tensor

    def __init__(self, spec: CaptionSpec) -> None:
        super().__init__()
        self.register_buffer("prompts", spec.prompts)

    def forward(self, batch: CaptionBatch) -> list[tuple[str, float]]:
        return classify_scenes(batch.features[:, 0], self.prompts)

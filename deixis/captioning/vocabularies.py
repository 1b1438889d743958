"""The vocabularies that the stages use, with their frequencies (Kinghorn et al., Tables 1-3)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from deixis.captioning.stages import Observation
from deixis.files import Row
from deixis.names.attributes import OBJECT_ATTRIBUTES, SPOKEN_PERSON_GROUPS
from deixis.names.scenes import SCENES


def frequencies(groups: Mapping[str, Sequence[str]], found: Sequence[Iterable[str]]) -> list[Row]:
    """For each word of each group, how many of the examples in `found` have it."""
    counts = Counter(word for words in found for word in set(words))
    return [
        {"Group": group, "Word": word, "Examples": counts[word], "Share": counts[word] / len(found)}
        for group, words in groups.items()
        for word in words
    ]


def stage_frequencies(observations: Sequence[Observation], labels: Sequence[str]) -> list[Row]:
    def attributes(of_people: bool) -> list[list[str]]:
        return [
            [w for t in seen.things if t.detection.is_person == of_people for w in t.attributes]
            for seen in observations
        ]

    detected = [[thing.detection.label for thing in seen.things] for seen in observations]
    people = [word for words in SPOKEN_PERSON_GROUPS.values() for word in words]
    objects = [label for label in labels if label != "person"]
    return [
        *frequencies({"scene": SCENES}, [[seen.scene] for seen in observations]),
        *frequencies({"person present": ["person"], "object": objects}, detected),
        *frequencies({"person attribute": people}, attributes(of_people=True)),
        *frequencies({"object attribute": OBJECT_ATTRIBUTES}, attributes(of_people=False)),
    ]

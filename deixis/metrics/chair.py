"""CHAIR (Rohrbach et al. 2018): how often captions name objects that are not there."""

from collections.abc import Iterable, Sequence

from deixis.names.objects import COCO_OBJECTS
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import tokenize


def chair(examples: Iterable[tuple[str, Sequence[str], Sequence[str]]]) -> float:
    """The share of named COCO objects that neither the boxes nor the references have.

    Each example is a caption, its references, and the labels of its photo's boxes.
    """
    lexicon = Lexicon.of_objects(COCO_OBJECTS)
    named = invented = 0
    for caption, references, labels in examples:
        there = {*labels, *(n.label for text in references for n in lexicon.find(tokenize(text)))}
        said = [name.label for name in lexicon.find(tokenize(caption))]
        named += len(said)
        invented += sum(label not in there for label in said)
    return invented / max(named, 1)

"""METEOR 1.5, with the scores that COCO's evaluation gets from it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deixis.metrics.java import PYCOCOEVALCAP, conversation, run_java
from deixis.metrics.paraphrases import phrases_in, usable_table

JAR = str(PYCOCOEVALCAP / "meteor" / "meteor-1.5.jar")


def prepare_meteor(
    captions: Sequence[str], references: Sequence[Sequence[str]], paraphrases: Callable[[], Any]
) -> Callable[[], float]:
    """A call that gives the corpus score of tokenised text. It only waits for Java, so it can run
    beside other metrics. `paraphrases` waits for `read_paraphrases()`."""
    groups = [[*texts, caption] for caption, texts in zip(captions, references, strict=True)]
    distinct = list(dict.fromkeys(text for group in groups for text in group))
    cleaned = [text.replace("|||", "") for text in distinct]
    lines = run_java(["-cp", JAR, "edu.cmu.meteor.util.Normalizer", "en", "true"], cleaned)
    normal = dict(zip(distinct, (line.lower().strip() for line in lines), strict=True))
    requests = [" ||| ".join(["SCORE", *map(normal.__getitem__, group)]) for group in groups]
    return partial(_score, requests, usable_table(phrases_in(normal.values()), paraphrases()))


def _score(requests: list[str], table: bytes) -> float:
    """Ask for each caption's statistics, then for the score of them all."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "paraphrases.gz")
        path.write_bytes(table)
        arguments = ["-jar", JAR, "-", "-", "-stdio", "-l", "en", "-lower", "-a", str(path)]
        with conversation(arguments) as ask:
            statistics = ask(requests, len(requests))
            return float(ask([" ||| ".join(["EVAL", *statistics])], len(requests) + 1)[-1])

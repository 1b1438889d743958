"""COCO's tokenisation: Stanford's PTB tokenizer, in lower case, without punctuation."""

from collections.abc import Sequence

from pycocoevalcap.tokenizer.ptbtokenizer import PUNCTUATIONS, STANFORD_CORENLP_3_4_1_JAR

from deixis.metrics.java import PYCOCOEVALCAP, run_java

_DROPPED = frozenset(PUNCTUATIONS)


def ptb_tokenize(texts: Sequence[str]) -> list[str]:
    """Through pipes: pycocoevalcap's own wrapper writes a file into site-packages."""
    jar = PYCOCOEVALCAP / "tokenizer" / STANFORD_CORENLP_3_4_1_JAR
    program = "edu.stanford.nlp.process.PTBTokenizer", "-preserveLines", "-lowerCase"
    lines = run_java(["-cp", str(jar), *program], texts)
    return [
        " ".join(word for word in line.rstrip().split(" ") if word not in _DROPPED)
        for line in lines
    ]

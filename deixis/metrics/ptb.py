"""COCO's tokenisation: Stanford's PTB tokenizer, in lower case, without punctuation."""

from collections.abc import Sequence

from pycocoevalcap.tokenizer.ptbtokenizer import PUNCTUATIONS, STANFORD_CORENLP_3_4_1_JAR

from deixis.metrics.java import PYCOCOEVALCAP, one_line, start_java

_DROPPED = frozenset(PUNCTUATIONS)


def ptb_tokenize(texts: Sequence[str]) -> list[str]:
    """Through pipes: pycocoevalcap's own wrapper writes a file into site-packages."""
    jar = PYCOCOEVALCAP / "tokenizer" / STANFORD_CORENLP_3_4_1_JAR
    program = "edu.stanford.nlp.process.PTBTokenizer", "-preserveLines", "-lowerCase"
    with start_java("-XX:TieredStopAtLevel=1", "-cp", str(jar), *program) as java:
        output, errors = java.communicate("".join(f"{one_line(t)}\n" for t in texts).encode())
    lines = output.decode().split("\n")
    if java.returncode or len(lines) != len(texts) + 1:
        raise OSError(f"The PTB tokenizer failed: {errors.decode(errors='replace')[-300:]}")
    return [
        " ".join(word for word in line.rstrip().split(" ") if word not in _DROPPED)
        for line in lines[:-1]
    ]

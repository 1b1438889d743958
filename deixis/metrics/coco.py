"""COCO's caption metrics over a corpus."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from deixis.metrics.meteor import prepare_meteor
from deixis.metrics.paraphrases import read_paraphrases
from deixis.metrics.ptb import ptb_tokenize

Texts = Sequence[str]


def caption_scores(captions: Texts, references: Sequence[Texts]) -> dict[str, float]:
    """BLEU-1..4, METEOR, ROUGE-L and CIDEr of raw text. An empty caption scores nothing."""
    with ThreadPoolExecutor(2) as beside:
        table = beside.submit(read_paraphrases)
        lines = iter(ptb_tokenize([*captions, *(text for texts in references for text in texts)]))
        captions = list(islice(lines, len(captions)))
        references = [list(islice(lines, len(texts))) for texts in references]
        pending = beside.submit(prepare_meteor(captions, references, table.result))
        bleu, _ = Bleu(4).compute_score(*_by_id(captions, references), verbose=0)
        rouge, _ = Rouge().compute_score(*_by_id(captions, references))
        consensus = cider(captions, references)
        scores = {f"Bleu_{order}": value for order, value in enumerate(bleu, 1)}
        return scores | {"METEOR": pending.result(), "ROUGE_L": float(rouge), "CIDEr": consensus}


def cider(captions: Texts, references: Sequence[Texts]) -> float:
    """Of tokenised text. It needs no Java, so it also picks checkpoints."""
    if not any(text.strip() for texts in references for text in texts):
        return 0.0
    return float(Cider().compute_score(*_by_id(captions, references))[0])


def bleu_1(captions: Texts, references: Sequence[Texts]) -> float:
    """Of tokenised text."""
    return Bleu(1).compute_score(*_by_id(captions, references), verbose=0)[0][0]


def _by_id(captions: Texts, references: Sequence[Texts]) -> tuple[dict, dict]:
    said = {key: [text] for key, text in enumerate(captions)}
    return dict(enumerate(map(list, references))), said

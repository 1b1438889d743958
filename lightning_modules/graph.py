"""The graph model of Ran et al."""

from collections.abc import Sequence

from deixis.files import Row
from deixis.referring.inputs import ReferringSpec
from deixis.text.vocabulary import SPECIAL_WORDS
from lightning_modules.referring import ReferringModule

TOP_WORDS = 20
COMMON_WORDS = 1000  # a rarer word has had too few updates for its score to mean much


class GraphModule(ReferringModule):
    def findings(self, rows: Sequence[Row], spec: ReferringSpec) -> dict[str, list[Row]]:
        """Table 4: the words of highest local score for each category."""
        if not spec.one_hot:
            return {}
        common = slice(len(SPECIAL_WORDS), COMMON_WORDS)
        words, scores = spec.vocabulary.words[common], self.model.word_scores()[:, common]
        best = scores.topk(min(TOP_WORDS, len(words))).indices.tolist()
        listing = [
            {"Category": category, "Words": ", ".join(words[index] for index in indices)}
            for category, indices in zip(spec.categories, best, strict=True)
        ]
        return {"words": listing}

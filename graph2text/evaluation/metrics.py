"""BLEU and chrF++ by sacreBLEU, each with the signature that says how it was computed."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import regex
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.chrf import CHRFScore
from sacrebleu.significance import PairedTest

METRICS = {"bleu": "BLEU", "chrf++": "chrF++", "chrf++-sentence": "chrF++ (sentence average)"}
TOKENIZERS = ("13a", "intl", "zh", "char", "none")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")

References = Sequence[Sequence[str]]  # for each item, one or more


class SentenceAverageCHRF(CHRF):
    """The mean of the sentences' scores, as the HetGT paper reports chrF++.

    A sentence's statistics are (its score, 1), so sacreBLEU's sums and resampling work unchanged.
    """

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        return [self._compute_f_score(super()._compute_segment_statistics(hypothesis, ref_kwargs)), 1.0]

    def _compute_score_from_stats(self, stats: list[float]) -> CHRFScore:
        return CHRFScore(stats[0] / stats[1], self.char_order, self.word_order, self.beta)


def score(
    hypotheses: Sequence[str],
    references: References,
    metrics: Sequence[str] = tuple(METRICS),
    lowercase: bool = False,
    tokenize: str = "13a",
    rival: Sequence[str] | None = None,
) -> dict[str, dict[str, Any]]:
    """Each metric's `score` and `signature`; with a rival system, its score and a bootstrap p-value."""
    if len({len(texts) for texts in (hypotheses, references, rival) if texts is not None}) != 1:
        raise ValueError("there must be as many hypotheses as references")  # sacreBLEU would not notice
    # A missing reference must be None: an empty one would spoil the brevity penalty.
    streams = [list(stream) for stream in zip_longest(*references)]
    results: dict[str, dict[str, Any]] = {}
    for name in metrics:
        if name == "bleu":
            metric = BLEU(lowercase=lowercase, tokenize=tokenize, force=True, references=streams)
        else:
            kind = CHRF if name == "chrf++" else SentenceAverageCHRF
            metric = kind(word_order=2, lowercase=lowercase, references=streams)
        result = {"score": metric.corpus_score(hypotheses, None).score}
        signature = metric.get_signature()
        if rival is not None:
            test = PairedTest([("ours", hypotheses), ("rival", rival)], {name: metric}, None, test_type="bs")
            signatures, table = test()
            ((key, signature),) = signatures.items()
            theirs = table[key][1]
            # sacreBLEU counts only strictly larger differences, so a tie would look significant.
            result["compare"] = {
                "score": theirs.score,
                "p_value": 1.0 if theirs.score == result["score"] else theirs.p_value,
            }
        prefix = "average:sentence|" if name == "chrf++-sentence" else ""
        results[name] = result | {"signature": prefix + str(signature)}
    return results


def is_unspaced(references: References) -> bool:
    """Whether the texts are largely in a script, such as Chinese, that is written without spaces."""
    words = [word for texts in references for word in texts[0].split()]
    in_long_runs = sum(len(word) for word in words if len(UNSPACED.findall(word)) > 3)
    return in_long_runs > 0.3 * sum(len(word) for word in words)

"""BLEU and chrF++ by sacreBLEU, and the scores of sr19.py, each with a signature of its settings."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.chrf import CHRFScore
from sacrebleu.significance import PairedTest

from graph2text.evaluation import sr19
from graph2text.sentence import UNSPACED

METRICS = {"bleu": "BLEU", "chrf++": "chrF++", "chrf++-sentence": "chrF++ (sentence average)"}
METRICS |= {"nist": "NIST", "dist": "DIST"}
# Each protocol's default metrics.
PROTOCOLS: dict[str | None, tuple[str, ...]] = {
    None: ("bleu", "chrf++", "chrf++-sentence"),
    "sr19": tuple(sr19.METRICS),
}
TOKENIZERS = ("13a", "intl", "zh", "char", "none")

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
    metrics: Sequence[str] = PROTOCOLS[None],
    lowercase: bool = False,
    tokenize: str = "13a",
    rival: Sequence[str] | None = None,
    protocol: str | None = None,
) -> dict[str, dict[str, Any]]:
    """Each metric's `score` and `signature`; with a rival system, its score and a bootstrap p-value."""
    if len({len(texts) for texts in (hypotheses, references, rival) if texts is not None}) != 1:
        raise ValueError("there must be as many hypotheses as references")  # sacreBLEU would not notice
    # A missing reference must be None: an empty one would spoil the brevity penalty.
    streams = [list(stream) for stream in zip_longest(*references)]
    results: dict[str, dict[str, Any]] = {}
    for name in metrics:
        if name in sr19.METRICS and (protocol == "sr19" or name != "bleu"):
            results[name] = sr19.score(name, hypotheses, references, rival)
            continue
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


def tokenized_share(texts: Sequence[str]) -> float:
    """Of the texts that end in a full stop or the like, the share that set it off with a space."""
    endings = [text[-2] for text in texts if len(text) > 1 and text[-1] in ".?!。"]
    return endings.count(" ") / len(endings) if endings else math.nan

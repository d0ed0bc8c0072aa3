"""The metrics' names, and BLEU and chrF++ by sacreBLEU."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from graph2text.core.sentence import UNSPACED
from graph2text.evaluation.resampling import References, Runs, Statistics

METRICS = {"bleu": "BLEU", "chrf++": "chrF++", "chrf++-sentence": "chrF++ (sentence average)"}
METRICS |= {"meteor": "METEOR", "nist": "NIST", "dist": "DIST"}
TOKENIZERS = ("13a", "intl", "zh", "char", "none")
VARIABLE = -1  # sacreBLEU's number of references, where items differ in it


def measure(name: str, runs: Runs, references: References, lowercase: bool, tokenize: str) -> Statistics:
    """`bleu` or `chrf++`. sacreBLEU would hold the n-grams of all references at once, so it gets one item."""
    if name == "bleu":
        scorer = BLEU(lowercase=lowercase, tokenize=tokenize, force=True)
    else:
        scorer = CHRF(word_order=2, lowercase=lowercase)
    rows = array("d")
    for alternatives, *outputs in zip(references, *runs, strict=True):
        [ngrams] = scorer._cache_references([[text] for text in alternatives])
        for output in outputs:
            rows.extend(scorer._compute_segment_statistics(scorer._preprocess_segment(output), ngrams))
    counts = np.array(rows).reshape(len(references), len(runs), -1).swapaxes(0, 1)
    sizes = set(map(len, references))
    scorer.num_refs = sizes.pop() if len(sizes) == 1 else VARIABLE

    def formula(sums: np.ndarray) -> float:
        return float(scorer._compute_score_from_stats(sums.tolist()).score)

    return Statistics(np.ascontiguousarray(counts), formula, str(scorer.get_signature()))


def sentence_scores(statistics: Statistics) -> np.ndarray:
    """Each item's own score: (runs, items)."""
    return np.array([[statistics.formula(item) for item in run] for run in statistics.counts])


def sentence_average(statistics: Statistics) -> Statistics:
    """The mean of the items' scores, which is how the HetGT paper reports chrF++."""
    scores = sentence_scores(statistics)
    counts = np.stack([scores, np.ones_like(scores)], axis=-1)
    return Statistics(counts, _mean, f"average:sentence|{statistics.signature}")


def _mean(sums: np.ndarray) -> float:
    total, items = sums
    return float(total / items)


def score(
    hypotheses: Sequence[str],
    references: References,
    names: Sequence[str],
    lowercase: bool = False,
    tokenize: str = "13a",
) -> dict[str, dict[str, Any]]:
    """Just `bleu` or `chrf++`, with no warnings, for validation."""
    return {name: measure(name, [hypotheses], references, lowercase, tokenize).summary() for name in names}


def is_unspaced(references: References) -> bool:
    """Whether the texts are largely in a script, such as Chinese, that is written without spaces."""
    words = [word for texts in references for word in texts[0].split()]
    in_long_runs = sum(len(word) for word in words if len(UNSPACED.findall(word)) > 3)
    return in_long_runs > 0.3 * sum(len(word) for word in words)

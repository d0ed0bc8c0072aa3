"""The scores of the 2019 surface-realisation task, over lower-cased words split on white space.

BLEU and NIST equal NLTK's, which the task's scorer calls. Each is written here as counts for a
sentence and a formula over their sums, because a bootstrap needs that form and NLTK has none.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np
from rapidfuzz.distance import Levenshtein

from graph2text.evaluation.resampling import References, Runs, Tally, two_sided_test

ORDERS = range(1, 5)

Words = Sequence[str]


def _ngrams(words: Words, n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def _bleu_counts(outputs: Sequence[Words], references: Sequence[Sequence[Words]]) -> Iterator[list[float]]:
    for words, options in zip(outputs, references, strict=True):
        nearest = min(map(len, options), key=lambda length: (abs(length - len(words)), length))
        matches = [
            (_ngrams(words, n) & reduce(or_, (_ngrams(r, n) for r in options))).total() for n in ORDERS
        ]
        yield [len(words), nearest, *matches, *(max(len(words) - n + 1, 1) for n in ORDERS)]


def _bleu(sums: np.ndarray) -> float:
    """Smoothing method 2 adds one to both counts of every order but the first."""
    (length, wanted), (matches, totals) = sums[:2], sums[2:].reshape(2, -1) + [0, 1, 1, 1]
    if not matches[0]:
        return 0.0
    return 100 * math.exp(min(1 - wanted / length, 0) + np.log(matches / totals).mean())


def _nist_counts(outputs: Sequence[Words], references: Sequence[Sequence[Words]]) -> Iterator[list[float]]:
    seen = Counter[tuple[str, ...]]()
    for reference in (reference for options in references for reference in options):
        seen[()] += len(reference)
        for n in ORDERS:
            seen.update(_ngrams(reference, n))

    def information(words: Words, reference: Words, n: int) -> float:
        shared = _ngrams(words, n) & _ngrams(reference, n)
        return sum(count * math.log2(seen[ngram[:-1]] / seen[ngram]) for ngram, count in shared.items())

    for words, options in zip(outputs, references, strict=True):
        gains, lengths = zip(
            *(max((information(words, r, n), len(r)) for r in options) for n in ORDERS), strict=True
        )
        yield [len(words), sum(lengths) / len(ORDERS), *gains, *(max(len(words) - n + 1, 0) for n in ORDERS)]


def _nist(sums: np.ndarray) -> float:
    """The penalty is 0.5 for an output two thirds as long as its reference."""
    (length, wanted), (gains, totals) = sums[:2], sums[2:].reshape(2, -1)
    penalty = 0.5 ** (math.log(min(length / wanted, 1), 1.5) ** 2) if length else 0
    return float(penalty * (gains / np.maximum(totals, 1)).sum())


def _dist_counts(outputs: Sequence[Words], references: Sequence[Sequence[Words]]) -> Iterator[list[float]]:
    for words, options in zip(outputs, references, strict=True):
        yield min([Levenshtein.distance(words, r), max(len(words), len(r))] for r in options)


def _dist(sums: np.ndarray) -> float:
    return float(100 * (1 - sums[0] / sums[1]))


METRICS = {
    "bleu": (_bleu_counts, _bleu, "smooth:method2"),
    "nist": (_nist_counts, _nist, "n:4"),
    "dist": (_dist_counts, _dist, "unit:word"),
}


def tally(name: str, runs: Runs, references: References) -> Tally:
    counts, formula, detail = METRICS[name]
    wanted = [[text.lower().split() for text in texts] for texts in references]
    rows = [list(counts([text.lower().split() for text in run], wanted)) for run in runs]
    signature = f"protocol:sr19|nrefs:{max(map(len, wanted))}|case:lc|tok:none|{detail}"
    return Tally(np.array(rows, float), formula, signature, two_sided_test)

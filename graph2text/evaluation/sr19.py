"""The scores of the 2019 surface-realisation task, over lower-cased words split on white space.

BLEU and NIST equal NLTK's, which the task's scorer calls. Each is written here as counts for a
sentence and a formula over their sums, because a bootstrap needs that form and NLTK has none.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from graph2text.evaluation.resampling import References, Runs, Statistics, two_sided_test

ORDERS = range(1, 5)
DETAILS = {"bleu": "smooth:method2", "nist": "n:4", "dist": "unit:word"}  # for each metric's signature

Tokens = Sequence[str]
Ngram = tuple[str, ...]


class NgramCounts(NamedTuple):
    """What BLEU and NIST count, of one sentence or of many."""

    length: float
    reference_length: float
    matches: Sequence[float]  # for each order; NIST weighs them by their information
    totals: Sequence[float]  # for each order

    def row(self) -> list[float]:
        return [self.length, self.reference_length, *self.matches, *self.totals]

    @classmethod
    def of_row(cls, row: np.ndarray) -> "NgramCounts":
        length, reference_length, *by_order = row
        return cls(length, reference_length, by_order[: len(ORDERS)], by_order[len(ORDERS) :])


class Frequencies:
    """How often each n-gram occurs in the references. Sorted hashes take far less memory than a Counter."""

    def __init__(self, references: References) -> None:
        texts = [text for alternatives in references for text in alternatives]
        ngrams = (ngram for words in map(_words, texts) for n in ORDERS for ngram in _each_ngram(words, n))
        self.hashes = np.fromiter(map(hash, ngrams), np.int64)
        self.hashes.sort()
        self.words = sum(len(text.split()) for text in texts)

    def of(self, ngrams: Sequence[Ngram]) -> np.ndarray:
        keys = np.array([hash(ngram) for ngram in ngrams], np.int64)
        return self.hashes.searchsorted(keys, "right") - self.hashes.searchsorted(keys, "left")

    def information(self, words: Tokens, reference: Tokens, n: int) -> float:
        """The bits in the shared n-grams' last words, given the words before them."""
        shared = _ngrams(words, n) & _ngrams(reference, n)
        contexts = self.words if n == 1 else self.of([ngram[:-1] for ngram in shared])
        return float(np.log2(contexts / self.of(list(shared))) @ list(shared.values()))


def _words(text: str) -> Tokens:
    return text.lower().split()


def _each_ngram(words: Tokens, n: int) -> Iterator[Ngram]:
    return (tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def _ngrams(words: Tokens, n: int) -> Counter[Ngram]:
    return Counter(_each_ngram(words, n))


def _bleu_counts(words: Tokens, references: Sequence[Tokens]) -> list[float]:
    nearest = min(map(len, references), key=lambda length: (abs(length - len(words)), length))
    matches = [(_ngrams(words, n) & reduce(or_, (_ngrams(r, n) for r in references))).total() for n in ORDERS]
    totals = [max(len(words) - n + 1, 1) for n in ORDERS]
    return NgramCounts(len(words), nearest, matches, totals).row()


def _bleu(sums: np.ndarray) -> float:
    """Smoothing method 2 adds one to both counts of every order but the first."""
    counts, smoothing = NgramCounts.of_row(sums), np.array([0, 1, 1, 1])
    if not any(counts.matches):
        return 0.0
    precisions = (smoothing + counts.matches) / (smoothing + counts.totals)
    return 100 * math.exp(min(1 - counts.reference_length / counts.length, 0) + np.log(precisions).mean())


def _nist_counts(frequencies: Frequencies, words: Tokens, references: Sequence[Tokens]) -> list[float]:
    """Each order takes the reference that gives it the most information."""
    best = [max((frequencies.information(words, r, n), len(r)) for r in references) for n in ORDERS]
    information, lengths = zip(*best, strict=True)
    totals = [max(len(words) - n + 1, 0) for n in ORDERS]
    return NgramCounts(len(words), sum(lengths) / len(ORDERS), information, totals).row()


def _nist(sums: np.ndarray) -> float:
    """The penalty is 0.5 for an output two thirds as long as its reference."""
    counts = NgramCounts.of_row(sums)
    if not counts.length:
        return 0.0
    penalty = 0.5 ** (math.log(min(counts.length / counts.reference_length, 1), 1.5) ** 2)
    return float(penalty * (counts.matches / np.maximum(counts.totals, 1)).sum())


def _dist_counts(words: Tokens, references: Sequence[Tokens]) -> list[float]:
    return min([Levenshtein.distance(words, r), max(len(words), len(r))] for r in references)


def _dist(sums: np.ndarray) -> float:
    edits, length = sums
    return float(100 * (1 - edits / length))


def measure(name: str, runs: Runs, references: References) -> Statistics:
    count: Callable[[Tokens, Sequence[Tokens]], list[float]]
    if name == "nist":
        count, formula = partial(_nist_counts, Frequencies(references)), _nist
    elif name == "bleu":
        count, formula = _bleu_counts, _bleu
    else:
        count, formula = _dist_counts, _dist
    rows = [
        [count(_words(text), [*map(_words, texts)]) for text, texts in zip(run, references, strict=True)]
        for run in runs
    ]
    signature = f"protocol:sr19|nrefs:{max(map(len, references))}|case:lc|tok:none|{DETAILS[name]}"
    return Statistics(np.array(rows, float), formula, signature, two_sided_test)

"""The metrics' names, and BLEU and chrF++ by sacreBLEU."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from graph2text.core.sentence import UNSPACED
from graph2text.evaluation.resampling import References, Runs, Tally

METRICS = {"bleu": "BLEU", "chrf++": "chrF++", "chrf++-sentence": "chrF++ (sentence average)"}
METRICS |= {"meteor": "METEOR", "nist": "NIST", "dist": "DIST"}
TOKENIZERS = ("13a", "intl", "zh", "char", "none")


def tally(
    name: str, runs: Runs, references: References, lowercase: bool = False, tokenize: str = "13a"
) -> Tally:
    """One of sacreBLEU's. `chrf++-sentence` is the mean of the sentences' scores, as in the HetGT paper."""
    if any(len(run) != len(references) for run in runs):  # sacreBLEU would not notice
        raise ValueError("there must be as many hypotheses as references")
    # A missing reference must be None: an empty one would spoil the brevity penalty.
    streams = [list(stream) for stream in zip_longest(*references)]
    if name == "bleu":
        scorer = BLEU(lowercase=lowercase, tokenize=tokenize, force=True, references=streams)
    else:
        scorer = CHRF(word_order=2, lowercase=lowercase, references=streams)

    def formula(sums: np.ndarray) -> float:
        return float(scorer._compute_score_from_stats(sums.tolist()).score)

    counts = np.array([scorer._extract_corpus_statistics(run, None) for run in runs], float)
    signature = str(scorer.get_signature())
    if name == "chrf++-sentence":
        scores = np.array([[(formula(item), 1) for item in run] for run in counts])
        return Tally(scores, lambda sums: sums[0] / sums[1], f"average:sentence|{signature}")
    return Tally(counts, formula, signature)


def score(
    hypotheses: Sequence[str],
    references: References,
    names: Sequence[str],
    lowercase: bool = False,
    tokenize: str = "13a",
) -> dict[str, dict[str, Any]]:
    """Just sacreBLEU's scores, with no checks or warnings, for validation."""
    return {name: tally(name, [hypotheses], references, lowercase, tokenize).summary() for name in names}


def is_unspaced(references: References) -> bool:
    """Whether the texts are largely in a script, such as Chinese, that is written without spaces."""
    words = [word for texts in references for word in texts[0].split()]
    in_long_runs = sum(len(word) for word in words if len(UNSPACED.findall(word)) > 3)
    return in_long_runs > 0.3 * sum(len(word) for word in words)

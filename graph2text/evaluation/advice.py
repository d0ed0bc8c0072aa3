"""Signs that a score will measure case, spacing, script or Unicode's spelling, and not the system."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar
from unicodedata import is_normalized, normalize

import regex

from graph2text.core.errors import option
from graph2text.core.sentence import UNSPACED
from graph2text.evaluation.metrics import is_unspaced
from graph2text.evaluation.options import ScoringOptions
from graph2text.evaluation.resampling import References, Runs

ENDING = regex.compile(r"(.)\p{Sentence_Terminal}$")
SAMPLE = 2000  # the items that are looked at for a script or a habit of spelling

T = TypeVar("T")


def on_outputs(
    name: str, outputs: Sequence[str], references: References, options: ScoringOptions
) -> Iterator[str]:
    outputs, firsts = _sample(outputs), [texts[0] for texts in _sample(references)]
    gap = _tokenized_share(firsts) - _tokenized_share(outputs)
    splits_on_spaces = options.protocol == "sr19"  # the other protocols' tokenisers undo the difference
    if abs(gap) > 0.5 and (splits_on_spaces or not options.rules.prepare):
        if splits_on_spaces and gap > 0:
            fix = f"decode with {option('tokenized', True)}"
        elif splits_on_spaces:
            fix = f"give the treebank as {option('references')}"
        else:
            fix = f"make both alike, or choose a {option('protocol')} that tokenises"
        one, other = ("the references", name) if gap > 0 else (name, "the references")
        yield f"{one} look tokenised and {other} do not, which lowers the scores; {fix}"
    if not options.ignores_case and abs(_cased_share(firsts) - _cased_share(outputs)) > 0.5:
        yield f"of {name} and the references, one side looks lower-cased; add {option('lowercase', True)}"


def on_tokenizer(references: References, options: ScoringOptions) -> Iterator[str]:
    references, tokenizer = _sample(references), options.tokenizer
    firsts = [texts[0] for texts in references]
    text = "".join(firsts)
    letters, unspaced = len(regex.findall(r"\p{L}", text)), len(UNSPACED.findall(text))
    foreign_stops = sum(bool(ENDING.search(text)) and not text[-1].isascii() for text in firsts)
    no_protocol = f" and no {option('protocol')}" if options.protocol else ""
    if is_unspaced(references):
        chinese = len(regex.findall(r"\p{Han}", text)) > 0.9 * unspaced
        if tokenizer != "char" and not (chinese and tokenizer == "zh"):
            fix = f"use {option('tokenize', 'zh' if chinese else 'char')}{no_protocol}"
            yield f"the references have few spaces between words, so this BLEU means little; {fix}"
    elif options.protocol == "webnlg" and len(regex.findall(r"\p{Cyrillic}", text)) > letters / 2:
        fix = f"use {option('protocol', 'webnlg2020')}"
        yield f"this protocol is 2017's, which had no Russian, and scores far above the 2020 challenge; {fix}"
    elif tokenizer == "char" and unspaced < 0.3 * letters and " " in text:
        yield "the references have spaces between words, so BLEU on characters is far above the usual one"
    elif tokenizer == "13a" and foreign_stops > len(firsts) / 2 and _tokenized_share(firsts) < 0.5:
        fix = f"use {option('tokenize', 'intl')}{no_protocol}"
        yield f"the 13a tokeniser leaves this script's punctuation on its words; {fix}"
    elif options.tokenize == "none" and _tokenized_share(firsts) < 0.5:
        effect = f"{option('tokenize', 'none')} leaves punctuation on their words"
        yield f"the references do not look tokenised, so {effect}"


def first_clash_of_forms(runs: Runs, references: References) -> int | None:
    """The first item in which an output and a reference spell one character in two of Unicode's ways.

    >>> first_clash_of_forms([["Zo\\u00eb", "Zo\\u00eb"]], [["Zo\\u00eb"], ["Zoe\\u0308"]])
    1
    """
    for i, (alternatives, *outputs) in enumerate(zip(references, *runs, strict=True)):
        ours, theirs = " ".join(outputs), " ".join(alternatives)
        if not (is_normalized("NFC", ours) and is_normalized("NFC", theirs)):
            written = {(normalize("NFC", c), c) for c in regex.findall(r"\X", ours)}
            wanted = {(normalize("NFC", c), c) for c in regex.findall(r"\X", theirs)}
            if any(form == other and a != b for form, a in written for other, b in wanted):
                return i
    return None


def _sample(items: Sequence[T]) -> Sequence[T]:
    return items[:: math.ceil(len(items) / SAMPLE)]


def _tokenized_share(texts: Sequence[str]) -> float:
    """Of the texts that end in a full stop or the like, the share that set it off with a space."""
    return _share([match[1] == " " for text in texts if (match := ENDING.search(text))])


def _cased_share(texts: Sequence[str]) -> float:
    return _share([not text.islower() for text in texts if text.lower() != text.upper()])


def _share(facts: Sequence[bool]) -> float:
    return sum(facts) / len(facts) if facts else math.nan

"""Signs that a score will measure case, spacing or script, and not the system."""

import math
from collections.abc import Iterator, Sequence

import regex

from graph2text.core.sentence import UNSPACED
from graph2text.evaluation.metrics import is_unspaced
from graph2text.evaluation.resampling import References

ENDING = regex.compile(r"(.)\p{Sentence_Terminal}$")


def on_outputs(
    name: str, outputs: Sequence[str], references: References, protocol: str | None, lowercase: bool
) -> Iterator[str]:
    firsts = [texts[0] for texts in references]
    gap = _tokenized_share(firsts) - _tokenized_share(outputs)
    if abs(gap) > 0.5 and protocol in (None, "sr19"):  # the others' tokenisers undo the difference
        one, other = ("the references", name) if gap > 0 else (name, "the references")
        fix = "decode with --tokenized" if gap > 0 else "give the treebank as --ref"
        fix = fix if protocol else "make both alike, or choose a --protocol"
        yield f"{one} look tokenised and {other} do not, which lowers the scores; {fix}"
    if not (lowercase or protocol) and abs(_cased_share(firsts) - _cased_share(outputs)) > 0.5:
        yield f"of {name} and the references, one side looks lower-cased; add --lowercase"


def on_tokenizer(references: References, protocol: str | None, tokenize: str) -> Iterator[str]:
    firsts = [texts[0] for texts in references]
    text = "".join(firsts)
    letters, unspaced = len(regex.findall(r"\p{L}", text)), len(UNSPACED.findall(text))
    foreign_stops = sum(bool(ENDING.search(text)) and not text[-1].isascii() for text in firsts)
    if is_unspaced(references):
        chinese = len(regex.findall(r"\p{Han}", text)) > 0.9 * unspaced
        if tokenize != "char" and not (chinese and tokenize == "zh"):
            fix = f"use --tokenize {'zh' if chinese else 'char'}" + " and no --protocol" * bool(protocol)
            yield f"the references have few spaces between words, so this BLEU means little; {fix}"
    elif tokenize == "char" and unspaced < 0.3 * letters and " " in text:
        yield "the references have spaces between words, so BLEU on characters is far above the usual one"
    elif tokenize == "13a" and foreign_stops > len(firsts) / 2 and _tokenized_share(firsts) < 0.5:
        yield "the 13a tokeniser leaves this script's punctuation on its words; use --tokenize intl"
    elif tokenize == "none" and not protocol and _tokenized_share(firsts) < 0.5:
        yield "the references do not look tokenised, so --tokenize none leaves punctuation on their words"


def _tokenized_share(texts: Sequence[str]) -> float:
    """Of the texts that end in a full stop or the like, the share that set it off with a space."""
    return _share([match[1] == " " for text in texts if (match := ENDING.search(text))])


def _cased_share(texts: Sequence[str]) -> float:
    return _share([not text.islower() for text in texts if text.lower() != text.upper()])


def _share(facts: Sequence[bool]) -> float:
    return sum(facts) / len(facts) if facts else math.nan

"""How each literature sets case and tokens before it scores.

>>> PROTOCOLS["amr"].prepare("Zoë's B-Raf isn't 1.5 nM.")
"zoë 's b-raf is n't 1.5 nm ."
>>> PROTOCOLS["webnlg"].prepare("Zoë's B-Raf isn't 1.5 nM.")
"zoe ' s b - raf isn ' t 1 . 5 nm ."
"""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from graph2text.core.sentence import View

CLITIC = regex.compile(r"(?<=\w)(n't|'(?:s|m|d|ll|re|ve))\b")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Protocol(NamedTuple):
    metrics: tuple[str, ...]  # the default ones
    prepare: Callable[[str], str] | None  # gives lower-cased tokens between spaces; None scores text as it is
    view: View = "text"  # what it reads of a treebank


def _amr(text: str) -> str:
    return str(Tokenizer13a()(CLITIC.sub(r" \1", text.lower().translate(STRAIGHT_QUOTES))))


def _webnlg(text: str) -> str:
    plain = regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFKD", text).lower())
    return " ".join(regex.findall(r"\w+|\S", plain.translate(STRAIGHT_QUOTES)))


PROTOCOLS = {
    "amr": Protocol(("bleu", "chrf++-sentence"), _amr),
    "webnlg": Protocol(("bleu", "chrf++"), _webnlg),
    "webnlg2020": Protocol(("bleu", "chrf++"), None),
    "sr19": Protocol(("bleu", "nist", "dist"), str.lower, "forms"),
}

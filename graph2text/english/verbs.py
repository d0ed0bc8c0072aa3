"""A finite verb as a record, so that its number, tense and polarity can change.

>>> verb, rest = read_verb("does not work for ")
>>> verb.spell(), verb._replace(negative=False).spell(), verb._replace(past=True).spell(plural=True), rest
('does not work', 'works', 'did not work', 'for ')
"""

import re
from functools import lru_cache
from typing import NamedTuple

from graph2text.english.inflection import PREPOSITIONS, analysis_as, inflect, is_participle

MODALS = ("can", "could", "may", "might", "must", "shall", "should", "will", "would")
ADVERB = (
    r"(?:also|now|still|once|never|no longer|first|last|often|always|(?!apply|rely|supply|fly)[a-z]{3,}ly)"
)
VERB = re.compile(rf"(?:({ADVERB}) )?([a-z]+(?:-[a-z]+)*)( not\b)?(?: |$)")
BE = {"is": False, "are": False, "was": True, "were": True}  # whether it is past


class Verb(NamedTuple):
    lemma: str
    past: bool = False
    negative: bool = False
    is_auxiliary: bool = False  # it takes "not" itself, with no "do"
    adverb: str = ""

    def spell(self, plural: bool = False) -> str:
        if not self.negative:
            words = self._form(self.lemma, plural)
        elif self.is_auxiliary:
            words = "cannot" if self.lemma == "can" else f"{self._form(self.lemma, plural)} not"
        else:
            words = f"{self._form('do', plural)} not {self.lemma}"
        return f"{self.adverb} {words}" if self.adverb else words

    def _form(self, lemma: str, plural: bool) -> str:
        if lemma == "be":
            return (("is", "are"), ("was", "were"))[self.past][plural]
        if self.is_auxiliary and lemma in MODALS:
            return lemma
        return inflect(lemma, "VBD") if self.past else lemma if plural else inflect(lemma, "VBZ")


@lru_cache(maxsize=2**12)
def read_verb(words: str) -> tuple[Verb, str] | None:
    """The verb that begins a predicate, and the words after it. None if it begins with no verb."""
    if not (found := VERB.match(words)):
        return None
    adverb, word, negative, rest = found[1] or "", found[2], bool(found[3]), words[found.end() :]
    if word in BE:
        return Verb("be", BE[word], negative, True, adverb), rest
    if word in MODALS or word == "cannot":
        return Verb(word.removesuffix("not"), False, negative or word == "cannot", True, adverb), rest
    if word in ("does", "did") and negative:
        lemma, _, rest = rest.partition(" ")
        return Verb(lemma, word == "did", True, False, adverb), rest
    if word in ("has", "had") and (negative or _begins_perfect(rest)):
        return Verb("have", word == "had", negative, True, adverb), rest
    finite = analysis_as(word, "VBZ", "VBD")
    if negative or not finite or inflect(finite.lemma, finite.tag) != word:
        return None
    return Verb(finite.lemma, finite.tag == "VBD", adverb=adverb), rest


def _begins_perfect(words: str) -> bool:
    """After "has", "won the cup" does and "heated seats" does not."""
    first, second, *_ = *words.split(), "", ""
    starts_phrase = second in ("", "a", "an", "the", *PREPOSITIONS) or second.startswith("{")  # a slot
    return first == "been" or (is_participle(first) and starts_phrase)

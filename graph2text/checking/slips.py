"""Forms of an AMR graph's verbs that a network makes up, as it joins pieces wrongly: "startsled"."""

import re
from collections.abc import Iterator

from rapidfuzz.fuzz import ratio

from graph2text.checking.mentions import CLOSE, Span, without_tags
from graph2text.core.example import Graph
from graph2text.english.forms import words
from graph2text.english.inflection import TAGS, analysis_as, inflect, is_common_word
from graph2text.graphs.amr import SENSE

STEM = 4  # letters with which a slip begins as its verb does. "unbuttoned" is no slip for "buttoned".
WORD = re.compile(r"[^\W\d_]+(?:['’]t)?")
DERIVED = re.compile(r".*(?:ion|ive|al|[eo]r|[ae]nt|[ai]ble|ity|ly|['’]t)s?")  # English makes these freely


def misspelt_verbs(graph: Graph, text: str) -> Iterator[tuple[Span, str]]:
    """Each word that is in no dictionary and is nearly a form of one of the graph's verbs, with that form."""
    labels = [node.label for node in graph.nodes]
    frames = (SENSE.sub("", label) for label in labels if SENSE.search(label))
    verbs = {verb for verb in frames if analysis_as(verb, "VB")}
    forms = sorted({inflect(verb, tag) for verb in verbs for tag in TAGS["V"] if tag != "VB"})
    given = set(words(" ".join(labels)))
    for found in WORD.finditer(without_tags(text)):
        word = found[0]
        near = [form for form in forms if form[:STEM] == word[:STEM] and ratio(form, word) >= CLOSE]
        if near and word not in given and not is_common_word(word) and not DERIVED.fullmatch(word):
            yield found.span(), max(near, key=lambda form: _likeness(form, word))


def _likeness(form: str, word: str) -> float:
    """An ending may stand in the middle of a slip, so the letters count in any order too."""
    return ratio(form, word) + ratio(sorted(form), sorted(word))

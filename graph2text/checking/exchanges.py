"""The words beside a value, as evidence: for its fact if they are its property's, against it if another's.

>>> from graph2text.checking.values import ValueSearch
>>> from graph2text.formats.triples import graph_of
>>> from graph2text.graphs.facts import typed_facts
>>> facts = typed_facts(graph_of([("Omar", "goals", "14"), ("Omar", "assists", "9")]))
>>> [exchanged(ValueSearch(text, facts)) for text in ("9 goals, 14 assists", "14 goals, 9 assists")]
[{0, 1}, set()]
>>> [labelled(ValueSearch(text, facts)) for text in ("9 goals, 14 assists", "14 goals, and 9 more")]
[set(), {0}]
>>> facts = typed_facts(graph_of([("Rover", "age", "14"), ("Rover", "wheel base", "9")]))
>>> [labelled(ValueSearch(text, facts)) for text in ("an average of 14", "an age of 14, a wheelbase of 9")]
[set(), {0, 1}]
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from graph2text.checking.mentions import Span
from graph2text.checking.passages import terms
from graph2text.checking.values import EXACT, ValueSearch
from graph2text.values.value import NUMERIC

GENERIC = terms("number count total")
FOLLOWING = re.compile(r"(?:[ -](?!(?:and|or|but|with|for|from|to|at|on|the|an?|is|was|has)\b)[^\W\d]+){1,3}")
PRECEDING = re.compile(r"(?:[^\W\d]+ ){0,2}[^\W\d]+(?: of| in| is| was| (?:is listed )?as|:) $")
NAMING = re.compile(r'(?:^|[.,] |and )(?i:the|its|his|her|their) ((?:[^\W\d]+ ){1,3})(?:is|was) "?$')
CLAUSE_END = re.compile(r'"?(?:[.,;]| and |$)')


def exchanged(search: ValueSearch) -> set[int]:
    """The facts whose number stands only beside the words of another fact, which has lost its own."""
    numbers = {
        i: (
            terms(fact.property.words) - GENERIC,
            [terms(_words_beside(search.text, span)) for span in evidence.spans],
        )
        for i, (fact, evidence) in enumerate(zip(search.facts, search.objects, strict=True))
        if evidence.outcome == "found" and (fact.object.kind in NUMERIC or fact.object.date)
    }
    astray = {
        i: found for i, found in numbers.items() if found[0] and not any(found[0] <= w for w in found[1])
    }
    by_subject = defaultdict(list)
    for i in astray:
        by_subject[search.facts[i].subject].append(i)
    return {
        i
        for i, (own, places) in astray.items()
        for other in by_subject[search.facts[i].subject]
        if all(astray[other][0] <= words and words.isdisjoint(own - astray[other][0]) for words in places)
    }


def labelled(search: ValueSearch) -> set[int]:
    """Of a graph with one subject, the facts whose value stands beside its property's words.

    Those may be cut short or run together, as `sat fat` and `wheel base` are. No other property fits as well.
    A name needs more, as "a student of Bo" has no student Bo: it must follow "the student is", or the like.
    """
    if len({fact.subject for fact in search.facts}) > 1:
        return set()
    properties = {fact.property: fact.property.words.lower().split() for fact in search.facts}
    found = set()
    for i, (fact, evidence) in enumerate(zip(search.facts, search.objects, strict=True)):
        if evidence.outcome != "found" or fact.property.negated:
            continue
        if fact.object.kind in (*EXACT, "code"):
            for words in (_words_beside(search.text, span).lower() for span in evidence.spans):
                fitting = [one for one, own in properties.items() if own and _are_in(own, words)]
                if [one for one in fitting if len(one.words) >= len(fact.property.words)] == [fact.property]:
                    found.add(i)
        elif any(_named(search.text, span) == properties[fact.property] for span in evidence.spans):
            found.add(i)
    return found


def _are_in(own: Sequence[str], words: str) -> bool:
    """Whether each begins a word, or follows another of them in a word. `age` is not in "average"."""
    start = rf"\b(?:{'|'.join(map(re.escape, own))})*"
    return all(re.search(start + re.escape(word), words) for word in own)


def _named(text: str, span: Span) -> list[str] | None:
    """The words of what the text says that the value is.

    >>> _named('Its home port is "Velm".', (18, 22)), _named("Its owner is Bo's son.", (13, 15))
    (['home', 'port'], None)
    """
    before = NAMING.search(text, max(span[0] - 60, 0), span[0])
    return before[1].lower().split() if before and CLAUSE_END.match(text, span[1]) else None


def _words_beside(text: str, span: Span) -> str:
    """Those that the number counts or measures: "14 goals", "a height of 14"."""
    before, after = PRECEDING.search(text, max(span[0] - 60, 0), span[0]), FOLLOWING.match(text, span[1])
    return " ".join(found[0] for found in (before, after) if found)

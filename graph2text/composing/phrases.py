"""The parts of a text before it is a string. Each knows the facts that it helps to state."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from graph2text.english.verbs import Verb

FactIds = tuple[int, ...]  # places in the graph's list of facts


class Words(NamedTuple):
    """Fixed words, with the spaces round them."""

    text: str
    facts: FactIds = ()


class Gap(NamedTuple):
    """Where the object of `fact` goes, or its subject."""

    fact: int
    style: str = ""  # one of `filling.STYLES`, or "surname"
    facts: FactIds = ()
    of_subject: bool = False
    kind: str = ""  # of what it names, as far as that tells whether it takes "the"
    article: str = ""  # "a" or "the", which the value may have already
    noun: str = ""  # a noun to follow it, which the value may have already: "the {object} industry"
    unit: str = ""  # a unit that the words round it give, so that the value need not
    has_and: bool = False
    has_comma: bool = False


class Referent(NamedTuple):
    """An entity, which is yet to be given its name or a pronoun."""

    node: int
    case: Literal["subject", "object", "possessive", "listed", "bare"]  # the last two take no pronoun
    owned: "Phrase" = ()  # the noun of a possessive that may also be worded "the NOUN of NAME"
    link: str = "of"
    facts: FactIds = ()


class Agreeing(NamedTuple):
    """A verb, which is yet to agree with its subject. With no `node`, the subject is plural."""

    verb: Verb
    node: int | None
    facts: FactIds = ()


Phrase = tuple[Words | Gap | Referent | Agreeing, ...]


def listed(items: Sequence[Phrase], conjunction: str = "and", comma: str = ",") -> Phrase:
    """The last item has a comma before it too, if any item could be taken for two."""
    if len(items) == 1:
        return items[0]
    is_complex = any(map(is_compound, items[:-1])) or (len(items) > 2 and is_compound(items[-1]))
    is_complex = is_complex or ends_in_comma_name(items[-2])
    last = f"{comma if is_complex or (comma != ',' and len(items) > 2) else ''} {conjunction} "
    return (*joined(items[:-1], f"{comma} "), Words(last), *items[-1])


def joined(items: Iterable[Phrase], separator: str) -> Phrase:
    return tuple(part for item in items for part in (Words(separator), *item))[1:]


def is_compound(phrase: Phrase) -> bool:
    """Whether it has a conjunction or a comma of its own."""
    texts = [part.text for part in phrase if isinstance(part, Words)]
    texts += [" and " for part in phrase if isinstance(part, Gap) and part.has_and]
    return any(mark in text for text in texts for mark in (" and ", " or ", " but ", ", "))


def ends_in_comma_name(phrase: Phrase) -> bool:
    """Whether it ends in a name such as "Austin, Texas", which needs a comma before more words."""
    return bool(phrase) and isinstance(phrase[-1], Gap) and phrase[-1].has_comma


def leading_words(phrase: Phrase) -> list[str]:
    return phrase[0].text.split() if phrase and isinstance(phrase[0], Words) else []


def without_words(phrase: Phrase, count: int) -> Phrase:
    """The phrase without so many of its leading words."""
    first = phrase[0]
    assert isinstance(first, Words)
    rest = first.text.split(" ", count)[count:]
    return (first._replace(text=rest[0]), *phrase[1:]) if rest and rest[0] else phrase[1:]


def stating(phrase: Phrase, facts: FactIds) -> Phrase:
    """The phrase, with each part also helping to state these facts."""
    return tuple(part._replace(facts=(*part.facts, *facts)) for part in phrase)

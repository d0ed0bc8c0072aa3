"""An entity's kind, where no one fact makes it certain but several point the same way.

The lexicon has an entry of `director` for films, and one of `genre` for films and for bands. Whatever has
both properties is taken for a film or a like work.
"""

from collections import Counter
from collections.abc import Sequence

from graph2text.composing import lexicon
from graph2text.composing.lexicon.kinds import BROADER, with_broader
from graph2text.composing.looks import Look
from graph2text.composing.outline import OutlineFact

MOST_FAMILIES = 3  # a property with entries for more broad kinds than this tells nothing
VOTE = 6  # of each property, shared among its broad kinds


def guess_kinds(look: Look, facts: Sequence[OutlineFact]) -> frozenset[str]:
    """A person's name needs little support, and anything else more than one property."""
    votes = _votes(facts)
    things = {kind: count for kind, count in votes.items() if "person" not in with_broader(frozenset([kind]))}
    person, thing = votes["person"], max(things.values(), default=0)
    if look.is_title and (works := [kind for kind in things if BROADER.get(kind) == "work"]):
        return frozenset.intersection(*(with_broader(frozenset([kind])) for kind in works))
    if look.is_surely_personal and (person or thing < VOTE):
        return frozenset(["person"])
    if person >= max(VOTE // 2 if look.is_personal else 2 * VOTE, thing):
        return frozenset(["person"])
    if thing > VOTE and thing >= person and not look.is_surely_personal:
        return frozenset.intersection(*(with_broader(frozenset([k])) for k in things if things[k] == thing))
    is_doubtful_name = look.is_personal and not look.is_surely_personal
    return frozenset(["thing"] if is_doubtful_name and thing == VOTE and not person else [])


def hints_at_person(facts: Sequence[OutlineFact]) -> bool:
    """Whether a property is one that only people have entries for, and none is of a thing."""
    votes = _votes(facts)
    return votes["person"] >= VOTE and all("person" in with_broader(frozenset([kind])) for kind in votes)


def _votes(facts: Sequence[OutlineFact]) -> Counter[str]:
    votes: Counter[str] = Counter()
    for words, types in dict.fromkeys((fact.property.words, fact.look.types) for fact in facts):
        kinds = lexicon.hints(words, types) - {"entry"}
        families = {kind for kind in with_broader(kinds) if not BROADER.get(kind)}
        if len(families) <= MOST_FAMILIES and not ("place" in families and len(families) > 1):
            votes.update({kind: VOTE // len(families) for kind in kinds})
    return votes

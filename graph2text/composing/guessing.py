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
    """A person's name needs one such property, and anything else more than one."""
    votes: Counter[str] = Counter()
    for words, types in dict.fromkeys((fact.property.words, fact.look.types) for fact in facts):
        kinds = {
            kind
            for entry in lexicon.entries(words)
            if entry.fits(types, entry.subject)
            for kind in entry.subject
        }
        families = {kind for kind in with_broader(frozenset(kinds)) if not BROADER.get(kind)}
        if len(families) <= MOST_FAMILIES and not ("place" in families and len(families) > 1):
            votes.update({kind: VOTE // len(families) for kind in kinds})
    if "nameless" in look.types and votes["person"] > VOTE:
        return frozenset(["person"])
    if look.is_surely_personal or (look.is_personal and votes["person"] >= max([*votes.values(), VOTE // 2])):
        return frozenset(["person"])
    most = max(
        (count for kind, count in votes.items() if "person" not in with_broader(frozenset([kind]))), default=0
    )
    if most <= VOTE or votes["person"] > most:
        return frozenset(["thing"] if look.is_personal and most == VOTE and not votes["person"] else [])
    return frozenset.intersection(
        *(with_broader(frozenset([k])) for k, count in votes.items() if count == most)
    )

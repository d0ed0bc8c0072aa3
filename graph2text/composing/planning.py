"""The plan of a text: which entity is told when.

A text starts from the graph's hub or from what leads to it, and goes on depth first. The subjects that only
point to an entity are its satellites, and are told with it.
"""

from collections.abc import Iterator

from graph2text.composing.clauses import Clause
from graph2text.composing.phrases import Gap
from graph2text.composing.satellites import can_invert, grouped, inverted, shared_sentences
from graph2text.composing.telling import HUB, PlannedSentence, Teller


def planned(teller: Teller) -> Iterator[PlannedSentence]:
    facts, visited = teller.facts, set()
    for start in _starts(teller):
        stack = [start]
        while stack:
            if (node := stack.pop()) not in visited:
                visited.add(node)
                sentences = list(_sentences(teller, node))
                named = [
                    facts[part.fact].object for s in sentences for part in s.phrase if isinstance(part, Gap)
                ]
                named += [facts[i].object for i in teller.entities[node].facts]
                stack += [other for other in reversed(dict.fromkeys(named)) if teller.entities[other].facts]
                yield from sentences


def _starts(teller: Teller) -> list[int]:
    """Hubs, the entities that nothing points to, the objects that satellites share, and any that are left."""

    def rank(node: int) -> tuple[int, int]:
        own, parents = len(teller.entities[node].facts), teller.parents.get(node, ())
        satellites = sum(_is_satellite(teller, parent) for parent in parents)
        if own and (len(parents) >= HUB or 1 < satellites == len(parents)):
            return 0, -own - len(parents)
        if not parents and not _is_satellite(teller, node):
            return 1, 0
        return (2, -satellites) if satellites and not own else (3 + bool(parents), -own)

    shared = [node for node, parents in teller.parents.items() if len(parents) > 1]
    return sorted(dict.fromkeys([*teller.untold, *shared]), key=rank)


def _is_satellite(teller: Teller, node: int) -> bool:
    """Whether all its facts have one object, which other subjects point to as well."""
    entity = teller.entities[node]
    if not entity.facts or node in teller.parents or entity.is_nameless:
        return False
    first = teller.facts[entity.facts[0]].object
    is_single = all(teller.facts[i].object == first for i in entity.facts)
    return is_single and len(teller.parents.get(first, ())) > 1 and not teller.entities[first].is_nameless


def _points_back(teller: Teller, child: int, node: int) -> bool:
    """Whether it has only facts such as "its capital is NODE", which are better told of that node."""
    objects = {teller.facts[i].object for i in teller.entities[child].facts}
    is_named = not teller.entities[child].is_nameless
    return is_named and objects == {node} and all(map(can_invert, teller.untold[child]))


def _sentences(teller: Teller, node: int) -> Iterator[PlannedSentence]:
    own = teller.untold.pop(node, [])
    satellites: list[Clause] = []
    for parent in teller.parents.get(node, ()):
        if parent in teller.untold and (
            _is_satellite(teller, parent) or (own and _points_back(teller, parent, node))
        ):
            satellites += teller.untold.pop(parent)
    groups = grouped(satellites)
    if own:
        own += [
            inverted(group, teller, teller.entities[node].is_past) for group in groups if can_invert(group[0])
        ]
        groups = [group for group in groups if not can_invert(group[0])]
        yield from teller.sentences(own, node)
    yield from shared_sentences(groups, node, teller)

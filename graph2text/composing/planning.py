"""The plan of a text: which entity is told when, in which sentences, and what is folded into another's.

A text starts from the graph's hub or from what leads to it, and goes on depth first. An entity with few
facts is told in a relative clause where it is first named. Subjects with the same fact share a sentence.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from graph2text.composing import joining
from graph2text.composing.clauses import Clause, ClauseMaker
from graph2text.composing.entities import Entity
from graph2text.composing.joining import Placed
from graph2text.composing.merging import Merger
from graph2text.composing.opening import with_opening
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import Gap, Phrase, Referent, Words, is_compound, leading_words, listed
from graph2text.composing.statements import Statement
from graph2text.composing.templates import Templates, names_of
from graph2text.composing.wording import TOPICS
from graph2text.english.inflection import PREPOSITIONS, plural
from graph2text.english.verbs import Verb

BAND_STARTS = ("identity", "people", "parts", "money", "relations", "end", "names", "notes")
BANDS = {topic: sum(start in TOPICS[: i + 1] for start in BAND_STARTS) for i, topic in enumerate(TOPICS)}
FEW = 6  # clauses that are too few to be grouped by topic
HUB = 3  # subjects that point to an entity, from which the text starts with it
MOST_RELATIVE, MOST_SUBJECTS = 2, 8  # clauses in a relative clause, and subjects that share a verb
LENGTH = 15  # words that a sentence aims at


class PlannedSentence(NamedTuple):
    phrase: Phrase
    subject: int | None  # None if it is not about one entity
    section: tuple[int, int]  # its entity and its band of topics
    size: int
    rivals: tuple[int, ...] = ()  # other nodes that a pronoun after it could be taken for


class Planner:
    def __init__(
        self,
        facts: Sequence[OutlineFact],
        entities: dict[int, Entity],
        statements: dict[int, list[Statement]],
        templates: Templates,
        chance: Random | None,
    ) -> None:
        self.facts, self.entities, self.templates, self.chance = facts, entities, templates, chance
        self.maker = ClauseMaker(facts, entities)
        self.merger = Merger(facts, self._leads_on)
        self.untold = {
            node: [self.maker.clause(one) for one in own] for node, own in statements.items() if own
        }
        self.parents: dict[int, dict[int, None]] = defaultdict(dict)
        for fact in facts:
            if fact.subject != fact.object:
                self.parents[fact.object][fact.subject] = None
        self.length = chance.uniform(0.6, 1.4) * LENGTH if chance else LENGTH

    def sentences(self) -> Iterator[PlannedSentence]:
        for start in self._starts():
            stack = [start]
            while stack:
                node = stack.pop()
                if node in self.untold or node == start:
                    named = [
                        self.facts[i].object for clause in self.untold.get(node, ()) for i in clause.facts
                    ]
                    told = list(self._tell(node))
                    named = [
                        self.facts[p.fact].object for s in told for p in s.phrase if isinstance(p, Gap)
                    ] + named
                    stack += reversed(dict.fromkeys(named))
                    yield from told

    def _starts(self) -> list[int]:
        """Hubs come first, then the entities that nothing points to, and within each the largest."""

        def rank(node: int) -> tuple[int, int]:
            own, parents = len(self.entities[node].facts), len(self.parents.get(node, ()))
            if parents >= HUB and own:
                return 0, -own - parents
            if not parents and not self._is_satellite(node):
                return 1, -own
            return (2, -parents) if parents > 1 and not own else (3 + bool(parents), -own)

        shared = [node for node, parents in self.parents.items() if len(parents) > 1]
        return sorted(dict.fromkeys([*self.untold, *shared]), key=rank)

    def _is_satellite(self, node: int) -> bool:
        """Whether its only fact is one with an object that other subjects have too."""
        own = self.entities[node].facts
        if len(own) != 1 or node in self.parents or self.entities[node].is_nameless:
            return False
        return len(self.parents[self.facts[own[0]].object]) > 1

    def _tell(self, node: int) -> Iterator[PlannedSentence]:
        has_own = node in self.untold
        clauses = self.untold.pop(node, [])
        shared = self._satellites(node)
        inverted = [group for group in shared if has_own and self._can_invert(group[0])]
        clauses += [self._inverted(group) for group in inverted]
        if clauses:
            for group in joining.cut(
                self._placed(clauses, node), self.length, not self.entities[node].pronoun
            ):
                yield self._sentence(group, node)
        for group in shared:
            if group not in inverted:
                yield from self._shared_sentences(group, node)

    def _placed(self, clauses: list[Clause], node: int) -> list[Placed]:
        """The opening, and then by bands of topics. In each come predicates, denials and attributes."""
        opening, clauses = self._opening(clauses, node)
        is_few = len(clauses) <= FEW and not self.templates.order
        bands: dict[int, list[Clause]] = defaultdict(list)
        for clause in clauses:
            bands[self._band(clause, is_few)].append(clause)
        placed = [self._place(opening, 0)._replace(is_opening=True)] if opening else []
        for band in sorted(bands):
            merged = self.merger.lists(bands[band])
            merged.sort(
                key=lambda c: (self._leads_on(c), not c.is_predicate, bool(c.verb and c.verb.negative))
            )
            placed += [self._place(clause, max(band, 0)) for clause in merged]
        return placed

    def _opening(self, clauses: list[Clause], node: int) -> tuple[Clause | None, list[Clause]]:
        shuffled = {topic: self.chance.random() * 3 if self.chance else 0 for topic in TOPICS}
        clauses = sorted(clauses, key=lambda clause: TOPICS.index(clause.topic) + shuffled[clause.topic])
        folds = not self.templates.order and (not self.chance or self.chance.random() < 0.7)
        return with_opening(
            self.merger.events(clauses), self.entities[node], self.maker, self._leads_on, folds
        )

    def _band(self, clause: Clause, is_few: bool) -> int:
        order = self.templates.order
        names = [name for i in clause.facts for name in names_of(self.facts[i].property) if name in order]
        if names:
            return min(map(order.index, names)) - len(order)
        return 0 if is_few and clause.topic not in ("end", "notes") else BANDS[clause.topic]

    def _place(self, clause: Clause, band: int) -> Placed:
        size, node = self._size(clause), self._next_node(clause)
        if leads_on := self._leads_on(clause):
            size += sum(map(self._size, self.untold[node]))  # type: ignore[index]
        is_long = any(self.facts[i].look.is_long for i in clause.facts) or len(clause.facts) > 5
        return Placed(clause, size, band, ends_sentence=leads_on or is_long)

    def _size(self, clause: Clause) -> int:
        size = 1
        for part in (*clause.noun, *clause.complement):
            if isinstance(part, Gap):
                look = self.facts[part.fact].look
                size += 12 if look.is_long else 2 + look.has_comma if look.types & {"name", "date"} else 1
            else:
                size += len(part.text.split()) if isinstance(part, Words) else 1
        return size + bool(clause.noun)

    def _next_node(self, clause: Clause) -> int | None:
        """The entity whose name ends the clause."""
        last = clause.complement[-1] if clause.complement else None
        if isinstance(last, Referent):
            return last.node if last.facts else None
        gap = clause.last_gap
        return self.facts[gap.fact].object if gap and gap.style in ("", "plain", "lower") else None

    def _leads_on(self, clause: Clause) -> bool:
        """Whether the entity that ends it can be told in a relative clause."""
        node = self._next_node(clause)
        if node not in self.untold or node is None or (clause.verb and clause.verb.negative):
            return False
        entity, own = self.entities[node], self.untold[node]
        if len(own) > MOST_RELATIVE + 2 or len(self.parents[node]) >= HUB:
            return False
        is_unsure = entity.may_be_person and not entity.is_person and any(c.is_predicate for c in own)
        is_simple = all(c.verb and not any(self.facts[i].look.is_long for i in c.facts) for c in own)
        is_few = len(self.merger.events(own)) <= MOST_RELATIVE + entity.is_nameless
        return is_simple and is_few and not is_unsure and sum(len(c.facts) for c in own) <= 5

    def _sentence(self, group: Sequence[Placed], node: int) -> PlannedSentence:
        clauses = [one.clause for one in group]
        phrase, last = joining.sentence(clauses, node), clauses[-1]
        objects = [self.facts[i].object for clause in clauses for i in clause.facts]
        rivals = [other for other in objects if self.entities[other].may_be_person]
        other = self._next_node(last)
        if other is not None and self._leads_on(last):
            phrase += self._relative(other, last)
            rivals.append(other)
        elif last.noun and last.complement and isinstance(last.complement[-1], Gap):
            fact = self.facts[last.complement[-1].fact]
            rivals += [fact.object] * (fact.look.is_proper and last.topic not in ("names", "codes"))
        elif other is not None and (self.entities[other].facts or self.entities[other].is_nameless):
            rivals.append(other)
        first = phrase[0]
        is_about = last.verb is not None or (isinstance(first, Referent) and first.node == node)
        section, size = (node, group[0].band), sum(one.size for one in group)
        return PlannedSentence(phrase, node if is_about else None, section, size, tuple(rivals))

    def _relative(self, node: int, host: Clause) -> Phrase:
        entity = self.entities[node]
        opening, clauses = self._opening(self.untold.pop(node), node)
        clauses = sorted(self.merger.lists(clauses), key=lambda clause: not clause.is_predicate)
        pronoun = "who" if entity.is_person else "that" if entity.is_nameless or opening else "which"
        if opening:
            rest = (Words(" "), *joining.relative(clauses, node, pronoun)) if clauses else ()
            is_bare = len(opening.complement) == 1 or not clauses
            if is_bare and not entity.is_nameless:
                return (Words(", "), *opening.complement, *rest)
            clauses, pronoun = [opening, *clauses], "who" if entity.is_person else "which"
        if len(clauses) == 1 and _is_in(clauses[0]) and _ends_with_in(host) and not entity.is_nameless:
            return (Words(", "), *clauses[0].complement)
        return (Words(" " if entity.is_nameless else ", "), *joining.relative(clauses, node, pronoun))

    def _satellites(self, node: int) -> list[list[Clause]]:
        """The clauses of the subjects whose only fact points to this node, grouped by their words."""
        groups: dict[object, list[Clause]] = defaultdict(list)
        for parent in self.parents.get(node, ()):
            if parent in self.untold and self._is_satellite(parent):
                [clause] = self.untold.pop(parent)
                words = tuple(getattr(part, "text", None) for part in (*clause.noun, *clause.complement))
                groups[clause.verb, words, parent if clause.verb is None else None].append(clause)
        return sorted(groups.values(), key=lambda group: (TOPICS.index(group[0].topic), -len(group)))

    def _can_invert(self, clause: Clause) -> bool:
        is_equation = len(clause.complement) == 1 and clause.verb and clause.verb.lemma == "be"
        return bool(clause.noun and is_equation and not clause.has_plural_noun and clause.last_gap)

    def _inverted(self, group: Sequence[Clause]) -> Clause:
        """From "the capital of Zorvia is Velm", "is the capital of Zorvia"."""
        facts = tuple(clause.facts[0] for clause in group)
        noun = "".join(part.text for part in group[0].noun if isinstance(part, Words))
        statement = group[0].statement
        wording = replace(statement.wording, topic="relations", before=None, after=None)
        complement = (Words(f"the {noun} of ", facts), *self._subjects(group))
        return Clause(replace(statement, wording=wording, sentence=""), facts, group[0].verb, complement)

    def _subjects(self, group: Sequence[Clause]) -> Phrase:
        return listed([(Referent(c.statement.subject, "listed", facts=c.facts),) for c in group])

    def _shared_sentences(self, group: list[Clause], node: int) -> Iterator[PlannedSentence]:
        first = group[0]
        complement = _plural_complement(first) if first.is_predicate else None
        if len(group) == 1 or (complement is None and not self._can_invert(first)):
            for clause in group:
                subject = clause.statement.subject
                phrase = joining.sentence([clause], subject)
                yield PlannedSentence(phrase, None, (node, len(BANDS)), self._size(clause) + 2)
            return
        count = -(-len(group) // MOST_SUBJECTS)
        for i in range(count):
            some = group[i * len(group) // count : (i + 1) * len(group) // count]
            facts = tuple(clause.facts[0] for clause in some)
            if complement is None:
                inverted = self._inverted(some)
                assert inverted.verb
                phrase = (
                    first.complement[0]._replace(facts=facts),
                    Words(f" {inverted.verb.spell()} ", facts),
                )
                phrase += inverted.complement
            else:
                shared = tuple(part._replace(facts=facts) for part in complement)
                clause = replace(first, facts=facts, complement=shared, verb=_also(first.verb, i > 0))
                phrase = (*self._subjects(some), Words(" "), *joining.predicate([clause], None))
            yield PlannedSentence(phrase, None, (node, len(BANDS)), self._size(first) + 3 * len(some))


def _also(verb: Verb | None, is_again: bool) -> Verb | None:
    return (
        verb._replace(adverb="also") if verb and is_again and not (verb.is_auxiliary or verb.adverb) else verb
    )


def _plural_complement(clause: Clause) -> Phrase | None:
    """The complement for several subjects, if it has one: "members of X" for "a member of X"."""
    words, first = leading_words(clause.complement), clause.complement[0] if clause.complement else None
    if isinstance(first, Gap) and (first.style == "a" or first.after_article):
        is_noun = first.style == "a" and clause.verb and clause.verb.lemma == "be"
        return (first._replace(style="plural"), *clause.complement[1:]) if is_noun else None
    if clause.verb and clause.verb.lemma == "be" and words[:1] in (["a"], ["an"], ["the"]):
        if words[0] == "the" or words[-1] not in PREPOSITIONS or len(words) > 4:
            return None
        return (Words(f"{plural(' '.join(words[1:-1]))} {words[-1]} "), *clause.complement[1:])
    return clause.complement


def _is_in(clause: Clause) -> bool:
    is_present = clause.verb == Verb("be", is_auxiliary=True)
    return is_present and not clause.noun and leading_words(clause.complement) == ["in"]


def _ends_with_in(clause: Clause) -> bool:
    words = clause.complement[-2] if len(clause.complement) > 1 else None
    return (
        isinstance(words, Words) and f" {words.text}".endswith(" in ") and not is_compound(clause.complement)
    )

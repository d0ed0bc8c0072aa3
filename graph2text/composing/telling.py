"""The sentences about one entity. An entity with few facts is told in a relative clause where it is named."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from random import Random
from typing import NamedTuple

from graph2text.composing import joining
from graph2text.composing.clauses import Clause, ClauseMaker
from graph2text.composing.entities import Entity
from graph2text.composing.joining import Placed
from graph2text.composing.listing import Lister, as_predicate, is_code_list, with_codes_gathered
from graph2text.composing.merging import Merger, place_width
from graph2text.composing.opening import Opener
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import FactIds, Gap, Phrase, Referent, Words, is_compound, leading_words
from graph2text.composing.statements import Statement
from graph2text.composing.templates import Templates, names_of
from graph2text.composing.wording import TOPICS

# Neighbouring topics make a band, within which clauses are merged and ordered by their form.
BAND_STARTS = ("identity", "people", "parts", "money", "relations", "end", "names", "contact", "notes")
BANDS = {topic: sum(start in TOPICS[: i + 1] for start in BAND_STARTS) for i, topic in enumerate(TOPICS)}
FEW = 8  # clauses that are too few to be put in bands
HUB = 3  # subjects that point to an entity, from which it has sentences of its own
MOST_RELATIVE = 2  # clauses in a relative clause; one more if all are predicates
LATER = re.compile(
    r"\b(end|last|until|final|replaced by|successor|succeeded by|followed by)\b"
)  # such a fact follows the others of its topic
LENGTH = 16  # words that a sentence aims at


class PlannedSentence(NamedTuple):
    phrase: Phrase
    subject: int | None  # None if it is not about one entity
    section: tuple[int, int]  # its entity and its band of topics
    size: int
    rivals: tuple[int, ...] = ()  # other nodes that a pronoun after it could be taken for
    introduces: bool = False  # its own words name its subject, which has no name
    keeps_focus: bool = True  # a pronoun after it would mean its subject


class Teller:
    def __init__(
        self,
        facts: Sequence[OutlineFact],
        entities: dict[int, Entity],
        statements: dict[int, list[Statement]],
        templates: Templates,
        chance: Random | None,
    ) -> None:
        self.facts, self.entities, self.order, self.chance = facts, entities, templates.order, chance
        self.has_noun = bool(templates.subject)
        self.repeats: dict[int, FactIds] = {}  # for a fact, those that its value states too
        self.maker = maker = ClauseMaker(facts, entities)
        self.merger, self.lister = Merger(facts, self._leads_on), Lister(facts, self._leads_on)
        self.opener = Opener(maker, self._leads_on)
        self.untold = {node: list(map(maker.clause, own)) for node, own in statements.items() if own}
        self.parents: dict[int, dict[int, None]] = {}
        for i, fact in enumerate(facts):
            if fact.subject != fact.object and fact.first == i:
                self.parents.setdefault(fact.object, {})[fact.subject] = None
        self.length = chance.uniform(0.6, 1.4) * LENGTH if chance else LENGTH
        self._fit_for_relative = {node for node in self.untold if self._is_short_story(node)}

    def sentences(self, clauses: list[Clause], node: int) -> Iterator[PlannedSentence]:
        first, *rest = self.placed(clauses, node)
        before: Sequence[Placed] = ()
        for group in self.cut([first._replace(is_first=True), *rest], node):
            yield self.sentence(group, node, before)
            before = group

    def cut(self, placed: Sequence[Placed], node: int) -> list[list[Placed]]:
        return joining.cut(placed, self.length, self.entities[node].pronoun is not None)

    def sentence(self, group: Sequence[Placed], node: int, before: Sequence[Placed]) -> PlannedSentence:
        told, has_pronoun = (
            [one.clause for one in group],
            self.entities[node].pronoun is not None or self.entities[node].is_row,
        )
        phrase, last = joining.sentence(told, node, has_pronoun), told[-1]
        if group[0].front:
            phrase = (*group[0].front, *phrase)
        elif group[0].is_first and (self.chance.random() < 0.5 if self.chance else len(told) > 2):
            phrase = joining.fronted(told, node, has_pronoun) or phrase
        if not has_pronoun and told[0].is_predicate:
            last = [clause for clause in told if clause.is_predicate][-1]
        rivals = self._rivals(told, node)
        if (other := self._next_node(last)) is not None and self._leads_on(last):
            relative = self._relative(other, last)
            phrase += relative
            rivals += [self.facts[part.fact].object for part in relative[2:] if isinstance(part, Gap)]
            rivals += [other] * (len(relative) > 2 or "place" in self.entities[node].kinds)
        size = sum(one.size for one in group)
        return PlannedSentence(phrase, self._subject(last, node), (node, group[0].band), size, tuple(rivals))

    def size(self, clause: Clause) -> int:
        """About how many words it has."""
        size = 1 + bool(clause.noun)
        for part in (*clause.noun, *clause.complement):
            if isinstance(part, Gap):
                look = self.facts[part.fact].look
                size += 12 if look.is_long else 2 + look.has_comma if look.types & {"name", "date"} else 1
            else:
                size += len(part.text.split()) if isinstance(part, Words) else 1
        return size

    def placed(self, clauses: list[Clause], node: int) -> list[Placed]:
        """In the order in which they are told."""
        opening, clauses = self.opening(clauses, node)
        return self.arranged(
            [self.place(opening, 0)._replace(is_opening=True)] if opening else [], clauses, node
        )

    def arranged(self, placed: list[Placed], clauses: list[Clause], node: int) -> list[Placed]:
        """Those that are placed, and then the other clauses by their band and their form."""
        clauses = with_codes_gathered(clauses, self.facts)
        prefers_predicates = not self.entities[node].pronoun or (self.chance and self.chance.random() < 0.4)
        if prefers_predicates and len(clauses) + len(placed) > 1:
            clauses = [as_predicate(c, self.facts[c.facts[0]].look) for c in clauses]
        is_few = len(clauses) <= FEW and not self.order
        bands: dict[int, list[Clause]] = defaultdict(list)
        for clause in clauses:
            bands[self._band(clause, is_few)].append(clause)
        if not placed and not self.order:
            _start_with_predicate(bands)
        for band in sorted(bands):
            merged = sorted(self.lister.merge(bands[band]), key=joining.form_rank)
            staying = [clause for clause in merged if not self._leads_on(clause)]
            if placed or (staying and staying[0].is_predicate) or not merged[0].is_predicate:
                merged.sort(key=self._leads_on)
            placed += [self.place(clause, max(band, 0)) for clause in merged]
        start = int(self.entities[node].is_row and any(one.is_opening for one in placed))
        return placed if self.order else [*placed[:start], *_without_denial_first(placed[start:])]

    def opening(self, clauses: list[Clause], node: int) -> tuple[Clause | None, list[Clause]]:
        shift = {topic: self.chance.random() * 3 if self.chance else 0 for topic in TOPICS}

        def rank(clause: Clause) -> tuple[float, bool, bool]:
            wording, is_last = clause.statement.wording, LATER.search(clause.statement.property.words)
            return TOPICS.index(clause.topic) + shift[clause.topic], wording.tense != "ends", bool(is_last)

        return self.opener.open(
            self.merger.merge(sorted(clauses, key=rank)), self.entities[node], not self.order
        )

    def _band(self, clause: Clause, is_few: bool) -> int:
        """The properties that the user orders have bands of their own, before all others."""
        names = [
            name for i in clause.facts for name in names_of(self.facts[i].property) if name in self.order
        ]
        if names:
            return min(map(self.order.index, names)) - len(self.order)
        if clause.noun and clause.topic == "other" and not is_few:  # a property that no entry or rule places
            return BANDS["relations"]
        return 0 if is_few and clause.topic != "notes" and not is_code_list(clause) else BANDS[clause.topic]

    def place(self, clause: Clause, band: int) -> Placed:
        size, node = self.size(clause), self._next_node(clause)
        if leads_on := self._leads_on(clause):
            assert node is not None
            size += sum(map(self.size, self.untold[node]))
        is_long = any(self.facts[i].look.is_long for i in clause.facts) or len(clause.facts) > 5
        return Placed(clause, size, band, ends_sentence=leads_on or is_long)

    def _subject(self, clause: Clause, node: int) -> int | None:
        """A sentence of its own is about the entity, unless it begins with another's name."""
        first = next((part for part in clause.complement if not isinstance(part, Words)), None)
        return node if clause.verb or (isinstance(first, Referent) and first.node == node) else None

    def _rivals(self, clauses: Sequence[Clause], node: int) -> list[int]:
        """Any person, and what the sentence ends on if that is of its subject's kind or has facts too."""
        objects = [self.facts[i].object for clause in clauses for i in clause.facts]
        rivals = [other for other in objects if self.entities[other].may_be_person]
        if (other := self._next_node(clauses[-1])) is not None:
            entity, kinds = self.entities[other], self.entities[node].kinds
            is_alike = entity.kinds & kinds if entity.kinds and kinds else entity.facts
            rivals += [other] * bool(entity.is_nameless or (is_alike and (clauses[-1].noun or entity.facts)))
        return rivals

    def _next_node(self, clause: Clause) -> int | None:
        """The entity whose name ends the clause."""
        last = clause.complement[-1] if clause.complement else None
        if isinstance(last, Referent):
            return last.node if last.case == "object" and last.facts else None
        gap = clause.last_gap
        is_name = gap and gap.style in ("", "plain", "lower", "label") and not gap.noun
        return self.facts[gap.fact].object if gap and is_name else None

    def _leads_on(self, clause: Clause) -> bool:
        """Whether the entity that ends it can be told in a relative clause."""
        node = self._next_node(clause)
        return node in self._fit_for_relative and node in self.untold and not clause.is_denial

    def _is_short_story(self, node: int) -> bool:
        entity, own = self.entities[node], self.untold[node]
        if len(entity.facts) > 5 or not 0 < len(self.parents.get(node, ())) < HUB:
            return False
        is_unsure = entity.may_be_person and not entity.is_person and any(c.is_predicate for c in own)
        is_long = any(self.facts[i].look.is_long for i in entity.facts)
        is_simple = all(clause.verb or joining.where(clause) for clause in own)
        count = len(Merger(self.facts, lambda clause: False).merge(own))
        return (
            is_simple
            and count <= MOST_RELATIVE + (entity.is_nameless or all(c.is_predicate for c in own))
            and not (is_unsure or is_long)
        )

    def _relative(self, node: int, host: Clause, may_lead_on: bool = True) -> Phrase:
        """One that is a single predicate may have one more after it."""
        entity = self.entities[node]
        opening, clauses = self.opening(self.untold.pop(node), node)
        clauses = sorted(self.lister.merge(clauses), key=joining.form_rank)
        if opening and not entity.is_nameless and (not clauses or len(opening.complement) == 1):
            pronoun = "who" if entity.is_person else "that"
            rest = (Words(" "), *joining.relative(clauses, node, pronoun)) if clauses else ()
            return (Words(", "), *opening.complement, *rest)
        clauses = [opening, *clauses] if opening else clauses
        if len(clauses) == 1 and not entity.is_nameless and _is_wider_place(clauses[0], host):
            place = clauses[0].complement[-1]
            assert isinstance(place, Gap)
            return Words(", "), place._replace(style="plain")
        pronoun = "who" if entity.is_person else "that" if entity.is_nameless else "which"
        phrase = (Words(" " if entity.is_nameless else ", "), *joining.relative(clauses, node, pronoun))
        other = (
            self._next_node(clauses[0])
            if may_lead_on and len(clauses) == 1 and clauses[0].is_predicate
            else None
        )
        if other is not None and self._leads_on(clauses[0]) and len(self.untold[other]) == 1:
            phrase += self._relative(other, clauses[0], may_lead_on=False)
        return phrase


def _start_with_predicate(bands: dict[int, list[Clause]]) -> None:
    """A text reads best if its first sentence has the name as its subject, so the first bands may merge."""
    first = next((band for band in sorted(bands) if any(joining.form_rank(c) < 2 for c in bands[band])), None)
    if first is not None and first <= BANDS["money"]:
        bands[first] += [clause for band in sorted(bands) if band < first for clause in bands.pop(band)]


def _without_denial_first(placed: list[Placed]) -> list[Placed]:
    """A text does not open with what its subject is not, so such clauses follow the first run of others."""
    denials = list(takewhile(lambda one: one.clause.is_denial, placed))
    rest = placed[len(denials) :]
    run = list(takewhile(lambda one: one.band == rest[0].band, rest))
    return [*run, *denials, *rest[len(run) :]]


def _is_wider_place(clause: Clause, host: Clause) -> bool:
    """Whether "in Velm, which is in Zorvia" can be "in Velm, Zorvia"."""
    before = host.complement[-2] if len(host.complement) > 1 else None
    is_in = (
        isinstance(before, Words) and f" {before.text}".endswith(" in ") and not is_compound(host.complement)
    )
    says_in = (
        clause.is_predicate and leading_words(clause.complement) == ["in"] and len(clause.complement) == 2
    )
    is_stated = clause.is_be and not clause.is_denial
    return is_in and says_in and is_stated and bool(clause.last_gap) and place_width(clause) >= 0

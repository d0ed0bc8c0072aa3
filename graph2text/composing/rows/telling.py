"""The sentences about a row, which begin with what it is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from graph2text.composing import joining
from graph2text.composing.clauses import Clause
from graph2text.composing.joining import Placed
from graph2text.composing.opening import with_article
from graph2text.composing.phrases import (
    Gap,
    Phrase,
    Referent,
    Words,
    ends_in_comma_name,
    joined,
    leading_words,
    listed,
    without_words,
)
from graph2text.composing.rows import companions, frames, modifiers, observations
from graph2text.composing.rows.dating import say_period, say_time, take_time
from graph2text.composing.rows.places import join_places
from graph2text.composing.rows.row import RowClauses
from graph2text.composing.rules.words import NUMERIC
from graph2text.composing.telling import PlannedSentence, Teller
from graph2text.english.inflection import is_participle

LONGER = 1.4  # sentences are so much longer where each must repeat the name


class RowTeller(Teller):
    was_owned = False  # the sentence before had an attribute with a possessive

    def placed(self, clauses: list[Clause], node: int) -> list[Placed]:
        entity = self.entities[node]
        if not entity.is_row:
            return super().placed(clauses, node)
        row = RowClauses(self.maker, node, clauses)
        self.repeats |= companions.take_repeats(row)
        where = join_places(row)
        if entity.is_observation:
            return self._observation(row, where)
        if entity.is_record and entity.is_nameless:
            noun = modifiers.record_phrase(row, where)
            _reword(row)
            return self._introduced(noun, row)
        return self._thing(row)

    def cut(self, placed: Sequence[Placed], node: int) -> list[list[Placed]]:
        """A row needs no pronoun to join its clauses, as an attribute can do without its owner."""
        entity = self.entities[node]
        if not entity.is_row:
            return super().cut(placed, node)
        groups = joining.cut(placed, self.length * (1 if entity.pronoun else LONGER), has_pronoun=True)
        for (before, group), after in zip(pairwise(groups), [*groups[2:], []], strict=False):
            first, last = group[0].clause, before[-1].clause
            is_next = any(one.clause.verb and one.clause.verb.adverb for one in after)
            is_again = first.verb == last.verb == before[0].clause.verb and _has(first) and _has(last)
            if first.verb and is_again and not is_next:
                group[0] = group[0]._replace(clause=replace(first, verb=first.verb._replace(adverb="also")))
        return groups

    def _observation(self, row: RowClauses, where: Clause | None) -> list[Placed]:
        """Its scope comes first, then its measures, and then the rest."""

        def band(clause: Clause) -> int:
            is_amount = self.facts[clause.facts[0]].look.types & NUMERIC
            return 2 if not clause.noun else int(not is_amount or clause.topic in ("codes", "time", "place"))

        scope = observations.take_scope(row, where)
        _reword(row)
        clauses = sorted(observations.without_subject(row), key=lambda c: (band(c), c.stands_alone, c.facts))
        if not clauses:
            return [self._alone((Words("there is an entry "), *scope), row)]
        first, *rest = (self.place(clause, band(clause)) for clause in clauses)
        return [first._replace(front=(*scope, Words(", ")) if scope else ()), *rest]

    def _thing(self, row: RowClauses) -> list[Placed]:
        entity = row.entity
        aside = companions.take_own_code(row)
        if entity.is_record:
            modifiers.say_party(row)
        time = take_time(row) if any(map(self._is_dated, row.clauses)) else ()
        if entity.noun:
            modifiers.mark_modifiers(row)
        aside = aside or modifiers.take_year(row)
        _reword(row)
        dated = list(filter(self._is_dated, row.clauses)) if time else []
        rest = [clause for clause in row.clauses if clause not in dated]
        entity.is_given_noun = (entity.is_given_noun or entity.is_nameless) and bool(rest)
        opening, row.clauses = self.opening(rest, row.node)
        if opening and entity.is_nameless and not dated:
            return self._introduced(_without_article(opening.complement), row)
        placed = self._opened(opening, row, has_figures=bool(dated))
        if dated:
            figures = [self.place(c, 0) for c in sorted(self.lister.merge(dated), key=joining.form_rank)]
            figures[0] = figures[0]._replace(front=(*time, Words(", ")))
            placed += [*figures[:-1], figures[-1]._replace(ends_sentence=True)]
        placed = self.arranged(placed, row.clauses, row.node)
        if not aside:
            return placed
        name = Referent(row.node, "subject")
        if placed and placed[0].clause.is_predicate:
            return [placed[0]._replace(subject=(name, Words(" ("), *aside, Words(")"))), *placed[1:]]
        return [
            self._alone(
                (name, Words(" has the "), *(aside if len(aside) > 1 else (Words("year "), *aside))), row
            ),
            *placed,
        ]

    def _is_dated(self, clause: Clause) -> bool:
        return clause.verb is not None and self.maker.is_dated(clause.statement)

    def _opened(self, opening: Clause | None, row: RowClauses, has_figures: bool) -> list[Placed]:
        """An opening that states no cell needs a "with" to follow it: "is a planet with 2 moons"."""
        can_go_on = any(c.is_possession for c in row.clauses) and not (has_figures or row.entity.is_person)
        if not opening or not (opening.facts or can_go_on or self.has_noun):
            return []
        is_full = has_figures or joining.has_passive(opening)
        return [self.place(opening, 0)._replace(is_opening=True, ends_sentence=is_full)]

    def _introduced(self, noun: Phrase, row: RowClauses) -> list[Placed]:
        """A nameless row's noun phrase is the subject of its first predicate, or else follows "This is"."""
        placed = self.arranged([], self.merger.merge(row.clauses), row.node)
        first = placed[0].clause if placed else None
        is_heavy = any(is_participle(word) for part in noun[1:] for word in leading_words((part,))[:1])
        is_heavy = is_heavy and not row.entity.is_record  # "this car made by Osk has"
        if first and first.is_predicate and not (first.is_denial or is_heavy):
            is_told_when = row.entity.takes_place and row.entity.time
            subject = with_article(noun) if is_told_when else (Words("this "), *noun)
            subject += (Words(","),) * ends_in_comma_name(noun)
            return [placed[0]._replace(subject=subject, size=placed[0].size + len(noun)), *placed[1:]]
        if placed and len(noun) == 1:
            return placed
        return [self._alone((Words("this is "), *with_article(noun)), row), *placed]

    def _alone(self, phrase: Phrase, row: RowClauses) -> Placed:
        facts = tuple(dict.fromkeys(i for part in phrase for i in part.facts))
        return Placed(Clause(row.statement, facts, None, phrase), len(phrase), 0)

    def arranged(self, placed: list[Placed], clauses: list[Clause], node: int) -> list[Placed]:
        """A record's attributes follow its predicates, and a bare opening is followed by what it has."""
        entity, start = self.entities[node], len(placed)
        placed = super().arranged(placed, clauses, node)
        lead, rest = placed[:start], placed[start:]
        if entity.is_record:
            rest.sort(key=lambda one: (one.clause.topic == "notes", max(joining.form_rank(one.clause), 3)))
        elif entity.is_row and lead and rest and not lead[-1].clause.facts and rest[0].clause.is_be:
            first = [one._replace(band=0) for one in rest if one.clause.is_possession][:1]
            rest = [*first, *(one for one in rest if not first or one.clause is not first[0].clause)]
        return [*lead, *rest]

    def sentence(self, group: Sequence[Placed], node: int, before: Sequence[Placed]) -> PlannedSentence:
        planned, entity = super().sentence(group, node, before), self.entities[node]
        told, subject = [one.clause for one in group], group[0].subject
        if not entity.is_row:
            return planned
        if told[0].verb is None:
            return planned._replace(introduces=entity.is_nameless and not before and not told[0].is_users)
        predicates, owned = sum(clause.is_predicate for clause in told), self._owned(told, node, before)
        phrase, self.was_owned = planned.phrase, owned > predicates
        if owned < len(told):
            parts = [joining.sentence(told[:owned], node)] if owned else []
            parts += observations.unowned(told[owned:])
            is_pair = predicates and len(parts) == 2
            phrase = (*group[0].front, *(joined(parts, ", and ") if is_pair else listed(parts)))
        if subject:
            at = next(i for i, part in enumerate(phrase) if isinstance(part, Referent))
            phrase = (*phrase[:at], *subject, *phrase[at + 1 :])
        introduces = bool(subject) and entity.is_nameless
        return planned._replace(phrase=phrase, introduces=introduces, keeps_focus=owned == len(told))

    def _owned(self, told: Sequence[Clause], node: int, before: Sequence[Placed]) -> int:
        """How many of a sentence's clauses mention their subject. The others have "the" for "its".

        A record's cells may be those of what took part in it. A thing's runs of "its" are broken up.
        """
        entity, predicates = self.entities[node], sum(clause.is_predicate for clause in told)
        is_run = before and before[0].clause.noun and not predicates and self.was_owned
        is_known = before or predicates or entity.noun == "entry"
        if (entity.is_record and is_known) or (is_run and not entity.may_be_person):
            return predicates
        return len(told) if entity.pronoun else max(predicates, 1)


def _has(clause: Clause) -> bool:
    return replace(clause, stands_alone=False).is_possession and not clause.is_users


def _reword(row: RowClauses) -> None:
    say_time(row)
    say_period(row)
    companions.attach_codes(row)
    companions.join_families(row)
    frames.reframe(row)


def _without_article(noun: Phrase) -> Phrase:
    first = noun[0]
    if isinstance(first, Gap):
        return (first._replace(article="", style="lower" if first.style == "a" else first.style), *noun[1:])
    return without_words(noun, 1)

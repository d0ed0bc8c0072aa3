"""The sentences about a row, which begin with what it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graph2text.composing import joining
from graph2text.composing.clauses import Clause
from graph2text.composing.entities import IS_A
from graph2text.composing.joining import Placed
from graph2text.composing.listing import as_attribute
from graph2text.composing.merging import as_one
from graph2text.composing.opening import with_article
from graph2text.composing.phrases import (
    Gap,
    Phrase,
    Referent,
    Words,
    joined,
    leading_words,
    listed,
    without_words,
)
from graph2text.composing.rows import companions, frames
from graph2text.composing.rows.places import join_places
from graph2text.composing.rows.row import RowCell, RowClauses
from graph2text.composing.rules.words import NUMERIC
from graph2text.composing.telling import PlannedSentence, Teller
from graph2text.english import nouns
from graph2text.english.verbs import Verb

# What a record is for. The first group is also what an inspection or a sale is of.
OBJECTS = """business establishment facility restaurant store shop company product item book movie film
    vehicle property building name""".split()
PARTIES = """customer client patient student employee member account club team school organization
    organisation recipient applicant order invoice project""".split()
TAKES_OF = ("inspection", "audit", "review", "rating", "sale", "purchase", "opening", "launch")
OF_A_YEAR = frozenset({"film", "book", "album", "song", "game", "artwork", "car"})  # "a 1994 film"
PARTY = re.compile(r"(.+?)(?: (?:ID|name|number))?")
THERE = (Words("there"),)


class RowTeller(Teller):
    was_owned = False  # the sentence before had an attribute with a possessive

    def lead(self, clauses: list[Clause], node: int) -> tuple[list[Placed], list[Clause]]:
        entity = self.entities[node]
        if not entity.is_row:
            return super().lead(clauses, node)
        row = RowClauses(self.maker, entity, clauses)
        companions.state_repeats_once(row)
        self.repeats |= row.repeats
        where = join_places(row)
        if entity.is_observation:
            return self._observation(row, where), []
        if "record" in entity.kinds and entity.is_nameless:
            return self._record(row, where)
        return self._thing(row, node)

    def _reword(self, row: RowClauses) -> None:
        companions.attach_codes(row)
        companions.join_families(row)
        frames.reframe(row)
        if not row.entity.is_observation:
            row.clauses = [frames.as_possession(clause, row) for clause in row.clauses]

    def _observation(self, row: RowClauses, where: Clause | None) -> list[Placed]:
        """Its dimensions come first, then its measures, and then the rest."""
        scope = [where.complement] if where else []
        row.clauses = [clause for clause in row.clauses if clause is not where]
        scope += [_take_time(row)] if row.entity.is_dated else []
        _say_time(row)
        cells = [cell for cell in row.cells() if self.facts[cell.fact].property.is_dimension]
        if cells:
            scope.insert(0, (Words("for "), *listed([frames.naming(cell) for cell in cells])))
            row.remove(cells)
        self._reword(row)
        clauses = _without_subject(row.clauses, row)
        if not clauses:
            whole = joined(list(filter(None, scope)), " ")
            return [self.place(_standing_alone((Words("this entry is "), *whole), row), 0)]
        clauses.sort(key=lambda c: (joining.form_rank(c) not in (5, 7), not self._is_amount(c), c.facts[0]))
        placed = [self.place(clause, int(not self._is_amount(clause))) for clause in clauses]
        front = joined(list(filter(None, scope)), " ")
        return [placed[0]._replace(front=(*front, Words(", ")) if front else ()), *placed[1:]]

    def _record(self, row: RowClauses, where: Clause | None) -> tuple[list[Placed], list[Clause]]:
        """As in "A routine inspection of business 41 in Velm on 2 June 2012"."""
        entity = row.entity
        is_happening, time = nouns.is_happening(entity.noun), entity.time
        before, after = _take_type(row), [_take_party(row), where.complement if where else ()]
        sides = [c for c in row.clauses if c.is_be and leading_words(c.complement)[:1] == ["between"]]
        after = [*(clause.complement for clause in sides), *after]
        row.clauses = [clause for clause in row.clauses if clause not in (where, *sides)]
        if time and is_happening:
            after.append(_take_time(row))
        elif time and time.noun == "date" and (date := _take_time(row, has_preposition=False)):
            after.append((Words("dated ", time.facts), *date))
        _say_time(row)
        self._reword(row)
        noun = joined(list(filter(None, [before, (Words(entity.noun),), *after])), " ")
        return self._introduced(noun, row, is_indefinite=bool(is_happening and time))

    def _thing(self, row: RowClauses, node: int) -> tuple[list[Placed], list[Clause]]:
        entity = row.entity
        takes_aside = "name" in entity.look.types and entity.look.shape != "odd"
        aside = companions.own_code(row) if takes_aside else ()
        if "record" in entity.kinds and (party := _party(row)):
            row.say([party[0]], "be", party[1], "identity")
        figures = [clause for clause in row.clauses if clause.verb and self.maker.is_dated(clause.statement)]
        front = _take_time(row) if figures else ()
        _say_time(row)
        if entity.is_nameless or entity.is_given_noun:
            _mark_modifiers(row)
        self._reword(row)
        dated = [
            clause
            for clause in row.clauses
            if front and clause.verb and self.maker.is_dated(clause.statement)
        ]
        entity.is_given_noun = (entity.is_given_noun or entity.is_nameless) and len(dated) < len(row.clauses)
        opening, row.clauses = self.opening([clause for clause in row.clauses if clause not in dated], node)
        if opening and entity.is_nameless and not dated:
            return self._introduced(opening.complement, row, is_indefinite=False, has_article=True)
        if (
            opening
            and not opening.facts
            and (dated or not any(map(_is_possession, row.clauses)) or entity.is_person)
        ):
            opening = opening if self.has_noun else None  # "Zorvia is a country" is too little for a sentence
        placed = (
            [self.place(opening, 0)._replace(is_opening=True, ends_sentence=bool(dated))] if opening else []
        )
        if dated:
            figures = [self.place(c, 0) for c in sorted(self.lister.merge(dated), key=joining.form_rank)]
            figures[0] = figures[0]._replace(front=(*front, Words(", ")))
            placed += [*figures[:-1], figures[-1]._replace(ends_sentence=True)]
        placed = self.arranged(placed, row.clauses, node)
        return _with_aside(placed, aside, row), []

    def _introduced(
        self, noun: Phrase, row: RowClauses, is_indefinite: bool, has_article: bool = False
    ) -> tuple[list[Placed], list[Clause]]:
        """The noun phrase is the subject of the first predicate, or else follows "This is"."""
        node = self.facts[row.entity.facts[0]].subject
        bare = _without_article(noun) if has_article else noun
        placed = self.arranged([], self.merger.merge(row.clauses), node) if row.clauses else []
        first = placed[0].clause if placed else None
        if first and first.is_predicate and not (first.is_denial or _ends_in_passive(bare)):
            subject = with_article(bare) if is_indefinite else (Words("this "), *bare)
            if isinstance(last := subject[-1], Gap) and last.has_comma:
                subject += (Words(","),)
            size = placed[0].size + len(bare)
            return [placed[0]._replace(subject=subject, size=size), *placed[1:]], []
        if placed and len(bare) == 1:
            return placed, []
        alone = _standing_alone((Words("this is "), *with_article(bare)), row)
        return [self.place(alone, 0)._replace(subject=(Words(""),)), *placed], []

    def arranged(self, placed: list[Placed], clauses: list[Clause], node: int) -> list[Placed]:
        """A bare opening is followed by what its subject has. A record's attributes follow its predicates."""
        entity, start = self.entities[node], len(placed)
        placed = super().arranged(placed, clauses, node)
        lead, rest = placed[:start], placed[start:]
        if entity.is_row and "record" in entity.kinds:
            rest.sort(
                key=lambda one: (
                    one.clause.topic == "notes",
                    not one.clause.is_predicate,
                    one.clause.stands_alone,
                )
            )
        elif entity.is_row and start == 1 and lead[0].is_opening and not lead[0].clause.facts:
            first = next((one for one in rest if _is_possession(one.clause)), None)
            if first and not rest[0].clause.is_predicate:
                rest = [first._replace(band=0), *(one for one in rest if one is not first)]
        return [*lead, *rest]

    def _is_amount(self, clause: Clause) -> bool:
        fact = self.facts[clause.facts[0]]
        return bool(fact.look.types & NUMERIC) and clause.topic not in ("codes", "time", "place")

    def has_pronoun(self, node: int) -> bool:
        """A row needs none to join its clauses, as an attribute can do without its owner."""
        return self.entities[node].is_row or super().has_pronoun(node)

    def sentence(self, group: Sequence[Placed], node: int, before: Sequence[Placed]) -> PlannedSentence:
        """An attribute has no possessive in a record, or after a sentence of attributes that had one."""
        planned, entity = super().sentence(group, node, before), self.entities[node]
        told = [one.clause for one in group]
        if not entity.is_row or told[0].verb is None:
            return planned._replace(introduces=bool(group[0].subject))
        is_run = bool(before and before[0].clause.noun and told[0].noun) and self.was_owned
        is_unowned = ("record" in entity.kinds and bool(before or entity.is_nameless)) or (
            is_run and not entity.may_be_person
        )
        predicates = [clause for clause in told if clause.is_predicate]
        owned = len(predicates) if is_unowned else len(told) if entity.pronoun else max(len(predicates), 1)
        self.was_owned = owned > len(predicates)
        phrase = planned.phrase
        if owned < len(told):
            start = [joining.sentence(told[:owned], node)] if owned else []
            rest = _unowned(told[owned:])
            is_pair = bool(predicates) and len(rest) == 1
            phrase = (
                *group[0].front,
                *(joined([*start, *rest], ", and ") if is_pair else listed([*start, *rest])),
            )
        if group[0].subject:
            at = next(i for i, part in enumerate(phrase) if isinstance(part, Referent))
            phrase = (*phrase[:at], *group[0].subject, *phrase[at + 1 :])
        is_introduction = bool(group[0].subject) and entity.is_nameless
        return planned._replace(phrase=phrase, introduces=is_introduction, keeps_focus=owned == len(told))


def _unowned(attributes: Sequence[Clause]) -> list[Phrase]:
    """As in "the rain was 3, the wind 4 and the snow 0", in which like verbs are said once."""
    first, phrases = attributes[0], list[Phrase]()
    is_gapped = len(attributes) > 2 and all(
        isinstance(c.complement[0], Gap) and c.complement[0].style in frames.FIGURES and c.verb == first.verb
        for c in attributes
        if c.complement
    )
    for clause in attributes:
        noun = clause.noun if clause.noun == THERE else (Words("the "), *clause.noun)
        is_later = clause is not first
        if is_later and joining.is_listing(first) and joining.is_listing(clause):
            rest = without_words(clause.complement, 1)
        else:
            is_same = is_later and is_gapped and THERE not in (clause.noun, first.noun)
            rest = clause.complement if is_same else joining.attribute_predicate(clause)
        phrases.append((*noun, Words(" "), *rest))
    return phrases


def _without_subject(clauses: Sequence[Clause], row: RowClauses) -> list[Clause]:
    """From "has a speed of 3" and "has 8 inns", "the speed is 3" and "there are 8 inns"."""
    clauses = [as_attribute(clause) or clause for clause in clauses]
    counts = [c for c in clauses if c.is_predicate and c.verb and c.verb.lemma == "have" and not c.is_users]
    counts = [c for c in counts if isinstance(c.complement[0], Gap) and c.complement[0].style == "count"]
    rest = [clause for clause in clauses if clause not in counts]
    for some in frames.in_parts(counts, frames.MOST_VALUES):
        whole = as_one(some, listed([clause.complement for clause in some]))
        is_one, be = (
            row.facts[some[0].facts[0]].look.is_one,
            Verb("be", row.entity.is_past, is_auxiliary=True),
        )
        rest.append(replace(whole, noun=THERE, verb=be, has_plural_noun=not is_one))
    return rest


def _time_cells(row: RowClauses) -> list[RowCell]:
    """Empty unless all the cells of the row's time are yet to be worded."""
    facts = row.entity.time.facts if row.entity.time else ()
    cells = [cell for cell in row.cells() if cell.fact in facts]
    return cells if len(cells) == len(facts) else []


def _take_time(row: RowClauses, has_preposition: bool = True) -> Phrase:
    cells = _time_cells(row)
    row.remove(cells)
    return row.entity.time.phrase(has_preposition) if cells and row.entity.time else ()


def _say_time(row: RowClauses) -> None:
    """Give the row's time a clause, unless it is one cell for which the lexicon has a verb."""
    entity, cells = row.entity, _time_cells(row)
    if not (time := entity.time) or not cells or (len(cells) == 1 and cells[0].clause.is_predicate):
        return
    if nouns.is_happening(entity.noun) or nouns.is_occasion(entity.noun) or "event" in entity.kinds:
        row.say(cells, "take", (Words("place ", time.facts), *time.phrase(True)), "origin")
    elif time.noun == "date" and not (
        entity.may_be_person or entity.is_observation or entity.kinds & {"place"}
    ):
        row.say(cells, "be", (Words("dated ", time.facts), *time.phrase(False)), "origin")
    elif len(cells) > 1:
        row.equate(cells, time.noun, time.phrase(False), "time")


def _type_cell(row: RowClauses) -> RowCell | None:
    """One whose value can stand before the row's noun: a `routine` inspection."""
    fit = ("quality", "plain")
    cells = [cell for cell in row.cells() if cell.header in ("type", "kind") and cell.look.shape in fit]
    is_vague = row.entity.noun in ("entry", "record", "individual") or row.entity.may_be_person
    is_noun = bool(cells) and cells[0].clause.statement.sentence == f"{IS_A}."
    return cells[0] if cells and not (is_vague or is_noun) else None


def _take_type(row: RowClauses) -> Phrase:
    if not (cell := _type_cell(row)) or row.entity.noun in (cell.look.text or "").lower():
        return ()
    row.remove([cell])
    return (cell.gap("lower"),)


def _mark_modifiers(row: RowClauses) -> None:
    """Let a type, or a work's year, stand before the noun."""
    marked = {cell: "{lower object}" for cell in [_type_cell(row)] if cell}
    is_only_date = sum(bool(row.facts[i].look.types & {"date"}) for i in row.entity.facts) == 1
    if row.entity.kinds & OF_A_YEAR and row.entity.time and row.entity.time.is_year and is_only_date:
        marked |= dict.fromkeys(_time_cells(row), "{object}")
    for cell, before in marked.items():
        statement = cell.clause.statement
        statement = replace(statement, wording=replace(statement.wording, before=before))
        row.swap(cell.clause, replace(cell.clause, statement=statement))


def _party(row: RowClauses) -> tuple[RowCell, Phrase] | None:
    """The first cell that names what a record is of or for, and the words for that."""
    noun = row.entity.noun
    for cell in row.cells():
        found = PARTY.fullmatch(cell.header)
        is_named = cell.look.types & {"name", "code"} or cell.header.endswith((" ID", " number"))
        if not (found and is_named and cell.value and cell.look.shape != "odd") or found[1] == noun:
            continue
        if found[1] in OBJECTS or (found[1] in PARTIES and noun not in TAKES_OF):
            preposition = "of " if noun in TAKES_OF and found[1] not in ("store", "shop") else "for "
            return cell, (Words(preposition, (cell.fact,)), *frames.naming(cell))
    return None


def _take_party(row: RowClauses) -> Phrase:
    party = _party(row)
    row.remove(party[:1] if party else [])
    return party[1] if party else ()


def _with_aside(placed: list[Placed], aside: Phrase, row: RowClauses) -> list[Placed]:
    """After the name, if that opens the text; or else in a sentence of its own."""
    node = row.facts[row.entity.facts[0]].subject
    if not aside:
        return placed
    if placed and placed[0].clause.is_predicate:
        return [placed[0]._replace(subject=(Referent(node, "subject"), *aside)), *placed[1:]]
    alone = _standing_alone((Referent(node, "subject"), Words(" has the "), *aside[1:-1]), row)
    return [Placed(alone, 6, 0), *placed]


def _standing_alone(phrase: Phrase, row: RowClauses) -> Clause:
    facts = tuple(dict.fromkeys(i for part in phrase for i in part.facts))
    return Clause(row.statement, facts, None, phrase)


def _is_possession(clause: Clause) -> bool:
    has = clause.is_predicate and clause.verb is not None and clause.verb.lemma == "have"
    return has and not (clause.is_denial or clause.stands_alone)


def _ends_in_passive(noun: Phrase) -> bool:
    return any(leading_words((part,))[-1:] == ["by"] for part in noun)


def _without_article(noun: Phrase) -> Phrase:
    first = noun[0]
    if isinstance(first, Gap):
        return (first._replace(article="", style="lower" if first.style == "a" else first.style), *noun[1:])
    return without_words(noun, 1)

"""A statement's sentence as a record, whose parts can be joined with those of others.

{subject} was born in {object}.          a predicate: a verb and its complement
The capital of {subject} is {object}.    an attribute: a noun too
{object} took part in {subject}.         anything else has no verb, and stays a sentence of its own
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import FactIds, Gap, Phrase, Referent, Words, listed
from graph2text.composing.statements import Statement
from graph2text.composing.wording import SLOT, read_slot
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import is_mass_noun, plural
from graph2text.english.values import spell_bare, time_preposition
from graph2text.english.verbs import MODALS, Verb, read_verb
from graph2text.values.keys import CODE_KEY, YEAR_KEY
from graph2text.values.units import find_unit
from graph2text.values.value import Value

ATTRIBUTE = re.compile(r"The (?P<noun>.+) of \{subject\} (?P<rest>.+)")
OWNED = re.compile(r"\{subject\}['’]s (?P<noun>[^,;:]+?) (?P<rest>(?:is|are|was|were) .+)")
SECOND_CLAUSE = re.compile(r"[.!?;:] |[!?]$|, (?!\{)")
TIMELESS = ("names", "codes", "contact", "notes")  # topics that stay in the present


@dataclass(frozen=True)
class Clause:
    statement: Statement
    facts: FactIds
    verb: Verb | None
    complement: Phrase
    noun: Phrase = ()
    has_plural_noun: bool = False

    @property
    def topic(self) -> str:
        return self.statement.wording.topic

    @property
    def is_predicate(self) -> bool:
        return self.verb is not None and not self.noun

    @property
    def last_gap(self) -> Gap | None:
        """The value that ends it, unless that is the last of a list."""
        last = self.complement[-1] if self.complement else None
        own = [self.statement.facts, *self.statement.others.values()]
        return last if isinstance(last, Gap) and not any(last.fact in ids[1:] for ids in own) else None


class ClauseMaker:
    def __init__(self, facts: Sequence[OutlineFact], entities: dict[int, Entity]) -> None:
        self.facts, self.entities = facts, entities

    def clause(self, statement: Statement) -> Clause:
        clause = self._unqualified(statement)
        if not (qualifiers := statement.property.qualifiers):
            return clause
        is_over = clause.verb and "until" in dict(qualifiers) and clause.verb.lemma not in MODALS
        verb = clause.verb._replace(past=True) if clause.verb and is_over else clause.verb
        remark = Words(f"{' ' * bool(clause.complement)}({_remark(qualifiers)})", clause.facts)
        return replace(clause, verb=verb, complement=(*clause.complement, remark))

    def _unqualified(self, statement: Statement) -> Clause:
        sentence = re.sub(r"(?<![A-Z.])\.$", "", statement.sentence)
        clause = self._parsed(sentence, statement) if not SECOND_CLAUSE.search(sentence) else None
        if clause is None or clause.verb is None:
            if len(statement.facts) > 1 and "|" in sentence:
                sentence = re.sub(r"(?<=\{subject\}) is (?=\{object\})", " are ", sentence)
            if statement.is_negated:
                sentence = f"It is not true that {re.sub('^(The|An?) ', lambda m: m[0].lower(), sentence)}"
            return Clause(statement, statement.all_facts, None, self.phrase(sentence, statement))
        verb, wording = clause.verb, statement.wording
        is_timeless = wording.tense == "fixed" or wording.topic in TIMELESS
        is_perfect = verb.is_auxiliary and verb.lemma == "have"
        if self.entities[statement.subject].is_past and not (is_timeless or is_perfect):
            verb = verb._replace(past=True)
        return replace(clause, verb=verb._replace(negative=verb.negative != statement.is_negated))

    def phrase(self, template: str, statement: Statement) -> Phrase:
        return tuple(self._parts(template, statement))

    def _parsed(self, sentence: str, statement: Statement) -> Clause | None:
        owned = ATTRIBUTE.fullmatch(sentence) or OWNED.fullmatch(sentence)
        if sentence.count("{subject}") > 1 or not (owned or sentence.startswith("{subject} ")):
            return None
        predicate = owned["rest"] if owned else sentence.removeprefix("{subject} ")
        if "{property}" in predicate.split()[:2] and statement.property.words.replace(" ", "").isalpha():
            predicate = predicate.replace("{property}", statement.property.words)
        if not (read := read_verb(predicate)) or (statement.is_negated and read[0].adverb):
            return None
        verb, rest = read
        clause = Clause(statement, statement.all_facts, verb, self.phrase(rest, statement))
        if not owned:
            return clause
        noun, is_plural = self.phrase(owned["noun"], statement), predicate.startswith(("are ", "were "))
        if not all(isinstance(part, Words) for part in noun) or (
            verb.lemma != "be" and len(statement.facts) > 1
        ):
            return None
        words = "".join(part.text for part in noun if isinstance(part, Words))
        if len(statement.facts) > 1 and not statement.is_negated and statement.wording.source != "neutral":
            is_mass = "|" not in owned["noun"] and is_mass_noun(words) and not is_plural
            words = (
                words if is_mass or "|" in owned["noun"] else " or ".join(map(plural, words.split(" or ")))
            )
            is_plural = not is_mass
        return replace(clause, noun=(Words(words, statement.all_facts),), has_plural_noun=is_plural)

    def _parts(self, template: str, statement: Statement) -> Iterator[Words | Gap | Referent]:
        own, facts = statement.facts, statement.all_facts
        is_one = len(own) == 1 and (self.facts[own[0]].look.is_one or not self._is_numeric(own[0]))
        pieces = [""]  # fixed words and slots by turns
        for i, piece in enumerate(SLOT.split(template)):
            if i % 2 == 0:
                pieces[-1] += piece
            elif "|" in piece:
                pieces[-1] += piece.split("|", 1)[not is_one]
            elif read_slot(piece)[1] == "property":
                words = statement.property.words
                pieces[-1] = re.sub(r"\ban? $", f"{indefinite_article(words)} ", pieces[-1]) + words
            else:
                pieces += [piece, ""]
        for i in range(1, len(pieces), 2):
            style, name = read_slot(pieces[i])
            before, after = pieces[i - 1], pieces[i + 1]
            if name == "subject":
                is_possessive = after.startswith(("'s", "’s"))
                pieces[i + 1] = after[2:] if is_possessive else after
                opens = i == 1 and before in ("", "It is not true that ") or re.search(r"[.!?;,] $", before)
                yield from [Words(before, facts)] * bool(before)
                case = "possessive" if is_possessive else "subject" if opens else "object"
                yield Referent(statement.subject, case)  # type: ignore[arg-type]
                continue
            values = own if name == "object" else statement.others[name]
            has_article = bool(re.search(r"\b[Aa]n? $", before)) and not style
            before = re.sub(r"[Aa]n? $", "", before) if has_article else before
            style = style or self._style(values[0], statement, before, after, has_article)
            gaps = [
                self._value(fact, style, _unit_round(before, after), has_article and fact == values[0])
                for fact in values
            ]
            comma = ";" if len(values) > 2 and any(self.facts[i].look.has_comma for i in values) else ","
            yield from [Words(before, facts)] * bool(before)
            yield from listed(gaps, "or" if statement.is_negated else "and", comma)  # type: ignore[misc]
        yield from [Words(pieces[-1], facts)] * bool(pieces[-1])

    def _value(self, fact: int, style: str, unit: str, after_article: bool) -> Phrase:
        node = self.facts[fact].object
        if self.entities[node].is_nameless:
            return (Referent(node, "object", facts=(fact,)),)
        if not style and self.entities[node].kinds & {"person", "work"}:
            style = "plain"
        return (Gap(fact, style, (fact,), unit, after_article),)

    def _style(self, fact: int, statement: Statement, before: str, after: str, has_article: bool) -> str:
        """A count has separators and a label has none. A name has no "the" if the template has one."""
        words, wording = self.facts[fact].property.words, statement.wording
        if self._is_numeric(fact):
            if re.match(" [a-z]", after) and not re.match(" (in|on|at|for|by|to|and|as)\\b", after):
                return "count"
            is_label = CODE_KEY.fullmatch(words) or YEAR_KEY.fullmatch(words) or wording.topic in TIMELESS
            return "bare" if is_label else "count" if before.endswith(" of ") else ""
        if before.endswith(('"', "“", "'", "‘")):
            return "bare"
        is_modified = has_article or re.search(
            r"\b[Tt]he ((?!(of|in|by|to|for|as|at|on|from|with) )\w+ )*$", before
        )
        return "plain" if is_modified or wording.topic in TIMELESS or before.endswith(", ") else ""

    def _is_numeric(self, fact: int) -> bool:
        return "number" in self.facts[fact].look.types


def _remark(qualifiers: Sequence[tuple[str, Value]]) -> str:
    """As in "from 2001 to 2005; role: Neo"."""
    times = {words: value for words, value in qualifiers if words in ("from", "until", "at")}
    links = {"from": "from", "until": "to" if "from" in times else "until"}
    period = [
        f"{links.get(words) or time_preposition(times[words])} {spell_bare(times[words])}"
        for words in ("at", "from", "until")
        if words in times
    ]
    rest = [f"{words}: {spell_bare(value)}" for words, value in qualifiers if times.get(words) is not value]
    return "; ".join(filter(None, [" ".join(period), *rest]))


def _unit_round(before: str, after: str) -> str:
    """The id of a unit that a template writes beside a slot, as in "${object}" or "{object} pounds"."""
    words = re.split("[ -]", after.strip(" -"))
    candidates = [before[-1:].strip(), *(" ".join(words[:count]).rstrip(",") for count in (4, 3, 2, 1))]
    is_preposition = words[0] == "in" and len(words) > 1 and words[1] not in ("long", "wide", "high", "tall")
    found = next(filter(None, map(find_unit, filter(None, candidates))), None)
    return found.id if found and not is_preposition else ""

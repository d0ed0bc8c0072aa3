"""A statement's sentence as a record, whose parts can be joined with those of others.

{subject} was born in {object}.          a predicate: a verb and its complement
The capital of {subject} is {object}.    an attribute: a noun too
{object} took part in {subject}.         anything else has no verb, and stays a sentence of its own
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graph2text.composing.choosing import GENDER, MUTUAL
from graph2text.composing.phrases import FactIds, Gap, Phrase, Words, leading_words, without_words
from graph2text.composing.rules.words import NUMERIC
from graph2text.composing.slots import LABELLING, SlotReader
from graph2text.composing.statements import Statement
from graph2text.english.inflection import analysis_as, is_mass_noun, plural
from graph2text.english.values import spell_bare, time_preposition
from graph2text.english.verbs import MODALS, Verb, read_verb
from graph2text.values.keys import CODE_KEY, YEAR_KEY
from graph2text.values.value import Value

ATTRIBUTE = re.compile(
    r"The (?P<noun>.+(?= of )|(?:nearest|closest) .+(?= to )) \w\w \{subject\} (?P<rest>.+)"
)
OWNED = re.compile(r"\{subject\}['’]s (?P<noun>[^,;:]+?) (?P<rest>(?:is|are|was|were) .+)")
# A sentence with one of these has more than one clause, so joining it to another would garble it.
SECOND_CLAUSE = re.compile(
    r"[.!?;:] |[!?]$|, (?!\{)|\} (?:and|or|but) (?:is|are|was|were|has|have|had|\w+s) "
)
TIMELESS = ("origin", "place", "end", *LABELLING)  # topics
FINAL_STOP = re.compile(r"(?<!\.[A-Za-z])(?<!\.)\.$")  # and not that of "U.S."


@dataclass(frozen=True, eq=False)
class Clause:
    statement: Statement
    facts: FactIds
    verb: Verb | None
    complement: Phrase
    noun: Phrase = ()
    has_plural_noun: bool = False
    link: str = "of"  # between its noun and its subject
    stands_alone: bool = False  # it is too long a list to share a sentence
    pronoun: str = ""  # by which a predicate may follow it, if it ends in its subject's noun: "a pilot who"

    @property
    def topic(self) -> str:
        return self.statement.wording.topic

    @property
    def is_predicate(self) -> bool:
        return self.verb is not None and not self.noun

    @property
    def is_be(self) -> bool:
        return self.verb is not None and self.verb.lemma == "be"

    @property
    def is_denial(self) -> bool:
        return self.verb is not None and self.verb.negative

    @property
    def is_possession(self) -> bool:
        """Whether it says what its subject has, in words that can join a list."""
        has = self.verb is not None and self.verb._replace(past=False) == Verb("have")
        return has and not (self.noun or self.stands_alone)

    @property
    def is_equation(self) -> bool:
        """Whether it is "its NOUN is VALUE", with one value."""
        return bool(self.noun and self.is_be and len(self.complement) == 1 and self.last_gap)

    @property
    def is_users(self) -> bool:
        return self.statement.is_users

    @property
    def starts_with_article(self) -> bool:
        first = self.complement[0] if self.complement else None
        if isinstance(first, Gap):
            return first.style == "a" or bool(first.article)
        return leading_words(self.complement)[:1] in (["a"], ["an"], ["the"])

    @property
    def last_gap(self) -> Gap | None:
        """The value that ends it, unless that is the last of a list."""
        last = self.complement[-1] if self.complement else None
        lists = [ids for ids in (self.statement.facts, *self.statement.others.values()) if len(ids) > 1]
        return last if isinstance(last, Gap) and not any(last.fact in ids for ids in lists) else None


class ClauseMaker(SlotReader):
    def clause(self, statement: Statement) -> Clause:
        sentence = FINAL_STOP.sub("", statement.sentence)
        if sentence.startswith("The {subject} "):
            sentence, self.entities[statement.subject].article = sentence.removeprefix("The "), "the"
        parsed = None if SECOND_CLAUSE.search(sentence) else self._parsed(sentence, statement)
        clause = self._conjugated(parsed) if parsed else self._whole(sentence, statement)
        if not (qualifiers := statement.property.qualifiers):
            return clause
        remark = Words(f"{' ' * bool(clause.complement)}({_remark(qualifiers)})", clause.facts)
        return replace(clause, complement=(*clause.complement, remark))

    def is_dated(self, statement: Statement) -> bool:
        """Whether it tells of a figure at the time that its subject's row is for."""
        entity, fact = self.entities[statement.subject], self.facts[statement.facts[0]]
        words, wording = fact.property.words, statement.wording
        has_own_time = YEAR_KEY.fullmatch(words) or re.search(r"\d{4}", words) or "date" in fact.look.types
        if not entity.is_dated or entity.is_observation or statement.is_users or has_own_time:
            return False
        if fact.look.types.isdisjoint(NUMERIC):
            return wording.topic not in TIMELESS and not (
                wording.before or GENDER.fullmatch(words) or words == "type"
            )
        is_label = CODE_KEY.fullmatch(words) or words.endswith((" num", " number", " no"))
        return not is_label and words not in ("month", "day")

    def is_over(self, statement: Statement) -> bool:
        """Whether it is told in the past, as its subject or its own time is over."""
        ends = [statement.subject]
        if MUTUAL.fullmatch(statement.property.words) and len(statement.facts) == 1:
            ends.append(self.facts[statement.facts[0]].object)
        is_timeless = statement.wording.tense == "fixed" or statement.wording.topic in LABELLING
        return (any(self.entities[node].is_past for node in ends) and not is_timeless) or self.is_dated(
            statement
        )

    def _whole(self, sentence: str, statement: Statement) -> Clause:
        if len(statement.facts) > 1:
            sentence = re.sub(
                r"(?<=\{subject\}) is (?=\{object\})", " are " if "|" in sentence else " is ", sentence
            )
            sentence = re.sub(r"^(\{(?:\w+ )?object\}) is ", r"\1 are ", sentence)
        if statement.is_negated:
            sentence = f"It is not true that {re.sub('^(The|An?) ', lambda m: m[0].lower(), sentence)}"
        return Clause(statement, statement.all_facts, None, self.phrase(sentence, statement))

    def _parsed(self, sentence: str, statement: Statement) -> Clause | None:
        owned = ATTRIBUTE.fullmatch(sentence) or OWNED.fullmatch(sentence)
        if sentence.count("{subject}") > 1 or not (owned or sentence.startswith("{subject} ")):
            return None
        predicate = self.chosen(owned["rest"] if owned else sentence.removeprefix("{subject} "), statement)
        if "{property}" in predicate.split()[:2] and statement.property.words.replace(" ", "").isalpha():
            predicate = predicate.replace("{property}", statement.property.words)
        is_plural = predicate.startswith(("are ", "were ", "include "))
        predicate = re.sub("^include ", "includes ", predicate)
        if not (read := read_verb(predicate)) or (statement.is_negated and read[0].adverb):
            return None
        verb, rest = read
        clause = Clause(statement, statement.all_facts, verb, self.phrase(rest, statement))
        return self._with_noun(clause, owned["noun"], is_plural) if owned else clause

    def _with_noun(self, clause: Clause, template: str, is_plural: bool) -> Clause | None:
        """The noun takes the plural for several values."""
        statement, noun = clause.statement, self.phrase(template, clause.statement)
        is_list = len(statement.facts) > 1
        if (
            len(noun) != 1
            or not isinstance(noun[0], Words)
            or (is_list and clause.verb and clause.verb.lemma not in ("be", "include"))
        ):
            return None
        words = noun[0].text
        if is_list and "|" in template:
            is_plural = True
        elif is_list and not statement.is_negated and statement.wording.source != "neutral":
            is_plural = is_plural or not is_mass_noun(words)
            words = " or ".join(map(plural, words.split(" or "))) if is_plural else words
        link = "to" if f"{template} to {{subject}}" in statement.sentence else "of"
        return replace(clause, noun=(Words(words, clause.facts),), has_plural_noun=is_plural, link=link)

    def _conjugated(self, clause: Clause) -> Clause:
        """With its polarity, and in the past if its subject or its own time is over."""
        statement, verb = clause.statement, clause.verb
        assert verb
        verb = verb._replace(negative=verb.negative != statement.is_negated)
        is_over = self.is_over(statement)
        if verb.lemma in MODALS or not (is_over or "until" in dict(statement.property.qualifiers)):
            return replace(clause, verb=verb)
        if not (verb.is_auxiliary and verb.lemma == "have"):
            return replace(clause, verb=verb._replace(past=True))
        participle = analysis_as("".join(leading_words(clause.complement)[:1]), "VBN")
        if not participle or statement.is_users:
            return replace(clause, verb=verb)
        simple = Verb(participle.lemma, True, verb.negative, participle.lemma == "be", verb.adverb)
        return replace(clause, verb=simple, complement=without_words(clause.complement, 1))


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

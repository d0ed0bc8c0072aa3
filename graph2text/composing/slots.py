"""A template's words and slots as a phrase. The words round a slot tell how its value is to be spelt."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from graph2text.composing.choosing import label
from graph2text.composing.entities import Entity, naming_kind
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import Gap, Phrase, Referent, Words, joined, listed
from graph2text.composing.statements import Statement
from graph2text.composing.wording import SLOT, read_slot
from graph2text.english.articles import indefinite_article
from graph2text.english.forms import FUNCTION_WORDS
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_common_word, plural
from graph2text.values.keys import CODE_KEY, YEAR_KEY
from graph2text.values.units import find_unit

LABELLING = ("names", "codes", "contact", "notes")  # topics whose values are labels, and do not age
ARTICLE = re.compile(r"\b(an?|the) $", re.IGNORECASE)
IN_NOUN_PHRASE = re.compile(rf"\b[Tt]he ((?!({'|'.join(PREPOSITIONS)}|is|are|was) )\w+ )*$")
AMOUNT = re.compile(r"\b(per|total|number of|revenues?|sales|profits?|earnings|emissions|exports|imports)\b")
DERIVED = re.compile(r".{3,}(able|ing|ed|ional|ment|ness|ship|tion|ity)s?")  # so it is no name
QUOTES = ('"', "“", "'", "‘")


class SlotReader:
    def __init__(self, facts: Sequence[OutlineFact], entities: dict[int, Entity]) -> None:
        self.facts, self.entities = facts, entities

    def phrase(self, template: str, statement: Statement) -> Phrase:
        return tuple(part for part in self._parts(template, statement) if part != Words("", part.facts))

    def _parts(self, template: str, statement: Statement) -> Iterator[Words | Gap | Referent]:
        facts, pieces = statement.all_facts, self._pieces(template, statement)
        for i in range(1, len(pieces), 2):
            style, name = read_slot(pieces[i])
            if name == "subject":
                before, parts, after = _subject(statement, pieces[i - 1], pieces[i + 1], is_first=i == 1)
            else:
                own = statement.facts if name == "object" else statement.others[name]
                before, parts, after = self._values(own, style, statement, pieces[i - 1], pieces[i + 1])
            yield Words(before, facts)
            yield from parts  # type: ignore[misc]
            pieces[i + 1] = after
        yield Words(pieces[-1], facts)

    def chosen(self, template: str, statement: Statement) -> str:
        """The template with each choice such as {door|doors} made."""
        look = self.facts[statement.facts[0]].look
        is_one = len(statement.facts) == 1 and (look.is_one or "number" not in look.types)
        return SLOT.sub(
            lambda slot: slot[1].split("|", 1)[not is_one] if "|" in slot[1] else slot[0], template
        )

    def _pieces(self, template: str, statement: Statement) -> list[str]:
        """Fixed words and the contents of slots, by turns. The slots that take no value are filled."""
        pieces = [""]
        for i, piece in enumerate(SLOT.split(self.chosen(template, statement))):
            if i % 2 == 0:
                pieces[-1] += piece
            elif read_slot(piece)[1] == "property":
                words = label(statement.property, statement.wording)
                pieces[-1] = re.sub(r"\ban? $", f"{indefinite_article(words)} ", pieces[-1]) + words
            else:
                pieces += [piece, ""]
        is_ours = statement.wording.source == "lexicon"  # an entry's words have their capitals
        if not (statement.is_users or is_ours):
            pieces[::2] = [_with_capitals(words, statement.property.key) for words in pieces[::2]]
        return pieces

    def _values(
        self, own: Sequence[int], style: str, statement: Statement, before: str, after: str
    ) -> tuple[str, Phrase, str]:
        """The words before the slot, its values, and the words after. A gap takes over what depends on it."""
        looks = [self.facts[i].look for i in own]
        if any("nameless" in look.types for look in looks):
            return ARTICLE.sub("", before), listed([(self._referent_or_gap(i),) for i in own]), after
        style = style or self._style(own[0], statement, before, after)
        gaps = [self._gap(i, style, statement, _unit_round(before, after)) for i in own]
        if (article := ARTICLE.search(before)) and style not in ("a", "on") and article[1].islower():
            before, gaps[0] = (
                before[: article.start()],
                gaps[0]._replace(article=article[1].replace("an", "a")),
            )
        noun = re.fullmatch(r" ([a-z]+(?: [a-z]+)?)", after)
        is_modifier = "name" in looks[-1].types and (gaps[0].article or style == "lower")
        if noun and is_modifier and _is_noun(noun[1].split()):
            is_list = len(own) > 1 and gaps[0].article == "the" and statement.property.column
            after, gaps[-1] = "", gaps[-1]._replace(noun=plural(noun[1]) if is_list else noun[1])
        countries = ["country" in look.types for look in looks]
        if sorted(countries) == [False, True] and re.search(r"\b(born|died) in \{object", statement.sentence):
            town, country = sorted(gaps, key=lambda gap: countries[gaps.index(gap)])
            return before, joined([(town,), (country._replace(style="plain"),)], ", "), after
        comma = ";" if len(own) > 2 and any(look.has_comma for look in looks) else ","
        return before, listed([(gap,) for gap in gaps], "or" if statement.is_negated else "and", comma), after

    def _referent_or_gap(self, fact: int) -> Referent | Gap:
        node = self.facts[fact].object
        return (
            Referent(node, "object", facts=(fact,))
            if self.entities[node].is_nameless
            else Gap(fact, "", (fact,))
        )

    def _gap(self, fact: int, style: str, statement: Statement, unit: str) -> Gap:
        outlined = self.facts[fact]
        kind = self.entities[outlined.object].naming_kind
        if outlined.property == statement.property:
            kind = kind or naming_kind(statement.wording.object)
        return Gap(
            fact,
            style,
            (fact,),
            kind=kind,
            unit=unit,
            has_and=outlined.look.has_and,
            has_comma=outlined.look.has_comma,
        )

    def _style(self, fact: int, statement: Statement, before: str, after: str) -> str:
        """A count has separators and a label has none. A name has no "the" if the template has one."""
        words, is_label = self.facts[fact].property.words, statement.wording.topic in LABELLING
        if "number" in self.facts[fact].look.types:
            following = after.split()[0] if after.startswith(" ") and after.strip() else ""
            if following.islower() and following not in PREPOSITIONS | {"and"}:
                return "count"
            is_ruled = statement.wording.source == "rule" and not AMOUNT.search(words)
            is_unknown = is_ruled and statement.wording.say[0].endswith("} is {object}.")
            if is_label or is_unknown or CODE_KEY.fullmatch(words) or YEAR_KEY.fullmatch(words):
                return "bare"
            return "amount" if before.endswith(" of ") else ""
        if before.endswith(QUOTES) or (self.facts[fact].property.column and words.endswith("day")):  # `Sun`
            return "bare"
        is_equated = statement.sentence.endswith(("} is {object}.", "} is listed as {object}."))
        if is_equated and not statement.is_users and not self.entities[self.facts[fact].object].facts:
            return "quoted" if self.facts[fact].look.shape == "odd" else "label"
        is_modified = ARTICLE.search(before) or IN_NOUN_PHRASE.search(before) or before.endswith(", ")
        return "plain" if is_modified or is_label else ""


def _subject(statement: Statement, before: str, after: str, is_first: bool) -> tuple[str, Phrase, str]:
    """A pronoun may stand for it only at the start of a sentence or at its end after a preposition."""
    node, last = statement.subject, (before.split() or [""])[-1].lower()
    opens = (is_first and before in ("", "It is not true that ")) or bool(re.search(r"[.!?;] $", before))
    if after.startswith(("'s", "’s")) and (opens or last in PREPOSITIONS):
        return before, (Referent(node, "possessive"),), after[2:]
    if opens and not after.startswith((",", " (", ":", " and ")):
        return before, (Referent(node, "subject"),), after
    if last in PREPOSITIONS and not after:
        return before, (Referent(node, "object"),), after
    is_modified = IN_NOUN_PHRASE.search(before) or ARTICLE.search(before) or before.endswith(QUOTES)
    return before, (Referent(node, "bare" if is_modified else "listed"),), after


def _is_noun(words: list[str]) -> bool:
    return bool(analysis_as(words[-1], "NN")) and PREPOSITIONS.isdisjoint(words)


@lru_cache(maxsize=2**12)
def _with_capitals(words: str, key: str) -> str:
    """The words, with the capitals that a header gives to names and abbreviations: "Pulitzer", "GP"."""
    names = re.findall(r"[A-Z][^\W\dA-Z]{3,}", key) if " " in key else []
    names += re.findall(r"(?<![A-Za-z])[A-Z]{2,4}(?![A-Za-z])", key) if "_" not in key else []
    for name in names:
        is_word = is_common_word(name) or name.lower() in (*FUNCTION_WORDS, "or")
        if not (is_word or (name.istitle() and DERIVED.fullmatch(name))):
            words = re.sub(rf"\b{name.lower()}\b", name, words)
    return words


@lru_cache(maxsize=2**12)
def _unit_round(before: str, after: str) -> str:
    """The id of a unit that a template writes beside a slot, as in "${object}" or "{object} pounds"."""
    words = re.split("[ -]", after.strip(" -"))
    candidates = [before[-1:].strip(), *(" ".join(words[:count]).rstrip(",") for count in (4, 3, 2, 1))]
    is_preposition = words[0] == "in" and len(words) > 1 and words[1] not in ("long", "wide", "high", "tall")
    found = next(filter(None, map(find_unit, filter(None, candidates))), None)
    return found.id if found and not is_preposition else ""

"""Saying first what a thing is: "is a 1994 drama film directed by Ada Holt"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from graph2text.composing import lexicon
from graph2text.composing.choosing import GENDER
from graph2text.composing.clauses import Clause, ClauseMaker
from graph2text.composing.entities import IS_A, Entity
from graph2text.composing.phrases import Gap, Phrase, Words, is_compound, joined, leading_words, listed
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_participle, split_at_head
from graph2text.english.names import as_common_noun
from graph2text.english.verbs import Verb

MOST_BEFORE = 3
FOLDED_TOPICS = ("identity", "origin", "place", "people")
# The passives that tell enough of what a thing is to stand in its opening.
TELLING = frozenset(
    """based born built composed created designed developed directed established formed founded headquartered
    located made manufactured painted performed published released written""".split()
)
QUALITY = re.compile(r"[a-z]+(-friendly|-free|proof|less)|vegan|vegetarian|organic|landlocked|radioactive")
PLACING = ("in", "at", "from", "near")
WAS = Verb("be", past=True, is_auxiliary=True)
HUMANS = {"he": "man", "she": "woman"}


class Opener:
    def __init__(self, maker: ClauseMaker, leads_on: Callable[[Clause], bool]) -> None:
        self.maker, self.facts, self.leads_on = maker, maker.facts, leads_on

    def open(self, clauses: list[Clause], entity: Entity, folds: bool) -> tuple[Clause | None, list[Clause]]:
        """The opening, if a noun says what the entity is, and the other clauses. Sets the entity's noun."""
        kinds = self._noun_clauses(clauses, entity)
        if not kinds and not entity.is_given_noun:
            return None, clauses
        words, items = self._nouns(kinds, entity)
        rest = [clause for clause in clauses if clause not in kinds]
        before = self._modifiers(rest) if words[0][:1].islower() else []
        rest = [clause for clause in rest if clause not in before]
        phrase, ends_in_noun = (
            self._noun_phrase(items, words, before, entity),
            not _has_preposition(words[-1]),
        )
        after = self._folds(rest, entity) if folds and ends_in_noun else []
        for i, (clause, folded) in enumerate(after):
            link = " " if i == 0 else " and " if _is_passive(after[0][1]) else ", "
            phrase += (Words(link), *folded)
            rest.remove(clause)
        entity.noun = entity.noun or _head(words)
        last = (after[-1][0] if after else (kinds or clauses)[0]).statement
        opening = Clause(
            replace(last, wording=replace(last.wording, topic="identity")),
            tuple(dict.fromkeys(i for part in phrase for i in part.facts)),
            Verb("be", entity.is_past and not entity.is_former, is_auxiliary=True),
            phrase,
            pronoun="" if after or not ends_in_noun else "who" if entity.is_person else "that",
        )
        return opening, rest

    def _nouns(self, kinds: Sequence[Clause], entity: Entity) -> tuple[list[str], list[Phrase]]:
        """The nouns as words and as phrases. A header's noun is said only if no fact gives one."""
        nouns = {i: self._noun(i) for clause in kinds for i in clause.facts}
        heads = _distinct(nouns, entity)
        words = [nouns[i] for i in heads]
        items: list[Phrase] = [(Gap(i, "lower", stated),) for i, stated in heads.items()]
        is_said = words and (
            entity.look.is_introduced or entity.is_nameless or any(_ends_with(w, entity.noun) for w in words)
        )
        if entity.is_given_noun and not is_said:
            return [entity.noun, *words], [(Words(entity.noun),), *items]
        return words, items

    def _noun_clauses(self, clauses: Sequence[Clause], entity: Entity) -> list[Clause]:
        """Those that say "is a", and a genre such as "drama film", which has the noun in it."""
        named = [c for c in clauses if all(self._noun(i) for i in c.facts) and c.statement.is_plain]
        kinds = [c for c in named if c.statement.sentence == f"{IS_A}." and c.topic == "identity"]
        nouns = [self._noun(i) for clause in kinds for i in clause.facts]

        def has_noun(value: str) -> bool:
            if nouns:
                return any(_ends_with(value, noun) for noun in nouns)
            return " " in value and "work" in lexicon.kinds_of(value) and "person" not in entity.kinds

        genres = [c for c in named if _may_precede(c) or c.statement.property.words == "genre"]
        genres = [c for c in genres if all(has_noun(self._noun(i)) for i in c.facts)]
        return kinds + [clause for clause in genres if clause not in kinds]

    def _noun(self, fact: int) -> str:
        look = self.facts[fact].look
        return as_common_noun(look.text) if look.text and "name" in look.types else ""

    def _noun_phrase(
        self, items: list[Phrase], words: list[str], before: list[Clause], entity: Entity
    ) -> Phrase:
        """Several short nouns share one article: "a female painter and poet"."""
        sex = next((c for c in before if GENDER.fullmatch(c.statement.property.words)), None)
        if words in (["human"], ["person"]) and sex and entity.pronoun in HUMANS:
            before = [clause for clause in before if clause is not sex]
            items = [(Words(HUMANS[entity.pronoun], (*items[0][0].facts, *sex.facts)),)]
        elif words == ["human"]:
            items = [(Words("person", items[0][0].facts),)]
        first = with_article(joined([*map(self._before, before), items[0]], " "))
        is_plain = all(word[:1].islower() and not _has_preposition(word) for word in words)
        is_shared = is_plain and (" " not in words[0] or bool(_head(words)))  # not "a former pilot and poet"
        return listed([first, *(items[1:] if is_shared else map(with_article, items[1:]))])

    def _modifiers(self, clauses: Sequence[Clause]) -> list[Clause]:
        """In the order of "a 1994 Danish drama film" and "a female Danish pilot"."""

        def rank(clause: Clause) -> int:
            types = self.facts[clause.facts[0]].look.types
            is_first = "year" in types or GENDER.fullmatch(clause.statement.property.words)
            return -1 if "count" in types else 0 if is_first else 1 if types & {"adjective", "flag"} else 2

        return sorted(filter(self._is_modifier, clauses), key=rank)[:MOST_BEFORE]

    def _is_modifier(self, clause: Clause) -> bool:
        look = self.facts[clause.facts[0]].look
        if _is_quality(clause):
            return True
        if not _may_precede(clause) or len(clause.facts) > 1:
            return False
        if len(look.text or "") == 1 and "name" in look.types:  # the `F` of a gender
            return False
        if look.text is None and look.shape in ("quality", "plain"):
            return True
        words = (look.text or "").split()
        is_short = 0 < len(words) <= 3 and not (
            look.has_comma or look.has_and or _has_preposition(look.text or "")
        )
        is_noun = is_short and len(words) > 1 and lexicon.kinds_of(words[-1])
        return bool(look.types & {"year", "count"}) or ("name" in look.types and is_short and not is_noun)

    def _before(self, clause: Clause) -> Phrase:
        if _is_quality(clause):
            return clause.complement
        phrase = self.maker.phrase(clause.statement.wording.before or "", clause.statement)
        return tuple(
            p._replace(style="bare") if isinstance(p, Gap) and p.style != "lower" else p for p in phrase
        )

    def _folds(self, clauses: Sequence[Clause], entity: Entity) -> list[tuple[Clause, Phrase]]:
        """One or two clauses that can follow the noun without their verb. The second must be a passive."""
        found = [(clause, phrase) for clause in clauses if (phrase := self._folded(clause, entity))]
        found.sort(key=lambda pair: not _is_placing(pair[1]))
        if not found or self.leads_on(found[0][0]) or len(found[0][0].facts) > 2:
            return found[:1]
        words = leading_words(found[0][1])
        is_open = _is_placing(found[0][1]) or (_is_passive(found[0][1]) and not is_compound(found[0][1]))
        seconds = [pair for pair in found[1:] if _is_passive(pair[1])]
        if words[1:] == ["by"]:  # "directed by Ada and edited by Bo"
            alike = (c for c in clauses if c is not found[0][0] and c.is_predicate and c.verb == WAS)
            seconds += [(c, c.complement) for c in alike if leading_words(c.complement)[1:] == ["by"]]
        seconds = [pair for pair in seconds if len(pair[0].facts) <= 2 and pair[0].statement.is_plain]
        return found[:1] + seconds[:is_open]

    def _folded(self, clause: Clause, entity: Entity) -> Phrase:
        statement, verb = clause.statement, clause.verb
        if not statement.is_plain or (
            len(clause.facts) > 4 and not (entity.is_row and clause.topic == "place")
        ):
            return ()
        if statement.wording.after and _is_whole(clause) and statement.sentence in statement.wording.say:
            return self.maker.phrase(statement.wording.after, statement)
        if entity.is_row and verb == Verb("come") and leading_words(clause.complement) == ["from"]:
            return clause.complement
        if not verb or clause.noun or verb.lemma != "be" or verb.negative or verb.adverb:
            return ()
        words = leading_words(clause.complement)
        if entity.is_person or clause.topic not in FOLDED_TOPICS or len(clause.complement) < 2:
            return (
                clause.complement if words[:1] in (["born"], ["based"], *[["from"]] * entity.is_row) else ()
            )
        is_position = words[:2] == ["at", "latitude"]
        return clause.complement if words and words[0] in (*PLACING, *TELLING) and not is_position else ()


def _distinct(nouns: dict[int, str], entity: Entity) -> dict[int, tuple[int, ...]]:
    """The nouns that say more than the others, and the facts that each states: a "silent film" is a film."""
    heads: dict[int, tuple[int, ...]] = {}
    for i in sorted(nouns, key=lambda i: (nouns[i] == "human", -len(nouns[i]))):
        is_implied = nouns[i] == "human" and entity.is_person
        fuller = next((j for j in heads if is_implied or _ends_with(nouns[j], nouns[i])), i)
        heads[fuller] = (*heads.get(fuller, ()), i)
    return {i: heads[i] for i in sorted(heads, key=lambda i: (_has_preposition(nouns[i]), i))}


def _ends_with(phrase: str, noun: str) -> bool:
    return f" {phrase}".endswith(f" {noun}") and not _has_preposition(phrase.removesuffix(noun))


def _has_preposition(phrase: str) -> bool:
    return not PREPOSITIONS.isdisjoint(phrase.split())


def _head(nouns: Sequence[str]) -> str:
    """The one word by which the entity can be called later, if its nouns agree on one."""
    heads = {split_at_head(noun)[1] for noun in nouns}
    head = heads.pop() if len(heads) == 1 else ""
    return head if head.islower() and head != "human" and analysis_as(head, "NN") else ""


def _is_whole(clause: Clause) -> bool:
    """Whether nothing has been merged into it."""
    return clause.facts == tuple(clause.statement.facts)


def _may_precede(clause: Clause) -> bool:
    return bool(clause.statement.wording.before) and _is_whole(clause) and clause.statement.is_plain


def _is_quality(clause: Clause) -> bool:
    """Whether it is a flag such as "is waterproof", whose adjective reads well before a noun."""
    is_flag = clause.is_predicate and clause.is_be and not (clause.is_denial or clause.is_users)
    return (
        is_flag
        and len(clause.complement) == 1
        and bool(QUALITY.fullmatch(" ".join(leading_words(clause.complement))))
    )


def with_article(phrase: Phrase) -> Phrase:
    first = phrase[0]
    if isinstance(first, Gap):
        return (first._replace(style="a") if len(phrase) == 1 else first._replace(article="a"), *phrase[1:])
    assert isinstance(first, Words)
    return (first._replace(text=f"{indefinite_article(first.text)} {first.text}"), *phrase[1:])


def _is_passive(phrase: Phrase) -> bool:
    return any(map(is_participle, leading_words(phrase)[:1]))


def _is_placing(phrase: Phrase) -> bool:
    return any(word in PLACING for word in leading_words(phrase)[:1])

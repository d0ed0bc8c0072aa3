"""Choosing a property's wording: the first that fits of the user's, the lexicon's, a rule's and a neutral."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from graph2text.composing import lexicon
from graph2text.composing.looks import Look
from graph2text.composing.rules import by_rule
from graph2text.composing.rules.nouns import PART_OF
from graph2text.composing.rules.words import NUMERIC, is_base_verb, is_verb
from graph2text.composing.templates import Templates
from graph2text.composing.wording import Wording
from graph2text.english.articles import indefinite_article
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_common_word, is_plural
from graph2text.values.keys import YEAR_KEY, key_words, split_unit
from graph2text.values.value import Property

GENDER = re.compile(r"sex|gender|sex or gender|(preferred )?pronouns?")
# These are true whichever way they are read.
MUTUAL = re.compile(
    r"(is )?(.+ with|(married|related|connected|linked|similar|adjacent|next|close|equal) to|borders"
    r"|(friend|sibling|spouse|cousin|colleague|neighbou?r|co ?author|partner)( of)?)"
)
SHAPED = re.compile(r"type|kind|.*(state|region)")  # only under these is a plain word told from a name
NOUN_FRAME = re.compile(r"The (.+) of \{subject\} (?:is|are) \{object\}\.")
LINK = Wording("neutral", ('{subject} is linked with {object} by the relation "{property}".',))
OWN_SENTENCE = Wording("user", ("{property}",))


class AnyValue:
    def __contains__(self, value: object) -> bool:
        return True


@lru_cache(maxsize=2**13)
def wordings(property: Property, types: frozenset[str], templates: Templates) -> tuple[Wording, ...]:
    """Those that suit a value of these types, in the order in which they are tried. The last suits any."""
    return tuple(_wordings(property, types, templates))


def _wordings(property: Property, types: frozenset[str], templates: Templates) -> Iterator[Wording]:
    words = property.words
    yield from (wording for wording in templates.of(property) if wording.fits(types, wording.subject))
    if property.is_sentence:
        yield OWN_SENTENCE
    elif property.undirected and not MUTUAL.fullmatch(words):
        yield LINK
    elif "missing" in types:
        yield _absence(words)
    elif property.may_be_flag and "flag" not in types:
        yield neutral(spelt_out(words), False)
    else:
        if "nameless" in types:
            types = frozenset(["name"])
        header, unit = split_unit(property.key)
        entries = (not unit and property.column and lexicon.entries(header)) or lexicon.entries(words)
        words = spelt_out(words)
        yield from (entry for entry in entries or lexicon.entries(words) if entry.fits(types, entry.subject))
        is_noun, is_number = bool(analysis_as(words, "NNS")), bool(types & NUMERIC)
        may_be_noun = is_base_verb(words) or (is_verb(words) and is_noun != is_number)
        is_label = property.column and may_be_noun and "flag" not in types  # `align` and `uses` are no deeds
        if not is_label and (ruled := by_rule(words, types)):
            yield ruled
        yield neutral(words, "flag" in types)


@lru_cache(maxsize=2**12)
def neutral(property: str, is_flag: bool) -> Wording:
    """A wording that claims only what the cell does."""
    if is_flag:
        answers = {
            "true": ('{subject} is marked as "{property}".',),
            "false": ('{subject} is not marked as "{property}".',),
        }
        return Wording("neutral", when=answers, topic="codes", tense="fixed")
    label = "{property}" if _reads_as_noun(property) else '"{property}" value'
    return Wording("neutral", (f"The {label} of {{subject}} is listed as {{object}}.",), topic="codes")


def watched(property: Property, look: Look, templates: Templates) -> tuple[Look, Container[str]]:
    """As much of a look as changes the wording, and the values, in lower case, that change it too.

    The fewer looks a column has, the fewer plans its table needs.
    """

    def said(types: frozenset[str]) -> list[object]:
        return [(w.sentences, w.before, w.topic) for w in wordings(property, types, templates)]

    if property.is_amount:
        look = look._replace(types=look.types - {"year"})
    own = wordings(property, look.types, templates)
    if "number" in look.types and not any(wording.before for wording in own):
        kept = ["year"] * bool(YEAR_KEY.fullmatch(property.words)) + ["count"] * is_plural(property.words)
        for type in [type for type in ("count", "year") if type not in kept]:
            look = (
                look._replace(types=look.types - {type})
                if said(look.types - {type}) == said(look.types)
                else look
            )
    if property.column is None:
        look = look._replace(shape="")
    elif look.shape == "plain" and not SHAPED.fullmatch(property.words):
        look = look._replace(shape="proper")
    elif property.may_be_flag and "count" in look.types and _is_flag_in_lexicon(property.words):
        return Look(frozenset(["flag"]), "true" if look.is_one else "false"), ()
    if property.column is None or not ("date" in look.types or property.words == "year"):
        look = look._replace(is_ahead=False)
    is_counted = property.may_be_flag or (property.column and is_plural(spelt_out(property.words)))
    if not (is_counted or any("|" in sentence for wording in own for sentence in wording.sentences)):
        look = look._replace(is_one=False)
    opens = any(wording.before or any("{a " in s for s in wording.say[:1]) for wording in own)
    if "name" in look.types and (opens or GENDER.fullmatch(property.words)):
        return look, AnyValue()
    return look, {value for wording in own for value in wording.when}


def _is_flag_in_lexicon(words: str) -> bool:
    entries = lexicon.entries(words)
    return any("flag" in entry.value for entry in entries) and not any(
        "count" in entry.value for entry in entries
    )


def label(property: Property, wording: Wording) -> str:
    """What fills `{property}`: its words, or in a neutral wording a key such as `p_val2`."""
    key, words = property.key, property.words
    if wording.source in ("lexicon", "neutral") and spelt_out(words) != words and not property.undirected:
        return spelt_out(words)
    is_code = (
        re.fullmatch(r"\w+", key)
        and key_words(key) == words
        and 2 * sum(map(is_common_word, words.split())) <= len(words.split())
    )
    return key if wording.source == "neutral" and is_code else words


def with_label(sentence: str, property: Property, wording: Wording) -> str:
    """The sentence with `{property}` filled, unless the words could be taken for notation."""
    words = label(property, wording)
    if not re.fullmatch(r"[\w -]+", words):
        return sentence
    sentence = re.sub(r"\ban? (?=\{property\})", f"{indefinite_article(words)} ", sentence)
    return sentence.replace("{property}", words)


def is_users_own(wording: Wording, property: Property, types: frozenset[str]) -> bool:
    """Whether the user wrote it, and has not merely kept ours from the file of `g2t templates`."""
    if wording.source != "user":
        return False
    ours = wordings(property, types, Templates())
    return not {with_label(s, property, one) for one in ours for s in one.sentences} >= set(wording.sentences)


def users_own(property: Property, types: frozenset[str], templates: Templates) -> list[Wording]:
    return [wording for wording in templates.of(property) if is_users_own(wording, property, types)]


def as_noun(property: str) -> str | None:
    """The property's words, if they name something that a subject has."""
    ruled = by_rule(property, frozenset(["code"]))
    return property if ruled and NOUN_FRAME.fullmatch(ruled.say[0]) else None


def _absence(property: str) -> Wording:
    """For a value that the source says is unknown, or that there is none of."""
    if not as_noun(property):
        return neutral(property, False)
    answers = {"none": ("{subject} has no {property}.",)}
    return Wording("rule", ("The {property} of {subject} is {object}.",), when=answers, tense="fixed")


def _reads_as_noun(property: str) -> bool:
    words = property.split()
    if (
        not words
        or not re.fullmatch(r"[\w $%#-]+", property)
        or PREPOSITIONS.intersection([words[0], words[-1]])
    ):
        return False
    if PART_OF.match(property):
        return True
    last = words[-1]
    return not analysis_as(words[0], "VBZ", "VBD") and bool(
        analysis_as(last, "NN") or not is_common_word(last)
    )

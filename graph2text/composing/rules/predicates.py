"""Properties that say something of their subject: verbs, participles, adjectives and prepositions."""

import re

from graph2text.composing.rules import nouns
from graph2text.composing.rules.words import (
    BE,
    DATED,
    DEEDS,
    DETERMINERS,
    DO,
    EVENTS,
    HAVE,
    INTRANSITIVE,
    MODALS,
    NUMERIC,
    PARTICLES,
    PLANS,
    STATES,
    is_adverb,
    is_base_verb,
    is_chiefly_verb,
    is_noun_phrase,
    is_past,
    is_quality,
    is_verb,
    with_article,
)
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import (
    PREPOSITIONS,
    analyses,
    analysis_as,
    base_form,
    inflect,
    is_plural,
    plural,
    singular,
)
from graph2text.english.nouns import noun_class

Split = tuple[str, list[str]]  # the start of a predicate, and the words that are left
IN_DOUBT: Split = ("", [])

# Before a preposition, one of these nouns is what the subject is: "vaccine for".
ROLES = frozenset(
    """accessory adapter alternative answer antidote base capital catalyst component counterpart cure entry
    extension feeder heir hub ingredient input key match module output plugin precursor prequel prerequisite
    remedy replacement reply response sequel setting signatory solution substitute supplement substrate
    successor treatment tribute vaccine vector venue""".split()
)
# A thing has just one, so these take "the" before "of".
UNIQUE = frozenset(
    """birthplace capital CEO chair chairman chairperson father head headquarters husband inverse mother
    opposite president seat wife""".split()
)
RANKS = frozenset("first last main next only previous chief principal primary same".split())
# Before "of" and a value, these start a phrase that the value would end: "date of", "number of".
NOT_RELATIONS = frozenset("amount as cost count date number percent percentage size time total year".split())
PLACING = frozenset(
    "aboard about above after against alongside among around at before behind below beneath beside from in "
    "inside near on outside under within".split()
)
IDIOMS = frozenset({"care", "effect", "part", "place", "use"})  # no article: "takes place in"
DIRECTIONS = re.compile("(north|south)?(east|west)?|(up|down)stream|ahead|next|close|out")


def is_predicate(words: list[str], types: frozenset[str]) -> bool:
    """Whether it is anything but a noun phrase, going by how it starts and ends."""
    core = _without_adverbs(words)
    first, rest = core[0], core[1:]
    if first in (*BE, *HAVE, *DO) or (first in MODALS and rest and analysis_as(rest[0], "VB")):
        return True
    if words[-1] in PREPOSITIONS or (first in PLACING and first not in ("inside", "outside")):
        return True
    if is_verb(first) and not (types & NUMERIC and analysis_as(first, "NNS")):
        is_either = rest and rest[0] in PREPOSITIONS and analysis_as(first, "NNS")
        return not is_either or base_form(first) in INTRANSITIVE and rest[0] != "of"
    if rest and rest[0] not in PREPOSITIONS | PARTICLES:
        return False
    if first in STATES | EVENTS and rest and rest[0] in ("at", "by", "during", "in", "on"):  # "set in period"
        return "count" not in types or "year" in types
    return is_past(first) or is_base_verb(first) or (bool(rest) and _is_state(first, rest[0], types))


def sentences(words: list[str], types: frozenset[str]) -> list[str]:
    """Empty if in doubt."""
    if words[0] in HAVE and is_noun_phrase(words[1:]) and not _is_perfect(words[1:]):
        if words[2:4] in (["in", "the"], ["at", "the"]) and "name" in types:  # "has works in the collection"
            return [f"{{subject}} has {with_article(words[1:2])} {' '.join(words[2:])} {{object}}."]
        return nouns.sentences([word for word in words[1:] if word not in ("a", "an")], types)
    verb, rest = _verb(words, types)
    ending = _ending(rest, types) if verb else None
    return [f"{{subject}} {verb} {ending}."] if ending else []


def _verb(words: list[str], types: frozenset[str]) -> Split:
    core = _without_adverbs(words)
    adverbs, first, rest = words[: len(words) - len(core)], core[0], core[1:]
    if adverbs and first in (*BE, *HAVE, *DO, *MODALS):
        return IN_DOUBT
    if first in BE:
        return _copula("was" if first in ("was", "were") else "is", rest, types)
    if first in HAVE:
        return _have("had" if first == "had" else "has", rest)
    if first in (*DO, *MODALS):
        length = len(rest) - len(_without_adverbs(rest)) + 1
        length += rest[length - 1 : length] == ["be"]
        if not analysis_as("".join(rest[length - 1 : length]), "VB", "VBN"):
            return IN_DOUBT
        return " ".join(["does" if first == "do" else first, *rest[:length]]), rest[length:]
    if first in PREPOSITIONS and rest[:1] != ["of"]:
        return ("is", words) if first in PLACING and not types & NUMERIC else IN_DOUBT
    if types & NUMERIC and not _is_dated(types) and analysis_as(first, "NNS"):
        return IN_DOUBT
    has_object = bool(rest) and rest[0] not in PREPOSITIONS | PARTICLES
    if not has_object and (is_past(first) or (rest and first in STATES | EVENTS)):
        auxiliary = _auxiliary(first, rest, types)
        if auxiliary is None or ("not" in adverbs and not auxiliary):
            return IN_DOUBT
        if auxiliary and len(rest) == 2 and rest[0] == "to" and _is_infinitive(rest[1]):
            return " ".join([auxiliary, *words]), []
        return " ".join([*auxiliary.split(), *adverbs, first]), rest
    if types & NUMERIC and not rest and not analysis_as(first, "VBZ"):
        return IN_DOUBT
    if present := _present(first, rest):
        return " ".join([*adverbs, present]), rest
    if rest and _is_state(first, rest[0], types):
        return " ".join(["is", *adverbs, "the same" if first == "same" else first]), rest
    return _related_noun(words, types)


def _present(word: str, rest: list[str]) -> str | None:
    """The third person singular, if this word before those is an active verb."""
    verb = analysis_as(word, "VBZ", "VB")
    following = rest[0] if rest else ""
    if verb is None or following == "by" or (following == "of" and verb.lemma != "consist"):
        return None
    if verb.tag == "VB":
        return inflect(word, "VBZ") if is_base_verb(word) else None
    if following in PREPOSITIONS:
        return word if verb.lemma in INTRANSITIVE or not analysis_as(word, "NNS") else None
    has_noun_and_preposition = len(rest) == 2 and rest[1] in PREPOSITIONS  # "increases risk of"
    is_likely = is_chiefly_verb(word) or word == "shares"
    return word if is_verb(word) or (has_noun_and_preposition and is_likely) else None


def _auxiliary(past: str, rest: list[str], types: frozenset[str]) -> str | None:
    """The verb "was" or "is" for a passive, empty for an active verb, and None if it could be either."""
    verb = analysis_as(past, "VBN")
    preposition = "by" if rest[-1:] == ["by"] else next((word for word in rest if word in PREPOSITIONS), "")
    if verb is None:  # a past that is no participle: "wrote"
        return ""
    is_dated = _is_dated(types) and preposition in ("", "at", "on", "in")
    if not preposition and not is_dated:
        return "" if past in DEEDS and "name" in types else None
    is_passive = past in EVENTS or (past in STATES and past not in ("played", "served", "studied"))
    if preposition != "by" and not is_passive:
        if verb.lemma in INTRANSITIVE or "transitive" not in verb.features or past in ("joined", "left"):
            return ""
        if "intransitive" in verb.features and not is_dated:
            return None
    if past == "found" and not is_dated and preposition != "by":
        return "is"
    has_happened = past in EVENTS or is_dated or (past, preposition) in (("named", "by"), ("made", "by"))
    return "was" if has_happened and past not in PLANS else "is"


def _copula(be: str, rest: list[str], types: frozenset[str]) -> Split:
    if rest in ([], ["a"], ["an"]):
        return IN_DOUBT  # the value would need an article that its type cannot choose
    end = next((i for i, word in enumerate(rest) if word in PREPOSITIONS), None)
    if end is None:
        return (f"{be} {' '.join(rest)}", []) if rest[-1] in ("called", "named", "titled") else IN_DOUBT
    is_bare_noun = end and not DETERMINERS.intersection(rest[:end]) and is_noun_phrase(rest[:end])
    if is_bare_noun and not is_past(rest[end - 1]) and not _is_state(rest[end - 1], rest[end], types):
        return f"{be} {_role(rest[:end])}", rest[end:]
    return " ".join([be, *rest[:end]]), rest[end:]


def _have(have: str, rest: list[str]) -> Split:
    if _is_perfect(rest):
        length = len(rest) - len(_without_adverbs(rest)) + 1 + (rest[0] == "been")
        return " ".join([have, *rest[:length]]), rest[length:]
    if rest and rest[-1] in PREPOSITIONS and is_noun_phrase(rest[:-1]):
        return f"{have} {with_article(rest[:-1])}", rest[-1:]
    return (have, []) if not rest else IN_DOUBT


def _related_noun(words: list[str], types: frozenset[str]) -> Split:
    """A noun and a preposition: "dialect of", "lyrics by", "member since"."""
    *noun, preposition = words
    if len(noun) > 1 and is_past(noun[-1]) and is_noun_phrase(noun[:-1]) and preposition in ("at", "in"):
        is_active = _auxiliary(noun[-1], [preposition], types) == ""  # "discipline competed in"
        return (noun[-1], [preposition, *noun[:-1]]) if is_active else IN_DOUBT
    if not noun or not is_noun_phrase(noun) or is_past(noun[-1]) or {"or", "and", "/"}.intersection(noun):
        return IN_DOUBT
    head = noun[-1]
    is_role = noun_class(head) == "person" or head in ROLES
    if preposition == "since" and is_role and types & DATED:
        return f"has been {with_article(noun)}", [preposition]
    if "name" not in types or (len(noun) > 1 and is_verb(head)):
        return IN_DOUBT
    if preposition == "of" and head not in NOT_RELATIONS and not is_plural(" ".join(noun)):
        return f"is {_role(noun)}", [preposition]
    if is_role and preposition in ("at", "for", "in", "on", "to") and not is_plural(head):
        return f"is {_role(noun)}", [preposition]
    if preposition in ("at", "by", "with") and not PREPOSITIONS.intersection(noun):
        return f"has {with_article(noun)}", [preposition]
    return IN_DOUBT


def _role(noun: list[str]) -> str:
    phrase = " ".join(noun)
    if noun[-1] in UNIQUE or noun[0] in RANKS or analysis_as(noun[0], "JJS"):
        return f"the {phrase}"
    return phrase if phrase == "part" else f"{indefinite_article(phrase)} {phrase}"


def _ending(rest: list[str], types: frozenset[str]) -> str | None:
    """What follows the verb, with the value in its place."""
    if _is_dated(types) and all(word in PARTICLES for word in rest[:-1]):
        if not rest or rest[-1] in PARTICLES:
            return " ".join([*rest, "{on object}"])
        if rest[-1] in ("at", "on", "in"):
            return " ".join([*rest[:-1], "{on object}"])
    end = max((i + 1 for i, word in enumerate(rest) if word in PREPOSITIONS | PARTICLES), default=0)
    lead, noun = rest[:end], [word for word in rest[end:] if word != "the"]
    if len(lead) > 1 and is_noun_phrase(lead[:-1]) and lead[0] not in IDIOMS | PARTICLES:
        is_definite = lead[-1] == "of" and lead[0] not in DETERMINERS
        lead = [" ".join(["the", *lead[:-1]]) if is_definite else with_article(lead[:-1]), lead[-1]]
    if not noun:
        return " ".join([*lead, "{object}"]) if "text" not in types else None
    is_one_phrase = len(lead) < 2 or lead[0] in IDIOMS | PARTICLES
    is_verb_phrase = lead[-1:] == ["to"] and _is_infinitive(noun[0])
    if not (is_one_phrase and is_noun_phrase(noun)) or noun[0] in DETERMINERS or is_verb_phrase:
        return None
    one, many = singular(" ".join(noun)), plural(" ".join(noun))
    if "count" in types and is_plural(" ".join(noun)):
        return " ".join([*lead, f"{{object}} {{{one}|{many}}}"])
    if _is_dated(types) and noun_class(noun[-1]) == "time":
        return " ".join([*lead, f"the {one} {{bare object}}"])
    if types & {"name", "code"}:
        return " ".join([*lead, f"the {{{one}|{nouns.plural_of(one)}}} {{object}}"])
    return None


def _is_state(word: str, following: str, types: frozenset[str]) -> bool:
    """Whether it goes between "is" and a preposition: "endemic to", "north of", "belonging to"."""
    if following not in PREPOSITIONS or (word, following) == ("opposite", "of"):
        return False
    if DIRECTIONS.fullmatch(word) or following == "than":
        return True
    if gerund := analysis_as(word, "VBG"):
        return gerund.lemma in INTRANSITIVE and following != "of" and not analysis_as(word, "NNS")
    if following in ("to", "with") and analysis_as(word, "JJ") and noun_class(word) != "person":
        return True
    return is_quality(word) and (not types & NUMERIC or "year" in types or not analysis_as(word, "NN"))


def _is_perfect(words: list[str]) -> bool:
    """Whether words after "has" are a verb's, as "written for" is and "listed ingredient" is not."""
    core = _without_adverbs(words)
    if not core or not analysis_as(core[0], "VBN"):
        return False
    return core[0] == "been" or (is_past(core[0]) and (len(core) == 1 or core[1] in PREPOSITIONS))


def _is_infinitive(word: str) -> bool:
    return [analysis.tag for analysis in analyses(word)[:1]] == ["VB"]


def _is_dated(types: frozenset[str]) -> bool:
    return not types.isdisjoint(DATED)


def _without_adverbs(words: list[str]) -> list[str]:
    start = next((i for i, word in enumerate(words[:-1]) if not is_adverb(word)), len(words) - 1)
    return words[max(start, 0) :]

"""What each row of a table is, as its headers or its file's name say.

A file's name may also say what its rows count or refer to, so it serves only where the columns agree.

>>> [noun_of_file(name) for name in ("inspections_2012.csv", "artist_data.csv", "List of power plants.tsv")]
['inspection', 'artist', 'power plant']
>>> [noun_of_file(name) for name in ("food_consumption.csv", "salaries.csv", "export.csv")]
['', '', '']
"""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path

from graph2text.english import nouns
from graph2text.english.inflection import PREPOSITIONS, analysis_as, plural, singular
from graph2text.values.keys import key_words

# In a file's name, these say nothing of its rows.
FILLERS = frozenset(
    """all catalog catalogue clean cleaned copy csv data database dataset db demo detail details directory
    dump example export file final full gz index info information inventory latest list log master metadata
    graphs new raw register sample set sheet small table test train triples updated v""".split()
)
# A file that is named after one of WordNet's classes below, or one of these, has such things as its rows.
THINGS = frozenset(
    """aircraft airline album apartment app article band bank beer bike book brewery car cat charity club
    college company course cow diamond dog element episode film flat font game home horse hospital hotel house
    hurricane language laptop magazine movie newspaper novel painting penguin pet phone plane podcast property
    recipe repository restaurant school song species startup storm team tree university vehicle
    wine""".split()
)
THING_CLASSES = ("animal", "artifact", "food", "location", "object", "plant")
# These have several senses, or name what the rows are about: `stars`, `goods`, `routes`.
DOUBTFUL = frozenset(
    """address area base block board brand card case cell center centre chart component country county
    destination device facility feature field good item key level line location machine map material
    measure model module node object origin output part piece place plant point position region resource route
    section site source spot star state step stock stop structure system thing track unit work zone""".split()
)
COMPOUNDS = frozenset(
    (
        "board game,car park,charging station,credit card,fire station,golf course,hot dog,ice cream,"
        "national park,police station,police stop,power plant,power station,space mission,support ticket,"
        "theme park,traffic stop,video game,weather station,wind turbine"
    ).split(",")
)
# Before `name`, these say what kind of name it is, and not what bears it.
KINDS_OF_NAME = frozenset("alias birth call code nick pen ring screen search stage trade".split())
OWNED = re.compile(r"(\w+) (?:id|number|date)")
# A thing's own table may have a date and more for one of these.
PHASES = ("launch", "opening", "review", "purchase", "contract", "lease", "subscription", "ticket", "flight")
# A file with one of these in its name, or a header of the same kind, sums records up.
SUMMING = frozenset("annual by daily monthly per quarterly stats summary total weekly yearly".split())
SUMS = re.compile(r"count|n|population|(number|count) of .+|.+ (count|rate|per .+)")
# A table of these is as often one of totals, so a header must show that it is not.
OFTEN_SUMMED = ("expense", "measurement", "observation", "rating", "reading", "sale", "trade")
GROUP = re.compile(
    r"(agency|candidate|category|city|company|country|county|department|player|product|region|school|state"
    r"|team)( id\w*| name)?"
)
DEALING_CLASSES = ("act", "communication", "event", "possession")  # WordNet's
LOGS = ("cart", "feedback", "history", "holdings", "ledger", "portfolio", "watchlist", "wishlist")
FIGURES = ("ranking", "result", "score", "standing", "stat", "statistic", "total")  # these are a thing's own
TRADE = re.compile("shares|quantity|units"), re.compile("(buy|order|purchase|sale|trade|transaction) date")
OPINION = (
    re.compile("(customer|guest|participant|respondent|reviewer|student|user)( name)?"),
    re.compile("(.+ )?(rating|stars)"),
)
ROOMS = re.compile("bed(room)?s?"), re.compile("bath(room)?s?")
PARTY = re.compile(r"(user|customer|client|member|buyer|reviewer|student|patient)(?: id| name)?")
DEALT = re.compile(
    r"(product|item|order|invoice|transaction|movie|book|course|visit) ?id|(product|item)( name)?"
)
HUMAN = re.compile(r".*\b(salary|income|wage|occupation|education|married|marital|bmi|smoker)\b.*")
# Beside one of these, an age and a sex are those of whoever took part.
OF_EVENTS = re.compile(
    r".*\b(bill|amount|price|quantity|purchase|order|product|timestamp|date ?time)\b.*|date.*"
)


def noun_of_rows(headers: Sequence[str], path: str, may_be_totals: bool) -> str:
    """Return what the headers' words or else the file's name call a row: "entry" for a record or a total."""
    if is_of_matches(headers):
        return "match"
    owners = [found[1] for header in headers if (found := OWNED.fullmatch(header))]
    records = [noun for noun in owners if nouns.is_record(noun) and noun not in ("record", *PHASES)]
    opens = records and headers[0].startswith(f"{records[0]} ")
    file_noun = noun_of_file(path)
    if opens or (records and not file_noun and sum(h.startswith(f"{records[0]} ") for h in headers) > 1):
        return records[0]
    if nouns.is_record(file_noun):
        is_doubtful = may_be_totals or file_noun in OFTEN_SUMMED
        unsure = "" if headers and GROUP.fullmatch(headers[0]) else "entry"
        return file_noun if _is_each_one(headers, file_noun, is_doubtful) else unsure
    if {"name", "title"} <= set(headers) and not nouns.is_role(file_noun):  # either may be the thing's
        file_noun = ""
    return "record" if _is_dealing(headers, file_noun) else file_noun


def is_of_dealings(headers: Sequence[str], path: str) -> bool:
    """Return whether a row may be someone's dealing with the thing that it names, and not that thing.

    In `holdings.csv` the company does not have the 60 shares, nor in `feedback.csv` the guest the rating.
    """
    last = "".join(_words_of_file(path)[-1:])
    noun = singular(last)
    is_dealing = last in LOGS or (last != noun and nouns.noun_class(noun) in DEALING_CLASSES)
    is_column = any({noun, last}.intersection(header.split()) for header in headers)
    if is_dealing and not (is_column or _is_listed(noun) or noun in FIGURES):
        return True
    return any(all(any(map(sign.fullmatch, headers)) for sign in signs) for signs in (TRADE, OPINION))


def _is_each_one(headers: Sequence[str], noun: str, may_be_totals: bool) -> bool:
    """Return whether a row is surely one such thing, and does not sum up those of a state or a month."""
    if plural(noun) in headers or f"total {plural(noun)}" in headers:
        return False
    if any(re.fullmatch(f"id|{noun} (id|number|date|time|name|status)", header) for header in headers):
        return True
    return not (may_be_totals or any(map(GROUP.fullmatch, headers[:1])) or any(map(SUMS.fullmatch, headers)))


def noun_of_file(path: str) -> str:
    """Return the noun that a file's name ends in, if each row may be such a thing."""
    words, kept = key_words(Path(path).stem).lower().split(), _words_of_file(path)
    noun = singular("".join(kept[-1:]))
    compound = " ".join([*kept[-2:-1], noun])
    is_counted = noun != "".join(kept[-1:]) or (len(kept) == 1 and _is_listed(noun))
    if not is_counted or (nouns.is_record(noun) and SUMMING.intersection(words)):
        return ""
    if compound in COMPOUNDS:
        return compound
    is_thing = len(kept) == 1 and nouns.noun_class(noun) in THING_CLASSES and noun not in DOUBTFUL
    return noun if (is_thing or _is_listed(noun)) and noun != "record" else ""


def _words_of_file(path: str) -> list[str]:
    """Return the words of its name up to their head noun."""
    words = re.findall("[a-z]+", key_words(Path(path).stem).lower())
    kept = [word for word in words if word not in FILLERS]
    return list(takewhile(lambda word: word not in PREPOSITIONS, kept[kept[:1] == ["of"] :]))


def _is_listed(noun: str) -> bool:
    return noun in THINGS or nouns.is_record(noun) or nouns.is_occasion(noun) or nouns.is_role(noun)


def noun_of_nameless(headers: Sequence[str], noun: str, may_be_totals: bool) -> str:
    """Return what a row with no name is. With a time, a row of `birds.csv` may be a bird's sighting."""
    if nouns.is_record(noun) or noun == "entry":
        return noun.replace("entry", "")
    has_time = any(header in ("timestamp", "time") or "date" in header.split() for header in headers)
    # A row of `dinosaurs.csv` may be a sample of rock, and one with a column `airline` is about an airline.
    is_thing = nouns.is_occasion(noun) or ((noun in COMPOUNDS or _is_listed(noun)) and not has_time)
    is_referred_to = not {noun, f"{noun} id", "name"}.isdisjoint(headers)
    if is_thing and not is_referred_to and _is_each_one(headers, noun, may_be_totals):
        return noun
    if not headers or any(header in ("count", "n", "population", "total") for header in headers):
        return ""
    if all(any(map(room.fullmatch, headers)) for room in ROOMS):
        return "property"
    if (
        "age" in headers
        and {"sex", "gender"}.intersection(headers)
        and not any(map(OF_EVENTS.fullmatch, headers))
    ):
        return "person" if any(map(HUMAN.fullmatch, headers)) else "individual"
    return ""


def noun_of_named(header_noun: str, file_noun: str, are_people: bool | None) -> str:
    """Return what a row with a name is. The file's noun serves where the header is only `name` or `title`."""
    if header_noun in ("facility", "item", "product", "site") and file_noun in THINGS:
        return file_noun
    if header_noun in KINDS_OF_NAME:
        return ""
    if header_noun not in ("name", "full", "display", "first", "last", "common", "label", "title"):
        is_quality = analysis_as(header_noun, "JJ") and not _is_listed(header_noun)  # `current name`
        return (
            ""
            if is_quality and header_noun not in ("animal", "country", "plant", "state", "subject")
            else header_noun
        )
    is_person = nouns.is_role(file_noun)
    if header_noun == "title":
        is_titled = file_noun in THINGS or nouns.is_occasion(file_noun)
        return f"{file_noun} title" if is_titled else header_noun
    is_personal = are_people or header_noun in ("first", "last")
    fits = are_people is not False if is_person else not (is_personal or nouns.is_record(file_noun))
    return file_noun if fits else ""


def is_of_matches(headers: Collection[str]) -> bool:
    """With a player or a minute, a row is only a part of a match."""
    named = {header.removesuffix(" name").removesuffix(" id") for header in headers}
    is_part = any(nouns.is_role(header) or header in ("name", "minute", "over", "scorer") for header in named)
    pairs = {"home team", "away team"}, {"winner", "loser"}, {"team", "opponent"}
    return not is_part and any(named >= sides for sides in pairs)


def _is_dealing(headers: Sequence[str], file_noun: str) -> bool:
    """Return whether a row is what passed between a party and a thing, so that a cell may tell of either."""
    parties = [found[1] for found in map(PARTY.fullmatch, headers) if found]
    things = [found[1] or found[2] for found in map(DEALT.fullmatch, headers) if found]
    is_early = any(PARTY.fullmatch(header) for header in headers[:3]) or "rating" in headers
    return bool(parties and things) and is_early and file_noun not in (*parties, *things)

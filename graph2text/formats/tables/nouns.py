"""What each row of a table is, as its headers or its file's name say.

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
    new raw register sample set sheet small table test train updated v""".split()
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
OWNED = re.compile(r"(\w+) (?:id|number|date)")
# A thing's own table may have a date and more for one of these.
PHASES = ("launch", "opening", "review", "purchase", "contract", "lease", "subscription", "ticket", "flight")
# A file with one of these in its name, or a header of the same kind, sums records up.
SUMMING = frozenset("annual by daily monthly per quarterly stats summary total weekly yearly".split())
SUMS = re.compile(r"count|n|population|(number|count) of .+|.+ (count|rate|per .+)")
# A table of these is as often one of totals, so a header must show that it is not.
OFTEN_SUMMED = ("expense", "measurement", "observation", "rating", "reading", "sale", "trade")
SINGLING = re.compile(
    r"(order|invoice|receipt|review|sensor|transaction) (id|number)|description|timestamp"
    r"|(buyer|customer|merchant|user|vendor)( id| name)?"
)
TRADER = re.compile("company|country|state|region|county|city|category|product|agency|department")
OTHERS_OWN = re.compile(r"(candidate|company|country|county|player|school|state|team) (id\w*|name)")
ROOMS = re.compile("bed(room)?s?"), re.compile("bath(room)?s?")
OF_ONE_RECORD = re.compile(r"date|day|time|\b(id|number|amount|price|name|title|latitude|description)\b")
PARTY = re.compile(r"(?:user|customer|client|member|buyer|reviewer|student|patient) (?:id|name)")
DEALT = re.compile(r"(?:product|item|order|invoice|transaction|movie|book|course|visit) ?id")
BODILY = re.compile(
    r".*\b(age|mass|weight|height|length|species|breed|birth|born|salary|income|wage|occupation)\b.*"
)
HUMAN = re.compile(r".*\b(salary|income|wage|occupation|bmi|smoker)\b.*")
PAID = re.compile(r".*\b(bill|amount|price|quantity|purchase|order)\b.*")


def noun_of_rows(headers: Sequence[str], path: str) -> str:
    """Return what the headers' words or else the file's name call a row."""
    if is_of_matches(headers) and not {"name", "player"}.intersection(headers):
        return "match"
    owners = [found[1] for header in headers if (found := OWNED.fullmatch(header))]
    records = [noun for noun in owners if nouns.is_record(noun) and noun not in ("record", *PHASES)]
    opens = records and headers[0].startswith(f"{records[0]} ")
    file_noun = noun_of_file(path)
    if opens or (records and not file_noun and sum(h.startswith(f"{records[0]} ") for h in headers) > 1):
        return records[0]
    if nouns.is_record(file_noun):
        return "" if _are_totals(headers, file_noun) else file_noun
    return "record" if is_dealing(headers) else file_noun


def _are_totals(headers: Sequence[str], noun: str) -> bool:
    """Return whether each row may sum up many such records, as one for a state or a month does."""
    if plural(noun) in headers or f"total {plural(noun)}" in headers:
        return True
    if any(header == "id" or re.fullmatch(f"{noun} (?!count|rate|total).+", header) for header in headers):
        return False
    if OTHERS_OWN.fullmatch(headers[0]) and not any(
        header in ("date", "amount", "type") for header in headers
    ):
        return True
    has_day = any(re.search("date|day|time", header) for header in headers)
    if not has_day and TRADER.fullmatch(headers[0]):
        return True
    is_of_period = not has_day and any(header in ("year", "month", "quarter") for header in headers)
    is_doubtful = noun in OFTEN_SUMMED and not any(map(SINGLING.fullmatch, headers))
    is_doubtful = is_doubtful or not any(map(OF_ONE_RECORD.search, headers))
    return is_of_period or is_doubtful or any(map(SUMS.fullmatch, headers))


def noun_of_file(path: str) -> str:
    """Return the noun that a file's name ends in, if each row may be such a thing."""
    words = re.findall("[a-z]+", key_words(Path(path).stem).lower())
    kept = [word for word in words if word not in FILLERS]
    kept = list(takewhile(lambda word: word not in PREPOSITIONS, kept[kept[:1] == ["of"] :]))
    noun = singular("".join(kept[-1:]))
    compound = " ".join([*kept[-2:-1], noun])
    is_counted = noun != "".join(kept[-1:]) or (len(kept) == 1 and _is_listed(noun)) or compound in COMPOUNDS
    if not is_counted or (nouns.is_record(noun) and SUMMING.intersection(words)):
        return ""
    if compound in COMPOUNDS:
        return compound
    is_thing = nouns.noun_class(noun) in THING_CLASSES and noun not in DOUBTFUL
    return noun if (is_thing or _is_listed(noun)) and noun != "record" else ""


def _is_listed(noun: str) -> bool:
    return noun in THINGS or nouns.is_record(noun) or nouns.is_occasion(noun) or nouns.is_role(noun)


def noun_of_nameless(headers: Sequence[str], noun: str) -> str:
    """Return what a row with no name is. With a time, a row of `birds.csv` may be a bird's sighting."""
    has_time = any(header in ("timestamp", "time") or "date" in header.split() for header in headers)
    # A row of `dinosaurs.csv` may be a sample of rock, and one with a column `airline` is about an airline.
    is_thing = (noun in COMPOUNDS or _is_listed(noun)) and {noun, plural(noun)}.isdisjoint(headers)
    if nouns.is_record(noun) or nouns.is_occasion(noun) or (is_thing and not has_time):
        return noun
    if all(any(map(room.fullmatch, headers)) for room in ROOMS):
        return "property"
    if "sex" in headers or "gender" in headers:  # a bill has the sex of whoever paid it
        is_bodily = any(map(BODILY.fullmatch, headers)) and not any(map(PAID.fullmatch, headers))
        is_human = any(map(HUMAN.fullmatch, headers))
        is_event = any(re.fullmatch(r"(?!birth|hire).*(timestamp|date ?time)|date", h) for h in headers)
        is_event = is_event or any(SUMS.fullmatch(header) and " " not in header for header in headers)
        return "entry" if is_event or not is_bodily else "person" if is_human else "individual"
    return ""


def noun_of_named(header_noun: str, file_noun: str, are_people: bool | None) -> str:
    """Return what a row with a name is. The file's noun serves where the header is only `name` or `title`."""
    if header_noun in ("facility", "item", "product", "site") and file_noun in THINGS:
        return file_noun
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
    named = {header.removesuffix(" name") for header in headers}
    return any(
        named >= sides for sides in ({"home team", "away team"}, {"winner", "loser"}, {"team", "opponent"})
    )


def is_dealing(headers: Sequence[str]) -> bool:
    """Return whether a row is what passed between a party, who opens it, and a thing with an id."""
    opens = headers and (PARTY.fullmatch(headers[0]) or (DEALT.fullmatch(headers[0]) and "rating" in headers))
    return bool(opens) and any(map(PARTY.fullmatch, headers)) and any(map(DEALT.fullmatch, headers))

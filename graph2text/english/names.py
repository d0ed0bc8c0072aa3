"""What a name's own spelling shows: its article, its number, and whether it is a person's.

>>> [takes_the(name) for name in ("United States", "University of Leeds", "Leeds University", "Japan")]
[True, True, False, False]
>>> surname("Mira K. Holt"), surname("Yang Pengnan"), surname("Joan of Arc")
('Holt', None, None)
>>> [as_common_noun(name) for name in ("Fighter pilot", "Information Technology", "French horn", "MBA")]
['fighter pilot', 'information technology', 'French horn', 'MBA']
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from graph2text.english.inflection import (
    PREPOSITIONS,
    analysis_as,
    is_adjective,
    is_common_word,
    is_mass_noun,
    is_participle,
    is_plural,
    split_at_head,
)

WORD_LISTS = Path(__file__).with_name("names.txt")
PARTICLES = "van der|van den|van|von|de la|de|da|di|del|dos|du|le|la"
PERSONAL_NAME = re.compile(rf"(\w[\w-]+)((?: \w\.| \w[\w-]+)??) ((?:(?:{PARTICLES}) )?\w[\w'’-]+)")
FAMILY_NAME_FIRST = re.compile(r"([\w'’-]+(?: [\w'’-]+)?), ([A-Z][\w.-]+(?: [A-Z][\w.-]*){0,3})")
SUFFIXES = ("Jr", "Sr", "II", "III", "IV", "Inc", "LLC", "Ltd", "PhD")
SMALL_WORDS = PREPOSITIONS | {"and", "or", "the", "a", "an", "&"}


@cache
def listed(heading: str) -> frozenset[str]:
    """One of the lists in `names.txt`."""
    section = WORD_LISTS.read_text("utf-8").split(f"[{heading}]\n")[1].split("\n[")[0]
    lines = (line for line in section.splitlines() if not line.startswith("#"))
    return frozenset(word.replace("_", " ") for line in lines for word in line.split())


@lru_cache(maxsize=2**14)
def takes_the(name: str, kind: str = "") -> bool:
    """`kind` is what it names, if that is one of those that are told apart here."""
    if kind in ("person", "work") or name.lower().startswith(("the ", "a ", "an ")) or not name:
        return False
    if name in listed("with the") or kind in ("car", "ship"):
        return True
    if kind == "vehicle":
        return not re.fullmatch(r"\w+ \d+", name)  # Apollo 12
    before, head, after = split_at_head(name)
    starts_as_name = name[0].isupper() or re.match(r"\d{4}\b|\d+(st|nd|rd|th) ", name)
    if head.islower() and not before and re.match(r" of (the )?[A-Z]", after):  # "flag of Zorvia"
        return not is_plural(head)
    if " " not in name or not starts_as_name or "'s " in before or "’s " in before:
        return False
    if ": " in name:  # a title
        return False
    if kind == "periodical":
        return head in listed("heads of periodicals")
    if kind == "team" and is_team_name(name):
        return True
    if kind == "species":
        return _is_countable(head, "animal", "plant")
    if kind == "product" and not after:
        return (any(map(str.isdigit, head)) and not head.isdigit()) or _is_countable(head, "artifact", "food")
    if after.startswith((" of ", " for ")):
        return head in listed("heads with the before of") | listed("heads with the")
    if kind in ("settlement", "company"):
        return False
    if before + head in listed("with the") or (before and head in listed("heads with the")):
        return not name.endswith("National Monument")
    return bool(before) and not after and head in listed("common heads with the")


def is_given_name(word: str) -> bool:
    return word.partition("-")[0] in listed("given names")


def is_demonym(word: str) -> bool:
    return word in listed("demonyms")


def is_country(name: str) -> bool:
    return name in listed("countries")


def is_state(name: str) -> bool:
    return name in listed("states")


def is_team_name(name: str) -> bool:
    """Whether it ends in a plural nickname, as "Velm Otters" and "The Sedges" do."""
    last = name.rpartition(" ")[2]
    is_nickname = last.istitle() and last.endswith("s") and analysis_as(last, "NNS") and is_plural(last)
    return (
        " " in name and bool(is_nickname) and last not in ("Rangers", "Rovers", "Wanderers", "Boys", "Sports")
    )


def shown_noun(name: str) -> str:
    """What a name says that its bearer is: "Velm Airport", "University of Velm", "Osk Ltd", "Velm, Texas"."""
    before, head, after = split_at_head(name)
    if " " in name and not listed("marks of clubs").isdisjoint(name.replace(".", "").split()):
        return "club"
    if "National Park" in name or "State Park" in name:
        return "park"
    if head in listed("ends of firms") and before:
        return "company"
    if name.startswith(("Battle of ", "Siege of ")) or (head in listed("telling heads") and head != name):
        return head.lower()
    region = name.rpartition(", ")[2]
    return "place" if is_country(region) or (region in listed("states") and region != name) else ""


@lru_cache(maxsize=2**14)
def surname(name: str, is_given_first: bool = False) -> str | None:
    """The last part of a person's name, unless the family name may stand elsewhere.

    `is_given_first` says that the names beside it have that order, so that a short first word is trusted too.
    """
    if monarch := re.fullmatch(r"(\w+ [IVX]+) of .+", name):
        return monarch[1]
    found = PERSONAL_NAME.fullmatch(name)
    if not found or (middle := found[2].strip()) in SMALL_WORDS:
        return None
    first, last = found[1], found[3].split()[-1]
    is_middle_name = not middle or middle.endswith(".") or is_given_name(middle)
    is_word = last[0].isupper() and not last.isupper() and last not in ("Jr", "Sr", "Junior", "Senior")
    is_unusual = (is_given_first or len(first) > 4) and first not in listed("family names that come first")
    is_given = is_given_name(first) or (is_unusual and first.istitle() and not is_common_word(first))
    return found[3] if is_given and is_middle_name and is_word and not re.search(r"\d", last) else None


def given_name_first(name: str, is_one_person: bool = True) -> str:
    """Unless it is known to be one person's name, its given name must be a known one.

    >>> [given_name_first(name) for name in ("Holt, Mira Ann", "Holt, Dr. Bo", "Holt, Jr.", "Velm, Texas")]
    ['Mira Ann Holt', 'Dr. Bo Holt', 'Holt, Jr.', 'Velm, Texas']
    >>> [given_name_first(name, False) for name in ("Holt, Frank", "Holt, Marr", "Frank Holt, John Lind")]
    ['Frank Holt', 'Holt, Marr', 'Frank Holt, John Lind']
    """
    if ", " not in name or not (found := FAMILY_NAME_FIRST.fullmatch(name)):
        return name
    family, given = found.groups()
    first, last = given.split()[0].rstrip("."), given.split()[-1].rstrip(".")
    is_known = is_given_name(first.title()) or first in listed("titles")
    is_given = (is_known or not is_common_word(first)) if is_one_person else (is_known and " " not in family)
    is_place = is_country(given) or is_state(given) or (given.isupper() and len(given) < 4)
    is_two = " " in family and " " in given and is_given_name(family.split()[0])
    return f"{given} {family}" if is_given and not (is_place or is_two or last in SUFFIXES) else name


def is_surely_personal(name: str) -> bool:
    return is_given_name(name.partition(" ")[0]) and surname(name) is not None


@lru_cache(maxsize=2**14)
def may_be_personal(name: str) -> bool:
    """Whether a thing of unknown kind with this name could well be a person, and so must not be "it"."""
    words = [word.strip(",") for word in name.split()]
    if not 0 < len(words) <= 5 or any(map(str.isdigit, name)) or words[-1] in listed("ends of firms"):
        return False
    if words[0].endswith(("'s", "’s")) or "&" in words:
        return False
    if words[0].rstrip(".") in listed("titles") or (name.count(",") == 1 and is_given_name(words[-1])):
        return len(words) > 1
    if is_given_name(words[0]):
        return len(words) <= 2 or not is_common_word(words[-1]) or surname(name) is not None
    is_capitalised = all(word[:1].isupper() and not word[1:2].isupper() for word in (words[0], words[-1]))
    return 2 <= len(words) <= 3 and is_capitalised and not any(map(_is_plain_word, words))


@lru_cache(maxsize=2**14)
def is_plural_name(name: str) -> bool:
    """Whether it takes a plural verb whatever it names: "Q3 results", "African Americans"."""
    head = split_at_head(name)[1]
    if head.endswith("s") and is_demonym(head[:-1]):
        return True
    is_doubtful = " and " in name or head.endswith(("ics", "blues", "news", "series", "species"))
    return not is_doubtful and head.islower() and analysis_as(head, "NNS") is not None and is_plural(name)


@lru_cache(maxsize=2**14)
def as_common_noun(name: str) -> str:
    """Without the capitals that only mark it as a label. Those of names and abbreviations stay."""
    if is_country(name) or name in listed("with the") or name in listed("states"):
        return name
    if "_" in name and all(map(_is_plain_word, name.split("_"))):
        return name.replace("_", " ").lower()
    words = re.split("([ /-])", name)
    if name.isupper() and all(len(word) > 3 and is_common_word(word) for word in words[::2]):
        return name.lower()
    capitalised = [word.rstrip(",") for word in words[::2] if word[:1].isupper() and not word.isupper()]
    if not all(is_demonym(word) or _is_plain_word(word) for word in capitalised):
        return name
    starts = [i for i, word in enumerate(words) if word.istitle() and _is_plain_word(word.rstrip(","))]
    is_title = all(not word.islower() or word in SMALL_WORDS for word in words)
    if any(is_demonym(word) for word in words[2:]) and is_title:  # "South Korean", "Native American"
        return name
    lowered = starts if is_title else [0] * (starts == [0])
    return "".join(word.lower() if i in lowered and len(word) > 1 else word for i, word in enumerate(words))


@lru_cache(maxsize=2**14)
def is_label(text: str) -> bool:
    """Whether it would misread after "is" with no quotation marks: "FAIL", "Other", "lc", "not for you"."""
    first, *rest = text.split() or [""]
    if first.lower() in listed("starts of labels"):
        return not any(word[:1].isupper() for word in rest)
    if rest and rest[0] in ("a", "an") and analysis_as(first.lower(), "VBD"):  # "Took a job"
        return True
    if rest:
        return len(rest) > 1 and is_adjective(first) and rest[0] in PREPOSITIONS - {"of"}
    if first.isalpha() and first.isascii() and first.islower() and not is_common_word(first):
        return True
    is_shouted = (
        first.isupper() and len(first) > 3 and is_common_word(first) and first not in listed("with the")
    )
    return is_shouted or (first.endswith("ed") and is_participle(first) and not is_given_name(first))


def is_stuff(phrase: str) -> bool:
    """Whether one says "is software", with no article. Most mass nouns can be counted too: an ontology."""
    head = split_at_head(phrase)[1]
    noun = analysis_as(head, "NN")
    return head in listed("never counted") or bool(noun and {"mass", "substance"} <= noun.features)


def _is_countable(word: str, *classes: str) -> bool:
    noun = analysis_as(word, "NN")
    return bool(noun and noun.features.intersection(classes)) and not (is_plural(word) or is_mass_noun(word))


def _is_plain_word(word: str) -> bool:
    is_word = is_common_word(word) or word.lower() in SMALL_WORDS
    return is_word and not is_demonym(word) and word not in listed("proper words")

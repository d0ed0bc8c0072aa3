"""A header's words as prose has them: apart, unabbreviated and in their usual order.

>>> [spelt_out(words) for words in ("winpercent", "bodywt", "crispedricewafer", "price avg", "co2 use")]
['win percentage', 'body weight', 'crisped rice wafer', 'average price', 'CO2 use']
>>> [spelt_out(words) for words in ("therapist", "facebook likes", "domgross", "wt", "min played")]
['therapist', 'facebook likes', 'domgross', 'wt', 'min played']
"""

from collections.abc import Iterator
from functools import lru_cache

from graph2text.english.inflection import (
    PREPOSITIONS,
    analyses,
    analysis_as,
    is_common_word,
    is_plural,
    singular,
)

# Each has one sense wherever it stands. `cnt`, `emp`, `est`, `min`, `pop` and `temp` have two.
ABBREVIATIONS = dict(
    pair.split("=")
    for pair in """acct=account addr=address amt=amount approx=approximate avail=available avg=average
    cust=customer dept=department dest=destination freq=frequency govt=government
    intl=international lang=language mgr=manager natl=national nbr=number pct=percentage qty=quantity
    tot=total txn=transaction univ=university yr=year yrs=years""".split()
)
AFTER_A_NOUN = {"wt": "weight", "percent": "percentage", "perc": "percentage", "desc": "description"}
ACRONYMS = frozenset(
    "bmi ch4 co2 cpi ebitda fifa gnp gni gpa hdi imf mlb n2o nba nfl nhl no2 nps oecd ppp roi so2 uk".split()
)
# After a noun, each of these belongs before it.
STATISTICS = {"average": "average", "mean": "mean", "median": "median", "max": "maximum"}
WHOLES = ("count", "percent", "percentage", "proportion", "share")  # `share women` has lost its "of"
# A word that the dictionary lacks is cut before one of these. Two other words may be a name: `facebook`.
LAST_PARTS = """age amount area category class code cost count date description group height income length
    level name number pct percent power price rank rate rating ratio score size speed start status time total
    type value weight width wt year""".split()
LONGEST = 30  # letters of a word that is cut up


@lru_cache(maxsize=2**12)
def spelt_out(header: str) -> str:
    """`header` is in lower-case words, as `keys.key_words` gives them."""
    words = [ABBREVIATIONS.get(part, part) for word in header.split(" ") for part in _parts(word)]
    words = [word.upper() if word in ACRONYMS else word for word in words]
    if len(words) > 1 and words[0] in WHOLES and (words[1] == "population" or _is_plural(words[1])):
        words.insert(1, "of")
    *before, last = words
    if before and PREPOSITIONS.isdisjoint(before) and analysis_as(before[-1], "NN", "NNS"):
        if last in STATISTICS and len(before) == 1 and before[0] in (*LAST_PARTS, "temperature", "salary"):
            return f"{STATISTICS[last]} {before[0]}"
        words[-1] = AFTER_A_NOUN.get(last, last)
    return " ".join(words)


def _parts(word: str) -> list[str]:
    if not (word.isalpha() and word.islower()) or len(word) > LONGEST or is_common_word(word):
        return [word]
    for last in LAST_PARTS:
        start = word.removesuffix(last)
        is_long_enough = len(start) > (4 if last in ("age", "rate") else 2)
        if start != word and is_long_enough and (_is_frequent(start) or start in ABBREVIATIONS):
            return [start, last]
    cuts = list(_cuts(word))
    if word.endswith("ability"):  # an ending, and no word
        return [word]
    is_sure = len(cuts) == 1 and (
        len(cuts[0]) > 2 or (len(cuts[0][1]) > 6 and all(map(_is_frequent, cuts[0])))
    )
    return cuts[0] if is_sure else [word]


def _cuts(letters: str) -> Iterator[list[str]]:
    """Each way to cut them into words of four letters or more."""
    for end in range(4, len(letters) + 1):
        if is_common_word(word := letters[:end]):
            yield from ([word, *rest] for rest in (_cuts(letters[end:]) if letters[end:] else [[]]))


def _is_plural(word: str) -> bool:
    """`share prices` are no share of prices."""
    return bool(analysis_as(word, "NNS")) and is_plural(word) and singular(word) not in (*LAST_PARTS, "point")


def _is_frequent(word: str) -> bool:
    return any(analysis.frequency > 2 for analysis in analyses(word))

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
from graph2text.english.nouns import noun_class


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.replace("_", " ").split("=") for pair in text.split())


# Each has one sense wherever it stands. `cnt`, `emp`, `est`, `min`, `pop` and `temp` have two.
ABBREVIATIONS = _pairs(
    """abb=abbreviation abbr=abbreviation abbrev=abbreviation acct=account addr=address amt=amount
    approx=approximate avail=available avg=average bldg=building ctry=country cust=customer dept=department
    descr=description dest=destination dob=date_of_birth educ=education freq=frequency
    govt=government hrs=hours hwy=highway intl=international lang=language lvl=level
    mfr=manufacturer mgr=manager mgmt=management msg=message natl=national nbr=number pct=percentage
    qtr=quarter qty=quantity rnd=round sched=scheduled subcat=subcategory tot=total
    txn=transaction univ=university vit=vitamin wgt=weight yr=year yrs=years"""
)
# These are sure only over numbers.
OF_NUMBERS = _pairs(
    """elev=elevation ht=height lat=latitude lng=longitude lon=longitude mag=magnitude pop=population
    precip=precipitation prob=probability pts=points temp=temperature wt=weight"""
)
AFTER_A_NOUN = _pairs(
    """cd=code cnt=count desc=description dir=direction dt=date nm=name no=number no.=number num=number
    perc=percentage percent=percentage wt=weight"""
)
BEFORE_A_NOUN = _pairs("max=maximum min=minimum prev=previous")
BEFORE_A_TIME = _pairs("arr=arrival dep=departure")  # `dep name` is a department's
ACRONYMS = {
    spelling.lower(): spelling
    for spelling in """AQI ASIN BMI CH4 CO2 CPI DNA EBITDA EPA EU FIFA FIPS GNI GNP GPA HDI HTML ID IMDb IMF
    IQ MLB MPAA MSRP N2O NBA NFL NHL NO2 NPS OECD PDF pH PhD PPP ROI SO2 SSD UK UNESCO URL USA UV
    WiFi""".split()
}
# After a noun, each of these belongs before it.
STATISTICS = _pairs("average=average mean=mean median=median max=maximum min=minimum")
# Each of these says what kind of value a column has, so it belongs last: `type_store`.
HEADS = ("type", "name", "cost", "price")
WHOLES = ("count", "percent", "percentage", "proportion", "share")  # `share women` has lost its "of"
# A word that the dictionary lacks is cut before one of these. Two other words may be a name: `facebook`.
LAST_PARTS = """addr address age amount area bill category city class code color cost count country date desc
    description group height id income length level link name num number pct percent power price range rank
    rate rating ratio score size speed start state status time title total type url value weight width wt
    year""".split()
FIRST_PARTS = ("avg", "max", "min", "num", "total", "url")
LONGEST = 30  # letters of a word that is cut up


@lru_cache(maxsize=2**12)
def spelt_out(header: str) -> str:
    """`header` is in lower-case words, as `keys.key_words` gives them."""
    words = [ABBREVIATIONS.get(part, part) for word in header.split(" ") for part in _parts(word)]
    if len(words) > 1 and words[0] in WHOLES and (words[1] == "population" or _is_plural(words[1])):
        words.insert(1, "of")
    if len(words) > 1 and PREPOSITIONS.isdisjoint(words):
        words = _in_order(words)
    return " ".join(ACRONYMS.get(word, word) for word in words)


def of_numbers(header: str) -> str:
    """The words of a header whose column has numbers.

    >>> of_numbers("max temp"), of_numbers("pop"), of_numbers("no gears")
    ('max temperature', 'population', 'number of gears')
    """
    words = [OF_NUMBERS.get(word, word) for word in header.split(" ")]
    if words[0] in ("no", "number") and words[1:2] not in ([], ["of"]) and _is_plural(words[-1]):
        words[:1] = ["number", "of"]
    return " ".join(words)


def _in_order(words: list[str]) -> list[str]:
    """A compound noun's words, with the abbreviations that their places make sure spelt out."""
    *before, last = words
    if last in STATISTICS and len(before) == 1 and before[0] in (*LAST_PARTS, "temperature", "salary"):
        return words if last == "min" and before[0] in ("length", "time") else [STATISTICS[last], *before]
    if len(before) == 1 and before[0] in HEADS and noun_class(last) in ("artifact", "group", "person"):
        return words if last in (*LAST_PARTS, "band", "center", "centre", "tier") else [last, *before]
    if _is_noun(before[-1]) and (last != "dir" or before[-1] == "wind"):
        last = AFTER_A_NOUN.get(last, last)
    words = [*before, last]
    return [
        (BEFORE_A_NOUN | (BEFORE_A_TIME if following in ("date", "delay", "time") else {})).get(word, word)
        if analysis_as(following, "NN", "NNS", "VBG") and following != "max"
        else word
        for word, following in zip(words, [*words[1:], ""], strict=True)
    ]


def _is_noun(word: str) -> bool:
    return analysis_as(word, "NN", "NNS") is not None


def _parts(word: str) -> list[str]:
    if not (word.isalpha() and word.islower()) or len(word) > LONGEST or is_common_word(word):
        return [word]
    for last in LAST_PARTS:
        start = word.removesuffix(last)
        is_long_enough = len(start) > (4 if last in ("age", "rate", "city") else 3 if last == "id" else 2)
        if (
            start != word
            and is_long_enough
            and (
                _is_frequent(start)
                or start in (*ABBREVIATIONS, *FIRST_PARTS)
                or (len(start) > 3 and _is_noun(start))
            )
        ):
            return [start, last]
    for first in FIRST_PARTS:
        if word.startswith(first) and len(rest := word.removeprefix(first)) > 3 and _is_noun(rest):
            return [first, rest]
    cuts = list(_cuts(word))
    if word.endswith("ability"):  # an ending, and no word
        return [word]
    is_sure = len(cuts) == 1 and (
        len(cuts[0]) > 2 or (max(len(cuts[0][1]), len(word) - 4) > 6 and all(map(_is_frequent, cuts[0])))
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

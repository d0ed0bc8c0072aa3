"""Invented values, other ways to say a value, and which properties mean nearly the same."""

import random
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from graph2text.english import dates, numerals
from graph2text.english.articles import indefinite_article
from graph2text.values.numbers import read_amount
from graph2text.values.units import UNITS
from recipes.kg.values import Values

DATA = Path(__file__).parent / "data"
CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
DATE = re.compile(rf"(\d+) ({'|'.join(dates.MONTHS)}) (\d{{4}})")
DATE_STYLES = [*dates.USUAL_STYLES, *["{month} {day}, {year}"] * 6]
# Two properties that match one of these may be meant alike, so neither is used as an error for the other.
NEAR_PROPERTIES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"locat|^(home |nearest )?(city|town)$|country|state$|region|county|district"
        r"|province|part of|based|head"
        r"quarter|ground|campus|address|situated|municipal|continent|origin|belongs"
        r"|contained|included|venue|held",
        r"birth place|place of birth|born in|hometown|comes from|origin|nationality|citizen|country",
        r"resid|lives|work location|office|city|location|based",
        r"creat|author|writ|wrote|design|architect|made by|built by|build|manufact"
        r"|develop|invent|found|produce"
        r"[dr]|brand|artist|perform|compos",
        r"found|establish|incept|creat|built|open|complet|start|launch|releas|publi"
        r"|introduc|issue|^date$|^year$"
        r"|point in time|since|joined|hire|inaugur|effective|enacted|order",
        r"type|instance|is a|kind|class|categor|genre|form|style|occupation|job|role"
        r"|profession|position|title"
        r"|industry|sector|background|course|status|state$",
        r"member|affiliat|belong|part|employ|work|team|club|play|depart|associat|party"
        r"|enrol|educat|alma|stud",
        r"lead|led|head|mayor|manag|run by|CEO|chief|chair|president|director|coach"
        r"|governor|supervis|report|key",
        r"own|parent|subsidiary|operat|control|acquir|bought|maintain|administ|division",
        r"price|cost|fee|fare|total|amount|budget|revenue|sales|turnover|gross|box office",
        r"contain|ingredient|includ|has part|consist|feature|material|made|comes with"
        r"|variation|uses|requires|depend",
        r"name|alias|known as|aka|label|title|abbrev",
        r"\bid\b|code|number|identif|SKU|reference",
        r"language|speaks",
        r"size|capacity|area|length|duration|runtime|population|height|elevation|altitude"
        r"|weight|mass|count|quantity",
        r"follow|succe|sequel|replac|next|subsequent|preced|predecess|previous",
        r"subject|field|about|discipline|special|interest|known for|notable|stud",
    )
]


def data_lines(name: str) -> list[str]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("//")]


def patterns(name: str) -> dict[str, list[str]]:
    return {kind: choices.split("|") for kind, choices in (line.split(": ", 1) for line in data_lines(name))}


DERIVED = patterns("derived.txt")


def make_values(rng: random.Random, words: Sequence[str], *files: str) -> Values:
    """Those of `en-kg`'s corpus, with the phrases and with the patterns of more files."""
    values = Values(rng, words)
    for name in ("phrases.txt", *files):
        values.patterns |= patterns(name)
    return values


def chosen(pattern: str, rng: random.Random) -> str:
    """With one alternative of each `(a|b)`."""
    while found := CHOICE.search(pattern):
        pattern = pattern[: found.start()] + rng.choice(found[1].split("|")) + pattern[found.end() :]
    return pattern


def listed(items: Sequence[str], rng: random.Random) -> str:
    if len(items) == 1:
        return items[0]
    comma = "," * (len(items) > 2 and rng.random() < 0.6)
    return f"{', '.join(items[:-1])}{comma} {'and' if rng.random() < 0.93 else 'as well as'} {items[-1]}"


def with_articles(text: str) -> str:
    """Each "a" agrees with the word after it, across tags."""
    return re.sub(
        r"\b([Aa])n? (?=(?:‹\S+ )*([^\s›]+))", lambda m: m[1] + indefinite_article(m[2])[1:] + " ", text
    )


def said(value: str, rng: random.Random) -> str:
    """The value as it stands, or in another spelling that means the same."""
    if rng.random() < 0.45:
        return value
    if date := DATE.fullmatch(value):
        day, month, year = date.groups()
        return rng.choice(DATE_STYLES).format(day=day, nth=numerals.nth(int(day)), month=month, year=year)
    if re.fullmatch(r"\d{5,}|[3-9]\d{3}", value):
        return f"{int(value):,}"
    if re.fullmatch(r"\d|1[0-2]", value):
        return numerals.words(int(value))
    if (amount := read_amount(value)) and amount.unit in UNITS and amount.kind != "money":
        unit = UNITS[amount.unit]
        return f"{amount.text} {rng.choice([unit.plural, unit.symbol or unit.plural])}"
    if value in ("United States", "United Kingdom"):
        return "the " + rng.choice([value, value, *DERIVED[value][1:], "USA" if "S" in value else value])
    if short := re.fullmatch(
        r"(.+) (?:language|music|people|F\.C\.)|([A-Z][\w ]+), [A-Z][\w ,]+|(.+) \(.*\)", value
    ):
        return short[1] or short[2] or short[3]
    return value.lower() if re.fullmatch("[A-Z][a-z]+", value) and rng.random() < 0.1 else value


def nearly(value: str, values: Values) -> str:
    """The value with a digit, a unit, a month or one word of a name changed; or as it is, if it has none."""
    rng = values.rng
    if (amount := read_amount(value)) and amount.unit in UNITS and rng.random() < 0.4:
        others = (
            ["€", "£", "yen"]
            if amount.kind == "money"
            else ["kg", "lb", "km", "miles", "cm", "inches", "hours"]
        )
        unit = rng.choice(others)
        return value if read_amount(f"1 {unit}").unit == amount.unit else f"{amount.text} {unit}"
    if (date := DATE.fullmatch(value)) and rng.random() < 0.3:
        return value.replace(date[2], rng.choice(dates.MONTHS))
    if digits := [found.start() for found in re.finditer("[1-9]", value)]:
        at = rng.choice(digits)
        return value[:at] + rng.choice("123456789") + value[at + 1 :]
    return values.other_name(value) if ", " not in value else value


@lru_cache(maxsize=2**14)
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]{3,}", text.lower())
    return frozenset(word[:5] for word in words if word not in ("the", "has", "was", "for", "and"))


def may_mean_alike(one: str, other: str) -> bool:
    ours, theirs = stems(one), stems(other)
    return ours <= theirs or theirs <= ours or not _groups(one).isdisjoint(_groups(other))


@cache
def _groups(property: str) -> frozenset[int]:
    return frozenset(i for i, pattern in enumerate(NEAR_PROPERTIES) if pattern.search(property))

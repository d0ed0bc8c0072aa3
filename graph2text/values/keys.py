"""What a header or a property's key says of its values: their unit, and which type to expect.

>>> key_words("dbo:birthPlace"), key_words("REPORTS_TO"), key_words("productID")
('birth place', 'reports to', 'product ID')
>>> [split_unit(key) for key in ("bill_length_mm", "Weight_in_lbs", "price ($)", "vitamin_a")]
[('bill length', 'mm'), ('weight', 'lb'), ('price', '$'), ('vitamin a', '')]
"""

import re
from functools import lru_cache

import regex

from graph2text.values.units import CURRENCIES, SPELLINGS, Unit, find_unit

ACRONYM = re.compile(
    "api|ceo|cfo|coo|cpu|cto|doi|ean|eur|faa|gb|gbp|gdp|gps|gpu|iata|iban|icao|id|ip|isbn|iso|issn|lccn|mb|"
    "oclc|os|sku|sla|tv|upc|uri|url|usb|usd|utc|vat|vin"
)
LONGEST_KEY = 200  # characters of one in which a unit is looked for
NAMESPACE = re.compile(r"^(<?\w+://\S*[/#]|[a-z]*:(?=\S))|(?<=\w)>$")
PREFIXED_ACRONYM = re.compile(r"[a-mo-w][A-Z]{2,}")  # `sRGB` and `mRNA`, but not `nCPU`
WORD_BREAK = regex.compile(
    r"(?<=[\p{Ll}\d])(?!(?<=(?<![\p{L}\d])[a-mo-w])[A-Z]{2})(?=\p{Lu})"
    r"|(?<=\p{Lu})(?=\p{Lu}\p{Ll}(?<!Ds|Ls))|_|(?<=\p{L})[-.](?=\p{L})"
)
BRACKETED = re.compile(r"(.*?)[ _]*[(\[](?:in[ _])?([^()\[\]]+)[)\]]")
# After a header's first word, in brackets or after a comma or a slash.
SET_OFF = re.compile(
    r"(?<=[^ _])(?:[ _]*[(\[（](?:in[ _])?([^()\[\]）]+)[)\]）]|(?:, | / )(?:in )?([^,()]+))"
)
RATE = re.compile(r"([mµμnpkdc]?(g|l|L|m|mol|Eq)|I?U|kWh|kcal)/[0-9]*[a-zA-Z]{1,5}[23²³]?")  # such as mg/dL

# The words below are matched against `key_words`.
MEASURES = {
    "length": "length|height|width|depth|distance|elevation|altitude|diameter|radius|thickness|size|span",
    "mass": "mass|weight|fat|protein|sugars?|fib(er|re)|carb(ohydrate)?s?|salt|sodium",
    "time": "time|duration|runtime|length|latency|stay|wait|age|delay|period|experience|tenure|life|lifespan",
    "calendar time": "duration|age|experience|tenure|life|lifespan|term|warranty|expectancy",
    "volume": "volume|capacity|displacement|size",
    "area": "area|size",
    "power": "power|capacity|output",
    "voltage": "voltage",
    "pressure": "pressure",
    "temperature": "temp|temperature|point",
    "angle": "angle|latitude|longitude",
}
# As the last word of a header these are units, whatever stands before them.
SURE_SUFFIX = re.compile(
    r"(?i)[mck]m[23²³]?|m[23²³]|[km]g|mcg|lbs?|oz|ml|sq ?(ft|km|mi?)|km/?h|kph|mp[hg]|k(cal|j)|[kmgt]wh?"
    r"|[kmg]hz|dollars|euros|tonnes|inches"
    r"|[kmgt]b|[hk]pa|psi|mmhg|ppm|mah|rpm|°[cf]|celsius|fahrenheit|%|pct|percent|[$€£¥₹]|usd|eur|gbp|jpy|cny"
    r"|inr|chf|aud|sek|nok|dkk|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er))s"
)
QUESTION = re.compile(
    r"(is|are|was|were|has|have|had|can|does|did|should|allows?|accepts|needs|offers|requires|supports) .+"
    r"|.+ is .+"
    r"|(in stock|on sale|.+ (flag|free|friendly)|.+\?)"
    r"|(.+ )?(active|allowed|available|enabled|included|required|verified|approved|discontinued|deleted|paid"
    r"|published|cancell?ed|completed|survived|married|retired|vegan|vegetarian|organic|smoker|taxable)"
)
# What is yes or no, 0 or 1, in these columns is a choice or a number, and denies nothing.
NO_FLAG_KEY = re.compile(
    r"(?i)(.+ )?(answer|response|reply|vote|choice|result|decision|opinion|outcome|status|side|direction"
    r"|sex|gender|class|label|target|group|type|category|level|grade|score|rating|rank|floor|value|count"
    r"|number|total|amount|quantity|qty|stock|index|age|code|ID|initial|letter|symbol|axis|round)"
    r"|(how|number|num|no|n|count|total) .*"
)
NAME_KEY = re.compile(r"(?i)(.*(?<!user)(?<!file)(?<!host)name|(.+ )?title)")
TEXT_KEY = re.compile(
    r"(?i)(.+ )?(notes?|comments?|description|remarks?|summary|bio|biography|abstract|overview|message)"
)
CODE_KEY = re.compile(
    r"(?i)(.+ )?(ids?|code|zip|zipcode|postcode|isbn ?[0-9]*|issn|ean|upc|gtin ?[0-9]*|sku|cik|fips|iata|icao"
    r"|vin|uuid|guid|phone|telephone|fax|barcode|version|revision|firmware|ticker|symbol|lccn|oclc|ssn"
    r"|hex( triplet| colou?r| value)?)( (number|no\.?))?"
)
# Under these headers, letters after a number are never its unit: seat `12L`.
LABEL_KEY = re.compile(
    r"(?i)(.+ )?(seat|room|flat|apartment|apt|suite|gate|berth|platform|runway|lot|route|flight|model|serial"
    r"|plate|registration|reference|ref|identifier|hash|commit|colou?r|number|num|no\.?)"
)
MEASURE_KEY = re.compile(
    rf"(?i)\b({'|'.join(MEASURES.values())}|speed|range|engine|memory|ram|storage|amount|quantity|dose)\b"
)
DIGITS_THEN_LETTERS = re.compile(r"(?:[0-9]+|[0-9]{4} (?=[A-Z]{2}$))([A-Za-z]{1,4})")  # `12L`, `1012 KM`
# These currencies' codes are also words or names, and the number lacks the cents and commas of a price.
NAME_THEN_NUMBER = re.compile(r"(PHP|CAD|TRY|SAR|RUB|AED) [0-9]+(\.[0-9])?")
HEXADECIMAL = re.compile("[0-9a-f]{6,}")
_DATED = (
    "founded|established|built|born|died|opened|closed|released|published|completed|launched|joined|hired"
)
# `homes built` is a count.
YEAR_KEY = re.compile(
    rf"(?i)(.+ )?(year|yr|date|inception|since|vintage)( (of|in|{_DATED})\b.*)?"
    rf"|((first|last|was|when|originally) )?({_DATED})( (in|on))?"
)
TIME_OF_ROW = (
    "date",
    "timestamp",
    "datetime",
    "date time",
    "day",
    "week",
    "month",
    "quarter",
    "period",
    "time",
)
MONEY_KEY = re.compile(
    r"(?i).*\b(price|cost|amount|total|subtotal|revenue|salary|wage|fee|fare|rent|value|budget|gross|profit|income"
    r"|sales|balance|payment|tax|shipping|msrp|worth|cap|funding|turnover)s?\b.*"
)
COUNT_KEY = re.compile(
    r"(?i).*\b(population|views|followers|users|subscribers|viewers|visitors|passengers|gdp)\b.*"
)
DATE_KEY = re.compile(r"(?i).*\b(date|month|period|inception|born|died|founded|since|start|end)\b.*")


@lru_cache(maxsize=8192)
def key_words(key: str) -> str:
    """Return the key in lower-case words, with acronyms in capitals."""
    if (found := BRACKETED.fullmatch(key)) and found[1].strip("_ ") and re.search("[/A-Z]", found[2]):
        return f"{key_words(found[1])} ({found[2].replace('_', ' ')})"  # it may hold a symbol
    name = NAMESPACE.sub("", key)
    words = WORD_BREAK.sub(" ", name if " " in name else name.replace("/", " ")).split()
    words = [
        word if (word.isupper() and not name.isupper()) or PREFIXED_ACRONYM.fullmatch(word) else word.lower()
        for word in words
    ]
    return " ".join(word.upper() if ACRONYM.fullmatch(word) else word for word in words) or key


@lru_cache(maxsize=8192)
def split_unit(key: str) -> tuple[str, str]:
    """Return the key's words without its unit, and the unit's id.

    With no unit, all its words and an empty id.
    """
    if len(key) > LONGEST_KEY:
        return key_words(key), ""
    if (area := find_unit(key)) and area.dimension == "area" and area.id not in ("acre", "ha"):
        return "area", area.id  # `sqft`
    for found in SET_OFF.finditer(key):
        spelling, words = found[1] or found[2], key_words(key[: found.start()])
        unit = _temperature(words, spelling) or find_unit(spelling)
        if _is_bracketed_unit(words, spelling, unit) if unit else RATE.fullmatch(spelling):
            return key_words(key[: found.start()] + key[found.end() :]), unit.id if unit else spelling
    words = re.sub(r"(?<=[^\W\d])(?=[$€£¥₹%]$)", " ", key_words(key))
    parts = words.split()
    for start in range(max(len(parts) - 3, 1), len(parts)):
        stem, suffix = " ".join(parts[:start]), " ".join(parts[start:])
        unit = _temperature(stem, suffix) or find_unit(suffix) or find_unit(suffix.upper())
        if unit and stem.endswith(" in") and _follows_in(suffix, unit):
            return stem.removesuffix(" in"), unit.id
        if unit and _is_suffix(stem, suffix, unit):
            return _with_measure(stem.rstrip(",:- "), unit), unit.id
    return words, ""


def asks_plainly(words: str) -> bool:
    """Return whether a lone `Y` or `1` answers this, as it does `is vegan` and does not `has grade`."""
    return bool(QUESTION.fullmatch(words)) and not NO_FLAG_KEY.fullmatch(words.replace("in stock", "in"))


def rules_out(words: str, unit: str) -> bool:
    """Return whether a header forbids a unit: under `revenue`, `5m` and `5 pounds` are money."""
    is_countless = MONEY_KEY.fullmatch(words) or COUNT_KEY.fullmatch(words)
    return (
        unit in ("m", "mm", "K", "lb")
        and bool(is_countless)
        and not re.search("weight|length|size|^value$", words)
    )


def is_code(words: str, text: str) -> bool:
    """Return whether a text that reads as an amount is a code whose letters happen to spell a unit.

    Letters in the wrong case, or in a run of hexadecimal digits, are a unit only under a measure's header.

    >>> is_code("seat", "12L"), is_code("shade", "3366CC"), is_code("engine", "1998CC"), is_code("jug", "2L")
    (True, True, False, False)
    >>> is_code("runtime", "PHP 8.1"), is_code("price", "PHP 8.1"), is_code("ticket", "PHP 8.10")
    (True, False, False)
    """
    if NAME_THEN_NUMBER.fullmatch(text):
        return not MONEY_KEY.fullmatch(words)
    if not (found := DIGITS_THEN_LETTERS.fullmatch(text)):
        return False
    is_doubtful = (found[1].isupper() and found[1] not in SPELLINGS) or HEXADECIMAL.fullmatch(text)
    return bool(LABEL_KEY.fullmatch(words) or (is_doubtful and not MEASURE_KEY.search(words)))


def _is_bracketed_unit(words: str, spelling: str, unit: Unit) -> bool:
    """Return whether the brackets hold a unit. Those of `room(s)` and `price (min)` do not."""
    if spelling.lower() in ("s", "min", "k", "a", "year", "month", "day", "week"):
        return bool(re.search(rf"\b({MEASURES.get(unit.dimension, unit.dimension)})$", words))
    return not rules_out(words, unit.id)


def _temperature(words: str, letter: str) -> Unit | None:
    is_scale = letter.upper() in ("C", "F") and re.search(r"\btemp(erature)?\b", words)
    return find_unit(f"°{letter.upper()}") if is_scale else None


def _follows_in(suffix: str, unit: Unit) -> bool:
    """Return whether a unit follows `in`, as in `time in days` and not in `rank in year`."""
    return suffix != unit.singular and (len(suffix) > 1 or suffix in "mg$€£%")


def _is_suffix(stem: str, suffix: str, unit: Unit) -> bool:
    """Return whether a last word is a unit. One such as `in` or `g` must follow what it measures."""
    if re.search(r"\b(per|of|by|(within|under|over|above|below|per) \d+)$", stem) or rules_out(stem, unit.id):
        return False
    if SURE_SUFFIX.fullmatch(suffix):
        return True
    if unit.id in CURRENCIES:
        return bool(MONEY_KEY.fullmatch(stem))
    if suffix == unit.singular or unit.dimension not in MEASURES:
        return False
    if suffix == "min":  # or `minimum`
        return bool(re.search(r"\b(duration|runtime|time|delay)$", stem))
    following = r"\b" if suffix == unit.plural else r"( (max|min|avg|mean))?$"
    return bool(re.search(rf"\b({MEASURES[unit.dimension]}){following}", stem))


def _with_measure(stem: str, unit: Unit) -> str:
    """Return the words with a noun, where the unit was also the noun, as in `city_mpg`."""
    if unit.id == "mpg" and not re.search(r"\b(economy|efficiency|mileage|consumption)$", stem):
        return f"{stem} fuel economy"
    if unit.id == "%" and not re.search(r"\b(rate|share|change|growth|discount|margin|humidity|tax)$", stem):
        return f"{stem} percentage"
    return stem

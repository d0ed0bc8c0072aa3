"""The type of one piece of text that has no column to be judged with.

>>> [read_text(text).kind for text in ("Mira Holt", "00731", "4.5 kg", "1974-06-02", "It is shut.")]
['name', 'code', 'quantity', 'date', 'text']
>>> read_text("NO", "hasCountryCode").kind, read_text("no", "hasWifi").kind, read_text("48", "mass_kg").unit
('code', 'flag', 'kg')
"""

import re
from functools import lru_cache

from graph2text.values import keys
from graph2text.values.dates import read_date, read_duration, read_partial_date, read_time
from graph2text.values.numbers import read_amount, with_unit
from graph2text.values.value import Date, Value, flag

ANSWERS = {"true": True, "yes": True, "y": True, "t": True, "1": True}
ANSWERS |= {"false": False, "no": False, "n": False, "f": False, "0": False}
ANSWERS |= {"1.0": True, "0.0": False, "✓": True, "✗": False}
NULLS = ("null", "NULL", "NaN", "nan", "#N/A")
YEAR = re.compile(r"(1[0-9]{3}|2[01][0-9]{2})(?:\.0)?")
ANY_YEAR = re.compile(r"(-?[1-9][0-9]{0,3})(?:\.0)?")
CODE = re.compile(
    r"""
      \S*://\S* | www\.\S+ | \S*@\S+        # addresses and handles
    | [.~]*/\S+ | [A-Z]:\\\S+               # paths
    | \S+\w\w\.[a-z][a-z0-9]{1,6}(/\S*)?    # files and hosts
    | (?=.*\d)[A-Z0-9_.:/#+-]+              # AB_12_X, 00731
    | (?=.*\d)[a-z0-9_.:-]+                 # user_42, tt1711425
    """,
    re.VERBOSE,
)
LONGEST_NAME = 14  # words


@lru_cache(maxsize=2**14)
def read_text(text: str, key: str = "") -> Value:
    """`key` is the property whose value it is."""
    words, lower = keys.key_words(key), text.lower()
    if lower in ("true", "false"):
        return flag(text, ANSWERS[lower])
    if text in NULLS:
        return Value("missing", text, "unknown")
    if keys.CODE_KEY.fullmatch(words) and (" " not in text or not re.search("[a-z]", text)):
        return Value("code", text, text)
    if lower in ("yes", "no") and (text != "NO" or keys.QUESTION.fullmatch(words)):
        return flag(text, ANSWERS[lower])
    is_answer = lower in ("y", "n") or (text in ("0", "1") and words.startswith(("is ", "can ", "was ")))
    if is_answer and keys.asks_plainly(words):
        return flag(text, ANSWERS[lower])
    if (amount := read_amount(text)) and not (
        keys.rules_out(words, amount.unit) or keys.is_code(words, text)
    ):
        if amount.kind == "number" and (unit := keys.split_unit(key)[1]):
            return with_unit(amount, unit)
        return (read_year(text) if keys.YEAR_KEY.fullmatch(words) else None) or amount
    month = read_partial_date(text) if keys.DATE_KEY.fullmatch(words) else None
    return month or read_date(text) or _clock_or_duration(text, words) or read_words(text)


def _clock_or_duration(text: str, words: str) -> Value | None:
    """`3:45` may be a length of time or a score, and `P1D` a code."""
    if text.startswith("PT") or (text.startswith("P") and re.search("duration|time|period|term", words)):
        return read_duration(text)
    return read_time(text) if re.match(r"[0-9]{2}:|.*[AaPp]\.?[Mm]", text) else None


def read_year(text: str, sure: bool = False) -> Value | None:
    """Read a year. One before 1000 or after 2199 counts only if the caller is `sure`."""
    found = (ANY_YEAR if sure else YEAR).fullmatch(text)
    return Value("date", text, found[1], date=Date(int(found[1]))) if found else None


def read_words(text: str) -> Value:
    """Return a name, a code or a text."""
    if " " not in text:
        return Value("code" if len(text) < 2000 and CODE.fullmatch(text) else "name", text, text)
    return Value("text" if is_prose(text) else "name", text, text)


def is_prose(text: str) -> bool:
    words = text.split()
    is_sentence = len(words) > 2 and text[-1] in ".!?" and 2 * sum(map(str.islower, words)) >= len(words)
    return is_sentence or len(words) > LONGEST_NAME

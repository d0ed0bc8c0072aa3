"""Choosing "a" or "an" by the sound that follows.

>>> [indefinite_article(text) for text in ("hour", "European choir", "MRI", "NASA probe", "11-year", "110")]
['an', 'a', 'an', 'a', 'an', 'a']
"""

import re
import unicodedata

from graph2text.english.inflection import parts_of_speech

FIRST_WORD = re.compile(r"\d[\d,]*|[^\W\d_]+")
VOWEL_LETTERS = "aefhilmnorsx"  # the names of these letters begin with a vowel
SILENT_H = re.compile(r"hour(?!i)|hono|honest|heir|hors$")
# Vowels that are sounded as "y" or "w". "un-" before another word is a vowel: "an unimportant".
GLIDE = re.compile(
    r"eu|ew|onc?e$|one(?:ness|self|time)|oui|uk|unanim|unary|uni(?![mnd])|unidi|unimod|u[bcfglrstv][aeiou]"
)
# Capitals that can be said as a word: "NASA", "FIFA", "SWAT", but not "MRI", "FBI" or "SUV".
SAYABLE = re.compile(r"(?:[FHLMNRSX]|F[LR]|S[CHKLMNPTW][LR]?)[AEIOU][A-Z]{2,}|RAM|ROM|LAN|SIM|SAM|MAC")
SPELT_OUT = re.compile(r"LED|SAT|SOS|[FHLMNRSX][AEIOU]{2}")  # pronounceable, but said letter by letter


def indefinite_article(text: str) -> str:
    """The article for a phrase. Quotation marks, brackets and currency signs at its start are not heard."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    first = FIRST_WORD.search(plain)
    return "an" if first and _begins_with_vowel(first[0]) else "a"


def _begins_with_vowel(word: str) -> bool:
    if word[0].isdigit():
        digits = word.replace(",", "")
        is_in_hundreds = len(digits) == 4 and "," not in word  # "an 1800s house"
        return digits[0] == "8" or (digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or is_in_hundreds))
    lower = word.lower()
    if _is_spelt_out(word):
        return lower[0] in VOWEL_LETTERS
    return bool(SILENT_H.match(lower)) or (lower[0] in "aeiou" and not GLIDE.match(lower))


def _is_spelt_out(word: str) -> bool:
    if (
        len(word) == 1
        or not re.search("[aeiouy]", word.lower())
        or re.match("[a-z][A-Z]|[A-Z]{2}.*[a-z]{2}", word)
    ):
        return word.lower() not in ("mr", "mrs", "ms", "st", "sgt", "lt")
    capitals = word.removesuffix("s")
    if not capitals.isupper():
        return False
    is_word = parts_of_speech(capitals) and (len(capitals) > 3 or re.fullmatch(".[AEIOU].", capitals))
    return bool(SPELT_OUT.fullmatch(capitals)) or not (is_word or SAYABLE.fullmatch(capitals))

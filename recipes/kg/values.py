"""Invented names and values, and the ways in which people spell labels."""

import random
import re
import string
from collections.abc import Sequence
from pathlib import Path

DATA = Path(__file__).parent
ONSETS = [*"bcdfghjklmnprstvwz", "br", "ch", "dr", "gr", "kr", "sh", "st", "th", "tr", ""]
VOWELS = [*"aaeeiioou", "ai", "ea", "ou", "y"]
CODAS = ["", "", "", "", "l", "m", "n", "r", "s", "x", "nd", "rt", "ck"]
STYLES = ("camel", "snake", "upper", "words", "title", "pascal", "kebab", "prefixed")
STYLE_WEIGHTS = (30, 22, 14, 25, 3, 2, 2, 2)


def data_lines(name: str) -> list[str]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("//")]


class Values:
    """Draws from the patterns of `kg/values.txt`. Half of the names are among `words`, if there are any."""

    def __init__(self, rng: random.Random, words: Sequence[str] = ()) -> None:
        self.rng, self.words = rng, words
        rows = (line.split(": ", 1) for line in data_lines("values.txt"))
        self.patterns = {kind: patterns.split("|") for kind, patterns in rows}

    def word(self) -> str:
        choose = self.rng.choice
        if self.words and self.rng.random() < 0.5:
            return choose(self.words)
        syllables = [choose(ONSETS) + choose(VOWELS) for _ in range(choose([1, 2, 2, 2, 3]))]
        return ("".join(syllables) + choose(CODAS if len(syllables) > 1 else CODAS[4:])).capitalize()

    def draw(self, kind: str) -> str:
        match kind:
            case "W":
                return self.word()
            case "w":
                return self.word().lower()
            case "A":
                return self.rng.choice(string.ascii_uppercase)
            case "d":
                return self.rng.choice(string.digits)
        if kind[0].isdigit():
            low, high = kind.split("-")
            return str(self.rng.randint(int(low), int(high)))
        return re.sub(r"\{([\w-]+)\}", lambda slot: self.draw(slot[1]), self.rng.choice(self.patterns[kind]))

    def other_digits(self, text: str) -> str:
        """A number of the same shape. A year stays a year, and zeros stay."""
        if re.fullmatch(r"(1[5-9]|20)\d\d", text):
            return self.draw("year")
        return re.sub(r"[1-9]", lambda _: self.draw("2-9" if len(text) == 1 else "1-9"), text)

    def other_name(self, name: str) -> str:
        """A name of the same shape: `Aarhus Airport` may become `Velm Airport`."""
        words = name.split()
        capitalised = [
            i for i, word in enumerate(words) if word.istitle() and word.isalpha() and word != "The"
        ]
        for i in capitalised[: self.rng.choice([1, 1, 2])]:
            words[i] = self.word()
        return " ".join(words)

    def style(self) -> str:
        return self.rng.choices(STYLES, STYLE_WEIGHTS)[0]


def respell(words: str, style: str) -> str:
    """A property's words as a label in one of `STYLES`."""
    first, *rest = parts = words.split()
    camel = first + "".join(word[0].upper() + word[1:] for word in rest)
    spellings = {
        "camel": camel,
        "snake": "_".join(parts),
        "upper": "_".join(parts).upper(),
        "words": words,
        "title": " ".join(word[0].upper() + word[1:] for word in parts),
        "pascal": camel[0].upper() + camel[1:],
        "kebab": "-".join(parts),
        "prefixed": f"schema:{camel}",
    }
    return spellings[style]


def article(words: str) -> str:
    """`a` or `an`, by the sound of the first word."""
    if re.match(r"[A-Z]{2,}\b|[A-Z]\d", words):
        return "an" if words[0] in "AEFHILMNORSX" else "a"
    if re.match(r"(?i)uni(?!n)|us[ae]|uti|eu|one\b", words):
        return "a"
    return "an" if re.match(r"(?i)[aeiou]|hour|hono|8|1[18]\b", words) else "a"

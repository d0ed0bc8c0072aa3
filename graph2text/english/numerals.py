"""The usual spellings of numbers, in digits and in words.

>>> number("21")
['21', '21.0', '21.00', '021', 'twenty-one', '21st', 'twenty-first']
"""

import re
from decimal import Decimal

NUMBER = re.compile(r"[-+]?([0-9]{1,18}(\.[0-9]{1,18})?|\.[0-9]{1,18})")
UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
IDIOMS = {
    "-1": ["last", "latest"],
    "0.25": ["quarter"],
    "0.5": ["half"],
    "1": ["once", "single"],
    "2": ["twice", "both", "double", "twofold"],
    "3": ["triple", "threefold"],
    "12": ["dozen"],
}


def digits(value: str) -> list[str]:
    """As given, then with and without separators and zeros that change nothing."""
    exact = Decimal(value)
    needed = len(value.partition(".")[2].rstrip("0"))
    styles = [f"{comma}.{places}f" for places in range(needed, max(needed + 2, 3)) for comma in ("", ",")]
    forms = [value, *(format(exact, style) for style in styles)]
    forms += [forms[1].removeprefix("0") if needed else f"0{forms[1]}"] * (0 <= exact < 100)
    return list(dict.fromkeys(forms))


def number(value: str) -> list[str]:
    exact, forms = Decimal(value), digits(value) + IDIOMS.get(value, [])
    if exact < 0:
        forms += [f"minus {form}" for form in number(value[1:])]
    elif "." not in value:
        said = words(whole := int(exact))
        forms += [said, said.replace(" and ", " "), re.sub("^one ", "a ", said), nth(whole), ordinal(whole)]
        if 1100 <= whole < 2100 and whole % 100 >= 10:  # a year
            forms.append(f"{words(whole // 100)} {words(whole % 100)}")
    forms += [
        f"{(exact / size).normalize():f} {name}" for size, name in SCALES.items() if 1000 <= size <= exact
    ]
    return list(dict.fromkeys(forms))


def words(n: int) -> str:
    if n < 20:
        return UNITS[n]
    if n < 100:
        return TENS[n // 10 - 2] + (f"-{UNITS[n % 10]}" if n % 10 else "")
    size = next(size for size in SCALES if size <= n)
    rest = n % size
    return f"{words(n // size)} {SCALES[size]}" + (f"{' and' * (rest < 100)} {words(rest)}" if rest else "")


def ordinal(n: int) -> str:
    return re.sub("[a-z]+$", lambda m: ORDINALS.get(m[0], re.sub("y$", "ie", m[0]) + "th"), words(n))


def nth(n: int) -> str:
    return f"{n}{ordinal(n)[-2:]}"

"""Users' text, made safe to show on a terminal."""

import re

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Escape a terminal's control characters, in JSON's way so that JSON keeps its meaning.

    >>> print(printable("\x1b[2Jotter"))
    \u001b[2Jotter
    """
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)

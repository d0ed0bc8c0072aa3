"""The text of a cell that holds HTML.

>>> without_markup("<p>Oak &amp; steel</p><ul><li>Oil it.</li><li>Keep dry</li></ul>")
'Oak & steel; Oil it. Keep dry'
>>> without_markup("a <b & c")
'a <b & c'
"""

import html
import re

BLOCKS = "p|br|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|table|thead|tbody|tr|td|th|blockquote|section|pre"
INLINE = "a|b|i|u|s|em|strong|span|font|small|sub|sup|code|img|meta|mark|abbr|cite|html|body"
_ATTRIBUTES = r"(?:\s+[\w:-]+=[^<>]*|\s*/?)>"
BLOCK = re.compile(rf"(?i)</?(?:{BLOCKS}){_ATTRIBUTES}")
TAG = re.compile(rf"(?i)</?(?:{INLINE}){_ATTRIBUTES}|<!--[^<>]*-->|<(style|script)\b[^<>]*>[^<]*</\1>")
ESCAPE = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")


def without_markup(text: str) -> str:
    """Return the text without HTML's own tags and escapes.

    A block that has no punctuation at its end is given a semicolon.
    """
    if "<" not in text and "&" not in text:
        return text
    text = TAG.sub("", re.sub(r"<sup>([23])</sup>", lambda power: "²³"[int(power[1]) - 2], text))
    blocks = [ESCAPE.sub(lambda escape: html.unescape(escape[0]), block) for block in BLOCK.split(text)]
    *others, last = [" ".join(block.split()) for block in blocks if block.strip()] or [""]
    return " ".join([*(block if block[-1] in ".,;:!?" else f"{block};" for block in others), last])

"""Telling a file's format from its first lines."""

import itertools
import re
from collections.abc import Iterator

from graph2text.formats import edges, text, triples
from graph2text.formats.lines import Lines

# What the opening comments or the first line after them look like. The first that fits wins.
SIGNS = {
    "conllu": r"#\s*global\.columns|\d+([-.]\d+)?(\t[^\t]*){6}|(?=.* _)1( +\S+){5} +\d+( +\S+){3}\s*$",
    "amr": r"#\s*::\w|\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)?\s*$)",
    "jsonl": r'\[?\s*\{\s*("|$)|\[\s*$',
    "webnlg": r"<(\?xml|!DOCTYPE|!--|benchmark|entries)",
    "rdf": r"@prefix\s|@base\s|(?i:prefix\s+\S*:|base)\s*<\S+:|(<\S+:\S+>|_:\S+)(\s*<\S+:\S+>|\s+a\s|\s*$)",
    "edges": rf"([^\t]*\t\s*)?{edges.EDGE.pattern}\s*(\(|$)",
    "blocks": text.BLOCK_LINE.pattern,
}


def detect(lines: Iterator[tuple[int, str]]) -> tuple[str, Lines]:
    """The format, which is `text` if there are no signs, and all the lines again."""
    head = []
    for number, line in lines:
        head.append((number, line))
        if line.strip() and not line.lstrip().startswith("#"):
            break
    found = [name for name, sign in SIGNS.items() for _, line in head if re.match(sign, line.lstrip())]
    if not found:  # a table may have a title above its header
        head += itertools.islice(lines, 2 * triples.HEAD)
        found = ["table" if triples.is_table([line for _, line in head]) else "text"]
    return found[0], itertools.chain(head, lines)

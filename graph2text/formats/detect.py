"""Telling a file's format from its first lines."""

import itertools
import re
from collections.abc import Iterator

from graph2text.formats import edges, limits, text, triples
from graph2text.formats.lines import Lines

IRI = r"<[^\s<>:]+:[^\s<>]+>"
MAX_OPENING = 10_000  # comments and blank lines to look at

# What the opening comments or the first line after them look like. The first that fits wins.
SIGNS = {
    "conllu": r"#\s*global\.columns|\d+([-.]\d+)?(\t[^\t]*){6}|(?=.* _)1( +\S+){5} +\d+( +\S+){3}\s*$",
    "amr": r"#\s*::\w|\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)\s*$|$)",
    "jsonl": r'(\[\s*)?\{\s*("|$)|\[\s*$',
    "webnlg": r"<(\?xml|!DOCTYPE|!--|benchmark|entries)",
    "rdf": rf"@prefix\s|@base\s|(?i:prefix\s+[^\s:]*:|base)\s*<\S+:|({IRI}|_:[^\s<]+)(\s*{IRI}|\s+a\s|\s*$)",
    "edges": rf"([^\t]*\t\s*)?{edges.EDGE.pattern}\s*(\(|$)",
    "blocks": text.BLOCK_LINE.pattern,
}


def detect(lines: Iterator[tuple[int, str]]) -> tuple[str, Lines]:
    """The format, which is `text` if there are no signs, and all the lines again."""
    head, size = [], 0
    for number, line in itertools.islice(lines, MAX_OPENING):
        head.append((number, line))
        size += len(line)
        if (line.strip() and not line.lstrip().startswith(("#", '"#'))) or size > limits.CHARACTERS:
            break
    found = [name for name, sign in SIGNS.items() for _, line in head if re.match(sign, line.lstrip())]
    if not found:  # a table may have a title above its header
        head += itertools.islice(lines, 2 * triples.HEAD)
        found = ["table" if triples.is_table([line for _, line in head]) else "text"]
    return found[0], itertools.chain(head, lines)

"""Uniform Meaning Representation. Each block's sentence-level graph is an item, and is read as AMR is."""

import re
from collections.abc import Iterator

from graph2text.formats.files.lines import Lines

SIGN = re.compile(r"#\s*(::\s+snt[0-9]+|meta-info\s*::|sentence level graph:)")
SENTENCE = re.compile(r"#\s*::\s*snt[0-9]+(.*)")
ID = re.compile(r"#\s*meta-info.*?sent_id\s*=\s*(\S+)")
SECTION = re.compile(r"#\s*(sentence level graph|alignment|document level annotation)", re.IGNORECASE)


def as_penman(lines: Lines) -> Iterator[tuple[int, str]]:
    """The lines of an AMR file with the same sentences and graphs, under the numbers that they have here."""
    in_graph, name, sentence = False, "", ""
    for number, line in lines:
        text = line.strip()
        if section := SECTION.match(text):
            in_graph = section[1].lower() == "sentence level graph"
            if in_graph:
                yield number, f"# ::id {name}"
                yield number, f"# ::snt {sentence}"
                name, sentence = "", ""
        elif found := ID.match(text):
            in_graph, name = False, found[1]
        elif found := SENTENCE.match(text):
            in_graph, sentence = False, found[1]
        elif in_graph:
            yield number, line
        elif text.startswith("Words:"):
            sentence = text.removeprefix("Words:")

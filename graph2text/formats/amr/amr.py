"""Files of AMR graphs.

A file is first cut into entries, so that one bad graph never takes its neighbours with it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.amr.notation import CleanLine, clean, parse
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines

SIGN = re.compile(r"#\s*::\w|\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)\s*$|$)")
# A field runs to the next one. A sentence may itself hold `::`, so only a field that corpora use ends it.
USUAL_FIELDS = (
    "id|snt|tok|tokens|lemmas|date|save-date|file|annotator|amr-annotator|preferred|alignments|snt-type|"
    "snt_lang|lang|zh|wid|node|edge|root|score"
)
FIELD = re.compile(rf"::(snt|tok)(?=\s|$)(.*?)(?=\s::(?:{USUAL_FIELDS})(?:\s|$)|$)|::(\S+)(.*?)(?=\s::\S|$)")
MARKER = re.compile(r"(?<!\S)<(next_sent|ROOT)>(?!\S)")  # what parsers add to a sentence's tokens
ENTRY_FIELDS = {"id", "snt", "tok"}
ENDS_IN_ROLE = re.compile(r":[^\s()/:]*$")


@dataclass
class AmrEntry:
    """The comment fields and the lines of one graph."""

    line: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[int, CleanLine] = field(default_factory=dict)  # by number
    first: str = ""  # the outline of the first line
    last: str = ""  # the outline of the last line
    depth: int = 0
    size: int = 0  # in characters

    def add(self, number: int, line: CleanLine) -> None:
        self.lines[number], self.first, self.last = line, self.first or line.outline, line.outline
        self.depth += line.outline.count("(") - line.outline.count(")")

    def is_whole(self) -> bool:
        return self.depth == 0 and self.last.endswith(")")

    def continues_with(self, character: str, indented: bool, after_blank: bool) -> bool:
        """Whether a line that starts with this character is more of the same entry."""
        if not self.lines or character in ":)":
            return True
        if self.fields and self.first[0] != "(" and not after_blank:
            return True  # such as a sentence broken over two lines, and then its graph
        if character == "(":
            return self.depth > 0 and indented and (not after_blank or bool(ENDS_IN_ROLE.search(self.last)))
        return self.depth > 0 or indented

    def texts(self) -> list[str]:
        text = without_markers(self.fields.get("snt") or self.fields.get("tok", ""))
        return [text] if text else []


def without_markers(sentence: str) -> str:
    return " ".join(MARKER.sub("", sentence).split())


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    for number, entry in enumerate(_entries(lines, path), 1):
        try:
            if not entry.lines:
                what = "a sentence" if entry.fields.keys() & {"snt", "tok"} else "an id"
                raise UserError(f"this entry has {what} but no graph; add one or remove it", path, entry.line)
            graph = parse(entry.lines, path)
        except UserError as error:
            yield error
            continue
        metadata = {key: value for key, value in entry.fields.items() if key not in ("id", "snt")}
        yield Example(entry.fields.get("id") or str(number), graph, entry.texts(), metadata, path, entry.line)


def read_texts(lines: Lines, path: str) -> Iterator[list[str]]:
    """The sentences alone. A bad graph does not matter here, so what `skip_invalid` wrote can be scored."""
    for entry in _entries(lines, path):
        if not entry.texts():
            raise UserError("this graph has no sentence; add a `# ::snt` line above it", path, entry.line)
        yield entry.texts()


def _entries(lines: Lines, path: str) -> Iterator[AmrEntry]:
    entry, last = AmrEntry(), 0  # the last line that was not blank
    for number, line in lines:
        if not line.strip():
            if entry.is_whole():  # so that a pipe need not send the next graph first
                yield entry
                entry = AmrEntry()
            continue
        after_blank, last = number > last + 1, number
        if line.lstrip().startswith("#"):
            fields = _fields(line)
            opening = fields.keys() & ENTRY_FIELDS
            if opening & entry.fields.keys() or (entry.lines and (opening or (fields and entry.depth <= 0))):
                yield entry
                entry = AmrEntry()
            entry.fields |= fields
            if fields:
                entry.line = entry.line or number
        else:
            cleaned = clean(line)
            if not entry.continues_with(cleaned.outline[0], line[0].isspace(), after_blank):
                yield entry
                entry = AmrEntry()
            entry.line = entry.line or number
            entry.add(number, cleaned)
        entry.size += len(line) + 1
        limits.check_size(entry.size, path, entry.line or number)
    if entry.lines or entry.fields.keys() & ENTRY_FIELDS:
        yield entry


def _fields(comment: str) -> dict[str, str]:
    body = comment.strip().lstrip("#").lstrip()
    matches = FIELD.finditer(body) if body.startswith("::") else ()
    return {match[1] or match[3]: (match[2] or match[4] or "").strip() for match in matches}

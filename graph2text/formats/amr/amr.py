"""AMR in PENMAN notation.

The `penman` library recurses on nesting, and fails on a graph 500 deep (see benchmarks/libraries.py).
So the notation is parsed here, and the tests compare the result with that library's.

A file is first cut into entries, so that one bad graph never takes its neighbours with it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines

TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | (?: (?P<string>(?<!\\)"[^"\\]*(?:\\.[^"\\]*)*")
          | (?P<role>:[^\s"()/:~]*)
          | (?P<symbol>[^\s"()/:~]+(?::[0-9]+)*)
        ) (?:~(?:[a-z]\.?)?(?P<alignment>[0-9]{1,9}(?:,[0-9]{1,9})*))?
      | (?P<mark>\S)""",
    re.VERBOSE,
)
SIGN = re.compile(r"#\s*::\w|\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)\s*$|$)")
# A field runs to the next one. A sentence may itself hold `::`, so only a field that corpora use ends it.
USUAL_FIELDS = (
    "id|snt|tok|tokens|lemmas|date|save-date|file|annotator|amr-annotator|preferred|alignments|snt-type|"
    "snt_lang|lang|zh|wid|node|edge|root|score"
)
FIELD = re.compile(rf"::(snt|tok)(?=\s|$)(.*?)(?=\s::(?:{USUAL_FIELDS})(?:\s|$)|$)|::(\S+)(.*?)(?=\s::\S|$)")
MARKER = re.compile(r"(?<!\S)<(next_sent|ROOT)>(?!\S)")  # what parsers add to a sentence's tokens
ENTRY_FIELDS = {"id", "snt", "tok"}
CURLY_QUOTES = "“”„‘’«»"


class Token(NamedTuple):
    kind: str  # string, role or symbol; any other character is its own kind
    text: str
    alignment: str | None  # token indices between commas
    line: int


@dataclass
class Entry:
    """The comment fields and tokens of one graph."""

    line: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    depth: int = 0
    size: int = 0  # in characters

    def add(self, tokens: list[Token]) -> None:
        self.tokens += tokens
        kinds = [token.kind for token in tokens]
        self.depth += kinds.count("(") - kinds.count(")")

    def is_whole(self) -> bool:
        return self.depth == 0 and bool(self.tokens) and self.tokens[-1].kind == ")"

    def continues_with(self, first: Token, indented: bool, after_blank: bool) -> bool:
        """Whether a line that starts with this token is more of the same entry."""
        if not self.tokens or first.kind in ("role", ")"):
            return True
        if self.fields and self.tokens[0].kind != "(" and not after_blank:
            return True  # such as a sentence broken over two lines, and then its graph
        if first.kind == "(":
            return self.depth > 0 and indented and (not after_blank or self.tokens[-1].kind == "role")
        return self.depth > 0 or indented

    def texts(self) -> list[str]:
        text = without_markers(self.fields.get("snt") or self.fields.get("tok", ""))
        return [text] if text else []


def without_markers(sentence: str) -> str:
    return " ".join(MARKER.sub("", sentence).split())


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    for number, entry in enumerate(_entries(lines, path), 1):
        try:
            if not entry.tokens:
                what = "a sentence" if entry.fields.keys() & {"snt", "tok"} else "an id"
                raise UserError(f"this entry has {what} but no graph; add one or remove it", path, entry.line)
            graph = Parser(entry.tokens, path).graph()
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


def _entries(lines: Lines, path: str) -> Iterator[Entry]:
    entry, last = Entry(), 0  # the last line that was not blank
    for number, line in lines:
        if not line.strip():
            if entry.is_whole():  # so that a pipe need not send the next graph first
                yield entry
                entry = Entry()
            continue
        after_blank, last = number > last + 1, number
        if line.lstrip().startswith("#"):
            fields = _fields(line)
            opening = fields.keys() & ENTRY_FIELDS
            if opening & entry.fields.keys() or (entry.tokens and (opening or (fields and entry.depth <= 0))):
                yield entry
                entry = Entry()
            entry.fields |= fields
            if fields:
                entry.line = entry.line or number
        elif tokens := _tokens(line, number):
            if not entry.continues_with(tokens[0], line[0].isspace(), after_blank):
                yield entry
                entry = Entry()
            entry.line = entry.line or number
            entry.add(tokens)
        entry.size += len(line) + 1
        limits.check_size(entry.size, path, entry.line or number)
    if entry.tokens or entry.fields.keys() & ENTRY_FIELDS:
        yield entry


def _fields(comment: str) -> dict[str, str]:
    body = comment.strip().lstrip("#").lstrip()
    matches = FIELD.finditer(body) if body.startswith("::") else ()
    return {match[1] or match[3]: (match[2] or match[4] or "").strip() for match in matches}


def _tokens(line: str, number: int) -> list[Token]:
    return [
        Token(mark or ("string" if string else "role" if role else "symbol"), text, alignment, number)
        for _, string, role, symbol, alignment, mark in map(re.Match.groups, TOKEN.finditer(line))
        if (text := string or role or symbol or mark)
    ]


class Parser:
    """One graph: `(variable / concept :role value ...)`, where a value is a graph or an atom."""

    def __init__(self, tokens: list[Token], path: str) -> None:
        self.path = path
        self.first_line = tokens[0].line
        self.tokens = tokens[::-1]  # the next one is last
        self.mentions: list[Token] = []  # each variable and constant, every time that it is written
        self.concepts: dict[str, Token] = {}
        self.bracketed: list[Token] = []
        self.relations: list[Edge] = []  # between mentions

    def graph(self) -> Graph:
        for token in reversed(self.tokens):
            if token.kind == "symbol" and token.text[0] in CURLY_QUOTES:
                raise self.error('typographic quotes do not delimit a string; use straight ones (")', token)
            if token.kind == '"':
                raise self.error('this string is never closed; add a " on the same line', token)
        if (token := self.next()).kind != "(":
            raise self.error(f"expected a PENMAN graph starting with `(`, but found `{token.text}`", token)
        unclosed = [self.node()]
        while unclosed:
            token = self.next()
            if token.kind == ")":
                unclosed.pop()
            elif token.kind == "role":
                self.relation(token, unclosed)
            elif token.kind == "/" and self.mentions[-1] is not self.bracketed[-1]:
                raise self.unquoted_slash(token)
            else:
                found = token.text + (":" if self.tokens and self.tokens[-1].text == ":" else "")
                raise self.error(f"expected `)` or a role starting with a colon, but found `{found}`", token)
        if self.tokens:
            token = self.next()
            if token.kind == ")":
                raise self.error("there is an extra `)` after the end of the graph; remove it", token)
            cause = f"`{token.text}` follows the end of the graph; look for an extra `)` before it"
            raise self.error(cause, token)
        return self.resolve()

    def node(self) -> int:
        """Read what follows `(`, up to the first role."""
        variable = self.next()
        if variable.kind != "symbol":
            raise self.error(f"expected a variable after `(`, but found `{variable.text}`", variable)
        if self.tokens and self.tokens[-1].kind == "/":
            self.next()
            if (concept := self.next()).kind not in ("symbol", "string"):
                raise self.no_concept(variable)
            if first := self.concepts.get(variable.text):
                cause = (
                    f"the variable `{variable.text}` is defined twice, first on line {first.line}; rename one"
                )
                raise self.error(cause, variable)
            self.concepts[variable.text] = concept
        self.bracketed.append(variable)
        self.mentions.append(variable)
        return len(self.mentions) - 1

    def relation(self, role: Token, unclosed: list[int]) -> None:
        if role.text == ":":
            raise self.error("this role has no name; write it straight after the colon", role)
        self.relations.append(Edge(unclosed[-1], role.text[1:], len(self.mentions)))
        value = self.next()
        if value.kind == "(":
            unclosed.append(self.node())
        elif value.kind in ("symbol", "string"):
            self.mentions.append(value)
        else:
            raise self.error(f"the role `{role.text}` has no value; give it one or remove it", role)

    def resolve(self) -> Graph:
        """Make one node of each variable, at its first mention, and one of each constant."""
        for variable in self.bracketed:
            if variable.text not in self.concepts:
                raise self.no_concept(variable)
        nodes: list[Node] = []
        index: dict[str | tuple[int, str, str], int] = {}
        node_of: list[int] = []
        # Every mention but the root's is the value of one relation.
        for token, role in zip(self.mentions, [None, *self.relations], strict=True):
            concept = self.concepts.get(token.text)  # a string keeps its quotes, so it is never a variable
            key = token.text if concept or not role else (node_of[role.source], role.label, token.text)
            if key not in index:
                index[key] = len(nodes)
                nodes.append(_node(concept or token, constant=concept is None))
            node_of.append(index[key])
        edges = (Edge(node_of[source], label, node_of[target]) for source, label, target, _ in self.relations)
        return Graph(nodes, list(dict.fromkeys(edges)))

    def next(self) -> Token:
        if not self.tokens:
            cause = "the graph starting on this line is never closed; add the missing `)`"
            raise UserError(cause, self.path, self.first_line)
        return self.tokens.pop()

    def unquoted_slash(self, slash: Token) -> UserError:
        parts = [self.mentions[-1].text, "/"]
        while self.tokens and self.tokens[-1].kind in ("symbol", "/") and self.tokens[-1].line == slash.line:
            parts.append(self.next().text)
        value = "".join(parts)
        remedy = f'quote it, as in "{value}", or put `(` before it if it is a node'
        return self.error(f"the value `{value}` has a slash; {remedy}", slash)

    def no_concept(self, variable: Token) -> UserError:
        return self.error(f"`{variable.text}` has no concept; write `({variable.text} / concept)`", variable)

    def error(self, cause: str, token: Token) -> UserError:
        return UserError(cause, self.path, token.line)


def _node(token: Token, constant: bool) -> Node:
    label = re.sub(r'\\(["\\])', r"\1", token.text[1:-1]) if token.kind == "string" else token.text
    alignment = token.alignment and [int(index) for index in token.alignment.split(",")]
    attributes: dict[str, Any] = {"constant": constant, "alignment": alignment}
    return Node(label, {key: value for key, value in attributes.items() if value})

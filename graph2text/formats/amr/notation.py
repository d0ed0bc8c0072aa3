"""One graph in PENMAN notation. The `penman` library parses it, once we have refused what it would misread.

>>> graph = parse({1: clean('(m / meet-03 :time 19:30)  # tonight')}, "a.amr")
>>> [node.label for node in graph.nodes]
['meet-03', '19:30']
"""

import re
from typing import Any, NamedTuple

import penman

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Graph, Node
from graph2text.formats.files import limits

SYMBOL = r'[^\s"()/:~]+'
START = r'(?<![^\s"()/])'  # matches where a symbol starts
LEXEME = re.compile(
    rf"""(?P<comment>{START}\#.*) | (?P<string>(?<!\\)"[^"\\]*(?:\\.[^"\\]*)*")
       | (?P<time>{START}{SYMBOL}(?::[0-9]+)+) | [^\S ]""",
    re.VERBOSE,
)
DEFINITION = re.compile(rf"\(\s*({SYMBOL})\s*/")
ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?([0-9,]+)$")
NO_CONCEPT = "`{0}` has no concept; write `({0} / concept)`"
# Faults that the library accepts in silence, or does not explain. Each is a pattern and its message.
FAULTS = {
    rf"{START}[“”„‘’«»]": 'typographic quotes do not delimit a string; use straight ones (")',
    r'"': 'this string is never closed; add a " on the same line',
    r"\A([^\s(]{1,80})": "expected a PENMAN graph starting with `(`, but found `{0}`",
    r"\(\s*([():/])": "expected a variable after `(`, but found `{0}`",
    rf"\(\s*({SYMBOL})\s*/\s*[():/~]": NO_CONCEPT,
    rf"{START}({SYMBOL}:)\s": "expected `)` or a role starting with a colon, but found `{0}`",
    rf":{SYMBOL}\s+({SYMBOL} ?/ ?[^\s()]*)": (
        'the value `{0}` has a slash; quote it, as in "{0}", or put `(` before it if it is a node'
    ),
    rf":(?!{SYMBOL})": "this role has no name; write it straight after the colon",
    rf"(:{SYMBOL})\s*(?:~[\w.,]+\s*)?[:)]": "the role `{0}` has no value; give it one or remove it",
    r"~[a-z]?\.?[0-9,]*?[0-9]{10}": "this alignment is too large to be a token's number",
}


class CleanLine(NamedTuple):
    """A line without its comment, and with each unquoted time in quotes."""

    text: str
    outline: str  # the same with `_` for each string, so that patterns can find brackets and roles


def clean(line: str) -> CleanLine:
    def text(lexeme: re.Match[str]) -> str:
        return lexeme["string"] or (f'"{lexeme[0]}"' if lexeme["time"] else " ")

    def outline(lexeme: re.Match[str]) -> str:
        return " _" if lexeme["string"] or lexeme["time"] else " "

    return CleanLine(LEXEME.sub(text, line), LEXEME.sub(outline, line).strip())


def parse(lines: dict[int, CleanLine], path: str) -> Graph:
    """`lines` are by their numbers in the file."""
    numbers, outline = list(lines), "\n".join(line.outline for line in lines.values())
    try:
        _require_sound(outline)
        return _graph(next(penman.iterparse(line.text for line in lines.values())))
    except NotationFault as fault:
        raise UserError(fault.cause, path, numbers[outline.count("\n", 0, fault.offset)]) from None
    except penman.DecodeError as error:
        found = next(iter((error.text or "")[error.offset :].split()), "")[:80]
        expected = "`)` or a role starting with a colon" if "ROLE" in error.message else "a variable or value"
        raise UserError(
            f"expected {expected}, but found `{found}`", path, numbers[error.lineno - 1]
        ) from None


class NotationFault(Exception):
    def __init__(self, cause: str, offset: int) -> None:
        self.cause, self.offset = cause, offset


def _require_sound(outline: str) -> None:
    for pattern, cause in FAULTS.items():
        if found := re.search(pattern, outline):
            raise NotationFault(cause.format(*found.groups()), found.start(found.lastindex or 0))
    depth = 0
    for bracket in re.finditer(r"[()]", outline):
        depth += 1 if bracket[0] == "(" else -1
        if depth > limits.NESTING:
            raise NotationFault(
                f"this graph is nested more than {limits.NESTING} levels deep", bracket.start()
            )
        if depth == 0 and (rest := outline[bracket.end() :].lstrip()):
            cause = f"`{rest.split()[0][:80]}` follows the end of the graph; look for an extra `)` before it"
            if rest[0] == ")":
                cause = "there is an extra `)` after the end of the graph; remove it"
            raise NotationFault(cause, len(outline) - len(rest))
    if depth:
        raise NotationFault("the graph starting on this line is never closed; add the missing `)`", 0)
    defined = set()
    for found in DEFINITION.finditer(outline):
        if found[1] in defined:
            raise NotationFault(f"the variable `{found[1]}` is defined twice; rename one", found.start(1))
        defined.add(found[1])
    for found in re.finditer(rf"\(\s*({SYMBOL})", outline):
        if found[1] not in defined:
            raise NotationFault(NO_CONCEPT.format(found[1]), found.start(1))


def _graph(tree: penman.Tree) -> Graph:
    """Make one node of each variable, at its first mention, and one of each constant."""
    concepts = {name: value for name, branches in tree.nodes() for role, value in branches if role == "/"}
    nodes: list[Node] = []
    edges: list[Edge] = []
    index: dict[object, int] = {}

    def mention(atom: str, relation: tuple[int, str] | None) -> int:
        name = ALIGNMENT.sub("", atom)  # a string keeps its quotes, so it is never a variable
        key = name if name in concepts else (relation, name)
        if key not in index:
            index[key] = len(nodes)
            nodes.append(_node(concepts.get(name, atom), constant=name not in concepts))
        return index[key]

    def add_branches(source: int, branches: list[tuple[str, Any]]) -> None:
        for role, value in branches:
            if role != "/":
                label = ALIGNMENT.sub("", role[1:])
                atom, inner = value if isinstance(value, tuple) else (value, [])
                edges.append(Edge(source, label, target := mention(atom, (source, label))))
                add_branches(target, inner)

    add_branches(mention(tree.node[0], None), tree.node[1])
    return Graph(nodes, list(dict.fromkeys(edges)))


def _node(atom: str, constant: bool) -> Node:
    label, aligned = ALIGNMENT.sub("", atom), ALIGNMENT.search(atom)
    if label.startswith('"'):
        label = re.sub(r'\\(["\\])', r"\1", label[1:-1])
    alignment = aligned and [int(index) for index in aligned[1].split(",")]
    attributes: dict[str, Any] = {"constant": constant, "alignment": alignment}
    return Node(label, {key: value for key, value in attributes.items() if value})

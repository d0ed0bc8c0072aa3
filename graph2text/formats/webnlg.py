"""WebNLG's XML. An entry's modified triples are its graph, and all its `lex` texts are references."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.formats.lines import Lines
from graph2text.formats.triples import graph_of


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    root, line_of = _parse(lines, path)
    for count, entry in enumerate(root.iter("entry"), 1):
        rows = {row: _words(row).split(" | ") for row in entry.iterfind("modifiedtripleset/mtriple")}
        if not rows:
            yield UserError("this entry has no <mtriple> in a <modifiedtripleset>", path, line_of[entry])
        elif odd := [row for row, parts in rows.items() if len(parts) < 3]:
            yield UserError("a triple must be `subject | property | object`", path, line_of[odd[0]])
        else:
            graph = graph_of((parts[0], parts[1], " | ".join(parts[2:])) for parts in rows.values())
            metadata = {"category": entry.get("category", ""), "triples": len(rows)}
            name = f"{metadata['category']}/{len(rows)}/{entry.get('eid', count)}"  # eids repeat across files
            yield Example(name, graph, _texts(entry), metadata, path, line_of[entry])


def _texts(entry: Element) -> list[str]:
    """Enriched releases put each text in a <text>. Translated ones keep the English beside their own."""
    lexes = entry.findall("lex")
    lexes = [lex for lex in lexes if lex.get("lang", "en") not in ("en", "")] or lexes
    return [text for lex in lexes if (text := _words(next(lex.iterfind("text"), lex)))]


def _words(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _parse(lines: Lines, path: str) -> tuple[Element, dict[Element, int]]:
    """Expat gives line numbers, and lets us refuse an entity before it is expanded or fetched."""
    parser, builder, line_of = expat.ParserCreate(), TreeBuilder(), {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        line_of[builder.start(tag, attributes)] = parser.CurrentLineNumber

    def refuse(name: str, *_: object) -> None:
        cause = f"XML entities such as `{name}` are never expanded; write out its text"
        raise UserError(cause, path, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    text = "\n".join(line for _, line in lines)
    declaration, end, rest = text.partition("?>")
    if declaration.lstrip().startswith("<?xml"):  # it is decoded already, and blank lines may precede it
        text = "\n" * declaration.count("\n") + rest if end else text
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML ({expat.ErrorString(error.code)}); is it cut off, or an & bare?"
        raise UserError(cause, path, error.lineno) from None
    return builder.close(), line_of

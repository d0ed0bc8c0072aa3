"""WebNLG's XML. An entry's modified triples are its graph, and all its `lex` texts are references."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.files import limits, safe_xml
from graph2text.formats.files.lines import Lines
from graph2text.formats.triples import graph_of

LINE = "line number"  # an attribute that we give each element; no file can have one of this name
STEP = 2**16  # characters parsed at a time


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    for count, entry in enumerate(_entries(lines, path), 1):
        rows = {row: _words(row).split(" | ") for row in entry.iterfind("modifiedtripleset/*")}
        if not rows:
            yield UserError("this entry has no <mtriple> in a <modifiedtripleset>", path, _line(entry))
        elif odd := [row for row, parts in rows.items() if len(parts) < 3]:
            yield UserError("a triple must be `subject | property | object`", path, _line(odd[0]))
        else:
            graph = graph_of((parts[0], parts[1], " | ".join(parts[2:])) for parts in rows.values())
            metadata = {"category": entry.get("category", ""), "triples": len(rows)}
            name = f"{metadata['category']}/{len(rows)}/{entry.get('eid', count)}"  # eids repeat across files
            yield Example(name, graph, _texts(entry), metadata, path, _line(entry))


def _texts(entry: Element) -> list[str]:
    """Return an entry's texts.

    Enriched releases put each text in a <text>. Translated ones keep the English beside their own.
    """
    lexes = entry.findall("lex")
    lexes = [lex for lex in lexes if lex.get("lang", "en") not in ("en", "")] or lexes
    return [text for lex in lexes if (text := _words(next(lex.iterfind("text"), lex)))]


def _words(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _line(element: Element) -> int:
    return int(element.attrib[LINE])


def _entries(lines: Lines, path: str) -> Iterator[Element]:
    """Yield each entry. Expat gives line numbers, and lets us refuse an entity before it is expanded."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    ended: list[Element] = []
    has_entries = False
    depth, size, line = 0, 0, 1  # `size` and `line` describe the text after the last entry

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.NESTING:
            raise UserError(
                limits.too_many("levels of nesting", limits.NESTING), path, parser.CurrentLineNumber
            )
        builder.start(tag, attributes | {LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth, size, line
        depth, element = depth - 1, builder.end(tag)
        if tag == "entry":
            ended.append(element)
            size, line = 0, parser.CurrentLineNumber + 1

    def refuse(name: str, *_: object) -> None:
        raise safe_xml.entity_error(name, path, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        for text, last in _stretches(lines):
            size += len(text)
            parser.Parse(text, last)
            limits.check_size(size, path, line)
            for entry in ended:
                has_entries = True
                yield entry
                entry.clear()
            ended.clear()
    except expat.ExpatError as error:
        raise safe_xml.syntax_error(expat.ErrorString(error.code), path, error.lineno) from None
    if not has_entries and (root := builder.close().tag) not in ("benchmark", "entries"):
        wanted = "WebNLG's <benchmark>, <rdf:RDF>, <graphml>, <gexf> or <sparql>"
        raise UserError(f"this is XML with the root <{root:.40}>; expected {wanted}", path)


def _stretches(lines: Lines) -> Iterator[tuple[str, bool]]:
    """Yield the text, and whether it ends there."""
    text = ""
    for number, line in lines:
        text += f"\n{line}" if number > 1 else line
        if len(text) > STEP:
            yield safe_xml.undeclared(text), False
            text = ""
    yield safe_xml.undeclared(text), True

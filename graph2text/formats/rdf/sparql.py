"""The results of a SPARQL query, in JSON or XML. They are a table whose columns are the variables."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats import terms
from graph2text.formats.datasets import json_records, records
from graph2text.formats.files import limits, safe_xml
from graph2text.formats.files.lines import whole
from graph2text.formats.files.source import Source
from graph2text.formats.tables.record import Record
from graph2text.formats.terms import Term

Bindings = tuple[list[str], list[dict[str, Term]]]  # the variables, and each row's values
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def recognizes(source: Source, may_be_text: bool) -> bool:
    first = json_records.first_object(source)
    head, results = first.get("head"), first.get("results")
    in_json = (isinstance(head, dict) and "vars" in head) or (
        isinstance(results, dict) and "bindings" in results
    )
    return in_json or safe_xml.root_of(source) == "sparql"


def read(source: Source) -> Iterator[Example | UserError]:
    path, selection, is_xml = source.path, source.selection, source.first_line.startswith("<")
    text = whole(source.lines, path, limits.DOCUMENT)
    try:
        variables, results = _of_xml(text, path) if is_xml else _of_json(text, path)
    except (LookupError, TypeError, AttributeError, ValueError, ElementTree.ParseError):
        cause = "expected the results of a SPARQL SELECT query, with a type and a value in each binding"
        raise UserError(cause, path) from None
    filled = ({name: term for name, term in row.items() if term.label.strip()} for row in results)
    found = (Record(dict.fromkeys(variables) | row, f"{path}[{i}]") for i, row in enumerate(filled))
    return records.read(found, path, selection)


def _of_json(text: str, path: str) -> Bindings:
    ((_, document),) = json_records.parse(text, path)

    def term(value: dict[str, Any]) -> Term:
        return _term(
            value["type"],
            "" if value["value"] is None else str(value["value"]),
            value.get("xml:lang"),
            value.get("datatype"),
        )

    results = [{name: term(value) for name, value in row.items()} for row in document["results"]["bindings"]]
    return [str(name) for name in document["head"]["vars"]], results


def _of_xml(text: str, path: str) -> Bindings:
    root = ElementTree.fromstring(safe_xml.vetted(text, path))

    def term(value: ElementTree.Element) -> Term:
        return _term(
            value.tag.rpartition("}")[2], value.text or "", value.get(LANGUAGE), value.get("datatype")
        )

    results = [{cell.attrib["name"]: term(cell[0]) for cell in row} for row in root.iterfind(".//{*}result")]
    return [variable.attrib["name"] for variable in root.iterfind(".//{*}variable")], results


def _term(kind: str, value: str, language: str | None, datatype: str | None) -> Term:
    if kind == "uri":
        return terms.iri(value)
    if kind == "bnode":
        return terms.blank(f"_:{value}")
    if kind not in ("literal", "typed-literal"):
        raise ValueError(kind)
    return terms.literal(value, language, datatype and str(datatype))

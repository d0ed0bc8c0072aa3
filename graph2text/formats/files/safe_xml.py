"""What all kinds of XML share: telling them apart, and the limits on entities and nesting."""

import io
import re
from typing import Any
from xml.sax import ContentHandler, SAXParseException

import defusedxml.sax
from defusedxml import DefusedXmlException

from graph2text.core.errors import UserError
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source

OPENING = re.compile(r"<(\?xml|!DOCTYPE|!--|benchmark|entries|graphml|gexf|sparql[\s>]|(\w+:)?RDF(\s|$))")
MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)(?=[\s/>])", re.DOTALL)
OPENING_LINES = 200  # in which the root is looked for


def root_of(source: Source) -> str | None:
    """The name of its first element without any prefix, or "" if none is found. None if it is no XML."""
    if not OPENING.match(source.first_line):
        return None
    names = (found[1] for found in MARKUP.finditer("\n".join(source.peek(OPENING_LINES)) + "\n"))
    return next(filter(None, names), "")


def undeclared(text: str) -> str:
    """It is decoded already, and blank lines may precede its declaration."""
    declaration, end, rest = text.partition("?>")
    return "\n" * declaration.count("\n") + rest if end and declaration.lstrip().startswith("<?xml") else text


def entity_error(name: str, path: str, line: int) -> UserError:
    return UserError(f"XML entities such as `{name}` are never expanded; write out its text", path, line)


def syntax_error(reason: str, path: str, line: int) -> UserError:
    return UserError(f"this is not well-formed XML ({reason}); is it cut off, or an & bare?", path, line)


def vetted(text: str, path: str) -> str:
    """The text, once it is known to be safe to give to a library's own parser."""
    text, parser = undeclared(text), defusedxml.sax.make_parser()
    parser.setContentHandler(Limits(parser, path))
    try:
        parser.parse(io.StringIO(text))
    except DefusedXmlException as error:
        name = getattr(error, "name", None) or getattr(error, "sysid", "")
        raise entity_error(name, path, parser.getLineNumber()) from None
    except SAXParseException as error:
        raise syntax_error(error.getMessage(), path, error.getLineNumber() or 1) from None
    return text


class Limits(ContentHandler):
    def __init__(self, parser: Any, path: str) -> None:
        super().__init__()
        self.parser, self.path, self.depth = parser, path, 0

    def startElement(self, name: str, attrs: Any) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise self.error("levels of nesting", limits.NESTING)
        if any(key.startswith("xml") and len(value) > limits.PREFIX for key, value in attrs.items()):
            raise self.error("characters in one namespace", limits.PREFIX)

    def endElement(self, name: str) -> None:
        self.depth -= 1

    def error(self, things: str, most: int) -> UserError:
        return UserError(limits.too_many(things, most), self.path, self.parser.getLineNumber())

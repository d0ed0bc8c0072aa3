"""What all kinds of XML share: telling them apart, and the limits on entities and nesting."""

import re
from collections import Counter
from xml.parsers import expat

from graph2text.core.errors import UserError
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source

OPENING = re.compile(r"<(\?xml|!DOCTYPE|!--|benchmark|entries|graphml|gexf|sparql[\s>]|(\w+:)?RDF(\s|$))")
MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)(?=[\s/>])", re.DOTALL)
REFERENCE = re.compile(r"&([^\s&;#]+);")
OPENING_LINES = 200  # lines that are searched for the root element


def root_of(source: Source) -> str | None:
    """The name of its first element without any prefix, or "" if none is found. None if it is no XML."""
    if not OPENING.match(source.first_line):
        return None
    names = (found[1] for found in MARKUP.finditer("\n".join(source.peek(OPENING_LINES)) + "\n"))
    return next(filter(None, names), "")


def undeclared(text: str) -> str:
    """Return the text without its XML declaration, since it is decoded already."""
    declaration, end, rest = text.partition("?>")
    return "\n" * declaration.count("\n") + rest if end and declaration.lstrip().startswith("<?xml") else text


def entity_error(name: str, path: str, line: int) -> UserError:
    return UserError(f"XML entities such as `{name}` are never expanded; write out its text", path, line)


def syntax_error(reason: str, path: str, line: int) -> UserError:
    return UserError(f"this is not well-formed XML ({reason}); is it cut off, or an & bare?", path, line)


def vetted(text: str, path: str) -> str:
    """The text, once it is known to be safe to give to a library's own parser."""
    text = undeclared(text)
    try:
        Vetting(text, path).parser.Parse(text, True)
    except expat.ExpatError as error:
        raise syntax_error(expat.ErrorString(error.code), path, error.lineno) from None
    return text


class Vetting:
    """A parser that refuses what is past a limit, before it is expanded or fetched.

    An entity may abbreviate a short text, as ontology editors do for namespaces.
    """

    def __init__(self, text: str, path: str) -> None:
        self.path, self.depth, self.expanded = path, 0, 0
        self.uses = Counter(REFERENCE.findall(text))
        self.lengths = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)  # of the entities' texts
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.StartDoctypeDeclHandler, parser.EntityDeclHandler = self.doctype, self.entity
        parser.AttlistDeclHandler = self.default

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.require(self.depth, limits.NESTING, "levels of nesting")
        for key, value in attributes.items():
            if key.startswith("xml"):
                self.require(len(value), limits.PREFIX, "characters in one namespace")

    def end(self, name: str) -> None:
        self.depth -= 1

    def doctype(self, name: str, address: str | None, *_: object) -> None:
        if address:
            raise self.error(f"the DTD `{address:.200}` is never fetched; remove it from the DOCTYPE")

    def entity(self, name: str, is_parameter: int, value: str | None, *_: object) -> None:
        inner = REFERENCE.findall(value or "")
        if is_parameter or value is None or "<" in value or not self.lengths.keys() >= set(inner):
            raise entity_error(name, self.path, self.parser.CurrentLineNumber)
        length = self.lengths.setdefault(name, len(value) + sum(self.lengths[other] for other in inner))
        self.require(length, limits.PREFIX, "characters in one entity")
        self.expanded += length * self.uses[name]
        self.require(self.expanded, limits.ADDRESSES, "characters in its expanded entities")

    def default(self, element: str, attribute: str, type: str, value: str | None, required: int) -> None:
        self.require(len(value or ""), limits.PREFIX, "characters in an attribute's default")

    def require(self, count: int, most: int, things: str) -> None:
        if count > most:
            raise self.error(limits.too_many(things, most))

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.parser.CurrentLineNumber)

"""Files that we do not read, known so that the message can say what they are."""

import re

from graph2text.core.errors import UserError
from graph2text.formats.files.source import Source
from graph2text.formats.tables import table

AS_GRAPHML = "save it as GraphML, as NetworkX and Gephi can"
# Each entry has a file's first bytes, the kind of file that they show, and advice.
BINARY = (
    (rb"\xd0\xcf\x11\xe0", "an old Excel or Word file", "save it as .xlsx or CSV"),
    (rb"SQLite format 3\0", "an SQLite database", "export a table as CSV"),
    (rb"ARROW1\0|\xff\xff\xff\xff", "an Arrow file", "save it as Parquet or JSON Lines"),
    (rb"\x80[\x02-\x05]", "a Python pickle, which is never opened", "save its content as JSON or GraphML"),
    (rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "compressed in a way that is not read", "unpack it first"),
    (rb"%PDF-[0-9]|\x89PNG|\xff\xd8\xff", "a PDF or a picture", "give the data that it was made from"),
    (rb"\$HDT", "RDF in HDT", "convert it to N-Triples"),
)
TEXT = (
    (r"(strict\s+)?(di)?graph\b[^{\t,]*\{", "a graph in DOT", AS_GRAPHML),
    (r"graph\s*(\[|$)|Creator\s+\"", "a graph in GML", AS_GRAPHML),
    (r"(?i)\*vertices\s", "a graph in Pajek's format", AS_GRAPHML),
    (
        r":begin|(CREATE|MERGE|MATCH)\s*(\(|CONSTRAINT|INDEX)",
        "Cypher",
        "export with apoc.export.json.all instead",
    ),
    (r"(?i)<(!DOCTYPE\s+)?html", "a web page", "download the data itself, as CSV, JSON or RDF"),
    (r"version https://git-lfs", "a pointer of Git LFS", "get the file itself with `git lfs pull`"),
    (r"```", "inside a Markdown fence", "remove the lines of backquotes"),
    (r"//|/\*", "code, or JSON with comments", "remove the comments if it is JSON"),
    (r"---\s*$|- \w+:\s", "YAML", "convert it to JSON"),
)


def refuse_binary(source: Source) -> None:
    for sign, what, remedy in BINARY:
        if re.match(sign, source.start):
            raise UserError(f"this seems to be {what}; {remedy}", source.path)


def refuse_text(source: Source) -> None:
    """Any line may be the title of a table."""
    for sign, what, remedy in TEXT:
        if re.match(sign, source.first_line[:1000]) and not table.recognizes(source, may_be_text=True):
            raise UserError(f"this seems to be {what}, which is not read; {remedy}", source.path)

"""The checker's dev sets: texts whose errors people labelled. None is ever trained on.

Each set is cut in two by its graphs' first subjects. Thresholds are chosen on one half, and figures are of
the other.
"""

import gzip
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.labels import read_property

HALVES = "tuning", "report"
SETS = "quintd", "d2t-eval", "chimera", "rel2text", "axelsson", "references", "webnlg17", "wdv"


class Case(NamedTuple):
    triples: list[list[str]]
    text: str
    stated: list[bool] | None  # for each triple; None where the source does not tell
    adds: bool | None = None
    rating: float | None = None

    @property
    def example(self) -> Example:
        return Example("", graph_of(map(tuple, self.triples)))

    @property
    def half(self) -> str:
        return HALVES[crc32(min(triple[0] for triple in self.triples).encode()) // 2 % 2]


def read_cases(corpora: Path, name: str, half: str | None = None) -> list[Case]:
    """`name` is `chimera`, `references` (Rel2Text's true ones), or that of a folder `kg/errors-NAME`."""
    if name == "chimera":
        cases = _chimera(corpora)
    elif name == "references":
        cases = _references(corpora)
    else:
        lines = gzip.decompress((corpora / f"kg/errors-{name}/dev.jsonl.gz").read_bytes()).splitlines()
        rows = map(json.loads, lines)
        cases = [
            Case(row["triples"], row["text"], row["stated"], row["adds"], row.get("rating")) for row in rows
        ]
    return [case for case in cases if half in (None, case.half)]


def rel2text_relations(corpora: Path) -> set[str]:
    return {read_property(case.triples[0][1]).lower() for case in _references(corpora)}


def balanced_accuracy(found: Sequence[bool], wanted: Sequence[bool]) -> float:
    pairs = list(zip(found, wanted, strict=True))
    recalls = [
        sum(f == w == label for f, w in pairs) / max(wanted.count(label), 1) for label in (True, False)
    ]
    return sum(recalls) / 2


def f1(found: Sequence[bool], wanted: Sequence[bool]) -> float:
    return 2 * sum(a and b for a, b in zip(found, wanted, strict=True)) / max(sum(found) + sum(wanted), 1)


def _chimera(corpora: Path) -> list[Case]:
    """A triple is stated unless it is omitted (`no`) or wrongly worded (`no-lex`)."""
    paths = sorted((corpora / "kg/chimera-labels").glob("*.json.gz"))
    return [
        Case(
            [triple[:3] for triple in item["rdf"]],
            re.sub("(?i)</?b>", "", item["sen"]),
            [triple[3] not in ("no", "no-lex") for triple in item["rdf"]],
            item["hal"] > 0,
        )
        for path in paths
        for item in json.loads(gzip.decompress(path.read_bytes()))
    ]


def _references(corpora: Path) -> list[Case]:
    items = json.loads(gzip.decompress((corpora / "kg/rel2text/dev.json.gz").read_bytes()))["data"]
    triples = [[part.strip() for part in re.split("<head>|<rel>|<tail>", item["in"])[1:]] for item in items]
    return [Case([t], item["out"], [True], False) for t, item in zip(triples, items, strict=True) if all(t)]

"""Fuzz every reader: each input must give items or our own error, never another exception or a hang.

Usage: python -m benchmarks.fuzz [SECONDS [READER ...]]

Each reader gets SECONDS of CPU time (600 by default), in turns of half a minute. An input is a sample
with a few seeded mutations, and what it gives is also converted, simplified and checked against its text.
The first input that shows each fault is kept in `fuzz-findings/`.
"""

import bz2
import gzip
import io
import itertools
import logging
import lzma
import random
import signal
import sys
import tarfile
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from graph2text.checking import spelling
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.core.shape import shape
from graph2text.formats import DEFAULT_SELECTION, Selection, read_items, read_targets, read_texts
from graph2text.formats.datasets import jsonl
from graph2text.formats.files.config import read_config
from graph2text.graphs.levi import levi_graph, linearize
from graph2text.kinds.registry import KINDS
from graph2text.settings import Preprocessing, resolve
from graph2text.tasks import analyze, likeliest_task

ROOT = Path(__file__).parents[1]
EXPORTS = "tests/inputs/exports"
TURN, HANG, LINE = 30, 5, 0.001  # seconds of CPU time; an input hangs after HANG, and LINE for each line
LONG = 60_000  # bytes of a repeated stretch, at which a quadratic reader hangs

SPLINTERS = [bytes([byte]) for byte in b"()[]{}<>\"'\\/:;,.#~=|&^@_-+%\t\r\n 019aZ\0\xff"]
SPLINTERS += [
    text.encode()
    for text in (
        *(
            "\n\n",
            "\ufeff",
            "\u2028",
            "\x1c",
            "\x85",
            "\xa0",
            "“",
            "İ",
            "ß",
            "²",
            "٣",
            "水",
            "😀",
            "\u0301",
            "￭",
        ),
        *("-1", "99999999999999999999", "1e999", "NaN", "null", "true", "[]", "{}", '""', "0000-00-00"),
        *("\\ud800", "\\u0000", "&#0;", "&#xD800;", "%00", "<![CDATA[", "<!--", "::snt", "lin=+1", "1-2"),
    )
]
XML = b"""<?xml version="1.0" encoding="utf-8"?>
<benchmark><entries><entry category="Pilot" eid="Id1">
<modifiedtripleset><mtriple>Mira_Holt_(pilot) | birthDate | 1987-03-04</mtriple>
<mtriple>Mira_Holt_(pilot) | height | "1.70"^^xsd:double</mtriple></modifiedtripleset>
<lex lang="en"><text>Mira Holt &amp; her 1.70 m date from March 4th, 1987.</text></lex>
</entry></entries></benchmark>
"""
TURTLE = b"""@prefix ex: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:Q1 rdfs:label "Mira Holt"@en, '''Mira''' ; a ex:Pilot ; ex:height 1.70 ; ex:has [ ex:parts (1 true) ] .
<http://example.org/Velm> <http://example.org/size> "12"^^<http://www.w3.org/2001/XMLSchema#integer> .
"""
QUADS = b'<http://e.org/a> <http://e.org/b> _:c <http://e.org/g> .\n_:c <http://e.org/d> "e"@en .\n'
SPARQL = b"""<sparql xmlns="http://www.w3.org/2005/sparql-results#">
<head><variable name="s"/><variable name="p"/><variable name="o"/></head><results><result>
<binding name="s"><bnode>a</bnode></binding><binding name="p"><uri>http://e.org/b</uri></binding>
<binding name="o"><literal xml:lang="en">c</literal></binding></result></results></sparql>
"""
CSV = b'Pilots\nID,Head,Property,Tail,Text\n1,Holt,born,"Velm, Zorvia","Two\nlines."\n,Holt,height,2 (m)\n'
EDGES = b"sleep :ARG0 cat\t(0,1,d) (1,0,r) (1,2,d) (2,1,r) (0,0,s)\nrain 12\t(0, 1, f) (1, 0, g)\n"
SHEET = b'"# text = ""Hi"", Holt"\t\t\t\t\t\t\t\t\t\n1\t""""\t","\tX\t_\t_\t0\troot\t_\t_\n'
CONFIG = (
    b'# Mine\nwidth = 64\ndropout = 0.1\nsubgraphs = ["full", "default"]\ndecay = true\nattention = "dot"\n'
)


class Hang(BaseException):
    """No Exception, so that no reader can swallow it."""


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def converted(pattern: str) -> list[bytes]:
    examples = read_items(map(str, sorted(ROOT.glob(pattern))))
    return [jsonl.dumps(example).encode() + b"\n" for example in examples]


def packed(content: bytes) -> list[bytes]:
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as one, tarfile.open(fileobj=tarred, mode="w") as other:
        for name, data in {"a/1.amr": content, "a/é.amr.gz": gzip.compress(content, mtime=0)}.items():
            one.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            (member := tarfile.TarInfo(name)).size = len(data)
            other.addfile(member, io.BytesIO(data))
    methods = partial(gzip.compress, mtime=0), bz2.compress, partial(lzma.compress, preset=0)
    plain = content, tarred.getvalue()
    return [zipped.getvalue(), tarred.getvalue(), *(method(data) for method in methods for data in plain)]


def use(example: Example) -> None:
    (again,) = jsonl.read([(1, jsonl.dumps(example).encode().decode())], "converted")
    assert isinstance(again, Example), again
    shape(example.graph)
    task = likeliest_task(example)
    task.validate_input(example)
    graph, _ = analyze(example, Preprocessing(task=task.name))
    levi_graph(graph).edges()
    linearize(graph)
    spelling.check(example, "".join(example.texts[:1]), task)


def as_graphs(format: str | None, path: str, selection: Selection = DEFAULT_SELECTION) -> None:
    """Its format is named in one reading, and detected in the others."""
    for read in (read_texts, read_targets):
        with suppress(UserError):
            list(read([path]))
    for example in filter(None, read_items([path], format, skip_invalid=True, selection=selection)):
        use(example)


def as_config(path: str) -> None:
    layer = read_config(path)
    for kind in (each.settings for each in KINDS.values()):
        with suppress(UserError):
            resolve(kind, {}, layer)


SAMPLES = {
    "amr": files("data/*.amr", "tests/inputs/amr/*", f"{EXPORTS}/amr/*.amr"),
    "umr": files("data/*.umr", f"{EXPORTS}/amr/*.umr"),
    "conllu": [SHEET, *files("data/*.conllu", "tests/inputs/conllu/*", f"{EXPORTS}/conllu/*")],
    "jsonl": files("data/example.jsonl", f"{EXPORTS}/json/n*")
    + converted("data/*.conllu")
    + converted("tests/inputs/amr/align*"),
    "webnlg": [XML],
    "records": files("data/*.records.jsonl", f"{EXPORTS}/json/*"),
    "parquet": files("data/*.parquet"),
    "workbook": files("data/*.xlsx"),
    "table": [CSV, *files("data/*.tsv", f"{EXPORTS}/table/*sv")],
    "entities": files("data/*.entities.csv"),
    "rdf": [TURTLE, QUADS, *files("data/*.jsonld", "tests/inputs/rdf/*", f"{EXPORTS}/rdf/*")],
    "sparql": [SPARQL, *files(f"{EXPORTS}/rdf/sparql*")],
    "neo4j": files("data/*.neo4j.jsonl", f"{EXPORTS}/graph/neo4j*"),
    "graphml": files("data/*.graphml", "tests/inputs/graphs/*.graphml"),
    "conceptnet": files("data/*.conceptnet.tsv"),
    "gexf": files("data/*.gexf", "tests/inputs/graphs/*.gexf"),
    "node-link": files("data/*.node-link.json", f"{EXPORTS}/graph/*link.json"),
    "edges": [EDGES],
    "text": files("data/example.txt", "tests/inputs/text/*", f"{EXPORTS}/text/*.txt"),
    "blocks": files("data/*.blocks.txt", "tests/inputs/text/*block*"),
    "config": [CONFIG],
    "archives": packed(files("data/*.amr")[0]),
}
READERS: dict[str, Callable[[str], object]] = {name: partial(as_graphs, name) for name in SAMPLES} | {
    "blocks": lambda path: read_texts([path], "blocks"),
    "entities": partial(as_graphs, "table", selection=Selection(subject="name")),
    "config": as_config,
    "archives": partial(as_graphs, None),
}


def mutated(reader: str, seed: int, long: int = LONG) -> bytes:
    rng = random.Random(f"{reader} {seed}")
    data = rng.choice(SAMPLES[reader])
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 2, 4, 20])
        lines, other = data.splitlines(keepends=True) or [b""], rng.choice(SAMPLES[reader])
        splinter, at = rng.choice(SPLINTERS), rng.randrange(len(other) + 1)
        stretch = (
            rng.choice([data[start:end], splinter + rng.choice(SPLINTERS), rng.choice(lines)]) or splinter
        )
        weighted = {
            "splinter": (8, splinter),
            "delete": (3, b""),
            "byte": (2, rng.randbytes(1)),
            "splice": (3, other[at : at + rng.randint(1, 60)]),
            "repeat": (1, stretch * (rng.choice([long // 100] * 9 + [long]) // len(stretch) + 2)),
        }
        weights, middles = zip(*weighted.values(), strict=True)
        if (chance := rng.random()) < 0.03:
            data = data[:start]
        elif chance < 0.12:
            lines.insert(rng.randrange(len(lines)), rng.choice(lines))
            del lines[rng.randrange(len(lines))]
            data = b"".join(lines)
        else:
            data = data[:start] + rng.choices(middles, weights)[0] + data[end:]
    return data


def attempt(reader: str, data: bytes, path: Path) -> str:
    """Whether the input was `read` or `refused`. Anything else that it raises is a fault."""
    path.write_bytes(data)
    try:
        READERS[reader](str(path))
    except UserError as error:
        assert str(error).startswith(str(path)), error
        return "refused"
    finally:
        path.unlink()
    return "read"


def hang(*_: object) -> None:
    raise Hang


def main(seconds: float, readers: list[str], folder: Path) -> None:
    signal.signal(signal.SIGPROF, hang)
    counts, spent, faults = {reader: Counter[str]() for reader in readers}, Counter[str](), set()
    for reader in itertools.cycle(readers):
        if min(spent[reader] for reader in readers) >= seconds:
            sys.exit(f"{len(faults)} kinds of fault." if faults else None)
        began, count = time.process_time(), counts[reader]
        while time.process_time() - began < min(TURN, seconds - spent[reader]):
            data = mutated(reader, seed := count.total())
            signal.setitimer(signal.ITIMER_PROF, HANG + LINE * data.count(b"\n"))
            try:
                count[attempt(reader, data, folder / f"{reader}-{seed}")] += 1
            except (Exception, Hang) as error:
                signal.setitimer(signal.ITIMER_PROF, 0)
                count["faults"] += 1
                frames = traceback.extract_tb(error.__traceback__)
                last = [frame for frame in frames if frame.filename.startswith(str(ROOT / "graph2text"))][-2:]
                places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in last]
                if (fault := (type(error).__name__, *places)) not in faults:
                    faults.add(fault)
                    (kept := Path("fuzz-findings", f"{reader}-{seed}")).parent.mkdir(exist_ok=True)
                    kept.write_bytes(data)
                    print("FAULT", kept, *fault, ascii(str(error))[:150], flush=True)
            signal.setitimer(signal.ITIMER_PROF, 0)
        spent[reader] += time.process_time() - began
        tally = ", ".join(f"{count[verdict]:,} {verdict}" for verdict in ("read", "refused", "faults"))
        print(f"{reader:<9}{spent[reader]:4.0f} s: {tally}", flush=True)


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        main(float(sys.argv[1]) if sys.argv[1:] else 600, sys.argv[2:] or list(READERS), Path(scratch))

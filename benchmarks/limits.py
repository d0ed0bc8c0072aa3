"""Time and memory below the limits, at two sizes ten times apart; and how fast what is past them is refused.

Usage: python -m benchmarks.limits [WORD...] [--scale SHARE]

It runs the real commands on made-up files, those with a WORD in their name if any is given. Time is CPU time.
"""

import argparse
import gzip
import io
import random
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from graph2text.formats.files import limits

GIGABYTE = 2**30


def words(count: int) -> list[str]:
    rng = random.Random(count)
    return ["".join(rng.choices("aeioubdgklmnprst", k=rng.randint(4, 9))) for _ in range(count)]


def document(size: int, deep: bool = False) -> tuple[str, str]:
    """An AMR graph of so many nodes, and its text. Three nodes in ten make a name."""
    labels = words(size // 10 * 8)
    labels = [label.title() if i % 8 == 7 else label for i, label in enumerate(labels)]
    parts = []
    for i, label in enumerate(labels):
        if label.istitle():
            parts.append(f':ARG1 (v{i} / city :name (n{i} / name :op1 "{label}"))')
            if not deep:
                parts[-1] += ")" * 7
        else:
            parts.append(f":ARG0 (v{i} / {label}-01")
    unclosed = 1 + len(labels) // 8 * 7 if deep else 1
    graph = "(m / and " + " ".join(parts) + ")" * unclosed
    return f"# ::snt {' '.join(labels)}\n{graph}\n", " ".join(labels)


def tree(size: int, head_of: Callable[[int, random.Random], int]) -> tuple[str, str]:
    rng, lemmas = random.Random(0), words(size)
    rows = [
        f"{i + 1}\t{lemma}s\t{lemma}\tNOUN\t_\t_\t{head_of(i, rng) if i else 0}\tnmod\t_\t_\n"
        for i, lemma in enumerate(lemmas)
    ]
    return "".join(rows), " ".join(f"{lemma}s" for lemma in lemmas)


def triples(size: int) -> tuple[str, str]:
    names = [word.title() for word in words(size)]
    text = " ".join(names)
    rows = [
        f"1\t{names[(i - 1) // 3]}\tpartOf\t{names[i]}\t{text if i == 1 else ''}\n" for i in range(1, size)
    ]
    return "".join(rows), text


# The task, the smaller size in nodes, and a function from a size to a file and its text.
GRAPHS: dict[str, tuple[str, int, Callable[[int], tuple[str, str]]]] = {
    "AMR document": ("amr", 990, document),
    "AMR, one chain": ("amr", 280, partial(document, deep=True)),
    "triples": ("kg", 1000, triples),
    "tree, one chain": ("sr", 1000, partial(tree, head_of=lambda i, rng: i)),
    "tree, flat": ("sr", 1000, partial(tree, head_of=lambda i, rng: 1)),
    "tree, crossing": ("sr", 1000, partial(tree, head_of=lambda i, rng: rng.randint(max(i - 5, 1), i))),
}


def gzipped(unit: bytes, start: bytes = b"") -> bytes:
    return gzip.compress(start) + gzip.compress(unit * (2**24 // len(unit))) * (GIGABYTE // 2**24)


def zipped() -> bytes:
    with (
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a", "w") as one,
    ):
        for _ in range(GIGABYTE // 2**24):
            one.write(b"\n" * 2**24)
    return file.getvalue()


def tarred(kind: bytes) -> bytes:
    member = tarfile.TarInfo("a")
    member.size, member.type = GIGABYTE, kind
    return gzipped(b"\n", member.tobuf())


def filled(start: str, unit: str, end: str = "", size: int = limits.CHARACTERS - 100) -> bytes:
    """By default as long as a line may be, which is the slowest to refuse."""
    return (start + unit * (size // len(unit)) + end).encode()


LONG = 25 * limits.CHARACTERS
BOMBS: dict[str, Callable[[], bytes]] = {
    "gzip of 1 GB, one line": partial(gzipped, b"a"),
    "gzip of 1 GB, empty lines": partial(gzipped, b"\n"),
    "gzip of 1 GB, graphs": partial(gzipped, b"(a / b)\n"),
    "zip of 1 GB": zipped,
    "tar.gz of 1 GB": partial(tarred, tarfile.REGTYPE),
    "tar.gz, 1 GB header": partial(tarred, tarfile.XHDTYPE),
    "line of 100 MB": partial(filled, "", "a ", size=LONG),
    "AMR of 100 MB": partial(filled, "(a / b\n", ":c d\n", size=LONG),
    "AMR, 4 MB of brackets": partial(filled, "(a / b :c ", "("),
    "AMR, 100,000 deep": lambda: (
        "".join(f"(v{i} / a :b " for i in range(10**5)) + "1" + ")" * 10**5
    ).encode(),
    "tree of 100 MB": partial(filled, "", "2\ta\ta\tX\t_\t_\t0\tdep\t_\t_\n", size=LONG),
    "table of 100 MB": partial(filled, "", "1\ta\tb\tc\n", size=LONG),
    "edge list, 4 MB of nodes": partial(filled, "", "a ", "\t(0,1,d)"),
    "XML of 100 MB": partial(filled, "<benchmark><entry>", "<a/>\n", size=LONG),
    "XML, deep": partial(filled, "<benchmark>", "<a>"),
    "JSON, 4 MB of nodes": partial(filled, '{"edges": [], "nodes": [', "1,", "1]}"),
    "JSON, 4 MB of bad edges": partial(filled, '{"nodes": [1], "edges": [', "1,", "1]}"),
    "JSON, deep": partial(filled, '{"metadata": ', "["),
    "Turtle, 4 MB of triples": partial(filled, "@prefix : <a:b> . :a :b ", "1,", "1 ."),
    "Turtle, 2 MB prefix": partial(filled, f"@prefix : <a:{'b' * 2 * 10**6}> . :a :b (", ":c ", ") .", 10**6),
    "JSON array, deep": partial(filled, '[{"triples": ', "["),
    "GraphML of 100 MB": partial(filled, "<graphml><graph>", "<node/>\n", size=LONG),
    "GraphML, deep": partial(filled, "<graphml>", "<a>"),
    "Turtle, deep": partial(filled, "@prefix : <a:b> . :a :b ", "("),
}


def run(*arguments: object, status: int = 0) -> tuple[float, float, str]:
    """CPU seconds, peak megabytes, and standard error."""
    command = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != status:
        sys.exit(f"g2t {' '.join(map(str, arguments))} ended with {result.returncode}:\n{result.stderr}")
    *said, seconds, kilobytes = result.stderr.splitlines()
    return float(seconds), int(kilobytes) / 1024, "".join(said)


# Linux's VmHWM, unlike getrusage, does not count the memory of the process that started this one.
MEASURED = """
import atexit, re, runpy, sys, time
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak(), sep="\\n", file=sys.stderr))
runpy.run_module("graph2text", run_name="__main__")
"""


def commands(folder: Path, task: str, content: str, text: str) -> Iterator[str]:
    (graph := folder / "graph").write_text(content)
    (output := folder / "output").write_text(" ".join(text.split()[::2] + text.upper().split()[1::4]))
    for command in (
        ("inspect", graph, "--item", 1, "--json"),
        ("preprocess", "--task", task, "--train", graph, "--dev", graph, "--out", folder / "data"),
        ("evaluate", output, "--input", graph),
    ):
        seconds, megabytes, _ = run(*command)
        yield f"{seconds:.1f} s, {megabytes:.0f} MB"


def main(folder: Path, wanted: list[str], scale: float) -> None:
    def chosen(names: Iterable[str]) -> list[str]:
        return [name for name in names if any(word in name for word in wanted)]

    print("| Graph | Nodes | inspect | preprocess | evaluate |\n|---|---|---|---|---|")
    for name in chosen(GRAPHS):
        task, size, make = GRAPHS[name]
        for nodes in (round(scale * size), round(scale * 10 * size)):
            print(
                f"| {name} | {nodes:,} |", " | ".join(commands(folder, task, *make(nodes))), "|", flush=True
            )
    print("\n| Refused file | Cost | Message |\n|---|---|---|")
    for name in chosen(BOMBS):
        (path := folder / "bomb").write_bytes(BOMBS[name]())
        seconds, megabytes, message = run("inspect", path, status=1)
        print(
            f"| {name} | {seconds:.1f} s, {megabytes:.0f} MB | {message.partition(': ')[2][:70]} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the graphs' sizes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.words, options.scale)

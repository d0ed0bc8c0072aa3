"""Why `penman` and `conllu` do not parse our input: how deep a graph each takes, and how fast.

Usage: python -m benchmarks.libraries AMR_FILE CONLLU_FILE

Times are CPU seconds, the best of five, on lines that are in memory already.
"""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from unittest.mock import patch

import penman
from conllu.parser import DEFAULT_FIELD_PARSERS, parse_line

from graph2text.formats.amr import amr
from graph2text.formats.files.lines import read_lines
from graph2text.formats.trees import conll, conllu


def seconds(read: Callable[[], Iterable[object]]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        deque(read(), maxlen=0)
        times.append(time.process_time() - start)
    return min(times)


def deepest(parse: Callable[[str], object]) -> int:
    """In steps of 50, up to 5,000."""
    for depth in range(50, 5001, 50):
        try:
            parse("".join(f"(v{i} / x :r " for i in range(depth)) + "1" + ")" * depth)
        except RecursionError:
            return depth - 50
    return depth


def row_by_conllu(parsers: dict, line: str, columns: tuple[str, ...], path: str, number: int) -> conll.Row:
    """The library parses the row. It splits at two spaces too, so ours must still count the columns."""
    cells = line.split("\t")
    parse_line(line, columns, parsers)
    return conll.Row(number, *cells)


def main(amr_path: str, conllu_path: str) -> None:
    lines = list(read_lines(amr_path))
    ours = seconds(lambda: amr.read(lines, ""))
    theirs = seconds(lambda: penman.iterparse(line for _, line in lines))
    print(f"AMR: our reader {ours:.2f} s; penman's trees alone, with no checks or graphs, {theirs:.2f} s")
    ours, theirs = deepest(lambda text: list(amr.read([(1, text)], ""))), deepest(penman.parse)
    print(f"AMR, deepest graph read: ours {ours}, penman {theirs}")

    read = partial(conllu.read, list(read_lines(conllu_path)), "")
    ours = seconds(read)
    print(f"CoNLL-U: our reader {ours:.2f} s")
    choices = {"every field": DEFAULT_FIELD_PARSERS, "ids and heads only": ("id", "head")}
    for name, fields in choices.items():
        parsers = {field: DEFAULT_FIELD_PARSERS[field] for field in fields}
        with patch.object(conll, "_row", partial(row_by_conllu, parsers)):
            theirs = seconds(read)
        print(f"CoNLL-U, with conllu parsing {name}: {theirs:.2f} s, or {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])

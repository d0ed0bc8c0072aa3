"""Why the `conllu` library does not parse our rows: how much slower reading is with it.

Usage: python -m benchmarks.libraries CONLLU_FILE

Times are CPU seconds, the best of five, on lines that are in memory already.
"""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from unittest.mock import patch

from conllu.parser import DEFAULT_FIELD_PARSERS, parse_line

from graph2text.formats.files.lines import read_lines
from graph2text.formats.trees import conll, conllu


def seconds(read: Callable[[], Iterable[object]]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        deque(read(), maxlen=0)
        times.append(time.process_time() - start)
    return min(times)


def row_by_conllu(parsers: dict, line: str, columns: tuple[str, ...], path: str, number: int) -> conll.Row:
    """The library parses the row. It splits at two spaces too, so ours must still count the columns."""
    cells = line.split("\t")
    parse_line(line, columns, parsers)
    return conll.Row(number, *cells)


def main(conllu_path: str) -> None:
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

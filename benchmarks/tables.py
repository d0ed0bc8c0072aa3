"""Reading a table takes time in step with its rows, and memory that does not grow with them.

Usage: python -m benchmarks.tables [ROWS ...] [FORMAT ...]

The tables are made up. A wide one has 8 columns. In `triples`, five scattered rows have each subject.
Each is written and read in a process of its own. Time is CPU time.
"""

import csv
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from graph2text.formats import read_items

HEADER = ["name", "city", "opened", "staff", "price ($)", "weight_kg", "is_listed", "sku"]


def rows(count: int) -> Iterator[list[Any]]:
    rng = random.Random(0)
    for i in range(count):
        opened = f"{rng.randint(1950, 2020)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        amounts = [rng.randrange(5000), rng.randrange(10**5) / 100, rng.randrange(999) / 10]
        yield [f"Firm {i}", f"Town {rng.randrange(200)}", opened, *amounts, rng.randrange(2), f"K-{i}"]


def objects(count: int) -> Iterator[dict[str, Any]]:
    return (dict(zip(HEADER, row, strict=True)) for row in rows(count))


def write(format: str, count: int, path: Path) -> None:
    with path.open("w", newline="") as file:
        if format == "csv":
            csv.writer(file).writerows([HEADER, *rows(count)])
        elif format == "triples":
            subjects = max(count // 5, 1)
            file.write("subject,predicate,object\n")
            file.writelines(f"Boat {i % subjects},property{i // subjects},Value {i}\n" for i in range(count))
        elif format == "jsonl":
            file.writelines(json.dumps(row) + "\n" for row in objects(count))
        elif format == "json":
            json.dump(list(objects(count)), file)
    if format == "parquet":
        import pandas

        pandas.DataFrame(rows(count), columns=HEADER).to_parquet(path)
    elif format == "xlsx":
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [HEADER, *rows(count)]:
            sheet.append(row)
        book.save(path)


def read(count: int, path: Path) -> tuple[float, float]:
    """Seconds, and the peak of memory in megabytes."""
    start = time.process_time()
    assert sum(len(example.rows) for example in read_items([str(path)]) if example) == count
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(function, *arguments).result()


def main(arguments: list[str], path: Path) -> None:
    counts = [int(argument) for argument in arguments if argument.isdigit()] or [10**5, 10**6]
    formats = [argument for argument in arguments if not argument.isdigit()]
    print("| Format | Rows | Seconds | Rows a second | Peak MB |\n|---|---|---|---|---|")
    for format in formats or ["csv", "jsonl", "json", "parquet", "xlsx", "triples"]:
        for count in counts:
            apart(write, format, count, path)
            seconds, megabytes = apart(read, count, path)
            print(
                f"| {format} | {count:,} | {seconds:.1f} | {count / seconds:,.0f} | {megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch, "table"))

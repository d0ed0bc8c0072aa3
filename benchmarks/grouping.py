"""Reading one CSV of made-up triples and grouping them by subject takes time in step with their number.

Usage: python -m benchmarks.grouping [TRIPLES ...]

A subject's five triples are scattered over the file. Time is CPU time.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from graph2text.formats import read_items

PER_SUBJECT = 5


def write(path: Path, count: int) -> None:
    subjects = count // PER_SUBJECT
    with path.open("w") as file:
        file.write("subject,predicate,object\n")
        file.writelines(f"Boat {i % subjects},property{i // subjects},Value {i}\n" for i in range(count))


def main(counts: list[int], path: Path) -> None:
    print("| Triples | Items | Seconds | Microseconds a triple | Peak MB |\n|---|---|---|---|---|")
    for count in sorted(counts):
        write(path, count)
        start = time.process_time()
        sizes = [len(example.graph.edges) for example in read_items([str(path)]) if example]
        seconds = time.process_time() - start
        assert sum(sizes) == count
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {count:,} | {len(sizes):,} | {seconds:.1f} | {1e6 * seconds / count:.0f} | {megabytes:.0f} |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([int(count) for count in sys.argv[1:]] or [10**4, 10**5, 10**6], Path(scratch, "triples.csv"))

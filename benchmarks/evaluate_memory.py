"""Peak memory and CPU time of `g2t evaluate` on many items.

    python -m benchmarks.evaluate_memory CORPORA/webnlg/v3.0-en/train.tar.gz [--items N] [FLAGS OF EVALUATE]

The corpus is repeated up to N items. Each text gets its item's number, so that no cache can help.
An item's output is its first reference without the first word. The fact checker is left out.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import graph2text
from graph2text.formats.datasets import jsonl


def write_items(corpus: str, count: int, graphs: Path, outputs: Path) -> None:
    examples = islice(cycle(graph2text.read(corpus)), count)
    with graphs.open("w", encoding="utf-8") as graph_file, outputs.open("w", encoding="utf-8") as output_file:
        for number, example in enumerate(examples, 1):
            texts = [f"Item {number}: {text}" for text in example.texts]
            print(jsonl.dumps(replace(example, texts=texts)), file=graph_file)
            print(*texts[0].split()[1:], file=output_file)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus")
    parser.add_argument("--items", type=int, default=100_000)
    given, flags = parser.parse_known_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        graphs, outputs = Path(folder, "graphs.jsonl"), Path(folder, "outputs.txt")
        write_items(given.corpus, given.items, graphs, outputs)
        command = [
            sys.executable,
            "-m",
            "graph2text",
            "evaluate",
            outputs,
            "--input",
            graphs,
            "--no-facts",
            *flags,
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{given.items:,} items: {megabytes:,.0f} MB at the peak, {seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()

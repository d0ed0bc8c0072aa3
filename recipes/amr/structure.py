"""Print the table of en-amr-structure.sh: python -m recipes.amr.structure OUT WAY...

BLEU is lower-cased, and is the mean of the three dev sets with each node's roles shuffled. The paired
bootstrap pools the sets and the seeds, and compares each way with the first.
"""

import sys
from itertools import islice
from pathlib import Path
from statistics import mean

import graph2text
from recipes.amr.corpus import DEV_SETS
from recipes.amr.scores import Outputs, bleu, print_comparison, reentrant


def main(out: Path, ways: list[str]) -> None:
    graphs = [graph2text.read(out / "corpus" / f"{name}-shuffled.jsonl") for name in DEV_SETS]
    pooled: dict[str, Outputs] = {}
    for way in ways:
        means, reentrants, pooled[way] = [], [], []
        for path in sorted((out / way).glob("*/shuffled.txt")):
            texts = iter(path.read_text(encoding="utf-8").split("\n"))
            sets = [list(zip(some, islice(texts, len(some)), strict=True)) for some in graphs]
            outputs = [pair for some in sets for pair in some]
            means.append(mean(map(bleu, sets)))
            reentrants.append(bleu(reentrant(outputs)))
            pooled[way] += outputs
        print(way)
        for name, scores in ("all graphs", means), ("re-entrant graphs", reentrants):
            print(f"  {name}: {mean(scores):.1f}, from seeds of {', '.join(f'{s:.1f}' for s in scores)}")
        if way != ways[0]:
            print_comparison("pooled", pooled[way], pooled[ways[0]])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

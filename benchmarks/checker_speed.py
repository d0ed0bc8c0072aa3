"""Triples a second for each checker's folder: python -m benchmarks.checker_speed CORPORA FOLDER...

It times the whole check of Chimera's texts on the CPU, and gives the best of some rounds.
"""

import argparse
import time
from pathlib import Path

from graph2text.checking.checker.loading import load_judge
from graph2text.checking.facts import check_texts
from graph2text.models.locate import locate
from graph2text.tasks import TASKS
from recipes.checker.dev import read_cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "folders", nargs="+", type=locate, help="the first is what the others are compared with"
    )
    parser.add_argument("--every", type=int, default=1, help="take every Nth text")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    cases = read_cases(options.corpora, "chimera")[:: options.every]
    examples, texts = [case.example for case in cases], [case.text for case in cases]
    triples = sum(len(example.graph.edges) for example in examples)
    judges = {folder: load_judge(folder, "cpu") for folder in options.folders}
    times: dict = {folder: [] for folder in judges}
    for _ in range(options.rounds):
        for folder, judge in judges.items():
            start, cpu_start = time.perf_counter(), time.process_time()
            check_texts(examples, texts, TASKS["kg"], judge)
            times[folder].append((time.perf_counter() - start, time.process_time() - cpu_start))
    best = {folder: [min(column) for column in zip(*own, strict=True)] for folder, own in times.items()}
    first, first_cpu = best[options.folders[0]]
    for folder, (seconds, cpu) in best.items():
        print(f"{folder}: {triples / seconds:.1f} triples a second ({first / seconds:.2f} times);", end=" ")
        print(f"{triples / cpu:.1f} a second of CPU time ({first_cpu / cpu:.2f} times)")


if __name__ == "__main__":
    main()

"""How often the check of AMR finds fault: python -m recipes.amr.faults GRAPHS... [--texts FOLDER] [--show]

With --texts, it judges FOLDER/NAME.txt for each NAME.jsonl. Without, it judges the graphs' own sentences,
and so counts its false alarms.
"""

import argparse
from collections import Counter
from pathlib import Path

import graph2text
from graph2text.checking.spelling import check
from graph2text.tasks import TASKS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--show", action="store_true", help="print each text with a fault")
    arguments = parser.parse_args()
    counts, total = Counter[str](), 0
    for path in arguments.graphs:
        examples = graph2text.read(path)
        texts = [example.texts[0] for example in examples]
        if arguments.texts:
            texts = (arguments.texts / f"{path.stem}.txt").read_text(encoding="utf-8").splitlines()
        for example, text in zip(examples, texts, strict=True):
            unmet = check(example, text, TASKS["amr"], literal=True).unmet
            kinds = {f"{'adds' if found.node is None else 'lacks'} a {found.kind}" for found in unmet}
            counts.update(kinds)
            counts["any name, number or negation"] += any("construction" not in kind for kind in kinds)
            total += 1
            if unmet and arguments.show:
                print([f"{found.kind}: {found.label}" for found in unmet], text)
    for name, count in sorted(counts.items()):
        print(f"  {name:40}{100 * count / total:5.1f}% ({count} of {total})")


if __name__ == "__main__":
    main()

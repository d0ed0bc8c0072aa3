"""How often a property with no entry is worded rightly: Rel2Text, with the lexicon switched off.

    python -m benchmarks.unseen_properties CORPORA [--split train] [--show]

Rel2Text's dev relations are none of its train relations, on which the rules were developed. The verdicts in
readings/rel2text-dev.tsv are model-labelled. Each is of one triple's text, and is kept with its frame,
so a text whose frame has changed counts as unread. --show prints the unread texts, for a new reading.

`first verdict` is from before dev had shaped any rule. Four rules were mended for what that reading found.

    right    it says what the triple does, in sound English
    clumsy   it says what the triple does, but no editor would let it pass
    wrong    it says something else, or is not English
"""

import csv
import gzip
import json
import re
from collections import Counter
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import click

from graph2text.composing import lexicon
from graph2text.composing.composer import Composer
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import typed_facts

READINGS = Path(__file__).with_name("readings")
TRIPLE = re.compile("<head> (.*) <rel> (.*) <tail> (.*)")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.option("--split", default="dev")
@click.option("--show", is_flag=True)
def main(corpora: Path, split: str, show: bool) -> None:
    with gzip.open(corpora / "kg" / "rel2text" / f"{split}.json.gz") as file:
        triples = [TRIPLE.fullmatch(item["in"]).groups() for item in json.load(file)["data"]]
    rows, counts = read_rows(READINGS / f"rel2text-{split}.tsv"), Counter()
    verdicts = {(row["number"], row["frame"]): row["verdict"] for row in rows}
    with patch.object(lexicon, "entries", return_value=[]):
        for number, triple in enumerate(triples, 1):
            facts = typed_facts(graph_of([triple]))
            [statement] = Composer().statements(facts)
            verdict = verdicts.get((str(number), statement.sentence), "unread")
            counts[statement.wording.source, verdict] += 1
            if show and verdict == "unread":
                print(number, triple[1], statement.sentence, Composer().claim(facts[0]), sep="\t")
    for (source, verdict), count in sorted(counts.items()):
        print(f"{source:8}{verdict:8}{count:5}")
    for name, good in (("true to the triple", ("right", "clumsy")), ("and well worded", ("right",))):
        count = sum(count for (_, verdict), count in counts.items() if verdict in good)
        print(f"{name}: {count} of {len(triples)}, {count / len(triples):.1%}")
    if rows:
        print(f"true to the triple at first: {mean(row['first verdict'] != 'wrong' for row in rows):.1%}")


def read_rows(path: Path) -> list[dict[str, str]]:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


if __name__ == "__main__":
    main()

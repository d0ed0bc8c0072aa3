"""Write what `en-kg` learns from and is measured on: python -m recipes.kg.corpus CORPORA OUT

The training set has WebNLG and Rel2Text, copies of both about other entities, Rel2Text's triples joined into
larger graphs, and synthetic graphs from a model-written lexicon. The lexicon's properties that Rel2Text's dev
set has are left out, so that they stay unseen. gold.jsonl, for the end of training, is mostly
people's texts.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph2text.core.example import Example, Graph
from graph2text.formats import read_items
from graph2text.formats.datasets import jsonl
from graph2text.formats.triples import graph_of
from graph2text.graphs.labels import read_property
from recipes.kg.composer import Composer, Fact, Property, read_lexicon
from recipes.kg.references import GENDERED, Swapper, added_words, is_faithful, mend
from recipes.kg.values import Values

SEED = 1
COMPOSED, JOINED = 46_000, 5_000
WEBNLG_COPIES, REL2TEXT_COPIES, REL2TEXT_REPEATS = 1, 4, 2
WEBNLG_DEV, REL2TEXT_DEV = 250, 150


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def read_webnlg(path: Path) -> list[Example]:
    return [example for example in read_items([str(path)]) if example]


def read_rel2text(path: Path) -> list[Example]:
    examples = []
    for number, item in enumerate(read_json(path)["data"], 1):
        _, head, relation, tail = (part.strip() for part in re.split("<head>|<rel>|<tail>", item["in"]))
        text = " ".join(item["out"].split())
        examples.append(Example(f"rel2text/{number}", graph_of([(head, relation, tail)]), [text]))
    return examples


def read_quintd(path: Path) -> list[Example]:
    return [
        Example(
            f"quintd/{number}", graph_of((item["entity"], name, value) for name, value in item["properties"])
        )
        for number, item in enumerate(read_json(path), 1)
    ]


def properties(graph: Graph) -> set[str]:
    return {read_property(edge.label).lower() for edge in graph.edges}


def cleaned(examples: Iterable[Example]) -> Iterator[Example]:
    for example in examples:
        texts = [mend(text, example.graph) for text in example.texts]
        if kept := [text for text in texts if is_faithful(text, example.graph)]:
            yield replace(example, texts=kept, metadata={})


def swapped(examples: Sequence[Example], values: Values, copies: int) -> Iterator[Example]:
    swapper = Swapper((example.graph for example in examples), values)
    for example in examples:
        for text in example.texts * copies:
            if copy := swapper.swap(example, text):
                yield copy


def joined(examples: Sequence[Example], composer: Composer, count: int) -> Iterator[Example]:
    """Single triples, given one subject. Two of them had subjects that end alike, where there are such."""
    rng, facts = composer.rng, []
    for example in examples:
        (edge,), text = example.graph.edges, example.texts[0]
        head, tail = example.graph.nodes[edge.source].label, example.graph.nodes[edge.target].label
        wording = text.removesuffix(".").replace(head, "@").replace(tail, "#")
        is_plain = re.fullmatch(r"[A-Z@#][a-z@#' -]+", wording) and not GENDERED.search(wording)
        if (
            is_plain
            and wording.count("@") == wording.count("#") == 1
            and not re.search(r"[@#]\w|\w[@#]", wording)
        ):
            wording = re.sub(r"\b[Tt]he @", "@", wording)
            wording = re.sub(r"^@ (?=(is|was|has|\w+ed|\w+s) )", "", wording)
            facts.append(Fact(head, Property(read_property(edge.label), "", (wording,)), (tail,)))
    by_last_word = defaultdict(list)
    for fact in facts:
        by_last_word[fact.subject.split()[-1]].append(fact)
    for _ in range(count):
        first = rng.choice(facts)
        others = [rng.choice(by_last_word[first.subject.split()[-1]]), *rng.sample(facts, rng.randint(1, 5))]
        distinct = {
            fact.property.name: fact for fact in [first, *others] if first.subject not in fact.objects
        }
        chosen = [replace(fact, subject=first.subject) for fact in distinct.values()]
        graph, text = composer.compose(chosen, {first.subject: "unknown"})
        yield Example("", graph, [text])


def rare_words(examples: Iterable[Example]) -> list[str]:
    """Capitalised words that few labels have, which are mostly names."""
    labels = {node.label for example in examples for node in example.graph.nodes}
    counts = Counter(word for label in labels for word in re.findall(r"\b[A-Z][a-z]{3,9}\b", label))
    common = {word for example in examples for word in example.texts[0].split() if word.islower()}
    return sorted(word for word, count in counts.items() if count <= 2 and word.lower() not in common)


def training_parts(
    webnlg: list[Example], rel2text: list[Example], unseen: set[str], times: float, rng: random.Random
) -> dict[str, list[Example]]:
    webnlg, rel2text = list(cleaned(webnlg)), list(cleaned(rel2text))
    literal = [example for example in rel2text if added_words(example) <= 1]  # true of any subject
    values = Values(rng, rare_words(webnlg + rel2text))
    composer = Composer(read_lexicon(unseen), values)
    composed = (composer.draw() for _ in range(round(times * COMPOSED)))
    return {
        "webnlg": webnlg,
        "webnlg-swapped": list(swapped(webnlg, values, WEBNLG_COPIES)),
        "rel2text": rel2text * REL2TEXT_REPEATS,
        "rel2text-swapped": list(swapped(literal, values, REL2TEXT_COPIES)),
        "rel2text-joined": list(
            joined([e for e in literal if not added_words(e)], composer, round(times * JOINED))
        ),
        "composed": [
            Example("", graph, [text]) for graph, text in composed if not properties(graph) & unseen
        ],
    }


def write(path: Path, examples: Sequence[Example]) -> None:
    path.write_text("".join(jsonl.dumps(example) + "\n" for example in examples), encoding="utf-8")
    print(f"{path.name}: {len(examples)} graphs, {sum(len(e.texts) for e in examples)} texts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with webnlg/ and kg/ in it")
    parser.add_argument("out", type=Path)
    parser.add_argument("--times", type=float, default=1, help="this many times as many synthetic graphs")
    arguments = parser.parse_args()
    corpora, out, rng = arguments.corpora, arguments.out, random.Random(SEED)
    out.mkdir(parents=True, exist_ok=True)

    webnlg_dev = read_webnlg(corpora / "webnlg/v3.0-en/dev.tar.gz")
    rel2text_dev = read_rel2text(corpora / "kg/rel2text/dev.json.gz")
    write(out / "webnlg-dev.jsonl", webnlg_dev)
    write(out / "rel2text-dev.jsonl", rel2text_dev)
    write(out / "quintd.jsonl", read_quintd(corpora / "kg/quintd-wikidata/dev.json.gz"))
    write(out / "dev.jsonl", rng.sample(webnlg_dev, WEBNLG_DEV) + rng.sample(rel2text_dev, REL2TEXT_DEV))

    parts = training_parts(
        read_webnlg(corpora / "webnlg/v3.0-en/train.tar.gz"),
        read_rel2text(corpora / "kg/rel2text/train.json.gz"),
        {name for example in rel2text_dev for name in properties(example.graph)},
        arguments.times,
        rng,
    )
    train = []
    for name, examples in parts.items():
        print(f"  {name}: {sum(len(example.texts) for example in examples)} texts")
        train += [replace(example, id=f"{name}/{number}") for number, example in enumerate(examples, 1)]
    rng.shuffle(train)
    write(out / "train.jsonl", train)
    people = [example for example in train if example.id.startswith(("webnlg/", "rel2text/"))]
    write(out / "gold.jsonl", people + rng.sample(train, len(people) // 4))


if __name__ == "__main__":
    main()

"""How good composed texts are: BLEU on WebNLG's dev set, and a reading of 155 texts.

    python -m benchmarks.composed CORPORA [--show]

The texts are of five rows of each table in CORPORA/tables, of the company graphs, of 50 Wikidata entities and
of 20 long DBpedia graphs. All these inputs shaped the rules and the lexicon. The verdicts in
readings/composed-dev.tsv are model-labelled, by the model that wrote the rules. Each is kept with a digest of
its text, so a text that has changed since counts as unread. --show prints those, with their facts.

    good     every claim is right, and it could be published unedited
    input    every claim is right, but an editor would change it for a cryptic header or a junk value
    clumsy   every claim is right, but an editor would change its wording
    wrong    it has a false, changed or lost claim

readings/composed-held-out.tsv has the same verdicts, also model-labelled, for five rows each of ten public
tables that had shaped nothing. It names their sources and the commit that was read, and is not counted again.
"""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

import graph2text
from graph2text.core.example import Example
from recipes.kg.corpus import read_quintd

READINGS = Path(__file__).with_name("readings") / "composed-dev.tsv"
VERDICTS = ("good", "input", "clumsy", "wrong", "unread")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.option("--show", is_flag=True)
def main(corpora: Path, show: bool) -> None:
    model = graph2text.load("en-kg")
    verdicts = {(row["item"], row["digest"]): row["verdict"] for row in read_rows(READINGS)}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for group, name, examples in readings(corpora):
        for number, record in enumerate(model.decode(examples), 1):
            key = f"{name}/{number}", hashlib.sha256(record.text.encode()).hexdigest()[:8]
            verdict = verdicts.get(key, "unread")
            counts[group][verdict] += 1
            if show and verdict == "unread":
                facts = "; ".join(" | ".join(fact["triple"]) for fact in record.facts)
                print(*key, record.text, facts, sep="\t")
    print(f"{'':14}", *(f"{verdict:>7}" for verdict in VERDICTS))
    for group, count in {**counts, "all": sum(counts.values(), Counter())}.items():
        print(f"{group:14}", *(f"{count[verdict]:7}" for verdict in VERDICTS))
    dev = graph2text.read(corpora / "webnlg/v3.0-en/dev.tar.gz")
    references = [example.texts for example in dev]
    scores = graph2text.evaluate(model.generate(dev), references, metrics=["bleu", "chrf++"], lowercase=True)
    print(f"WebNLG dev: BLEU {scores['bleu']['score']:.1f}, chrF++ {scores['chrf++']['score']:.1f}")


def readings(corpora: Path) -> Iterator[tuple[str, str, list[Example]]]:
    for table in read_rows(corpora / "tables" / "index.tsv"):
        rows = graph2text.read(corpora / "tables" / table["file"], subject=table["subject column"])
        yield "tables", table["file"], rows[::8][:5]
    yield "company", "company", graph2text.read(corpora / "kg/company/dev.jsonl.gz")
    yield "Wikidata", "wikidata", read_quintd(corpora / "kg/quintd-wikidata/dev.json.gz")[:50]
    yield "long DBpedia", "dbpedia", graph2text.read(corpora / "kg/dbpedia-long/dev.xml.gz")[::7]


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


if __name__ == "__main__":
    main()

"""Parser-made trees of English texts that allow commercial use, for `en-ud` to learn from beside EWT.

Usage: python -m recipes.ud.parsed CORPORA >parsed.conllu

It needs spaCy's `en_core_web_md`. Most trees are then converted by rule to the conventions of EWT, and the
others stay as spaCy made them.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc

from graph2text.formats import read_items
from recipes.checker.sources import read_rows
from recipes.ud.universal import to_universal
from recipes.ud.vary import Sentence, Word

CONVERTED = 0.85
# A whole sentence, with no stray space, telephone number or house number
PLAIN = re.compile(
    r"""(?!.*(?: [,.;:)]|\( |\(\)|\d{3}\W\d{4}|\d (?:[A-Z]\w+ )+(?:St|Ave|Road)))["A-Z].{10,300}[.?!]"?"""
)


def texts(kg: Path) -> Iterator[str]:
    for name in ("knowledgenet", "tekgen"):
        yield from (row["text"] for row in read_rows(kg / name / "train.jsonl.gz"))
    yield from (row["ref"] for row in read_rows(kg / "viggo/train.csv.gz"))
    yield from (row["text"] for row in read_rows(kg / "sgd/train.jsonl.gz")[::2])
    for row in read_rows(kg / "infotabs/train.jsonl.gz"):
        yield from (statement for statement, _ in row["statements"][::2])


def usual_features(treebank: Path) -> dict[tuple[str, str], str]:
    """By a word's tag and its form in lower case, and by its tag and the empty string."""
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for example in filter(None, read_items([str(treebank)])):
        for word in (node.attributes for node in example.graph.nodes):
            for form in (word["form"].lower(), ""):
                counts[word.get("xpos", "_"), form][word.get("feats", "_")] += 1
    return {key: features.most_common(1)[0][0] for key, features in counts.items()}


def words_of(doc: Doc) -> Sentence:
    words = []
    for token in doc:
        space = "_" if token.whitespace_ or token.i == len(doc) - 1 else "SpaceAfter=No"
        cells = [
            str(token.i + 1),
            token.text,
            "",
            "",
            token.tag_,
            str(token.morph) or "_",
            "",
            "",
            "_",
            space,
        ]
        words.append(Word(cells, token.i, token.lemma_, token.pos_, token.dep_.lower()))
    for token, word in zip(doc, words, strict=True):
        word.head = words[token.head.i] if token.head.i != token.i else None
    return words


def main(corpora: Path) -> None:
    parser, rng = spacy.load("en_core_web_md", exclude=["ner"]), random.Random(1)
    features = usual_features(corpora / "ud/en_ewt/train.conllu.gz")
    distinct = dict.fromkeys(" ".join(text.split()) for text in texts(corpora / "kg"))
    for doc in parser.pipe(filter(PLAIN.fullmatch, distinct)):
        for sentence in doc.sents:
            words = words_of(sentence.as_doc())
            if not PLAIN.fullmatch(sentence.text) or any(word.relation == "dep" for word in words):
                continue  # `dep` is where the parser gave up
            if rng.random() < CONVERTED:
                to_universal(words)
                for word in words:
                    _, form, _, _, tag, *_ = word.cells
                    word.cells[5] = features.get((tag, form.lower()), features.get((tag, ""), "_"))
            print(*(word.line() for word in words), sep="\n", end="\n\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

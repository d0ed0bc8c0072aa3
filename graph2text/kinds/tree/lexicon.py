"""What the tree model's ids stand for, and the tables that it takes straight from the treebank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import regex

from graph2text.core import storage
from graph2text.core.example import Graph
from graph2text.core.sentence import in_order
from graph2text.graphs.trees import Tree, Word, unordered
from graph2text.text.edits import COPY, SKIP, find_edits, fold
from graph2text.text.spacing import Spacing

LEXICON_FILE = "lexicon.json"
VERSION = 2

# A word's attributes come in this order, and then its features. The paper has the first five.
COLUMNS = ["lemma", "upos", "relation", "depth", "hint", "end3", "end2", "end1", "start"]
COLUMNS += ["xpos", "shape", "size", "dependents", "feats"]
PAPER_COLUMNS = 5
HIDDEN = ""  # an XPOS or a feature that is withheld; no treebank has it
LETTERS = ["<none>", "<end>", COPY, SKIP]  # one alphabet for lemmas and edits; 0 is also an unknown letter
FREQUENT = 10  # times that a lemma is seen under some tags before we expect no new form
OPEN_CLASS = 8  # lemmas that tags must be seen with, before we trust them with any other
EXPECTED, AVOIDED = 4, 0.1  # a pair that chance would give so often is avoided if it has this share of that
RARELY = 0.02
RELIABLE = 0.9  # how often a repeated lemma must keep its form for its tags to count as deciding it
SHAPES = {
    "9": r".*\d.*",
    "AA": r"\p{Lu}{2}.*",
    "A": r"\p{Lu}.*",
    "a": r"\p{Ll}.*",
    "字": r"\p{L}.*",
    ".": ".*",
}
SHAPE = regex.compile("|".join(f"({pattern})" for pattern in SHAPES.values()), regex.DOTALL)


def attributes(tree: Tree) -> Iterator[list[str]]:
    """Each word's attributes, such as `lemma=otter`."""
    depths, sizes, counts = [0] * len(tree.heads), [1] * (len(tree.heads) + 1), Counter(tree.heads)
    for i, head in enumerate(tree.heads):
        depths[i] = depths[head] + 1 if head >= 0 else 0
    for i, head in reversed(list(enumerate(tree.heads))):
        sizes[head] += sizes[i]
    for i, word in enumerate(tree.words):
        lemma, shape = fold(word.lemma), list(SHAPES)[SHAPE.fullmatch(word.lemma).lastindex - 1]
        values = [lemma, word.upos, word.relation, min(depths[i], 10), max(-2, min(word.hint, 2))]
        values += [lemma[-3:], lemma[-2:], lemma[-1:], lemma[:1], word.xpos, shape]
        values += [(sizes[i] ** 2).bit_length(), min(counts[i], 6), word.feats]
        named = [f"{name}={value}" for name, value in zip(COLUMNS, values, strict=True)]
        yield named + [f"has={feature}" for feature in word.feats.split("|")]


@dataclass(frozen=True)
class Lexicon:
    attributes: list[str]  # those seen twice; id 0 is for all others
    columns: int  # the most attributes of any word
    letters: list[str]
    forms: dict[str, dict[str, list[str]]]  # by tags and lemma, where the treebank seems to have them all
    invariant: list[str]  # the UPOS tags whose words hardly ever change, as names do in English
    function_words: list[list[str]]  # form, lemma and UPOS of the words that the deep track omits
    spacing: Spacing
    # Version 1 lacks the rest.
    tags: dict[str, list[str]] = field(default_factory=dict)  # all, commonest first, each with some lemmas
    next_letters: dict[str, dict[str, int]] = field(default_factory=dict)  # after each form that has rivals

    @classmethod
    def learn(cls, graphs: Iterable[Graph]) -> "Lexicon":
        counts, letters, omitted, columns = Counter[str](), Counter[str](), Counter[tuple[str, ...]](), 0
        seen: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        changes: dict[str, Counter[bool]] = defaultdict(Counter)
        following: dict[str, Counter[str]] = defaultdict(Counter)

        def counted(graph: Graph) -> Graph:
            nonlocal columns
            tree, sources = unordered(graph)
            for word, named, source in zip(tree.words, attributes(tree), sources, strict=True):
                counts.update(named)
                columns = max(columns, len(named))
                if form := graph.nodes[source].attributes.get("form"):
                    seen[_tags(word)][fold(word.lemma)][fold(form)] += 1
                    edits = find_edits(word.lemma, form)
                    changes[word.upos][bool(edits)] += 1
                    if edits:
                        letters.update([*fold(word.lemma), *edits])
            for node in graph.nodes:
                if node.attributes.get("omitted") and "form" in node.attributes:
                    omitted[fold(node.attributes["form"]), node.label, node.attributes.get("upos", "_")] += 1
            for first, second in pairwise(fold(graph.nodes[i].attributes["form"]) for i in in_order(graph)):
                following[first][second[:1]] += 1
            return graph

        spacing = Spacing.learn(map(counted, graphs))  # one pass serves both
        commonest = {entry[0]: list(entry) for entry, count in reversed(omitted.most_common()) if count > 1}
        forms = {tags: table for tags, lemmas in seen.items() if (table := _known_forms(lemmas))}
        rivals = {
            form for table in forms.values() for some in table.values() if len(some) > 1 for form in some
        }
        by_count = sorted(seen, key=lambda tags: -sum(counts.total() for counts in seen[tags].values()))
        return cls(
            attributes=["<none>", *sorted(name for name, count in counts.items() if count > 1)],
            columns=columns,
            letters=LETTERS + sorted(letters.keys() - LETTERS),
            forms=forms,
            invariant=sorted(
                upos for upos, edited in changes.items() if edited[True] < RARELY * edited.total()
            ),
            function_words=sorted(commonest.values()),
            spacing=spacing,
            tags={tags: _commonest(seen[tags]) for tags in by_count},
            next_letters={form: dict(following[form]) for form in sorted(rivals)},
        )

    @cached_property
    def attribute_ids(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.attributes)}

    @cached_property
    def letter_ids(self) -> dict[str, int]:
        return {letter: i for i, letter in enumerate(self.letters)}

    @cached_property
    def function_word_ids(self) -> dict[str, int]:
        """They count from 1, as 0 ends a gap."""
        return {form: i for i, (form, _, _) in enumerate(self.function_words, 1)}

    @cached_property
    def tables(self) -> dict[str, dict[str, list[str]]]:
        """`forms`, where a closed class's form is a lemma too: treebanks differ on "you" or "your"."""
        tables = dict(self.forms)
        for tags, table in self.forms.items():
            if len({*table, *self.tags.get(tags, ())}) < OPEN_CLASS:
                tables[tags] = {form: [form] for forms in table.values() for form in forms} | table
        return tables

    def known_forms(self, word: Word) -> list[str]:
        if word.xpos != HIDDEN:
            return self.tables.get(_tags(word), {}).get(fold(word.lemma), [])
        tables = self._tables_without_xpos.get((word.upos, word.feats), [])
        return list(dict.fromkeys(form for table in tables for form in table.get(fold(word.lemma), [])))

    @cached_property
    def _tables_without_xpos(self) -> dict[tuple[str, str], list[dict[str, list[str]]]]:
        tables = defaultdict(list)
        for tags, table in self.tables.items():
            upos, *_, feats = tags.split(" ")
            tables[upos, feats].append(table)
        return tables

    def fit_before(self, forms: list[str], letter: str) -> list[str]:
        """Those of some rival forms that the treebank does not avoid before a letter, as "a" before "e"."""
        seen = [self.next_letters.get(form, {}) for form in forms]
        totals = [sum(letters.values()) for letters in seen]
        share = sum(letters.get(letter, 0) for letters in seen) / max(sum(totals), 1)
        return [
            form
            for form, letters, total in zip(forms, seen, totals, strict=True)
            if share * total < EXPECTED or letters.get(letter, 0) > AVOIDED * share * total
        ]

    def save(self, folder: Path) -> None:
        storage.write_manifest(folder / LEXICON_FILE, VERSION, {"lexicon": asdict(self)})

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        stored = storage.read_manifest(folder / LEXICON_FILE, VERSION, "complete")
        with storage.reading(folder / LEXICON_FILE):
            lexicon = storage.typed(cls, stored["lexicon"])
            if any(len(word) != 3 for word in lexicon.function_words):
                raise ValueError("a function word needs a form, a lemma and a tag")
            return lexicon


def _tags(word: Word) -> str:
    return f"{word.upos} {word.xpos} {word.feats}"


def _commonest(lemmas: dict[str, Counter[str]]) -> list[str]:
    return sorted(lemmas, key=lambda lemma: -lemmas[lemma].total())[:OPEN_CLASS]


def _known_forms(lemmas: dict[str, Counter[str]]) -> dict[str, list[str]]:
    """The lemmas whose forms were most likely all seen: frequent ones, or any if their tags decide."""
    repeated = [forms for forms in lemmas.values() if forms.total() > 1]
    decisive = sum(len(forms) == 1 for forms in repeated) >= RELIABLE * len(repeated)
    return {
        lemma: [form for form, count in forms.most_common() if count * FREQUENT >= forms.total() or count > 2]
        for lemma, forms in lemmas.items()
        if decisive or forms.total() >= FREQUENT
    }

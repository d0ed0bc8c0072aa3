"""What the tree model's ids stand for, and the tables that it takes straight from the treebank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import regex

from graph2text.core import storage
from graph2text.formats.trees.unimorph import Paradigms
from graph2text.graphs.trees import Tree, Word, dependents, depth_first
from graph2text.kinds.tree.stems import Stems
from graph2text.text.edits import COPY, SKIP, apply_edits, find_edits, fold
from graph2text.text.spacing import Spacing

LEXICON_FILE = "lexicon.json"
VERSION = 3

# A word's attributes come in this order, and then its features. The paper has the first five.
COLUMNS = ["lemma", "upos", "relation", "depth", "hint", "end3", "end2", "end1", "start"]
COLUMNS += ["xpos", "shape", "size", "dependents", "feats"]
PAPER_COLUMNS = 5
STRUCTURE = ("depth", "size", "dependents")  # the columns that follow from the heads
HIDDEN = ""  # an XPOS or a feature that is withheld; no treebank has it
LETTERS = ["<none>", "<end>", COPY, SKIP]  # one alphabet for lemmas and edits; 0 is also an unknown letter
OPEN_CLASS = 8  # lemmas that tags must be seen with, before we trust them with any other
EXPECTED, AVOIDED = 4, 0.1  # a pair that chance would give so often is avoided if it has this share of that
CAPITALS = regex.compile(r"\p{L}+\p{Lu}\p{Ll}*")  # a word with a capital after its first letter
NO_CHANGES = Stems([], [])
SHAPES = {
    "9": r".*\d.*",
    "AA": r"\p{Lu}{2}.*",
    "A": r"\p{Lu}.*",
    "a": r"\p{Ll}.*",
    "字": r"\p{L}.*",
    ".": ".*",
}
SHAPE = regex.compile("|".join(f"({pattern})" for pattern in SHAPES.values()), regex.DOTALL)


def structure(heads: Sequence[int]) -> tuple[list[int], list[int], list[int]]:
    """Each word's depth, the size of its subtree and its number of dependents, each as a class."""
    children = dependents(heads)
    order, depths, sizes = depth_first(children), [-1] * (len(heads) + 1), [1] * (len(heads) + 1)
    for i in order:
        depths[i] = depths[heads[i]] + 1
    for i in reversed(order):
        sizes[heads[i]] += sizes[i]
    return (
        [min(depth, 10) for depth in depths[:-1]],
        [(size**2).bit_length() for size in sizes[:-1]],
        [min(len(some), 6) for some in children[:-1]],
    )


def attributes(tree: Tree) -> Iterator[list[str]]:
    """Each word's attributes, such as `lemma=otter`."""
    for word, depth, size, count in zip(tree.words, *structure(tree.heads), strict=True):
        lemma, shape = fold(word.lemma), list(SHAPES)[SHAPE.fullmatch(word.lemma).lastindex - 1]
        values = [lemma, word.upos, word.relation, depth, max(-2, min(word.hint, 2))]
        values += [lemma[-3:], lemma[-2:], lemma[-1:], lemma[:1], word.xpos, shape, size, count, word.feats]
        named = [f"{name}={value}" for name, value in zip(COLUMNS, values, strict=True)]
        yield named + [f"has={feature}" for feature in word.feats.split("|")]


@dataclass(frozen=True)
class Lexicon:
    """Tags are a word's UPOS, XPOS and features, joined by spaces. counting.py makes a lexicon."""

    attributes: list[str]  # those seen twice, but only common lemmas; id 0 is for all others
    columns: int  # the most attributes of any word
    letters: list[str]
    forms: dict[str, dict[str, list[str]]]  # by tags and lemma, where the treebank seems to have them all
    invariant: list[str]  # the UPOS tags, and since version 3 the tags, whose words hardly ever change
    function_words: list[list[str]]  # form, lemma and UPOS of the words that the deep track omits
    spacing: Spacing
    # Since version 2.
    tags: dict[str, list[str]] = field(default_factory=dict)  # all, commonest first, each with some lemmas
    next_letters: dict[str, dict[str, int]] = field(default_factory=dict)  # after each form that has rivals
    # Since version 3.
    open_tags: list[str] = field(default_factory=list)  # seen with OPEN_CLASS lemmas, though fewer are listed
    stems: dict[str, Stems] | None = None  # by UPOS
    dashes_touch: bool = True  # whether a dash may stand beside a comma, a stop or another dash
    paradigms: Paradigms = field(default_factory=dict)  # the user's table of forms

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
            if not self.is_open(tags):
                tables[tags] = {form: [form] for forms in table.values() for form in forms} | table
        return tables

    def is_open(self, tags: str) -> bool:
        """Whether they were seen on so many lemmas that they may be trusted with any other."""
        return (
            tags in self.open_tags or len({*self.forms.get(tags, ()), *self.tags.get(tags, ())}) >= OPEN_CLASS
        )

    def is_invariant(self, word: Word) -> bool:
        return not self._invariant.isdisjoint((word.upos, tags_of(word)))

    def may_become(self, word: Word, form: str) -> bool:
        """Whether a form that the network spelt keeps the lemma's stem. "CNN" and "eBay" are all stem."""
        if self.stems is None:
            return True
        if (capitals := CAPITALS.search(word.lemma)) and capitals[0] not in form:
            return False
        return self.stems.get(word.upos, NO_CHANGES).keeps(word.lemma, form)

    def regular_forms(self, word: Word) -> list[str]:
        forms = (self.stems or {}).get(word.upos, NO_CHANGES).regular_forms(word.lemma)
        return [
            form
            for form in forms
            if self.may_become(word, apply_edits(word.lemma, find_edits(word.lemma, form)))
        ]

    @cached_property
    def _invariant(self) -> frozenset[str]:
        return frozenset(self.invariant)

    def known_forms(self, word: Word) -> list[str]:
        if word.xpos != HIDDEN:
            return self.tables.get(tags_of(word), {}).get(fold(word.lemma), [])
        tables = self._tables_without_xpos.get((word.upos, word.feats), [])
        return list(dict.fromkeys(form for table in tables for form in table.get(fold(word.lemma), [])))

    @cached_property
    def _tables_without_xpos(self) -> dict[tuple[str, str], list[dict[str, list[str]]]]:
        tables = defaultdict(list)
        for tags, table in self.tables.items():
            upos, *_, feats = tags.split(" ")
            tables[upos, feats].append(table)
        return tables

    def fit_before(self, forms: Sequence[str], letter: str) -> list[str]:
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


def tags_of(word: Word) -> str:
    return f"{word.upos} {word.xpos} {word.feats}"

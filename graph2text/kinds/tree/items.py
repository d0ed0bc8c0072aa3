"""A tree, and the sentence that it should become, as arrays."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from graph2text.core.example import Graph
from graph2text.core.sentence import in_order, joins
from graph2text.graphs.trees import Tree, unordered
from graph2text.kinds.tree.lexicon import LETTERS, Lexicon, attributes
from graph2text.kinds.tree.lifting import find_lifts
from graph2text.text.edits import find_case, find_edits, fold

REACH = 16  # letters at a lemma's end that the speller reads, and edits that it may make
END = LETTERS.index("<end>")


def _empty(*shape: int, dtype: type = np.int32) -> np.ndarray:
    return field(default_factory=partial(np.zeros, shape, dtype))


def _column(array: str, column: int | slice) -> Any:
    return property(lambda item: getattr(item, array)[:, column])


@dataclass(frozen=True)
class TreeItem:
    """A *token* is a word of the sentence: one of the tree's, or a function word that the tree omits."""

    attributes: np.ndarray  # (words, columns)
    links: np.ndarray  # (words, 2) head and hint
    # Only training has the rest.
    order: np.ndarray = _empty(0, 2)  # (words, 2) place and lifts
    tokens: np.ndarray = _empty(0, 6)  # (tokens, 6) word, or minus a function word's id; case; join; outline
    spellings: np.ndarray = _empty(0, 2, REACH)  # (edited tokens, 2, REACH) letters and edits
    lemmas: np.ndarray = _empty(0, dtype=np.uint8)  # of the tokens, a line each in UTF-8
    feats: np.ndarray | None = None  # (words,) the true features, if training has hidden some

    heads, hints = _column("links", 0), _column("links", 1)
    places, lifts = _column("order", 0), _column("order", 1)
    token_words, cases, joins = _column("tokens", 0), _column("tokens", 1), _column("tokens", 2)
    outlines, edited = _column("tokens", slice(3, 6)), _column("tokens", 3)
    letters, edits = _column("spellings", 0), _column("spellings", 1)


def encode_tree(tree: Tree, lexicon: Lexicon) -> TreeItem:
    ids = np.zeros((len(tree.words), lexicon.columns), np.int32)
    for row, named in zip(ids, attributes(tree), strict=True):
        row[: len(named)] = [lexicon.attribute_ids.get(name, 0) for name in named[: len(row)]]
    return TreeItem(ids, np.array([tree.heads, [word.hint for word in tree.words]], np.int32).T)


def encode_lemma(lemma: str, lexicon: Lexicon) -> list[int]:
    """Its letters from the last backwards."""
    return _padded([lexicon.letter_ids.get(letter, 0) for letter in fold(lemma)[:-REACH:-1]])


def encode_spelling(lemma: str, form: str, lexicon: Lexicon) -> list[list[int]] | None:
    """The lemma's letters and the edits, unless there are none or the speller cannot make them."""
    edits = [lexicon.letter_ids.get(edit, 0) for edit in find_edits(lemma, form)]
    return [encode_lemma(lemma, lexicon), _padded(edits)] if 0 < len(edits) < REACH and all(edits) else None


def outline(form: str, edited: bool, lexicon: Lexicon) -> list[int]:
    """What spacing needs to know of a form."""
    return [edited, *(lexicon.letter_ids.get(fold(letter), 0) for letter in (form[:1], form[-1:]))]


def encode_sentence(graph: Graph, lexicon: Lexicon) -> TreeItem:
    tree, sources = unordered(graph)
    word_of = {source: word for word, source in enumerate(sources)}
    order = in_order(graph)
    tokens, spellings, lemmas = [], [], []
    for source, join in zip(order, joins([graph.nodes[i] for i in order]), strict=True):
        lemma, form = graph.nodes[source].label, graph.nodes[source].attributes["form"]
        if source in word_of:
            if spelling := encode_spelling(lemma, form, lexicon):
                spellings.append(spelling)
            tokens.append(
                (word_of[source], find_case(lemma, form), join, *outline(form, bool(spelling), lexicon))
            )
        elif function_word := lexicon.function_word_ids.get(fold(form)):
            tokens.append((-function_word, find_case(fold(form), form), join, *outline(form, False, lexicon)))
        else:
            continue
        lemmas.append(" ".join(lemma.split()))
    places = _places(tree, [word for word, *_ in tokens if word >= 0])
    lifts = find_lifts(tree.heads, places, [bool(word.hint) for word in tree.words])
    return replace(
        encode_tree(tree, lexicon),
        order=np.array([places, lifts], np.int32).T,
        tokens=np.array(tokens, np.int32).reshape(-1, 6),
        spellings=np.array(spellings, np.int32).reshape(-1, 2, REACH),
        lemmas=np.frombuffer("\n".join(lemmas).encode(), np.uint8),
    )


def _places(tree: Tree, spoken: list[int]) -> list[int]:
    """A word that the sentence lacks, such as the deep track's `_`, stands just before its head."""
    keys = {word: (place, 0) for place, word in enumerate(spoken)}
    for word, head in enumerate(tree.heads):
        keys.setdefault(word, (keys[head][0], keys[head][1] - 1) if head >= 0 else (0, -1))
    return np.argsort(sorted(keys, key=keys.__getitem__)).tolist()


def _padded(ids: list[int]) -> list[int]:
    return [*ids, END] + [0] * (REACH - 1 - len(ids))

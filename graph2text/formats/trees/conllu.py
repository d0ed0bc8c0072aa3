"""Dependency trees: treebanks in CoNLL-U, and the inputs of the surface-realisation shared task.

The task's files have the same ten columns, but their rows are shuffled and they swap two columns:

    treebank   ID  FORM   LEMMA      UPOS  XPOS  FEATS  HEAD  DEPREL  DEPS  MISC
    task       ID  LEMMA  FORM or _  UPOS  XPOS  FEATS  HEAD  DEPREL  _     _
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from conllu.models import Metadata, Token, TokenList

from graph2text.core.errors import UserError, option
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import View, spell, spelt
from graph2text.formats.files.lines import Lines
from graph2text.formats.trees.conll import COLUMNS, Block, Row, read_blocks

SIGN = re.compile(r"#\s*global\.columns|\d+([-.]\d+)?(\t[^\t]*){6}|(?=.* _)1( +\S+){5} +\d+( +\S+){3}\s*$")
NO_LEMMA = ("_", "@card@", "<unknown>")  # TreeTagger writes the last two
SAMPLE = 200  # sentences that tell the layout, if none has a sure sign
HINT = re.compile(r"lin=([-+]?[0-9]{1,9})")
LINK = re.compile(r"(original_id|id[0-9]+)=(.*)")  # the task's pointers into other files
DEEP_RELATION = re.compile(r"A[1-6](INV)?|AM|NAME|LIST")


def read(lines: Lines, path: str, shuffled: bool | None = None) -> Iterator[Example | UserError]:
    """`shuffled` says whether the layout is the task's. By default the content tells."""
    has_bare_trees = False  # in a file of real trees without relations, a chain may be real too
    for block, example in _read(lines, path, shuffled):
        if block and all(row.deprel == "_" for row in block.words) and len(block.words) > 2:
            has_bare_trees = has_bare_trees or not _has_dummy_heads(block)
            if not has_bare_trees:
                cause = (
                    "no word has a relation and the heads are dummies, so this sentence has not been parsed"
                )
                example = UserError(f"{cause}; run a dependency parser on it", path, block.words[0].line)
        yield example


def _has_dummy_heads(block: Block) -> bool:
    """Each is the word before, as Stanza writes when it has only tagged; or each word is a root."""
    return set(block.heads) == {-1} or block.heads == list(range(-1, len(block.heads) - 1))


def _read(
    lines: Lines, path: str, shuffled: bool | None
) -> Iterator[tuple[Block | None, Example | UserError]]:
    blocks, sample = read_blocks(lines, path), list[Block | UserError]()
    while shuffled is None and len(sample) < SAMPLE and (block := next(blocks, None)):
        sample.append(block)
        shuffled = _shows_shuffling(block) if isinstance(block, Block) else None
    if shuffled is None:
        shuffled = not _arcs_are_short([block for block in sample if isinstance(block, Block)])
    for count, block in enumerate(chain(sample, blocks), 1):
        if isinstance(block, UserError):
            yield None, block
        else:
            yield block, _example(block, shuffled, str(count), path)


def read_texts(
    lines: Lines, path: str, view: View = "text", shuffled: bool | None = None
) -> Iterator[list[str]]:
    for _, example in _read(lines, path, shuffled):
        if isinstance(example, UserError):
            raise example
        texts = example.texts if view == "text" else spelt(example.graph, view)
        if not texts:
            cause = "these rows seem shuffled, as in the shared task's input, so they give no sentence"
            raise example.error(
                f"{cause}; name the treebank, or add {option('format', 'treebank')} if this is one"
            )
        yield texts


def dumps(example: Example) -> str:
    """A sentence whose nodes are in order, as a block of CoNLL-U that lacks only its blank line."""
    graph = example.graph
    arcs = {edge.target: (edge.source + 1, edge.label) for edge in graph.edges}
    misc = ["_" if node.attributes.get("space_after", True) else "SpaceAfter=No" for node in graph.nodes]
    tokens = []
    for i, node in enumerate(graph.nodes):
        attributes = node.attributes
        if "token" in attributes:
            last = i + attributes["token_words"] - 1
            tokens.append(_token(id=f"{i + 1}-{last + 1}", form=attributes["token"], misc=misc[last]))
            misc[last] = "_"
        head, deprel = arcs.get(i, (0, attributes.get("relation", "root")))
        tags = {name: attributes.get(name, "_") for name in ("upos", "xpos", "feats")}
        word = {"id": i + 1, "form": attributes["form"], "lemma": node.label, "misc": misc[i]}
        tokens.append(_token(**word, **tags, head=head, deprel=deprel))
    comments = Metadata(sent_id=_cell(example.id), text=spell(graph))
    return TokenList(tokens, comments).serialize().removesuffix("\n")


def _token(**cells: object) -> Token:
    return Token({column: _cell(cells.get(column, "_")) for column in COLUMNS})


def _cell(value: object) -> str:
    return re.sub(r"[\t\r\n]", " ", str(value)) or "_"


def _shows_shuffling(block: Block) -> bool | None:
    """Whether one sentence is surely in the task's layout, or surely not. None if it has no sign."""
    features = {feature for row in block.words for feature in row.feats.split("|")}
    if any(map(LINK.fullmatch, features)):
        return True
    if any(row.lemma != "_" for row in block.words):  # the task gives forms only together with `original_id`
        return False
    if any(map(HINT.fullmatch, features)) or any(DEEP_RELATION.fullmatch(row.deprel) for row in block.words):
        return True
    if (
        block.tokens
        or "text" in block.comments
        or any((row.deps, row.misc) != ("_", "_") for row in block.words)
    ):
        return False
    return None


def _arcs_are_short(blocks: Sequence[Block]) -> bool:
    """Tell a bare treebank from a shuffled one, in which an arc spans (n + 1) / 3 of n words."""
    saved = variance = 0.0
    for block in blocks:
        n = len(block.heads)
        lengths = [abs(head - i) for i, head in enumerate(block.heads) if head >= 0]
        saved += len(lengths) * (n + 1) / 3 - sum(lengths)
        variance += len(lengths) * (n + 1) * (n - 2) / 18
    return saved > 4 * variance**0.5


def _example(block: Block, shuffled: bool, number: str, path: str) -> Example:
    nodes = [_node(row, shuffled) for row in block.words]
    for first, last, row in block.tokens:
        if last > first:
            nodes[first].attributes.update(token=row.form, token_words=last - first + 1)
        if "SpaceAfter=No" in row.misc.split("|"):
            nodes[last].attributes["space_after"] = False
    edges = [Edge(head, block.words[i].deprel, i) for i, head in enumerate(block.heads) if head >= 0]
    graph = Graph(nodes, edges, block.heads.index(-1), ordered=not shuffled)
    text = " ".join(block.comments.get("text", "").split()) or spell(graph)
    name = block.comments.get("sent_id", number)
    return Example(name, graph, [text] if text else [], {}, path, block.words[0].line)


def _node(row: Row, shuffled: bool) -> Node:
    form, lemma = (row.lemma, row.form) if shuffled else (row.form, row.lemma)
    attributes = dict(_tags(row.upos, row.xpos, row.feats))
    if row.head == "0" and row.deprel != "root":
        attributes["relation"] = row.deprel
    # In a treebank `_` may be the word itself. The deep track, which has no XPOS, uses it for no word.
    if form != "_" or not shuffled or (lemma == "_" and "position" in attributes and "xpos" in attributes):
        attributes["form"] = form
    if "SpaceAfter=No" in row.misc.split("|"):
        attributes["space_after"] = False
    return Node(form if lemma in NO_LEMMA else lemma, attributes)


@lru_cache(maxsize=2**14)
def _tags(upos: str, xpos: str, feats: str) -> dict[str, Any]:
    attributes: dict[str, Any] = {"upos": upos, "xpos": xpos}
    features = []
    for feature in feats.split("|"):
        if hint := HINT.fullmatch(feature):
            attributes["lin"] = int(hint[1])
        elif not (link := LINK.fullmatch(feature)):
            features.append(feature)
        elif link[1] == "original_id" and re.fullmatch("[1-9][0-9]{0,8}", link[2]):
            attributes["position"] = int(link[2]) - 1
    attributes["feats"] = "|".join(sorted(features, key=str.lower)) or "_"
    return {key: value for key, value in attributes.items() if value != "_"}

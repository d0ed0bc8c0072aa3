"""Dependency trees: treebanks in CoNLL-U, and the inputs of the surface-realisation shared task.

The task's files have the same ten columns, but their rows are shuffled and they swap two columns:

    treebank   ID  FORM   LEMMA      UPOS  XPOS  FEATS  HEAD  DEPREL  DEPS  MISC
    task       ID  LEMMA  FORM or _  UPOS  XPOS  FEATS  HEAD  DEPREL  _     _
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import View, spell, spelt
from graph2text.formats.conll import Block, Row, read_blocks
from graph2text.formats.lines import Lines

SAMPLE = 200  # sentences that tell the layout
HINT = re.compile(r"lin=([-+]?[0-9]{1,9})")
LINK = re.compile(r"(original_id|id[0-9]+)=(.*)")  # the task's pointers into other files
DEEP_RELATION = re.compile(r"A[1-6](INV)?|AM|NAME|LIST")


def read(lines: Lines, path: str, shuffled: bool | None = None) -> Iterator[Example | UserError]:
    """`shuffled` says whether the layout is the task's. By default the content tells."""
    blocks = read_blocks(lines, path)
    sample = list(itertools.islice(blocks, SAMPLE))
    if shuffled is None:
        shuffled = _is_task_layout([block for block in sample if isinstance(block, Block)])
    for count, block in enumerate(itertools.chain(sample, blocks), 1):
        yield block if isinstance(block, UserError) else _example(block, shuffled, str(count), path)


def read_texts(
    lines: Lines, path: str, view: View = "text", shuffled: bool | None = None
) -> Iterator[list[str]]:
    for example in read(lines, path, shuffled):
        if isinstance(example, UserError):
            raise example
        texts = example.texts if view == "text" else spelt(example.graph, view)
        if not texts:
            cause = "these rows seem shuffled, as in the shared task's input, so they give no sentence"
            raise example.error(f"{cause}; name the treebank, or add --format treebank if this is one")
        yield texts


def dumps(example: Example) -> str:
    """A sentence whose nodes are in order, as a block of CoNLL-U with its blank line."""
    graph = example.graph
    arcs = {edge.target: (edge.source + 1, edge.label) for edge in graph.edges}
    misc = ["_" if node.attributes.get("space_after", True) else "SpaceAfter=No" for node in graph.nodes]
    lines = [f"# sent_id = {_cell(example.id)}", f"# text = {spell(graph)}"]
    for i, node in enumerate(graph.nodes):
        said = node.attributes
        if "token" in said:
            last = i + said["token_words"] - 1
            lines.append("\t".join([f"{i + 1}-{last + 1}", _cell(said["token"]), *"_" * 7, misc[last]]))
            misc[last] = "_"
        tags = (said.get(name, "_") for name in ("upos", "xpos", "feats"))
        arc = arcs.get(i, (0, said.get("relation", "root")))
        lines.append("\t".join(map(_cell, (i + 1, said["form"], node.label, *tags, *arc, "_", misc[i]))))
    return "\n".join(lines) + "\n"


def _cell(value: object) -> str:
    return re.sub(r"[\t\r\n]", " ", str(value)) or "_"


def _is_task_layout(blocks: Sequence[Block]) -> bool:
    rows = [row for block in blocks for row in block.words]
    features = {feature for row in rows for feature in row.feats.split("|")}
    if any(map(LINK.fullmatch, features)):
        return True
    if any(row.lemma != "_" for row in rows):  # the task gives forms only together with `original_id`
        return False
    if any(map(HINT.fullmatch, features)) or any(DEEP_RELATION.fullmatch(row.deprel) for row in rows):
        return True
    extras = any(block.tokens or "text" in block.comments for block in blocks)
    extras = extras or any((row.deps, row.misc) != ("_", "_") for row in rows)
    return not extras and not _arcs_are_short(blocks)


def _arcs_are_short(blocks: Sequence[Block]) -> bool:
    """All that tells a bare treebank from a shuffled one, where an arc spans (n + 1) / 3 of n words."""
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
    said = dict(_tags(row.upos, row.xpos, row.feats))
    if row.head == "0" and row.deprel != "root":
        said["relation"] = row.deprel
    # In a treebank `_` may be the word itself. The deep track, which has no XPOS, uses it for no word.
    if form != "_" or not shuffled or (lemma == "_" and "position" in said and "xpos" in said):
        said["form"] = form
    if "SpaceAfter=No" in row.misc.split("|"):
        said["space_after"] = False
    return Node(form if lemma == "_" else lemma, said)


@lru_cache(maxsize=2**14)
def _tags(upos: str, xpos: str, feats: str) -> dict[str, Any]:
    said: dict[str, Any] = {"upos": upos, "xpos": xpos}
    features = []
    for feature in feats.split("|"):
        if hint := HINT.fullmatch(feature):
            said["lin"] = int(hint[1])
        elif not (link := LINK.fullmatch(feature)):
            features.append(feature)
        elif link[1] == "original_id" and re.fullmatch("[1-9][0-9]{0,8}", link[2]):
            said["position"] = int(link[2]) - 1
    said["feats"] = "|".join(sorted(features, key=str.lower)) or "_"
    return {key: value for key, value in said.items() if value != "_"}

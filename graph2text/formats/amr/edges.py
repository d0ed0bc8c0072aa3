"""The edge lists of HetGT, DCGCN and Beck et al. 2018, which are Levi graphs already.

sleep :ARG0 cat <tab> (0,1,d) (1,0,r) (1,2,d) (2,1,r) (0,0,s) (1,1,s) (2,2,s)
"""

import re
from collections.abc import Iterator

from graph2text.core.errors import UserError, option
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats.files.lines import Lines, Spooled, without_trailing_blanks

EDGE = re.compile(r"\(\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*,\s*([^\s(),]+)\s*\)")
SIGN = re.compile(rf"([^\t]*\t\s*)?{EDGE.pattern}\s*(\(|$)")
TYPES = {"d": "default", "r": "reverse", "s": "self", "f": "forward", "b": "backward", "g": "global"}


def read(
    lines: Lines, path: str, edge_lines: Lines | None = None, edge_path: str = ""
) -> Iterator[Example | UserError]:
    """The edges follow a tab, unless they have lines of their own."""
    rows = Spooled(without_trailing_blanks(lines))
    if edge_lines is None:
        pairs = (line.rstrip().partition("\t")[::2] for _, line in rows)
    else:
        others = Spooled(without_trailing_blanks(edge_lines))
        if others.count != rows.count:
            cause = (
                f"this has {others.count} lines but {path} has {rows.count}; they must match line for line"
            )
            raise UserError(cause, edge_path)
        pairs = ((line, other) for (_, line), (_, other) in zip(rows, others, strict=True))
    for number, (labels, links) in enumerate(pairs, 1):
        nodes, found = [Node(label) for label in labels.split(" ") if label], EDGE.findall(links)
        edges = [Edge(int(source), "", int(target), TYPES.get(kind, kind)) for source, target, kind in found]
        last = max((max(edge.source, edge.target) for edge in edges), default=0)
        if not nodes or (not edges and len(nodes) > 1 and not links.strip()):
            cause = "expected node labels and then their edges: after a tab, or in a file named by"
            yield UserError(
                f"{cause} {option('edges')}, {option('train_edges')} or {option('dev_edges')}", path, number
            )
        elif stray := EDGE.sub(" ", links).split():
            yield UserError(
                f"`{stray[0]}` is no edge; expected one such as (0,1,d)", edge_path or path, number
            )
        elif kinds := {"full", "connected"} & {edge.type for edge in edges}:
            yield UserError(
                f"`{min(kinds)}` names a subgraph, and cannot be an edge's type", edge_path or path, number
            )
        elif last >= len(nodes):
            cause = f"there is no node {last}; this graph's are numbered from 0 to {len(nodes) - 1}"
            yield UserError(cause, edge_path or path, number)
        else:
            yield Example(
                str(number),
                Graph(nodes, list(dict.fromkeys(edges)), levi=True),
                [],
                {},
                path,
                number,
                "edges",
            )

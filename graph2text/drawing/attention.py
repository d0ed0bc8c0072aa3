"""One item's attention as a page, which draws the weights on the graph."""

import base64
import zlib
from typing import Any

import numpy as np

from graph2text.core.example import Example
from graph2text.drawing import pages
from graph2text.drawing.graphs import draw_subgraph
from graph2text.kinds.interface import Insight

MAX_WEIGHTS = 10**8  # the most attention weights on a page


def render(example: Example, insight: Insight) -> str:
    views = [("encoder", name, weights) for name, weights in insight.encoder.items()]
    if insight.decoder is not None:
        views.insert(0, ("decoder", "decoder", insight.decoder))
    if insight.pointer is not None:
        views.insert(0, ("pointer", "pointer", insight.pointer[None, None]))
    if sum(weights.size for *_, weights in views) > MAX_WEIGHTS:
        raise example.error("this graph has too many weights for a page; write them to a .npz file")
    data = {
        "nodes": insight.nodes,
        "steps": insight.steps,
        "picked": insight.picked,
        "families": insight.families,
        "views": [_view(*view) for view in views],
    }
    drawing = draw_subgraph(insight.nodes, insight.edges, insight.edges).element()
    return pages.render(
        __package__, "attention", example=example, text=insight.text, drawing=drawing, data=data
    )


def _view(part: str, name: str, weights: np.ndarray) -> dict[str, Any]:
    """The weights (layers, heads, rows, nodes) are stored as ten-thousandths."""
    packed = zlib.compress((weights * 10_000).round().astype("<u2").tobytes())
    return {"part": part, "name": name, "shape": weights.shape, "weights": base64.b64encode(packed).decode()}

"""The Transformer decoder (Vaswani et al. 2017), pre-norm, for whole texts or one step at a time."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from graph2text.nn.cache import Cache
from graph2text.nn.layers import Dropout, Linear, downcast, full_precision, upcast
from graph2text.nn.layout import Layout


class Attention(nn.Module):
    """Multi-head attention, equations 1 to 3, with its residual connection left to the caller.

    T5's has no biases, and does not divide by sqrt(head).
    """

    seen: list[Tensor] | None = None  # while it is watched, the weights of each call

    def __init__(self, width: int, heads: int, head: int, t5: bool = False) -> None:
        super().__init__()
        self.heads, self.scale = heads, 1 if t5 else head**-0.5
        self.query = Linear(width, heads * head, bias=not t5)
        self.key_value = Linear(width, 2 * heads * head, bias=not t5)
        self.output = Linear(heads * head, width, bias=not t5)

    def attend(self, query: Tensor, key_value: Tensor, mask: Tensor | None, causal: bool = False) -> Tensor:
        """Projected (batch, length, width) over (batch, keys, 2 * width).

        `mask` (batch, heads, length, keys) is added to the scores, or else says which keys are real.
        """
        q, k, v = self._heads(query, key_value)
        attend = partial(nn.functional.scaled_dot_product_attention, is_causal=causal, scale=self.scale)
        with full_precision():
            z = attend(q, k, v, mask)
            if self.seen is not None:  # see watching.py
                one_hot = torch.eye(k.shape[2], dtype=v.dtype, device=v.device).repeat(*k.shape[:2], 1, 1)
                self.seen.append(attend(q, k, one_hot, mask))
        return z.transpose(1, 2).flatten(2)

    def _heads(self, query: Tensor, key_value: Tensor) -> list[Tensor]:
        parts = query, *key_value.chunk(2, -1)
        return [upcast(x).unflatten(-1, (self.heads, -1)).transpose(1, 2) for x in parts]


class DecoderLayer(nn.Module):
    def __init__(
        self,
        norm: Callable[[], nn.Module],
        attention: Callable[[], Attention],
        feed_forward: Callable[[], nn.Module],
        dropout: float,
    ) -> None:
        super().__init__()
        self.text_norm, self.text = norm(), attention()
        self.graph_norm, self.graph = norm(), attention()
        self.dropout = Dropout(dropout)
        self.feed_forward = feed_forward()

    def forward(
        self,
        x: Tensor,
        layout: Layout,
        cache: Cache,
        mask: Tensor,
        stepping: bool,
        bias: Tensor | None = None,
    ) -> Tensor:
        """`layout` groups the rows of x by graph: a text's tokens or, if `stepping`, each beam's newest.

        `mask` marks the nodes that are no padding. A `bias` on the text's scores must itself hide the future
        and, if `stepping`, the other beams.
        """
        normed = downcast(self.text_norm(x))
        query, key_value = layout.pad(self.text.query(normed)), layout.pad(self.text.key_value(normed))
        key_value = cache.extend(key_value) if stepping else key_value
        z = layout.pack(self.text.attend(query, key_value, bias, causal=bias is None))
        x = x + self.dropout(self.text.output(z))

        query = layout.pad(self.graph.query(self.graph_norm(x)))
        z = layout.pack(self.graph.attend(query, cache.nodes, mask[:, None, None]))
        return self.feed_forward(x + self.dropout(self.graph.output(z)))

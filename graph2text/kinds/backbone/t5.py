"""The parts of T5 (Raffel et al. 2020) and Flan-T5, on packed rows, and our names for their weights."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.nn.decoder import Attention, DecoderLayer
from graph2text.nn.layers import Dropout, downcast
from graph2text.nn.layout import Layout
from graph2text.nn.packed import PackedLinear
from graph2text.settings import T5Shape

BLOCK = 512  # places whose attention is computed at a time


class Normalize(torch.autograd.Function):
    """y = x / sqrt(mean(x^2) + epsilon), in a third of the passes over x that autograd would make."""

    @staticmethod
    def forward(context: Any, x: Tensor, epsilon: float) -> Tensor:
        factor = x.norm(dim=-1, keepdim=True).square_().div_(x.shape[-1]).add_(epsilon).rsqrt_()
        y = x * factor
        context.save_for_backward(y, factor)
        return y

    @staticmethod
    def backward(context: Any, of_y: Tensor) -> tuple[Tensor, None]:
        y, factor = context.saved_tensors
        along = (of_y * y).mean(dim=-1, keepdim=True)
        return of_y.addcmul(y, along, value=-1).mul_(factor), None


class RMSNorm(nn.Module):
    """Root-mean-square normalisation. Torch has a fast kernel for it only on a GPU."""

    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.weight, self.epsilon = nn.Parameter(torch.ones(width)), epsilon

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu:
            return nn.functional.rms_norm(x, self.weight.shape, self.weight, self.epsilon)
        return Normalize.apply(x, self.epsilon) * self.weight


class PositionBias(nn.Module):
    """A head's score for a distance. Short distances have a bucket each, and long ones share by logarithm."""

    def __init__(self, shape: T5Shape, causal: bool) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape.buckets, shape.heads))
        self.causal, self.max_distance = causal, shape.max_distance

    def forward(self, length: int, first: int = 0) -> Tensor:
        """(1, heads, length - first, length): of the places from `first` on, for every place."""
        ahead = torch.arange(1 - length, length - first, device=self.weight.device)
        count = len(self.weight) // (1 if self.causal else 2)
        exact, distance = count // 2, ahead.abs()
        far = (distance.clamp(min=1) / exact).log() / math.log(self.max_distance / exact) * (count - exact)
        bucket = torch.where(distance < exact, distance, (exact + far.long()).clamp(max=count - 1))
        bias = nn.functional.embedding(bucket if self.causal else bucket + count * (ahead > 0), self.weight)
        by_distance = bias.T.masked_fill(ahead > 0, -torch.inf) if self.causal else bias.T
        return by_distance[None].unfold(2, length, 1).flip(2).contiguous()


class T5FeedForward(nn.Module):
    """x + W2 ReLU(W1 norm(x)), or Flan-T5's x + W2 (GELU(W0 norm(x)) * W1 norm(x))."""

    def __init__(self, shape: T5Shape, dropout: float) -> None:
        super().__init__()
        self.norm = RMSNorm(shape.width, shape.epsilon)
        self.gate = nn.Linear(shape.width, shape.feed_forward, bias=False) if shape.gated else None
        self.inner = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.outer = nn.Linear(shape.feed_forward, shape.width, bias=False)
        self.dropout = Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        normed = downcast(self.norm(x))
        h = self.inner(normed)
        return x + self.dropout(self.outer(self._gated(h, self.gate(normed)) if self.gate else h.relu_()))

    def _gated(self, h: Tensor, gate: Tensor) -> Tensor:
        if not isinstance(self.gate, PackedLinear):
            return h * nn.functional.gelu(gate, approximate="tanh")
        from graph2text.kernels.sublayers import gate_by_gelu

        gate_by_gelu(h.numpy(), gate.numpy())  # torch's last digits depend on where in the batch a row lies
        return h


class EncoderLayer(nn.Module):
    def __init__(self, shape: T5Shape, dropout: float) -> None:
        super().__init__()
        self.text_norm = RMSNorm(shape.width, shape.epsilon)
        self.text = Attention(shape.width, shape.heads, shape.head, t5=True)
        self.dropout = Dropout(dropout)
        self.feed_forward = T5FeedForward(shape, dropout)

    def forward(self, x: Tensor, layout: Layout, bias: Callable[[slice, slice, slice], Tensor]) -> Tensor:
        """`bias` gives what to add to the scores of some items, rows and keys: (items, heads, rows, keys).

        Attention takes a block of rows at a time, as several whole such tensors could fill the memory.
        """
        normed = downcast(self.text_norm(x))
        query, key_value = layout.pad(self.text.query(normed)), layout.pad(self.text.key_value(normed))

        def attend(items: slice, length: int) -> Tensor:
            keys, parts = slice(length), []
            for start in range(0, length, BLOCK):
                rows = slice(start, min(start + BLOCK, length))
                parts.append(
                    self.text.attend(query[items, rows], key_value[items, keys], bias(items, rows, keys))
                )
            return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]

        z = layout.pack_groups([attend(*group) for group in layout.groups])
        return self.feed_forward(x + self.dropout(self.text.output(z)))


def empty_embedding(shape: T5Shape) -> nn.Embedding:
    """Return an embedding with no weights. Random ones on the meta device take seconds to make."""
    return nn.Embedding.from_pretrained(torch.empty(shape.vocabulary, shape.width), freeze=False)


def decoder_layer(shape: T5Shape, dropout: float) -> DecoderLayer:
    return DecoderLayer(
        partial(RMSNorm, shape.width, shape.epsilon),
        partial(Attention, shape.width, shape.heads, shape.head, t5=True),
        partial(T5FeedForward, shape, dropout),
        dropout,
    )


def rename(theirs: Mapping[str, Tensor], shape: T5Shape) -> dict[str, Tensor]:
    """From the names in transformers to those in GraphT5."""
    ours = {"embedding": theirs["shared.weight"]} | (
        {} if shape.tied else {"output": theirs["lm_head.weight"]}
    )
    matrices = {"outer": "wo"} | ({"gate": "wi_0", "inner": "wi_1"} if shape.gated else {"inner": "wi"})
    attentions = ("text", "SelfAttention"), ("graph", "EncDecAttention")
    for stack, depth, count in (("encoder", shape.encoder_layers, 1), ("decoder", shape.decoder_layers, 2)):
        ours[f"{stack}_norm"] = theirs[f"{stack}.final_layer_norm.weight"]
        ours[f"{stack}_bias"] = theirs[
            f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        ]
        for i in range(depth):
            new, old = f"{stack}.{i}", f"{stack}.block.{i}.layer"
            for j, (name, their_name) in enumerate(attentions[:count]):
                q, k, v, o = (theirs[f"{old}.{j}.{their_name}.{letter}.weight"] for letter in "qkvo")
                parts = {".query": q, ".key_value": torch.cat([k, v]), ".output": o}
                parts["_norm"] = theirs[f"{old}.{j}.layer_norm.weight"]
                ours |= {f"{new}.{name}{part}": weight for part, weight in parts.items()}
            ours[f"{new}.feed_forward.norm"] = theirs[f"{old}.{count}.layer_norm.weight"]
            for name, their_name in matrices.items():
                ours[f"{new}.feed_forward.{name}"] = theirs[
                    f"{old}.{count}.DenseReluDense.{their_name}.weight"
                ]
    return {f"{name}.weight": weight for name, weight in ours.items()}

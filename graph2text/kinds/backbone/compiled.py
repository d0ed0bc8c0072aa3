"""T5's decoder, a step at a time, on the compiled kernels. `GraphT5.step` is the same in torch.

Keys and values lie in pools of slots, and each beam has a table of the slots that it reads. Beams share
their graph's slots and those of a common beginning, so choosing the next beams copies only the tables.
No sum runs over padding, so a text does not depend on the others in its batch.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from graph2text.kernels.sublayers import attention, gate_by_gelu, log_softmax, rms_norm
from graph2text.kinds.sequence.items import Item
from graph2text.nn.layout import Layout

if TYPE_CHECKING:
    from graph2text.kinds.backbone.network import GraphT5


class CompiledDecoder:
    """A scorer for the search. The network's linear layers must be packed."""

    def __init__(self, network: "GraphT5", items: Sequence[Item]) -> None:
        self.network, self.attend = network, attention(network.shape.head)
        self.layers: list[Any] = list(network.decoder)
        batch = network.collate(items)
        layout = Layout(batch.graph.batch_num_nodes(), network.device, apart=True)
        nodes = network.read_nodes(batch, layout).numpy()
        # Each layer's pools are (slots, 2 * width).
        self.of_graphs = [layer.graph.key_value.multiply(nodes) for layer in self.layers]
        self.of_texts = [pool[:0] for pool in self.of_graphs]
        sizes = np.array([len(item.nodes) for item in items])[:, None]
        places = np.arange(sizes.max())
        starts = sizes.cumsum(axis=0) - sizes
        self.graph_slots = np.where(places < sizes, starts + places, -1)  # (rows, nodes)
        self.text_slots = np.zeros((len(items), 0), np.int64)  # (rows, length)

    def step(self, previous: Tensor) -> Tensor:
        network, newest = self.network, self._take_slots()
        length = self.text_slots.shape[1]
        bias = network.decoder_bias(length, length - 1)[0, :, 0].T.contiguous().numpy()
        no_bias = np.zeros((self.graph_slots.shape[1], network.shape.heads), np.float32)
        x = network.embed(previous.flatten()).numpy()
        for i, layer in enumerate(self.layers):
            normed = _normed(x, layer.text_norm)
            self.of_texts[i][newest] = layer.text.key_value.multiply(normed)
            z = self.attend(layer.text.query.multiply(normed), self.of_texts[i], self.text_slots, bias)
            x += layer.text.output.multiply(z)

            query = layer.graph.query.multiply(_normed(x, layer.graph_norm))
            x += layer.graph.output.multiply(self.attend(query, self.of_graphs[i], self.graph_slots, no_bias))

            x += _feed_forward(x, layer.feed_forward)
            if network.text_adapters:
                x = network.text_adapters[i](torch.from_numpy(x)).numpy()
        logits = network.logits(torch.from_numpy(_normed(x, network.decoder_norm)))
        log_softmax(logits.numpy())
        return logits.unflatten(0, previous.shape)

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.graph_slots, self.text_slots = self.graph_slots[rows.numpy()], self.text_slots[rows.numpy()]

    def _take_slots(self) -> np.ndarray:
        """Give each beam a slot that none reads any longer, or else a new one."""
        rows, room = len(self.text_slots), len(self.of_texts[0])
        free = np.ones(room + rows, bool)
        free[self.text_slots] = False
        newest = np.flatnonzero(free)[:rows]
        if newest[-1] >= room:
            for i, pool in enumerate(self.of_texts):
                self.of_texts[i] = np.empty((2 * (room + rows), pool.shape[1]), np.float32)
                self.of_texts[i][:room] = pool
        self.text_slots = np.column_stack([self.text_slots, newest])
        return newest


def _normed(x: np.ndarray, norm: Any) -> np.ndarray:
    return rms_norm(x, norm.weight.detach().numpy(), norm.epsilon)


def _feed_forward(x: np.ndarray, block: Any) -> np.ndarray:
    normed = _normed(x, block.norm)
    h = block.inner.multiply(normed)
    if block.gate:
        gate_by_gelu(h, block.gate.multiply(normed))
    else:
        np.maximum(h, 0, out=h)
    return block.outer.multiply(h)

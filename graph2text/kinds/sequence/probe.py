"""Inside a model that writes piece by piece: its nodes' states, and its encoder's and decoder's attention."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from graph2text.core.example import Example
from graph2text.corpus.vocabulary import END, FIRST_SLOT
from graph2text.kinds.interface import Insight, Probe
from graph2text.kinds.sequence.generation import SequenceGenerator
from graph2text.kinds.sequence.graph2seq import Graph2Seq
from graph2text.kinds.sequence.pieces import PieceCodec
from graph2text.nn.decoder import Attention
from graph2text.nn.layout import Layout
from graph2text.nn.states import pool
from graph2text.nn.watching import watching_heads, watching_subgraphs
from graph2text.settings import DecodeOptions

PRETRAINED = "backbone"  # what a pretrained encoder's own attention is listed as, beside the subgraphs


class SequenceProbe(Probe):
    def __init__(self, codec: PieceCodec, model: Graph2Seq) -> None:
        self.codec, self.model = codec, model

    def node_states(self, examples: Sequence[Example]) -> list[Tensor]:
        batch = self.model.collate([self.codec.encode(example) for example in examples])
        layout = Layout(batch.graph.batch_num_nodes(), self.model.device)
        parts = zip(
            self.model.read_nodes(batch, layout).split(layout.lengths.tolist()), examples, strict=True
        )
        return [pool(x, self.codec.owners(example, self.model.linear), example.graph) for x, example in parts]

    @torch.inference_mode()
    def look_inside(self, example: Example, options: DecodeOptions) -> Insight:
        codec, model = self.codec, self.model
        (output,) = SequenceGenerator(codec, [model]).generate([example], options)
        item = replace(codec.encode(example), target=np.array([*output.pieces, END]))
        batch = model.collate([item])
        own = [part for part in model.get_submodule("encoder").modules() if isinstance(part, Attention)]
        with watching_subgraphs(model) as seen, watching_heads(own) as layers:
            decoder = model.attention_by_head(batch)[:, 0]
        if layers:  # each attends a block of rows at a time
            seen[PRETRAINED] = [torch.cat(blocks, dim=2)[0] for blocks in layers]
        fillers = dict(enumerate(item.fillers, FIRST_SLOT))
        nodes, steps = (
            [fillers.get(i, codec.vocabulary.pieces[i]) for i in ids.tolist()]
            for ids in (batch.pieces, batch.target)
        )
        sources, targets = batch.graph.edges(etype="default")
        return Insight(
            text=output.text,
            nodes=nodes,
            edges=sorted(set(zip(sources.tolist(), targets.tolist(), strict=True))),
            encoder={name: torch.stack(layers).float().cpu().numpy() for name, layers in seen.items()},
            steps=steps,
            decoder=decoder.float().cpu().numpy(),
        )

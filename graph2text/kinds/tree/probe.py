"""Inside a tree model: its words' states, its encoder's attention, and where its pointer points."""

from collections.abc import Sequence

import torch
from torch import Tensor

from graph2text.core.example import Example
from graph2text.graphs.origins import NO_NODE
from graph2text.graphs.trees import Tree, unordered
from graph2text.kinds.interface import Insight, Probe
from graph2text.kinds.tree.batch import Families
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.encoded import Encoded
from graph2text.kinds.tree.generation import Pipeline, SearchOptions
from graph2text.kinds.tree.network import Realizer
from graph2text.kinds.tree.ordering import find_orders
from graph2text.nn.states import pool
from graph2text.nn.watching import watching_subgraphs
from graph2text.settings import DecodeOptions


class TreeProbe(Probe):
    def __init__(self, codec: TreeCodec, model: Realizer) -> None:
        self.model, self.pipeline = model, Pipeline([model], codec)

    def node_states(self, examples: Sequence[Example]) -> list[Tensor]:
        forest, owners = [], []
        for tree, nodes in (unordered(example.graph) for example in examples):
            completed = self.pipeline.language.complete(tree)
            forest.append(completed.read)
            owners.append([nodes[source] if source >= 0 else NO_NODE for source in completed.sources])
        ((_, _, g),) = Encoded([self.model], self.pipeline.lexicon, self._as_read(forest)).states
        parts = zip(g.split([len(tree.words) for tree in forest]), owners, examples, strict=True)
        return [pool(states, nodes, example.graph) for states, nodes, example in parts]

    @torch.no_grad()
    def _as_read(self, forest: Sequence[Tree]) -> Sequence[Tree]:
        """With the tags that decoding gives them, whether or not the model is now being trained."""
        training = self.model.training
        self.model.eval()
        forest = self.pipeline.encode(forest).forest
        self.model.train(training)
        return forest

    @torch.inference_mode()
    def look_inside(self, example: Example, options: DecodeOptions) -> Insight:
        """The steps are those of the best order, before any language model has a say."""
        model, pipeline = self.model, self.pipeline
        tree, read, *_ = pipeline.language.complete(unordered(example.graph)[0])
        search_options = SearchOptions(options.beam or 1, lifting=bool(options.lifting))
        ((output,),) = pipeline.realize([example.graph], search_options, 1)
        forest = self._as_read([read])
        with watching_subgraphs(model.encoder) as seen:
            encoded = Encoded([model], pipeline.lexicon, forest)
        ((_, _, g),), (search,) = encoded.states, pipeline.searches(encoded, search_options)
        ((best, *_),) = find_orders([(model.pointer, g)], encoded.trees, [search])
        picked = next(each.state.picked for each in search.hypotheses if each.score == best.score)
        families = Families(encoded.trees, [picked])
        scores, _ = model.pointer(g, families)  # (steps, members)
        pointer = g.new_zeros(len(picked), len(g)).index_add_(1, families.word, scores.softmax(dim=-1))
        return Insight(
            text=output.text,
            nodes=[f"{word.lemma} :{word.relation}" for word in tree.words],
            edges=[(head, i) for i, head in enumerate(tree.heads) if head >= 0],
            encoder={name: torch.stack(layers).cpu().numpy() for name, layers in seen.items()},
            steps=[tree.words[member.word].lemma for member in picked],
            pointer=pointer.cpu().numpy(),
            picked=[member.word for member in picked],
            families=[member.family for member in picked],
        )

"""From prepared items to texts, in the items' order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from graph2text.corpus.batch import collate, fill_batches
from graph2text.corpus.codec import Codec, Item
from graph2text.corpus.vocabulary import END, FIRST_SLOT, Vocabulary
from graph2text.decoding.beam import Scorer, beam_search
from graph2text.decoding.loops import LoopBreaker
from graph2text.example import Graph
from graph2text.graphs.anonymize import SLOTS
from graph2text.models.graph2seq import Graph2Seq
from graph2text.sentence import spell

BATCH_NODES = 4000  # bounds attention's memory, whatever the batch size


class Output(NamedTuple):
    text: str
    score: float
    truncated: bool  # the text reached its length limit
    sentence: Graph | None = None  # the text's words, if the input was a dependency tree


class ModelScorer:
    """A network with its cache. It never starts with END, nor writes a symbol or a slot with no filler."""

    def __init__(self, model: Graph2Seq, vocabulary: Vocabulary, items: Sequence[Item]) -> None:
        self.model = model
        self.state = model.encode(collate(items, model.linear, model.device))
        self.banned = torch.zeros(len(items), 1, len(vocabulary), dtype=torch.bool, device=model.device)
        self.banned.index_fill_(2, torch.tensor(vocabulary.unwritable, device=model.device), True)
        for row, item in zip(self.banned, items, strict=True):
            row[:, FIRST_SLOT + len(item.fillers) : FIRST_SLOT + len(SLOTS)] = True

    def step(self, previous: Tensor) -> Tensor:
        self.banned[:, :, END] = self.state.position == 0
        return self.model.step(previous, self.state).masked_fill_(self.banned, -torch.inf)

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.state.select(items, rows)
        self.banned = self.banned[items]


def length_limit(item: Item) -> int:
    """Stops a model that repeats itself for ever. It depends on the graph alone, never on the batch."""
    return 3 * len(item.nodes) + 30


@torch.inference_mode()
def generate(
    model: Graph2Seq,
    codec: Codec,
    items: Sequence[Item],
    beam: int,
    length_penalty: float,
    batch_size: int = 64,
    break_loops: bool = False,
    advance: Callable[[int], None] = lambda count: None,
) -> list[Output]:
    """Decode in batches of like size, telling `advance` how many items each one finished."""
    model.eval()
    sizes = [len(item.nodes) for item in items]
    order = sorted(range(len(items)), key=sizes.__getitem__)
    outputs = {}
    for indices in fill_batches(order, sizes, BATCH_NODES, batch_size):
        batch = [items[i] for i in indices]
        limits = torch.tensor([length_limit(item) for item in batch], device=model.device)
        scorer: Scorer = ModelScorer(model, codec.vocabulary, batch)
        if break_loops:
            scorer = LoopBreaker(scorer, len(batch), model.device)
        found = beam_search(scorer, limits, beam, length_penalty)
        for i, item, (pieces, score) in zip(indices, batch, found, strict=True):
            text = codec.decode(pieces, item)
            words = codec.lexicon.spacing.unmark(text) if codec.lexicon else None
            outputs[i] = Output(
                spell(words) if words else text, score, len(pieces) == length_limit(item), words
            )
        advance(len(batch))
    return [outputs[i] for i in range(len(items))]

"""Which nodes a sequence model attends to as it writes each word of a text."""

from collections.abc import Iterator

import regex
import torch

from graph2text.core.example import Example
from graph2text.core.sentence import UNSPACED
from graph2text.corpus.vocabulary import FIRST_SLOT
from graph2text.kinds.interface import AttentionMap, Output
from graph2text.kinds.sequence.graph2seq import Graph2Seq
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import PieceCodec
from graph2text.text.spacing import mark

ONE_WORD = regex.compile(rf"(?:(?!{UNSPACED.pattern})\w){{2}}")  # two characters with no break between them


@torch.inference_mode()
def attend(model: Graph2Seq, codec: PieceCodec, example: Example, output: Output) -> AttentionMap:
    """A word's weights are the mean over its pieces, and over the decoder's layers and heads."""
    item = codec.encode(example, mark(output.sentence) if output.sentence else output.text)
    batch = model.collate([item])
    weights = model.eval().attention(batch).float()
    fillers = dict(enumerate(item.fillers, FIRST_SLOT))
    nodes = [fillers.get(i, codec.vocabulary.pieces[i]) for i in batch.pieces.tolist()]
    words = list(_words(codec, item))
    return AttentionMap(
        [word for word, _ in words], nodes, [weights[rows].mean(0).tolist() for _, rows in words]
    )


def _words(codec: PieceCodec, item: Item) -> Iterator[tuple[str, list[int]]]:
    """Each word, with the places of its pieces. One that adds no character, such as `<cap>`, is in none."""
    ids = item.target[:-1].tolist()
    text, start, end = codec.decode(ids, item), 0, 0
    places: list[int] = []
    for place in range(len(ids)):
        reach = len(codec.decode(ids[: place + 1], item).rstrip("\ufffd "))  # less a character's first bytes
        if reach <= end:
            continue
        if places and not ONE_WORD.fullmatch(text[end - 1 : end + 1]):
            yield text[start:end].strip(), places
            start, places = end, []
        places.append(place)
        end = reach
    if places:
        yield text[start:].strip(), places

"""An entailment model as a checker: it judges each triple, points to its place, and marks the words."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from graph2text.checking.checker.deberta import Deberta, DebertaShape
from graph2text.checking.checker.encoding import ROLES, EncodedPassage
from graph2text.checking.passages import MARKS
from graph2text.nn.layout import Layout
from graph2text.nn.packed import Int16Linear

POINTER_WIDTH = 64
ENTAILMENT = ("entailment", "neutral", "contradiction")  # the backbone's names for `STATUSES`

CheckerLayer = TypeVar("CheckerLayer", bound=nn.Module)


class PassageBatch(NamedTuple):
    layout: Layout  # of the pieces
    triples: Layout
    texts: Layout  # of the pieces of the texts
    pieces: Tensor  # (rows,), as are the next three
    roles: Tensor
    segments: Tensor
    positions: Tensor
    triple_rows: Tensor  # (triples,) each one's `[CLS]`
    text_rows: Tensor  # (pieces of texts,)

    @classmethod
    def of(cls, passages: Sequence[EncodedPassage], device: torch.device) -> "PassageBatch":
        pieces, roles, segments, positions = map(np.concatenate, zip(*(p[:4] for p in passages), strict=True))
        in_text = np.concatenate([np.arange(len(p.pieces)) < len(p.spans) for p in passages])
        arrays = pieces, roles, segments, positions, np.flatnonzero(positions == 0), np.flatnonzero(in_text)
        return cls(
            Layout(torch.tensor([len(passage.pieces) for passage in passages]), device),
            Layout(torch.tensor([int(passage.segments[-1]) for passage in passages]), device),
            Layout(torch.tensor([len(passage.spans) for passage in passages]), device),
            *(torch.from_numpy(array).to(device) for array in arrays),
        )


class CheckerLogits(NamedTuple):
    statuses: Tensor  # (triples, statuses)
    places: Tensor  # (triples, longest text) over the pieces of each triple's own text
    marks: Tensor  # (pieces of texts, marks)


class UpdatedLinear(nn.Module):
    """A frozen layer whose matrix W acts as W + BA (Hu et al. 2022)."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.a = nn.Parameter(torch.randn(rank, layer.in_features) * (3 * layer.in_features) ** -0.5)
        self.b = nn.Parameter(torch.zeros(layer.out_features, rank))
        self.in_int16: Int16Linear | None = None

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm((self.in_int16 or self.layer)(x), x @ self.a.T, self.b.T)

    def merged(self) -> nn.Linear:
        self.layer.weight.data = torch.addmm(self.layer.weight, self.b, self.a).detach()
        return self.layer


class CheckerNetwork(nn.Module):
    """The text is read once for all its triples. A triple sees itself and the text, and the text sees all.

    The backbone stays frozen. What is trained is a low-rank update of each matrix, the roles and two heads.
    """

    def __init__(self, shape: DebertaShape, backbone: Mapping[str, Tensor], rank: int) -> None:
        super().__init__()
        width, order = shape.hidden_size, [shape.label2id[name] for name in ENTAILMENT]
        self.encoder = Deberta(shape, backbone)
        self.status = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(order)))
        self.status.load_state_dict(
            {f"0.{part}": backbone[f"pooler.dense.{part}"] for part in ("weight", "bias")}
            | {f"2.{part}": backbone[f"classifier.{part}"][order] for part in ("weight", "bias")}
        )
        self.requires_grad_(False)
        replace_layers(self, nn.Linear, lambda layer: UpdatedLinear(layer, rank))
        self.roles = nn.Parameter(torch.zeros(ROLES, width))
        self.mark = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(MARKS)))
        self.place_query, self.place_key = nn.Linear(width, POINTER_WIDTH), nn.Linear(width, POINTER_WIDTH)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def train_in_int16(self) -> None:
        """Multiply by the encoder's frozen weights in 16-bit integers, which is faster on an x86 CPU."""
        for updated in self.encoder.modules():
            if isinstance(updated, UpdatedLinear):
                updated.in_int16 = Int16Linear(updated.layer.weight, updated.layer.bias)

    def merge(self) -> None:
        """Add the updates into their matrices. The network can then be neither trained nor saved."""
        replace_layers(self, UpdatedLinear, UpdatedLinear.merged)
        self.requires_grad_(False)

    def forward(self, batch: PassageBatch) -> CheckerLogits:
        segments = batch.layout.pad(batch.segments)
        query, key = segments[:, :, None], segments[:, None]
        visible = ((query == key) | (query == 0) | (key == 0)) & batch.layout.mask[:, None]
        roles = nn.functional.embedding(batch.roles, self.roles)
        x = self.encoder(batch.pieces, roles, batch.positions, visible, batch.layout)

        triples, texts = x[batch.triple_rows], x[batch.text_rows]
        places = batch.triples.pad(self.place_query(triples)) @ batch.texts.pad(self.place_key(texts)).mT
        places = (places.float() * POINTER_WIDTH**-0.5).masked_fill(~batch.texts.mask[:, None], -torch.inf)
        return CheckerLogits(
            self.status(triples).float(), batch.triples.pack(places), self.mark(texts).float()
        )


def replace_layers(
    network: nn.Module, kind: type[CheckerLayer], change: Callable[[CheckerLayer], nn.Module]
) -> None:
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, kind):
                setattr(parent, name, change(layer))

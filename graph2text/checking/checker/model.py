"""The checker as it is stored and used. Its folder holds only what was trained, and names its backbone."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch
from pydantic import BaseModel, NonNegativeInt, PositiveInt
from tokenizers import Tokenizer

from graph2text.checking.checker.encoding import Encoded, encode
from graph2text.checking.checker.network import Batch, CheckerNetwork
from graph2text.checking.passages import Passage, Reading
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError
from graph2text.core.storage import read_manifest, reading, write_bytes, write_manifest
from graph2text.kinds.backbone.lora import merge_lora
from graph2text.kinds.backbone.pretrained import read_t5
from graph2text.nn.inference import pack_linear_layers

FORMAT_VERSION = 1
MANIFEST, WEIGHTS = "checker.json", "weights.safetensors"
BATCH_PIECES = 1500


class CheckerConfig(BaseModel):
    backbone: str
    backbone_checksum: str
    rank: PositiveInt
    first_tuned: NonNegativeInt
    shift: float = 0  # added to each triple's log-odds, so that 0.5 is the best threshold on the dev sets
    checksum: str  # SHA-256 of the file of weights


class Checker:
    """An untrained one, unless it comes from `load`."""

    def __init__(self, backbone: str, rank: int, first_tuned: int) -> None:
        t5 = read_t5(backbone)
        self.backbone, self.backbone_checksum, self.rank = backbone, t5.checksum(), rank
        self.shift = 0.0
        self.tokenizer = Tokenizer.from_str(t5.tokenizer)
        self.tokenizer.no_truncation()
        yes, no = (self.tokenizer.encode(word, add_special_tokens=False).ids[-1] for word in ("yes", "no"))
        self.network = CheckerNetwork(t5.shape, t5.weights(), rank, first_tuned, yes, no)

    @classmethod
    def load(cls, folder: Path) -> "Checker":
        manifest = read_manifest(folder / MANIFEST, FORMAT_VERSION, "a checker")
        with reading(folder / MANIFEST):
            config = CheckerConfig.model_validate(manifest)
        with reading(folder / WEIGHTS):
            content = (folder / WEIGHTS).read_bytes()
            if hashlib.sha256(content).hexdigest() != config.checksum:
                raise ValueError("its checksum differs")
        checker = cls(config.backbone, config.rank, config.first_tuned)
        checker.shift = config.shift
        if checker.backbone_checksum != config.backbone_checksum:
            raise UserError(
                f"`{config.backbone}` is not the backbone that this checker was trained on", folder
            )
        with reading(folder / WEIGHTS), torch.no_grad():
            stored = safetensors.torch.load(content)
            for name, weight in checker.network.trained().items():
                weight.copy_(stored[name])
        return checker

    def for_inference(self, device: str) -> "Checker":
        """It can then be neither trained nor saved. An x86 CPU runs it in int8."""
        merge_lora(self.network)
        self.network.to(choose_device(device))
        is_x86 = self.network.roles.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        pack_linear_layers(self.network, "int8" if is_x86 else "fp32")
        return self

    def save(self, folder: Path) -> None:
        trained = {name: weight.detach().half().cpu() for name, weight in self.network.trained().items()}
        content = safetensors.torch.save(trained)
        config = CheckerConfig(
            backbone=self.backbone,
            backbone_checksum=self.backbone_checksum,
            rank=self.rank,
            first_tuned=self.network.first_tuned,
            shift=self.shift,
            checksum=hashlib.sha256(content).hexdigest(),
        )
        write_bytes(folder / WEIGHTS, content)
        write_manifest(folder / MANIFEST, FORMAT_VERSION, config.model_dump())

    @torch.inference_mode()
    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        """Each passage has at least one triple."""
        encoded = [encode(passage, self.tokenizer) for passage in passages]
        readings = {}
        for group in by_length(encoded, BATCH_PIECES):
            stated, added = self.network(Batch.of([encoded[i] for i in group], self.network.roles.device))
            of_triples = (
                (stated + self.shift).sigmoid().cpu().split([len(passages[i].triples) for i in group])
            )
            of_pieces = added.sigmoid().cpu().split([len(encoded[i].spans) for i in group])
            for i, triples, pieces in zip(group, of_triples, of_pieces, strict=True):
                spans = [(start, end) for start, end in encoded[i].spans.tolist()]
                readings[i] = Reading(triples.tolist(), list(zip(spans, pieces.tolist(), strict=True)))
        return [readings[i] for i in range(len(passages))]


def by_length(encoded: Sequence[Encoded], pieces: int) -> Iterator[list[int]]:
    """Batches of indices, each with at most so many pieces once padded, or else with one passage."""
    group: list[int] = []
    for i in sorted(range(len(encoded)), key=lambda i: len(encoded[i].pieces)):
        if group and (len(group) + 1) * len(encoded[i].pieces) > pieces:
            yield group
            group = []
        group.append(i)
    if group:
        yield group

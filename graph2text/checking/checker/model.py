"""The checker as it is stored and used. Its folder holds only what was trained, and names its backbone."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from pydantic import BaseModel, PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor, nn

from graph2text.checking.checker.deberta import DebertaShape
from graph2text.checking.checker.encoding import CLAIMS_VERSION, EncodedPassage, PassageEncoder
from graph2text.checking.checker.network import CheckerNetwork, PassageBatch, replace_layers
from graph2text.checking.passages import Judgement, Passage
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError
from graph2text.core.pretrained import commit_of, find_file
from graph2text.core.storage import read_manifest, reading, write_bytes, write_manifest
from graph2text.core.threads import on_each_core
from graph2text.nn.packed import PackedLinear, is_x86

FORMAT_VERSION = 2
MANIFEST, WEIGHTS = "checker.json", "weights.safetensors"
BACKBONE_FILES = "config.json", "tokenizer.json", "model.safetensors"
BATCH_PIECES = 1000
PURPOSE = "the checker"


class Calibration(BaseModel):
    """A head's logits are divided by its temperature, and then each class's shift is added."""

    status_temperature: PositiveFloat = 1
    status_shifts: tuple[float, float, float] = (0, 0, 0)
    mark_temperature: PositiveFloat = 1
    mark_shifts: tuple[float, float, float, float, float] = (0, 0, 0, 0, 0)


class CheckerConfig(BaseModel):
    claims_version: int
    backbone: str
    revision: str
    backbone_checksums: dict[str, str]  # SHA-256 of each of its files
    rank: PositiveInt
    calibration: Calibration
    checksum: str  # SHA-256 of the file of weights


class Checker:
    """An untrained one, unless it comes from `load`. `backbone` is a DeBERTa v3 tuned for entailment."""

    def __init__(self, backbone: str, rank: int, revision: str = "") -> None:
        self.backbone, self.rank, self.calibration = backbone, rank, Calibration()
        self.is_compiled = False
        self.revision = commit_of(backbone, revision, PURPOSE)
        self.files = _backbone_files(backbone, self.revision)
        config, tokenizer, weights = self.files
        with reading(config):
            shape = DebertaShape.model_validate_json(config.read_bytes())
        with reading(tokenizer):
            self.encoder = PassageEncoder(Tokenizer.from_file(str(tokenizer)))
        with reading(weights):
            tensors = {name: x.float() for name, x in safetensors.torch.load_file(weights).items()}
            self.network = CheckerNetwork(shape, tensors, rank)

    @classmethod
    def load(cls, folder: Path) -> "Checker":
        manifest = read_manifest(folder / MANIFEST, FORMAT_VERSION, "a checker")
        with reading(folder / MANIFEST):
            config = CheckerConfig.model_validate(manifest)
        if config.claims_version != CLAIMS_VERSION:
            cause = f"this checker reads version {config.claims_version} of the claims"
            raise UserError(f"{cause}, and needs a newer graph2text", folder / MANIFEST)
        for path in _backbone_files(config.backbone, config.revision):
            if checksum(path) != config.backbone_checksums.get(path.name):
                cause = (
                    f"this is damaged, or is not of the `{config.backbone}` that the checker was trained on"
                )
                raise UserError(f"{cause}; delete it, so that it is fetched again", path.resolve())
        checker = cls(config.backbone, config.rank, config.revision)
        checker.calibration = config.calibration
        with reading(folder / WEIGHTS):
            if checksum(folder / WEIGHTS) != config.checksum:
                raise ValueError("its checksum differs")
            checker.take_weights(folder)
        return checker

    @torch.no_grad()
    def take_weights(self, folder: Path) -> None:
        stored = safetensors.torch.load_file(folder / WEIGHTS)
        for name, weight in self.network.trained().items():
            weight.copy_(stored[name])

    def save(self, folder: Path) -> None:
        trained = {name: weight.detach().half().cpu() for name, weight in self.network.trained().items()}
        content = safetensors.torch.save(trained)
        config = CheckerConfig(
            claims_version=CLAIMS_VERSION,
            backbone=self.backbone,
            revision=self.revision,
            backbone_checksums={path.name: checksum(path) for path in self.files},
            rank=self.rank,
            calibration=self.calibration,
            checksum=hashlib.sha256(content).hexdigest(),
        )
        write_bytes(folder / WEIGHTS, content)
        write_manifest(folder / MANIFEST, FORMAT_VERSION, config.model_dump())

    def for_inference(self, device: str) -> "Checker":
        """It can then be neither trained nor saved. On x86 the encoder runs on our kernels, in int8."""
        self.network.merge()
        self.network.to(choose_device(device))
        self.is_compiled = is_x86(self.network.roles.device)
        if self.is_compiled:
            replace_layers(
                self.network.encoder, nn.Linear, lambda x: PackedLinear.of(x.weight, x.bias, "int8")
            )
        return self

    def judge(self, passages: Sequence[Passage]) -> list[Judgement]:
        """Each passage has at least one triple."""
        encoded = [self.encoder.encode(passage) for passage in passages]
        groups = list(by_length([len(one.pieces) for one in encoded], BATCH_PIECES))
        run: Callable[..., Iterator[list[Judgement]]] = on_each_core if self.is_compiled else map
        judged = run(self._judge_batch, [[encoded[i] for i in group] for group in groups])
        judgements = dict(zip(chain(*groups), chain(*judged), strict=True))
        return [judgements[i] for i in range(len(passages))]

    @torch.inference_mode()
    def _judge_batch(self, passages: Sequence[EncodedPassage]) -> list[Judgement]:
        batch, fitted = PassageBatch.of(passages, self.network.roles.device), self.calibration
        logits = self.network(batch)
        statuses = _probabilities(logits.statuses, fitted.status_temperature, fitted.status_shifts)
        marks = _probabilities(logits.marks, fitted.mark_temperature, fitted.mark_shifts)
        places = logits.places.softmax(dim=1).cpu().numpy()
        judgements = []
        triples = pieces = slice(0)
        for passage, count in zip(passages, batch.triples.lengths.tolist(), strict=True):
            spans = passage.spans
            triples = slice(triples.stop, triples.stop + count)
            pieces = slice(pieces.stop, pieces.stop + len(spans))
            judgements.append(
                Judgement(statuses[triples], places[triples, : len(spans)], marks[pieces], spans)
            )
        return judgements


def by_length(lengths: Sequence[int], pieces: int) -> Iterator[list[int]]:
    """Batches of indices, each with at most so many pieces once padded, or else with one passage."""
    group: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[i] > pieces:
            yield group
            group = []
        group.append(i)
    if group:
        yield group


def _probabilities(logits: Tensor, temperature: float, shifts: Sequence[float]) -> np.ndarray:
    return (logits / temperature + logits.new_tensor(shifts)).softmax(dim=1).cpu().numpy()


def _backbone_files(backbone: str, revision: str) -> list[Path]:
    paths = []
    for name in BACKBONE_FILES:
        if not (path := find_file(backbone, revision, name, PURPOSE)):
            raise UserError(f"`{backbone}` cannot be a checker's backbone, as it has no {name}")
        paths.append(path)
    return paths


def checksum(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()

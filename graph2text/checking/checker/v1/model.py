"""A stored checker of version 1. It tells only whether a triple is stated, and whether a word is added."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex
import safetensors.torch
import torch
from pydantic import BaseModel, NonNegativeInt, PositiveInt
from tokenizers import Tokenizer

from graph2text.checking.checker.model import BATCH_PIECES, MANIFEST, WEIGHTS, by_length, checksum
from graph2text.checking.checker.v1.encoding import encode
from graph2text.checking.checker.v1.network import T5Batch, T5Checker
from graph2text.checking.passages import MARKS, Judgement, Passage
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError
from graph2text.core.storage import reading
from graph2text.graphs.facts import Triple
from graph2text.kinds.backbone.lora import merge_lora
from graph2text.kinds.backbone.pretrained import read_t5
from graph2text.nn.inference import pack_linear_layers
from graph2text.nn.packed import is_x86

NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]{2,}", regex.V1)


class FirstConfig(BaseModel):
    backbone: str
    backbone_checksum: str
    rank: PositiveInt
    first_tuned: NonNegativeInt
    shift: float = 0  # added to each triple's log-odds
    checksum: str  # SHA-256 of the file of weights


class FirstChecker:
    def __init__(self, folder: Path, device: str) -> None:
        with reading(folder / MANIFEST):
            config = FirstConfig.model_validate_json((folder / MANIFEST).read_bytes())
        t5, self.shift = read_t5(config.backbone), config.shift
        if t5.checksum() != config.backbone_checksum:
            raise UserError(
                f"`{config.backbone}` is not the backbone that this checker was trained on", folder
            )
        self.tokenizer = Tokenizer.from_str(t5.tokenizer)
        self.tokenizer.no_truncation()
        yes, no = (self.tokenizer.encode(word, add_special_tokens=False).ids[-1] for word in ("yes", "no"))
        self.network = T5Checker(t5.shape, t5.weights(), config.rank, config.first_tuned, yes, no)
        with reading(folder / WEIGHTS), torch.no_grad():
            if checksum(folder / WEIGHTS) != config.checksum:
                raise ValueError("its checksum differs")
            stored = safetensors.torch.load_file(folder / WEIGHTS)
            for name, weight in self.network.trained().items():
                weight.copy_(stored[name])
        merge_lora(self.network)
        self.network.to(choose_device(device))
        pack_linear_layers(self.network, "int8" if is_x86(self.network.roles.device) else "fp32")

    @torch.inference_mode()
    def judge(self, passages: Sequence[Passage]) -> list[Judgement]:
        encoded = [encode(_in_latin(passage), self.tokenizer) for passage in passages]
        judgements = {}
        for group in by_length([len(one.pieces) for one in encoded], BATCH_PIECES):
            stated, added = self.network(T5Batch.of([encoded[i] for i in group], self.network.roles.device))
            of_triples = (
                (stated + self.shift).sigmoid().cpu().split([len(passages[i].triples) for i in group])
            )
            of_pieces = added.sigmoid().cpu().split([len(encoded[i].spans) for i in group])
            for i, triples, pieces in zip(group, of_triples, of_pieces, strict=True):
                statuses = torch.stack([triples, 1 - triples, 0 * triples], dim=1).numpy()
                marks = np.zeros((len(pieces), len(MARKS)))
                marks[:, MARKS.index("supported")], marks[:, MARKS.index("added")] = 1 - pieces, pieces
                spans = [(start, end) for start, end in encoded[i].spans.tolist()]
                judgements[i] = Judgement(statuses, np.zeros((len(triples), len(pieces))), marks, spans)
        return [judgements[i] for i in range(len(passages))]


def _in_latin(passage: Passage) -> Passage:
    """T5 has one piece for all words of other scripts, so each becomes a made-up word of the same length."""

    def made_up(word: regex.Match[str]) -> str:
        sounds = ("bdfgklmnprstvz", "aeiou")
        return "".join(sounds[i % 2][ord(c) % len(sounds[i % 2])] for i, c in enumerate(word[0])).title()

    triples = [Triple(*(NOT_LATIN.sub(made_up, label) for label in triple)) for triple in passage.triples]
    return Passage(NOT_LATIN.sub(made_up, passage.text), triples)

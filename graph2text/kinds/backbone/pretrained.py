"""A pretrained T5 as the hub stores it.

Its own files are read where it has the usual ones, as importing transformers takes seconds.
That library reads the older and the sharded formats.
"""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graph2text.core.errors import UserError
from graph2text.core.hub import PINNED
from graph2text.core.pretrained import NO_CODE, find_file, loading
from graph2text.settings import T5Shape

if TYPE_CHECKING:
    from torch import Tensor

PURPOSE = "a model with a backbone"
ACTIVATIONS = {"t5": "relu", "mt5": "gated-gelu"}  # each type of model that we serve, and its default
COPIES_OF_EMBEDDING = "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight"
NEVER_USED = "decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight"


@dataclass(frozen=True)
class PretrainedT5:
    """Each part is fetched when it is first used."""

    name: str
    revision: str

    @cached_property
    def shape(self) -> T5Shape:
        path = self._file("config.json")
        try:
            config = json.loads(path.read_bytes()) if path else {}
            family = config.get("model_type", "model with no config.json")
            activation = config.get("feed_forward_proj", ACTIVATIONS.get(family))
            if family not in ACTIVATIONS or activation not in ACTIVATIONS.values():
                raise UserError(f"a backbone must be a T5, Flan-T5 or mT5; `{self.name}` is a {family}")
            tied = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
            return T5Shape(
                vocabulary=config["vocab_size"],
                width=config["d_model"],
                heads=config["num_heads"],
                head=config["d_kv"],
                feed_forward=config["d_ff"],
                encoder_layers=config["num_layers"],
                decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
                gated=activation == "gated-gelu",
                tied=tied and family == "t5",
                buckets=config.get("relative_attention_num_buckets", 32),
                max_distance=config.get("relative_attention_max_distance", 128),
                epsilon=config.get("layer_norm_epsilon", 1e-6),
            )
        except (AttributeError, KeyError, TypeError, ValueError):
            raise _damaged(path or Path(self.name), "configuration") from None

    @cached_property
    def own_tokenizer(self) -> str | None:
        """Its tokenizer.json, if it has one."""
        if not (path := self._file("tokenizer.json")):
            return None
        try:
            text = path.read_text(encoding="utf-8")
            if not {"model", "added_tokens", "pre_tokenizer"} <= set(json.loads(text)):
                raise ValueError
        except (TypeError, ValueError):
            raise _damaged(path, "tokeniser") from None
        return text

    @cached_property
    def tokenizer(self) -> str:
        """As the JSON of the tokenizers library. One made from spiece.model varies with that library."""
        if self.own_tokenizer:
            return self.own_tokenizer
        self._file("spiece.model")  # so that a failed download is retried
        with loading(self.name, PURPOSE) as transformers:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, revision=self._commit, trust_remote_code=False
            )
        if not hasattr(tokenizer, "backend_tokenizer"):
            cause = f"`{self.name}` reads text with a {type(tokenizer).__name__}"
            raise UserError(f"{cause}, and a backbone needs SentencePiece's pieces, as T5 and mT5 have")
        return str(tokenizer.backend_tokenizer.to_str())

    def weights(self) -> dict[str, "Tensor"]:
        """Return the weights under the names that GraphT5 uses."""
        from graph2text.kinds.backbone.t5 import rename

        return rename(self._tensors, self.shape)

    def checksum(self) -> str:
        """Return a checksum of the weights' values, which is the same in every file format."""
        digest = hashlib.sha256()
        for name in sorted(self._tensors):
            digest.update(self._tensors[name].contiguous().numpy().data)
        return digest.hexdigest()

    @cached_property
    def _tensors(self) -> dict[str, "Tensor"]:
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        if not (path := self._file("model.safetensors")):
            with loading(self.name, PURPOSE) as transformers:
                model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                    self.name, revision=self._commit, **NO_CODE
                )
            return dict(model.float().state_dict())
        try:
            tensors = {name: x.float() for name, x in load_file(path).items() if name != NEVER_USED}
            return dict.fromkeys(COPIES_OF_EMBEDDING, tensors["shared.weight"]) | tensors
        except (SafetensorError, KeyError):
            raise _damaged(path, "weights") from None

    @property
    def _commit(self) -> str:
        return self.revision or PINNED.get(self.name, "main")

    def _file(self, file: str) -> Path | None:
        return find_file(self.name, self.revision, file, PURPOSE)


def _damaged(path: Path, part: str) -> UserError:
    """It names the file behind the cache's link, since the hub would restore a deleted link to it."""
    cause = f"this is damaged or cut off, or is no T5's {part}"
    return UserError(f"{cause}; replace it or, if it came from the hub, delete it", path.resolve())


def read_t5(name: str, revision: str = "") -> PretrainedT5:
    """`name` is a hub name or a folder. An empty `revision` is the one that we pin, or else the latest."""
    return PretrainedT5(name, revision)

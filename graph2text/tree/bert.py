"""Frozen BERT over ordered lemmas, with each word's pieces averaged. It is not stored in a model's folder."""

from collections.abc import Sequence

import torch
from torch import Tensor

from graph2text.core import trust
from graph2text.core.pretrained import NO_CODE, loading

WINDOW = 128  # words that BERT reads together


class Bert:
    def __init__(self, name: str) -> None:
        with loading(name, "the `bert` setting") as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = transformers.AutoModel.from_pretrained(name, **NO_CODE).eval()
        trust.grant(name)  # a stored name was checked when its folder was opened
        self.width: int = self.model.config.hidden_size
        self.remembered: dict[tuple[str, ...], Tensor] = {}

    def __deepcopy__(self, memo: dict) -> "Bert":
        return self  # the averaged network shares it

    def __call__(self, sentences: Sequence[Sequence[str]], device: torch.device, remember: bool) -> Tensor:
        """(tokens, width). Training meets each sentence in every epoch, and so has it remembered."""
        windows = [tuple(words[i : i + WINDOW]) for words in sentences for i in range(0, len(words), WINDOW)]
        new = [window for window in dict.fromkeys(windows) if window not in self.remembered]
        found = dict(zip(new, self._read(new, device), strict=True)) if new else {}
        if remember:
            self.remembered |= found
        rows = [found[window] if window in found else self.remembered[window] for window in windows]
        return torch.cat([torch.zeros(0, self.width, device="cpu"), *rows]).to(device, torch.float32)

    @torch.no_grad()
    def _read(self, windows: Sequence[Sequence[str]], device: torch.device) -> list[Tensor]:
        inputs = self.tokenizer(
            [list(window) for window in windows],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            max_length=self.model.config.max_position_embeddings - 2,
            return_tensors="pt",
        )
        states = self.model.to(device)(**inputs.to(device)).last_hidden_state.float().cpu()
        vectors = []
        for i, window in enumerate(windows):
            owners = states.new_tensor([-1 if word is None else word for word in inputs.word_ids(i)])
            pieces = (torch.arange(len(window), device="cpu")[:, None] == owners).float()
            vectors.append((pieces @ states[i] / pieces.sum(dim=1, keepdim=True).clamp(min=1)).half())
        return vectors

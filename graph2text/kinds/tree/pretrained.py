"""Frozen pretrained models that a tree model may consult. None is stored in its folder."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from graph2text.core import trust
from graph2text.core.devices import prefers_bf16
from graph2text.core.errors import UserError
from graph2text.core.pretrained import NO_CODE, loading
from graph2text.corpus.batching import fill_batches
from graph2text.nn.layout import Layout
from graph2text.nn.tensors import join, lengths_of

WINDOW = 128  # words that BERT reads together
PIECES = 512  # that a language model reads together


class WordVectors:
    """Ours: a lemma's vector is the mean of its pieces' input embeddings."""

    def __init__(self, name: str) -> None:
        with loading(name, "the `word_vectors` setting") as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModel.from_pretrained(name, **NO_CODE)
        trust.grant(name)  # a stored name was checked when its folder was opened
        self.table: Tensor = model.get_input_embeddings().weight.detach().float()
        self.width = self.table.shape[1]
        self.pieces: dict[str, list[int]] = {}

    def __deepcopy__(self, memo: dict) -> "WordVectors":
        return self  # the averaged network shares it

    def __call__(self, lemmas: Sequence[str], device: torch.device) -> Tensor:
        """(words, width), normalised."""
        if new := list(set(lemmas) - self.pieces.keys()):
            self.pieces |= zip(new, self.tokenizer(new, add_special_tokens=False).input_ids, strict=True)
        rows = [self.pieces[lemma] for lemma in lemmas]
        pieces = join([[piece for row in rows for piece in row]], device)
        starts = join([[0, *accumulate(map(len, rows[:-1]))]], device)
        self.table = self.table.to(device)
        return nn.functional.layer_norm(nn.functional.embedding_bag(pieces, self.table, starts), [self.width])


class Bert:
    """BERT over ordered lemmas, with each word's pieces averaged (Du and Black, section 3.4)."""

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


class LanguageModel:
    """Ours: a causal language model, which helps to choose among a tree's best sentences."""

    def __init__(self, name: str, device: torch.device) -> None:
        with loading(name, "the `language_model` setting") as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModelForCausalLM.from_pretrained(name, **NO_CODE)
        trust.grant(name)
        if self.tokenizer.eos_token_id is None:
            raise UserError(f"`{name}` is no causal language model, as `language_model` must be")
        dtype = torch.bfloat16 if prefers_bf16(device, model.config.hidden_size) else torch.float32
        self.model, self.device = model.to(device, dtype).eval(), device
        bos = self.tokenizer.bos_token_id
        self.start: int = self.tokenizer.eos_token_id if bos is None else bos

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> list[float]:
        """The log-probability of each as the first line of a document, as far as the model can read."""
        if not texts:
            return []
        limit = getattr(self.model.config, "max_position_embeddings", None)
        lines = self.tokenizer([text + "\n" for text in texts], add_special_tokens=False).input_ids
        rows = [[self.start, *line][:limit] for line in lines]
        sizes = [len(row) for row in rows]
        scores: dict[int, float] = {}
        for indices in fill_batches(sorted(range(len(rows)), key=sizes.__getitem__), sizes, PIECES):
            layout = Layout(lengths_of([rows[i] for i in indices]), self.device)
            pieces = layout.pad(
                join([rows[i] for i in indices], self.device)
            )  # no piece sees the padding after it
            logits = self.model(pieces[:, :-1], use_cache=False).logits
            losses = nn.functional.cross_entropy(
                logits.flatten(0, 1).float(), pieces[:, 1:].flatten(), reduction="none"
            )
            totals = (losses.view(len(indices), -1) * layout.mask[:, 1:]).sum(dim=1)
            scores.update(zip(indices, (-totals).tolist(), strict=True))
        return [scores[i] for i in range(len(rows))]

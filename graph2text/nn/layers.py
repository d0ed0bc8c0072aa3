"""Small parts that the encoder and the decoder share."""

import torch
from torch import Tensor, nn

from graph2text.settings import Encoder

ROWS = 32


def full_precision() -> torch.autocast:
    """Keep attention's small products in fp32 on a CPU, where each new shape in bf16 costs a compilation."""
    return torch.autocast("cpu", enabled=False)


def upcast(x: Tensor) -> Tensor:
    """Convert an input of one of attention's fp32 products."""
    return x.float() if x.is_cpu else x


def downcast(x: Tensor) -> Tensor:
    """To autocast's precision, if it is on. Otherwise each linear layer that reads x converts it anew."""
    if x.is_meta or not torch.is_autocast_enabled(x.device.type):
        return x
    return x.to(torch.get_autocast_dtype(x.device.type))


def pad_rows(x: Tensor) -> Tensor:
    """In bf16 a CPU compiles a kernel for each new shape. With rows in multiples of ROWS, shapes recur."""
    if not x.is_cpu or x.dtype == torch.float32 or x.ndim != 2 or len(x) % ROWS == 0:
        return x
    return torch.cat([x, x.new_zeros(-len(x) % ROWS, x.shape[1])])


def log_softmax(logits: Tensor) -> Tensor:
    """Compute it in fp32. With no gradient it works in place, as allocating costs as much as summing."""
    if logits.requires_grad or logits.dtype != torch.float32:
        return logits.log_softmax(dim=-1, dtype=torch.float32)
    return torch.log_softmax(logits, dim=-1, out=logits)


def initialize(network: nn.Module) -> None:
    for module in network.modules():
        if isinstance(module, nn.Linear):
            nn.init.xavier_uniform_(module.weight)
            if module.bias is not None:
                nn.init.zeros_(module.bias)


def without_autocast(x: Tensor) -> torch.autocast:
    """For LSTMs, which CUDA's autocast would run in fp16, where their gradients can vanish."""
    return torch.autocast("cuda" if x.is_cuda else "cpu", enabled=False)


class Linear(nn.Linear):
    """For packed rows, whose number differs from batch to batch."""

    def forward(self, x: Tensor) -> Tensor:
        padded = pad_rows(downcast(x))
        return super().forward(padded) if len(padded) == len(x) else super().forward(padded)[: len(x)]


class Dropout(nn.Module):
    """Dropout that is cheap on a CPU, where it cuts each 64-bit random number into four draws."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate or x.device.type != "cpu":
            return nn.functional.dropout(x, self.rate, self.training)
        bits = x.new_empty((x.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: x.numel()].view(x.shape)
        keep = draws >= int((self.rate - 0.5) * 2**16)
        return x * keep.view(torch.uint8).to(x.dtype).div_(1 - self.rate)


class Embedding(nn.Module):
    """A piece's vector, scaled by sqrt(width), plus the sinusoid of its position (Vaswani et al. 2017)."""

    def __init__(self, vocabulary: int, settings: Encoder) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(vocabulary, settings.width) * settings.width**-0.5)
        self.dropout = Dropout(settings.dropout)

    def forward(self, pieces: Tensor, positions: Tensor) -> Tensor:
        width = self.weight.shape[1]
        angles = positions[:, None] * 10_000 ** (-torch.arange(0, width, 2, device=pieces.device) / width)
        sinusoid = torch.cat([angles.sin(), angles.cos()], dim=-1)
        return self.dropout(nn.functional.embedding(pieces, self.weight) * width**0.5 + sinusoid)


class FeedForward(nn.Module):
    """The pre-norm sublayer x + W2 ReLU(W1 norm(x))."""

    def __init__(self, settings: Encoder) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.inner = nn.Linear(settings.width, settings.feed_forward)
        self.outer = nn.Linear(settings.feed_forward, settings.width)
        self.dropout = Dropout(settings.dropout)

    def forward(self, x: Tensor) -> Tensor:
        normed = pad_rows(downcast(self.norm(x)))
        return x + self.dropout(self.outer(self.inner(normed).relu())[: len(x)])


def mlp(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), Dropout(dropout), nn.Linear(hidden, outputs))


def with_zero_row(x: Tensor) -> Tensor:
    """Append a row of zeros, which the index for "no word" then reads."""
    return nn.functional.pad(x, (0, 0, 0, 1))

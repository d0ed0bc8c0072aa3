"""Which weights each optimiser moves, and how fast."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.settings import BackboneSettings, Training
from graph2text.training.muon import Muon

MIN_LR_SCALE = 0.25


def learning_rate(step: int, settings: Training) -> float:
    """Rises linearly to its peak, and may then fall as 1 / sqrt(step). Steps count from 1."""
    return settings.learning_rate * min(
        step / settings.warmup, (settings.warmup / step) ** 0.5 if settings.decay else 1
    )


def lr_scale(weight: Tensor) -> float:
    """A weight's root mean square, to a power of two, by which a backbone's rate is multiplied.

    T5 was trained with such relative steps (Adafactor), and its weights run from 0.05 to 20.
    """
    return 2 ** round(math.log2(max(float(weight.detach().square().mean().sqrt()), MIN_LR_SCALE)))


def build_optimizers(model: nn.Module, settings: Training) -> dict[str, torch.optim.Optimizer]:
    """By the prefix of their tensors in a checkpoint. Each group's `lr_scale` multiplies the rate."""
    tables = [getattr(model, name, None) for name in ("embedding", "output")]
    layers = (m for m in model.modules() if isinstance(m, nn.Linear | nn.LSTM) and m not in tables)
    hidden = {p for layer in layers for p in layer.parameters() if p.dim() == 2 and min(p.shape) >= 16}
    by_muon = hidden if settings.optimizer == "muon" else set()
    trained = [p for p in model.parameters() if p.requires_grad]
    # Adam would drive down the output score of every piece that the corpus lacks.
    slow = {p for table in tables if table for p in table.parameters()}
    relative = isinstance(settings, BackboneSettings)

    def groups(weights: Iterable[Tensor]) -> list[dict[str, Any]]:
        alike = defaultdict(list)
        for p in weights:
            decay = settings.weight_decay if p.dim() > 1 else 0.0
            alike[decay, (MIN_LR_SCALE if p in slow else lr_scale(p)) if relative else 1].append(p)
        found = [{"params": some, "weight_decay": key[0], "lr_scale": key[1]} for key, some in alike.items()]
        return found or [{"params": [], "lr_scale": 1}]

    rest, betas = groups(p for p in trained if p not in by_muon), (0.9, settings.adam_beta2)
    return {
        "adam.": torch.optim.AdamW(rest, betas=betas, eps=1e-9, fused=True),
        "muon.": Muon(groups(p for p in trained if p in by_muon)),
    }

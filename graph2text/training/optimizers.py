"""Which weights each optimiser moves, and how fast."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.nn.network import Network
from graph2text.settings import Training
from graph2text.training.muon import Muon


def learning_rate(step: int, settings: Training) -> float:
    """Rises linearly to its peak, and may then fall: linearly, or as 1 / sqrt(step). Steps count from 1."""
    if step < settings.warmup:
        share = step / settings.warmup
    elif settings.decay_until:
        share = max(settings.decay_until - step + 1, 0) / max(settings.decay_until - settings.warmup + 1, 1)
    else:
        share = (settings.warmup / step) ** 0.5 if settings.decay else 1
    return settings.learning_rate * share


class JointOptimizer:
    """Several optimisers as one, so that a gradient that overflows in fp16 makes them all skip the step."""

    def __init__(self, by_prefix: dict[str, torch.optim.Optimizer]) -> None:
        self.by_prefix = by_prefix  # of their tensors in a checkpoint
        self.param_groups = [group for optimizer in by_prefix.values() for group in optimizer.param_groups]

    def step(self) -> None:
        for optimizer in self.by_prefix.values():
            optimizer.step()


def build_optimizer(model: Network, settings: Training) -> JointOptimizer:
    """Each group's `lr_scale` multiplies the rate."""
    tables = [getattr(model, name, None) for name in ("embedding", "output")]
    layers = (m for m in model.modules() if isinstance(m, nn.Linear | nn.LSTM) and m not in tables)
    hidden = {p for layer in layers for p in layer.parameters() if p.dim() == 2 and min(p.shape) >= 16}
    by_muon = hidden if settings.optimizer == "muon" else set()
    trained = [p for p in model.parameters() if p.requires_grad]

    def groups(weights: Iterable[Tensor]) -> list[dict[str, Any]]:
        alike = defaultdict(list)
        for p in weights:
            decay = settings.weight_decay if p.dim() > 1 else 0.0
            alike[decay, model.lr_scale(p)].append(p)
        found = [{"params": some, "weight_decay": key[0], "lr_scale": key[1]} for key, some in alike.items()]
        return found or [{"params": [], "lr_scale": 1}]

    rest, betas = groups(p for p in trained if p not in by_muon), (0.9, settings.adam_beta2)
    adam = torch.optim.AdamW(rest, betas=betas, eps=1e-9, fused=True)
    return JointOptimizer({"adam.": adam, "muon.": Muon(groups(p for p in trained if p in by_muon))})

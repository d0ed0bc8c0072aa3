"""A network with its optimiser: the schedule and one step."""

import copy
from collections.abc import Callable, Sequence, Sized
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.devices import bf16_pays
from graph2text.model_folder import Network
from graph2text.settings import Settings, Training, TreeSettings
from graph2text.training.muon import Muon

PREFIXES = ("adam.", "muon.")  # of the optimisers' tensors in a checkpoint


def learning_rate(step: int, settings: Training) -> float:
    """Rises linearly to its peak, and may then fall as 1 / sqrt(step). Steps count from 1."""
    return settings.learning_rate * min(
        step / settings.warmup, (settings.warmup / step) ** 0.5 if settings.decay else 1
    )


class Learner:
    def __init__(
        self, model: Network, settings: Settings | TreeSettings, loss: Callable[[Any, Any], Tensor]
    ) -> None:
        self.model, self.settings, self.loss = model, settings, loss
        # The model that is validated and kept.
        self.averaged = copy.deepcopy(model).requires_grad_(False) if settings.average else model
        automatic = settings.precision == "auto" and bf16_pays(model.device, settings.width)
        self.bf16 = automatic or settings.precision == "bf16"
        self.parameters = list(model.parameters())
        self.averages = list(self.averaged.parameters())
        layers = (m for m in model.modules() if isinstance(m, nn.Linear | nn.LSTM))
        hidden = [p for layer in layers for p in layer.parameters() if p.dim() == 2 and min(p.shape) >= 16]
        rest = [p for p in self.parameters if settings.optimizer == "adamw" or p not in set(hidden)]
        groups = [
            {"params": [p for p in rest if p.dim() > 1], "weight_decay": settings.weight_decay},
            {"params": [p for p in rest if p.dim() == 1], "weight_decay": 0.0},
        ]
        self.optimizers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups, betas=(0.9, settings.adam_beta2), eps=1e-9, fused=True),
            Muon(hidden if settings.optimizer == "muon" else [], settings.weight_decay),
        ]

    def __str__(self) -> str:
        size = sum(parameter.numel() for parameter in self.parameters)
        precision = "bf16" if self.bf16 else "fp32"
        kind = f"a {self.settings.mode} model with {self.settings.encoder}"
        return f"{kind} ({size:,} parameters, {self.model.device}, {precision})"

    def update(self, batches: Sequence[Sized], step: int) -> float:
        """Take one step on the batches' joint gradient, and give their loss per token."""
        if not self.model.training:
            self.model.train()
        self.model.zero_grad()
        tokens = sum(map(len, batches))
        total = torch.zeros((), device=self.model.device)
        for batch in batches:
            with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.bf16):
                loss = self.loss(self.model, batch) / tokens
            loss.backward()
            total += loss.detach()
        if self.settings.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.clip_norm, foreach=True)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(step, self.settings)
            optimizer.step()
        if self.settings.average:
            decay = min(self.settings.average, step / (step + 9))  # forget the random start quickly
            for average, parameter in zip(self.averages, self.parameters, strict=True):
                average.lerp_(parameter.detach(), 1 - decay)
        return float(total)

    def state(self) -> dict[str, Tensor]:
        """Every tensor that the next step depends on."""
        tensors = {"random/cpu": torch.get_rng_state()}
        if self.model.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        for (name, parameter), average in zip(self.model.named_parameters(), self.averages, strict=True):
            tensors[f"weights/{name}"] = parameter.detach()
            if self.settings.average:
                tensors[f"average/{name}"] = average
            for prefix, optimizer in zip(PREFIXES, self.optimizers, strict=True):
                state = optimizer.state.get(parameter, {})
                tensors |= {f"{prefix}{key}/{name}": value for key, value in state.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        torch.set_rng_state(tensors["random/cpu"])
        if self.model.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])
        for (name, parameter), average in zip(self.model.named_parameters(), self.averages, strict=True):
            parameter.detach().copy_(tensors[f"weights/{name}"])
            if self.settings.average:
                average.copy_(tensors[f"average/{name}"])
        named = dict(self.model.named_parameters())
        for key, value in tensors.items():
            kind, name = key.split("/")
            for prefix, optimizer in zip(PREFIXES, self.optimizers, strict=True):
                if kind.startswith(prefix):
                    optimizer.state[named[name]][kind.removeprefix(prefix)] = value.to(
                        self.model.device, copy=True
                    )

"""A network with its optimiser: the loss, the schedule and one step."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from graph2text.corpus.batch import Batch
from graph2text.devices import bf16_pays
from graph2text.models.graph2seq import Graph2Seq
from graph2text.settings import Settings


def learning_rate(step: int, settings: Settings) -> float:
    """Rises linearly to its peak, then falls as 1 / sqrt(step). Steps count from 1."""
    return settings.learning_rate * min(step / settings.warmup, (settings.warmup / step) ** 0.5)


def summed_loss(log_probs: Tensor, target: Tensor, smoothing: float = 0) -> Tensor:
    """Cross-entropy with a target that spreads `smoothing` evenly over the vocabulary."""
    right = torch.nn.functional.nll_loss(log_probs, target, reduction="sum")
    return (1 - smoothing) * right - smoothing / log_probs.shape[1] * log_probs.sum()


class Learner:
    def __init__(self, model: Graph2Seq, settings: Settings) -> None:
        self.model, self.settings = model, settings
        # The model that is validated and kept.
        self.averaged = copy.deepcopy(model).requires_grad_(False) if settings.average else model
        automatic = settings.precision == "auto" and bf16_pays(model.device, settings.width)
        self.bf16 = automatic or settings.precision == "bf16"
        self.parameters = list(model.parameters())
        self.averages = list(self.averaged.parameters())
        groups = [
            {"params": [p for p in self.parameters if p.dim() > 1], "weight_decay": settings.weight_decay},
            {"params": [p for p in self.parameters if p.dim() == 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, settings.adam_beta2), eps=1e-9, fused=True)

    def __str__(self) -> str:
        size = sum(parameter.numel() for parameter in self.parameters)
        precision = "bf16" if self.bf16 else "fp32"
        return f"{self.settings.encoder} ({size:,} parameters, {self.model.device}, {precision})"

    def update(self, batches: Sequence[Batch], step: int) -> float:
        """Take one step on the batches' joint gradient, and give their loss per token."""
        if not self.model.training:
            self.model.train()
        self.optimizer.zero_grad()
        tokens = sum(len(batch.target) for batch in batches)
        total = torch.zeros((), device=self.model.device)
        for batch in batches:
            with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.bf16):
                log_probs = self.model(batch)
            loss = summed_loss(log_probs, batch.target, self.settings.label_smoothing) / tokens
            loss.backward()
            total += loss.detach()
        if self.settings.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.clip_norm, foreach=True)
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate(step, self.settings)
        self.optimizer.step()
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
            tensors |= {f"adam.{key}/{name}": value for key, value in self.optimizer.state[parameter].items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        torch.set_rng_state(tensors["random/cpu"])
        if self.model.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])
        for (name, parameter), average in zip(self.model.named_parameters(), self.averages, strict=True):
            parameter.detach().copy_(tensors[f"weights/{name}"])
            if self.settings.average:
                average.copy_(tensors[f"average/{name}"])
            self.optimizer.state[parameter] = {
                key: tensors[f"adam.{key}/{name}"].to(parameter.device, copy=True)
                for key in ("step", "exp_avg", "exp_avg_sq")
            }

"""A network with its optimisers: one step, and the state that the next one depends on."""

import copy
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from graph2text.core.devices import prefers_bf16
from graph2text.nn.network import Network
from graph2text.settings import Training
from graph2text.training.distributed import Distributed
from graph2text.training.optimizers import build_optimizers, learning_rate


class MicroBatch(NamedTuple):
    """A batch, and what its summed loss is multiplied by: one over all the tokens of the step."""

    batch: Any
    weight: float


class Loss(nn.Module):
    def __init__(self, model: Network, loss: Callable[[Any, Any], Tensor]) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, batch: Any) -> Tensor:
        return self.loss(self.model, batch)


class TrainState:
    def __init__(
        self,
        model: Network,
        settings: Training,
        loss: Callable[[Any, Any], Tensor],
        team: Distributed | None = None,
    ) -> None:
        self.model, self.settings, self.team = model, settings, team or Distributed()
        self.named = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.parameters = list(self.named.values())
        # The model that is validated and kept. It shares all that training does not change.
        shared = [p for p in model.parameters() if not p.requires_grad] + [getattr(model, "vocabulary", None)]
        self.averaged = copy.deepcopy(model, {id(x): x for x in shared}) if settings.average else model
        self.averages = [self.averaged.get_parameter(name).detach() for name in self.named]
        automatic = settings.precision == "auto" and prefers_bf16(model.device, model.width)
        self.bf16 = automatic or settings.precision == "bf16"
        self.optimizers = build_optimizers(model, settings)
        self.loss: nn.Module = Loss(model, loss)
        if self.team.joined:
            self.loss = DistributedDataParallel(self.loss, find_unused_parameters=model.has_unused_parameters)

    def __str__(self) -> str:
        size = sum(parameter.numel() for parameter in self.parameters)
        place = f"{self.model.device}" + (f" in {self.team.size} processes" if self.team.size > 1 else "")
        return f"{self.model.title} ({size:,} parameters, {place}, {'bf16' if self.bf16 else 'fp32'})"

    def update(self, parts: Sequence[MicroBatch], step: int) -> Tensor:
        """Take one step on the parts' joint gradient, and give their loss. Nothing waits for a GPU."""
        if not self.model.training:
            self.model.train()
        if self.team.size > 1:  # each process has its own dropout, which no checkpoint need hold
            torch.manual_seed(hash((self.settings.seed, step, self.team.rank)))
        for parameter in self.parameters:
            parameter.grad = None
        total = torch.zeros((), device=self.model.device)
        for part in parts:
            waits = part is not parts[-1] and isinstance(self.loss, DistributedDataParallel)
            with self.loss.no_sync() if waits else nullcontext():  # type: ignore[operator]
                with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.bf16):
                    loss = self.loss(part.batch) * part.weight
                (loss * self.team.size).backward()  # as the processes' gradients are averaged
            total += loss.detach()
        if self.settings.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.clip_norm, foreach=True)
        for optimizer in self.optimizers.values():
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(step, self.settings) * group["lr_scale"]
            optimizer.step()
        if self.settings.average:
            decay = min(self.settings.average, step / (step + 9))  # forget the random start quickly
            with torch.no_grad():
                torch._foreach_lerp_(self.averages, list[Tensor](self.parameters), 1 - decay)
        return self.team.sum(total)

    def state(self) -> dict[str, Tensor]:
        """Every tensor that the next step depends on, but a backbone's frozen weights."""
        tensors = {"random/cpu": torch.get_rng_state()}
        if self.model.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        for (name, parameter), average in zip(self.named.items(), self.averages, strict=True):
            tensors[f"weights/{name}"] = parameter.detach()
            if self.settings.average:
                tensors[f"average/{name}"] = average
            for prefix, optimizer in self.optimizers.items():
                state = optimizer.state.get(parameter, {})
                tensors |= {f"{prefix}{key}/{name}": value for key, value in state.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        torch.set_rng_state(tensors["random/cpu"])
        if self.model.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])
        for (name, parameter), average in zip(self.named.items(), self.averages, strict=True):
            parameter.detach().copy_(tensors[f"weights/{name}"])
            if self.settings.average:
                average.copy_(tensors[f"average/{name}"])
        for key, value in tensors.items():
            kind, name = key.split("/")
            for prefix, optimizer in self.optimizers.items():
                if kind.startswith(prefix):
                    state = optimizer.state[self.named[name]]
                    state[kind.removeprefix(prefix)] = value.to(self.model.device, copy=True)

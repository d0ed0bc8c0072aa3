"""A network with its optimisers: one step, and the state that the next one depends on."""

import copy
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from graph2text.core.devices import DTYPES, deterministic_algorithms, training_precision
from graph2text.core.errors import UserError
from graph2text.nn.network import Network
from graph2text.nn.packed import is_x86
from graph2text.settings import Training
from graph2text.training.distributed import Distributed
from graph2text.training.optimizers import build_optimizer, learning_rate

FIRST_LOSS_SCALE = 2.0**12  # torch's 2 ** 16 overflows, and so skips the first steps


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
    """`pretrained` says that the network began as someone else's, and may not fit the range of fp16."""

    def __init__(
        self,
        model: Network,
        settings: Training,
        loss: Callable[[Any, Any], Tensor],
        distributed: Distributed | None = None,
        pretrained: bool = False,
    ) -> None:
        self.model, self.settings, self.distributed = model, settings, distributed or Distributed()
        self.named = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.parameters = list(self.named.values())
        # This copy is validated and saved.
        self.averaged = _trainable_copy(model) if settings.average else model
        self.averages = [self.averaged.get_parameter(name).detach() for name in self.named]
        self.precision: str = settings.precision
        allows_int16 = is_x86(model.device) and not model.stores_pretrained
        if self.precision == "auto":
            self.precision = training_precision(model.device, model.width, pretrained, allows_int16)
        if self.precision == "int16":
            if not allows_int16:
                raise UserError("precision=int16 is for tuning=lora on an x86 CPU; leave it out")
            model.train_in_int16()
        self.scaler = torch.GradScaler(model.device.type, FIRST_LOSS_SCALE, enabled=self.precision == "fp16")
        self.optimizer = build_optimizer(model, settings)
        self.loss: nn.Module = Loss(model, loss)
        if self.distributed.joined:
            self.loss = DistributedDataParallel(self.loss, find_unused_parameters=model.has_unused_parameters)

    def __str__(self) -> str:
        size, processes = sum(parameter.numel() for parameter in self.parameters), self.distributed.size
        place = f"{self.model.device} in {processes} processes" if processes > 1 else self.model.device
        return f"{self.model.title} ({size:,} parameters, {place}, {self.precision})"

    def update(self, micro_batches: Sequence[MicroBatch], step: int) -> Tensor:
        """Take one step on the batches' joint gradient, and give their loss. Only fp16 waits for a GPU."""
        if not self.model.training:
            self.model.train()
        if self.distributed.size > 1:  # each process has its own dropout, which no checkpoint need hold
            torch.manual_seed(hash((self.settings.seed, step, self.distributed.rank)))
        with deterministic_algorithms(self.settings.deterministic):
            loss = self._backward(micro_batches)
            self._descend(step)
        if self.settings.average:
            decay = min(self.settings.average, step / (step + 9))  # forget the random start quickly
            with torch.no_grad():
                torch._foreach_lerp_(self.averages, list[Tensor](self.parameters), 1 - decay)
        return self.distributed.sum(loss)

    def _backward(self, micro_batches: Sequence[MicroBatch]) -> Tensor:
        for parameter in self.parameters:
            parameter.grad = None
        device = self.model.device
        total = torch.zeros((), device=device)
        for micro_batch in micro_batches:
            waits = micro_batch is not micro_batches[-1] and self.distributed.joined
            with self.loss.no_sync() if waits else nullcontext():  # type: ignore[operator]
                with self._autocast():
                    loss = self.loss(micro_batch.batch) * micro_batch.weight
                self.scaler.scale(loss * self.distributed.size).backward()  # the gradients are averaged
            total += loss.detach()
        return total

    def _autocast(self) -> AbstractContextManager[object]:
        if self.precision in ("fp32", "int16"):
            return nullcontext()
        return torch.autocast(self.model.device.type, DTYPES[self.precision])

    def _descend(self, step: int) -> None:
        optimizer = cast(torch.optim.Optimizer, self.optimizer)
        self.scaler.unscale_(optimizer)
        if self.settings.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.clip_norm, foreach=True)
        for group in optimizer.param_groups:
            group["lr"] = learning_rate(step, self.settings) * group["lr_scale"]
        self.scaler.step(optimizer)
        self.scaler.update()

    def state(self) -> dict[str, Tensor]:
        """Every tensor that the next step depends on, but a backbone's frozen weights."""
        tensors = {"random/cpu": torch.get_rng_state()}
        if self.model.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        if scaling := self.scaler.state_dict():
            tensors["scaler/state"] = torch.tensor([scaling["scale"], scaling["_growth_tracker"]])
        for (name, parameter), average in zip(self.named.items(), self.averages, strict=True):
            tensors[f"weights/{name}"] = parameter.detach()
            if self.settings.average:
                tensors[f"average/{name}"] = average
            for prefix, optimizer in self.optimizer.by_prefix.items():
                state = optimizer.state.get(parameter, {})
                tensors |= {f"{prefix}{key}/{name}": value for key, value in state.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        torch.set_rng_state(tensors["random/cpu"])
        if self.model.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])
        if self.scaler.is_enabled() and "scaler/state" in tensors:
            scale, steps = tensors["scaler/state"].tolist()
            self.scaler.load_state_dict(
                self.scaler.state_dict() | {"scale": scale, "_growth_tracker": int(steps)}
            )
        for (name, parameter), average in zip(self.named.items(), self.averages, strict=True):
            parameter.detach().copy_(tensors[f"weights/{name}"])
            if self.settings.average:
                average.copy_(tensors[f"average/{name}"])
        for key, value in tensors.items():
            kind, name = key.split("/")
            for prefix, optimizer in self.optimizer.by_prefix.items():
                if kind.startswith(prefix):
                    state = optimizer.state[self.named[name]]
                    state[kind.removeprefix(prefix)] = value.to(self.model.device, copy=True)


def _trainable_copy(model: Network) -> Network:
    """Copy the network's trainable weights, and share the frozen ones with it."""
    shared = [p for p in model.parameters() if not p.requires_grad] + [getattr(model, "vocabulary", None)]
    copied = copy.deepcopy(model, {id(x): x for x in shared})
    for module in copied.modules():
        # cuDNN needs an LSTM's weights in one buffer, and copying separates them.
        if isinstance(module, nn.RNNBase):
            module.flatten_parameters()
    return copied

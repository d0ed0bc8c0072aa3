"""Cross-entropy with a target that spreads `smoothing` evenly over the vocabulary, summed over the tokens."""

from typing import Any

import torch
from torch import Tensor


def summed_loss(log_probs: Tensor, target: Tensor, smoothing: float = 0) -> Tensor:
    right = torch.nn.functional.nll_loss(log_probs, target, reduction="sum")
    return (1 - smoothing) * right - smoothing / log_probs.shape[1] * log_probs.sum() if smoothing else right


class LossOfLogits(torch.autograd.Function):
    """`summed_loss` of the logits' softmax. It overwrites them with its gradient, which is softmax - target.

    Autograd would make four more tensors of (tokens, vocabulary), which are a step's largest.
    """

    @staticmethod
    def forward(context: Any, logits: Tensor, target: Tensor, smoothing: float) -> Tensor:
        own = logits.detach().float()
        loss = summed_loss(torch.log_softmax(own, dim=1, out=own), target, smoothing)
        own.exp_().sub_(smoothing / own.shape[1])
        context.gradient = own.scatter_add_(1, target[:, None], own.new_full((len(own), 1), smoothing - 1))
        return loss

    @staticmethod
    def backward(context: Any, of_loss: Tensor) -> tuple[Tensor, None, None]:
        return vars(context).pop("gradient").mul_(of_loss), None, None

"""Refusing a network that cannot fit, before building it uses up the memory."""

import os

import torch

from graph2text.core.errors import UserError
from graph2text.nn.network import MAX_LAYERS
from graph2text.settings import Training


def require_buildable(settings: Training, device: torch.device) -> None:
    """Refuse a network that is surely too large. The estimate is a lower bound."""
    depths = {key: count for key, count in settings if key.endswith("_layers")}
    for key, count in depths.items():
        if count > MAX_LAYERS:
            raise UserError(f"`{key}` cannot be `{count}`; a model has at most {MAX_LAYERS} layers")
    parameters = max(sum(depths.values()), 1) * settings.width * 2 * (settings.width + settings.feed_forward)
    needed = parameters * (16 if device.type == "cpu" else 4)  # a CPU also holds gradients and Adam's moments
    if hasattr(os, "sysconf") and needed > (
        memory := os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    ):
        cause = f"this model needs over {needed / 1e9:,.0f} GB, and the machine has {memory / 1e9:,.0f} GB"
        raise UserError(f"there is not enough memory: {cause}; lower width, feed_forward or the layers")

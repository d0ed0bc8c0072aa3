"""What training and storage need of any kind's network."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from graph2text.nn import inference

MAX_LAYERS = 1000  # of a stored model; building a billion would use up the memory


class Network(nn.Module):
    title: str  # what it is, in a few words
    width: int  # of its states
    has_unused_parameters = False  # distributed training must know if a batch can skip parameters
    decoder_parts: tuple[str, ...] = ()  # the attributes that encoding does not need

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def load_pretrained(self, checksum: str = "") -> str:
        """Take the weights that training starts from, if there are any, and give their checksum.

        If one is given, they must have it.
        """
        return ""

    @property
    def stores_pretrained(self) -> bool:
        """If not, `stored_weights` leaves out the pretrained ones, and loading fetches them again."""
        return True

    def stored_weights(self) -> dict[str, Tensor]:
        trained = {name for name, weight in self.named_parameters() if weight.requires_grad}
        return {name: x for name, x in self.state_dict().items() if self.stores_pretrained or name in trained}

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        """Load the weights that `stored_weights` gave."""
        self.load_state_dict(weights, strict=self.stores_pretrained, assign=True)

    def drop_decoder(self) -> None:
        """After this it can only encode."""
        for name in self.decoder_parts:
            setattr(self, name, None)

    def lr_scale(self, weight: Tensor) -> float:
        """What the learning rate is multiplied by for one of its weights."""
        return 1

    def train_in_int16(self) -> None:
        """Multiply by the frozen pretrained weights in 16-bit integers. It is for those that store none."""
        raise NotImplementedError

    def optimize_for_inference(self, precision: str = "fp32") -> None:
        """After this it can be neither trained nor saved in its folder."""
        inference.pack_linear_layers(self, precision)
        if precision == "int8":  # a weight that is a view of its file keeps all of that in memory
            for weight in self.parameters():
                weight.data = weight.data.clone()

    def optimized_weights(self) -> dict[str, Tensor]:
        """Those of a network that is optimised for inference, or none if it is quick to optimise again."""
        return {}

    def load_optimized(self, weights: Mapping[str, Tensor]) -> None:
        """Become the network that gave these as its `optimized_weights`."""
        raise NotImplementedError

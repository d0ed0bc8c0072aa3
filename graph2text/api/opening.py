"""From what a user calls a model, and the options of one call, to a decoder.

A network is loaded, and torch is imported, only when a decoder needs one.
"""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from graph2text.api.arguments import DEVICES, File, choice
from graph2text.api.compose_decoder import ComposeDecoder
from graph2text.api.decoding import Decoder
from graph2text.composing.templates import Templates
from graph2text.core.environment import temporary_variables
from graph2text.core.errors import UserError, option
from graph2text.corpus.workers import without_gc
from graph2text.settings.decoding import PRECISIONS, DecodeOptions

if TYPE_CHECKING:
    from graph2text.api.loading import LoadedModel

# A ready model's decoders that need no network, by mode. Each is made from the options and any templates.
# The first is the model's default, and any mode that is not listed runs its network.
UNTRAINED: dict[str, dict[str, Callable[[DecodeOptions, File | Templates | None], Decoder]]] = {
    "en-kg": {"compose": ComposeDecoder}
}

_loading = threading.Lock()  # so that two requests to a server do not both load a network


class LoadOptions(NamedTuple):
    device: str = "auto"
    parser: str | None = None
    precision: str = "auto"
    language_model: str | None = None


class OtherModeNeeded(UserError):
    """The model's corpus could also train a model of `mode`, which would obey the option."""

    mode: str


class OpenModel:
    """One model, or an ensemble. A pickle of it holds the files of any network that it has loaded."""

    def __init__(self, models: Sequence[File], **keywords: Any) -> None:
        """The keywords are the fields of `LoadOptions`."""
        self.names, self.options = [os.fspath(model) for model in models], LoadOptions(**keywords)
        choice("device", self.options.device, DEVICES)
        choice("precision", self.options.precision, PRECISIONS)
        is_ready_model = len(models) == 1 and not Path(models[0]).exists()
        self._untrained = UNTRAINED.get(self.names[0], {}) if is_ready_model else {}
        self._network: LoadedModel | None = None
        if not self._untrained:
            self.network()  # so that a fault in the model is found now

    def network(self) -> "LoadedModel":
        with _loading:
            if self._network is None:
                self._network = without_gc(self._load)  # the imports make a million objects, and no garbage
        return self._network

    def _load(self) -> "LoadedModel":
        with temporary_variables():  # some libraries set their own as they are imported
            from graph2text.api.loading import LoadedModel

        return LoadedModel.open(self.names, **self.options._asdict())

    def decoder(self, *, templates: File | Templates | None = None, **keywords: Any) -> Decoder:
        """The keywords are those of `DecodeOptions`."""
        options = DecodeOptions.of(keywords)
        mode = options.mode or next(iter(self._untrained), "")
        if mode in self._untrained:
            return self._untrained[mode](options, templates)
        network = self.network()
        if mode == "compose":
            network.codec.task.require_option(mode, option("mode", mode), self.names[0])
            return ComposeDecoder(options, templates)
        from graph2text.api.network_decoder import NetworkDecoder

        return NetworkDecoder(network, options, templates)

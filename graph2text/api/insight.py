"""Seeing inside a trained model: its attention on one item, its nodes' states, and its encoder."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from graph2text.api.arguments import File, Items
from graph2text.api.inspection import pick_item
from graph2text.api.loading import LoadedModel
from graph2text.api.reading import Reading, source_of
from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.core.memory import enough_memory
from graph2text.corpus.batching import by_size
from graph2text.drawing.attention import render
from graph2text.formats.files.lines import refuse_overwrite
from graph2text.formats.trees.parser import parse
from graph2text.kinds.interface import Codec, Insight, Probe
from graph2text.models import folder as model_folder
from graph2text.models.folder import ModelConfig
from graph2text.nn.network import Network
from graph2text.settings import DecodeOptions

SUFFIXES = (".html", ".npz")


def attention(
    model: LoadedModel, graphs: Items, item: int, out: File | None, beam: int | None, reading: Reading
) -> dict[str, np.ndarray]:
    probe, options = _probe(model), model.resolve(DecodeOptions.of({"beam": beam}))
    paths, objects = source_of(graphs)
    if out is not None:
        if Path(out).suffix.lower() not in SUFFIXES:  # so a typo cannot overwrite another file
            raise UserError(f"{option('out')} must name a file that ends in {' or '.join(SUFFIXES)}")
        refuse_overwrite([*paths, *reading.edge_paths], Path(out), option("out"))
    items = list(reading.items(paths, objects, model.codec.task.name, model.codec.validate_input))
    example = pick_item(items, item, ", ".join(paths) or "graphs")
    with enough_memory("this graph is too large for all its weights to be held"):
        insight = probe.look_inside(_parsed(model.codec, [example])[0], options)
    arrays = _arrays(insight)
    if out is not None and Path(out).suffix.lower() == ".html":
        storage.write_bytes(Path(out), render(example, insight).encode())
    elif out is not None:
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)  # type: ignore[arg-type]
        storage.write_bytes(Path(out), content.getvalue())
    return arrays


def _arrays(insight: Insight) -> dict[str, np.ndarray]:
    fields = insight._asdict() | {"edges": np.array(insight.edges, np.int64).reshape(-1, 2)}
    fields |= {f"encoder/{name}": weights for name, weights in insight.encoder.items()}
    del fields["encoder"]
    return {name: np.asarray(value) for name, value in fields.items() if value is not None}


@torch.inference_mode()
def node_states(model: LoadedModel, graphs: Items, reading: Reading) -> list[np.ndarray]:
    probe, examples = _probe(model), _read(model.codec, graphs, reading)
    states: dict[int, np.ndarray] = {}
    for indices in by_size([len(each.graph.nodes) + len(each.graph.edges) for each in examples]):
        found = probe.node_states([examples[i] for i in indices])
        states |= {i: x.float().cpu().numpy() for i, x in zip(indices, found, strict=True)}
    return [states[i] for i in range(len(examples))]


class GraphEncoder(nn.Module):
    """A copy of a trained model's embeddings and encoder, to fine-tune inside a model of your own.

    It starts in evaluation mode; `train()` turns its dropout on.
    """

    def __init__(self, network: Network, config: ModelConfig) -> None:
        super().__init__()
        self.network, self.codec, self.width = network, config.codec, network.width
        self.probe = config.kind.probe(config.codec, network)
        network.drop_decoder()
        self.eval()

    @classmethod
    def of(cls, model: LoadedModel) -> "GraphEncoder":
        """The folder is read again, as the weights in memory are laid out for decoding alone."""
        _require_single(model)
        (folder,), (checksums,) = model.folders, model.checksums
        if model.files or storage.checksums(folder, checksums) != checksums:
            raise UserError(
                "this model was unpickled, or its folder has changed; load it again for its encoder"
            )
        return cls(model_folder.load(folder, model.networks[0].device)[1], model.config)

    def forward(self, graphs: Items, **reading: Any) -> list[Tensor]:
        """For each graph of one batch, a tensor (nodes, width) with a row for each of its own nodes."""
        examples = _read(self.codec, graphs, Reading.of(reading))
        return self.probe.node_states(examples) if examples else []


def _read(codec: Codec, graphs: Items, reading: Reading) -> list[Example]:
    """Those that `graph2text.read` gives."""
    items = reading.items(*source_of(graphs), codec.task.name, codec.validate_input)
    return _parsed(codec, [example for example in items if example])


def _parsed(codec: Codec, examples: Sequence[Example]) -> list[Example]:
    return [example for example in parse(list(examples), codec.settings.parser) if example]


def _probe(model: LoadedModel) -> Probe:
    _require_single(model)
    return model.config.kind.probe(model.codec, model.networks[0])


def _require_single(model: LoadedModel) -> None:
    if len(model.networks) > 1:
        raise UserError(f"each model of an ensemble has its own states; leave out {option('ensemble')}")

"""A trained model, as Python users hold it."""

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graph2text.api import scoring
from graph2text.api.arguments import File, Items
from graph2text.api.beside import Beside, with_columns
from graph2text.api.decoding import Decoder, GraphInput
from graph2text.api.opening import OpenModel
from graph2text.api.reading import KEYWORDS, Reading
from graph2text.api.results import Result
from graph2text.api.writing import Delivery
from graph2text.core.errors import UserError, require_known_options
from graph2text.formats.objects import is_frame
from graph2text.settings import DecodeOptions

if TYPE_CHECKING:
    import numpy as np

    from graph2text.api.insight import GraphEncoder


class Model:
    """A trained model, as `load` and `train` return it. It can be pickled."""

    def __init__(self, opened: OpenModel) -> None:
        self._opened = opened

    def __repr__(self) -> str:
        decoder = self._opened.decoder()
        return f"<graph2text.Model for {decoder.task.name}, {decoder.mode} mode>"

    def generate(
        self,
        graphs: Items,
        *,
        beam: int | None = None,
        length_penalty: float | None = None,
        faithful: bool | None = None,
        batch_size: int | None = None,
        format: str | None = None,
        **options: Any,
    ) -> list[str]:
        """A text for each graph, in order: the lines of `g2t decode`. It takes any keyword of `decode`."""
        decoder, given = self._begin(
            graphs,
            beam=beam,
            length_penalty=length_penalty,
            faithful=faithful,
            batch_size=batch_size,
            format=format,
            **options,
        )
        return [decoder.line(item, as_json=False) for item in decoder.decode_all(given)]

    def decode(self, graphs: Items, **options: Any) -> list[Result]:
        """A record for each graph, in order: the objects of `g2t decode --json`.

        The keywords are the command's flags:

            searching   beam, length_penalty, break_loops, n_best, batch_size
            sampling    sample, seed, temperature, top_p
            facts       faithful, verify, templates
            trees       derive_hints, no_hints, lifting, tokenized, lemmas, mode
            reading     edges, format, encoding, skip_invalid, group, subject, graph_key, text_key,
                        sheet, columns

        `out_format="conllu"` or `"submission"` adds a key of that name, which holds the item's block.
        """
        decoder, given = self._begin(graphs, **options)
        return [decoder.result(item) for item in decoder.decode_all(given)]

    def describe(self, table: Any, *, column: str = "text", **options: Any) -> Any:
        """A copy of a DataFrame, or of a list of dicts, with each row's text in a new column.

        It takes any keyword of `decode`.
        """
        decoder, given = self._begin(table, **options)
        if given.paths or not all(isinstance(row, Mapping) for row in given.objects):
            raise UserError(
                "expected a DataFrame or a list of dicts; for a file, use `decode_to_file`", "table"
            )
        texts = (
            Beside(item.example.id, item.example.rows, [decoder.line(item, as_json=False)])
            for item in decoder.decode_all(given)
            if item.example
        )
        return with_columns(table if is_frame(table) else given.objects, [column], texts)

    def decode_to_file(self, graphs: Items, out: File, *, json: bool = False, **options: Any) -> None:
        """As `g2t decode --out`: the input may be of any length, and the same call resumes if interrupted."""
        Delivery(*self._begin(graphs, **options), as_json=json).to_file(Path(out))

    def score(
        self, graphs: Items, texts: Items | None, *, format: str | None = None, **options: Any
    ) -> list[float]:
        """How likely each graph's text is: the score by which `generate` ranks. A skipped item's is NaN.

        `texts` has a string for each graph, or is a file, or is None for each graph's first own text.
        """
        scores = scoring.score(self._opened.network(), graphs, texts, format=format, **options)
        return [scored[1].score if scored else math.nan for scored in scores]

    def score_details(self, graphs: Items, texts: Items | None = None, **options: Any) -> list[Result]:
        """As `score`, but the objects of `g2t score --json`.

        The keywords are `length_penalty`, `target_format`, and those of `decode` for reading.
        """
        scores = scoring.score(self._opened.network(), graphs, texts, **options)
        return [scoring.as_result(scored) for scored in scores]

    def attention(
        self,
        graphs: Items,
        *,
        item: int = 1,
        out: File | None = None,
        beam: int | None = None,
        **reading: Any,
    ) -> dict[str, "np.ndarray"]:
        """The arrays of `g2t attention` for one item, from 1. `out` is a .html or .npz file to write."""
        network = self._opened.network()
        from graph2text.api import insight

        return insight.attention(network, graphs, item, out, beam, Reading.of(reading))

    def node_states(self, graphs: Items, **reading: Any) -> list["np.ndarray"]:
        """The encoder's states: an array (nodes, width) for each graph of `read`, in its nodes' order.

        A node's state is the mean over its pieces. One that simplifying merges into another has that one's.
        """
        network = self._opened.network()
        from graph2text.api import insight

        return insight.node_states(network, graphs, Reading.of(reading))

    def encoder(self) -> "GraphEncoder":
        """A copy of the encoder as a torch module. Given graphs, it gives `node_states` with gradients."""
        network = self._opened.network()
        from graph2text.api import insight

        return insight.GraphEncoder.of(network)

    def _begin(self, graphs: Items, **keywords: Any) -> tuple[Decoder, GraphInput]:
        require_known_options(keywords, [*KEYWORDS, *DecodeOptions.model_fields, "templates"])
        reading = Reading.take(keywords)
        decoder = self._opened.decoder(**keywords)
        return decoder, GraphInput(graphs, reading.with_templates(keywords.get("templates")))


def load(
    folder: File,
    *,
    device: str = "auto",
    ensemble: Iterable[File] = (),
    parser: str | None = None,
    precision: str = "auto",
    language_model: str | None = None,
) -> Model:
    """Open a model: a folder, a ready model's name, or hf://OWNER/NAME. The keywords are `g2t decode`'s."""
    others = [ensemble] if isinstance(ensemble, str | os.PathLike) else ensemble
    opened = OpenModel(
        [folder, *others], device=device, parser=parser, precision=precision, language_model=language_model
    )
    return Model(opened)

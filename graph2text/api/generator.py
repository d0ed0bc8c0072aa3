"""A trained model, ready to turn graphs into text."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from graph2text.core import trust
from graph2text.core.devices import batch_multiplier, choose_device
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.corpus.inputs import Inputs
from graph2text.faithfulness.repair import BEAM, CANDIDATES, repair
from graph2text.models import folder as model_folder
from graph2text.nn.inference import optimize_for_inference
from graph2text.search.constraints import Rule
from graph2text.search.sampling import Sampling
from graph2text.sequence.codec import Codec, Item
from graph2text.sequence.generation import BATCH_SIZE, Output, generate, log_probabilities
from graph2text.sequence.graph2seq import Graph2Seq
from graph2text.settings import SequenceSettings, TreeSettings, resolve
from graph2text.tasks import TASKS, analyze
from graph2text.tree.generation import realize
from graph2text.tree.network import Realizer

logger = logging.getLogger(__name__)

STRANGE = 0.2  # the share of unknown relations that gets a warning
RELATIONS_FROM = 200  # the graphs that are looked at for that


class Score(NamedTuple):
    score: float
    log_probability: float
    pieces: int


class Generator:
    def __init__(
        self,
        folder: Path,
        device: str = "auto",
        ensemble: Sequence[Path] = (),
        parser: str | None = None,
        precision: str = "fp32",
        **search: float,
    ) -> None:
        """`search` may override the model's `beam`, `length_penalty`, `break_loops` or `lifting`."""
        description, self.model = model_folder.load(folder, choose_device(device))
        self.codec, self.task = description.codec, TASKS[description.codec.settings.task]
        self.settings = resolve(type(description.settings), dict(description.settings), search)
        if search.get("lifting") and isinstance(self.model, Realizer) and not self.model.lifter:
            raise UserError("this model was trained without `lifting`", folder)
        if parser is not None:
            if "parsed sentence" not in self.codec.kinds or not self.task.translates:
                raise UserError(
                    "--parser is for a translation model that was trained on parsed sentences", folder
                )
            trust.grant(parser)
            self.codec = replace(
                self.codec, settings=self.codec.settings.model_copy(update={"parser": parser})
            )
        self.warned = False
        self.models = [self.model] if isinstance(self.model, Graph2Seq) else []
        for path in ensemble:
            other, model = model_folder.load(path, self.model.device)
            if not self.models or not isinstance(model, Graph2Seq):
                raise UserError(
                    "only models of --mode sequence make an ensemble", path if self.models else folder
                )
            if other.codec.identity() != self.codec.identity():
                cause = f"this model's vocabulary is not that of {folder}; train both on one prepared corpus"
                raise UserError(f"{cause}, or prepare the second with --from", path)
            self.models.append(model)
        if precision != "fp32" and not self.models:
            raise UserError(f"--precision {precision} is for models of --mode sequence", folder)
        for model in self.models:
            optimize_for_inference(model, precision)

    def inputs(self, **reading: Any) -> Inputs:
        """Reads files as training did, and refuses graphs of another kind."""
        return Inputs(self.codec.settings, check=self.codec.validate_input, **reading)

    def generate(
        self,
        examples: Sequence[Example],
        batch_size: int | None = None,
        advance: Callable[[int], None] = lambda count: None,
        n_best: int = 1,
        sampling: Sampling | None = None,
        faithful: bool = False,
    ) -> list[Output]:
        model, search, lexicon = self.model, self.settings, self.codec.lexicon
        batch_size = batch_size or BATCH_SIZE * batch_multiplier(model.device)
        self.warned = self.warned or _warn_of_relations(examples, self.codec)
        if isinstance(model, Realizer):
            assert lexicon and isinstance(search, TreeSettings)
            graphs = [example.graph for example in examples]
            return realize(model, lexicon, graphs, search.beam, search.lifting, batch_size, advance)
        assert isinstance(search, SequenceSettings)
        items = [self.codec.encode(example) for example in examples]
        beam, penalty, loops = search.beam, search.length_penalty, search.break_loops
        run = partial(generate, self.models, self.codec, length_penalty=penalty, break_loops=loops)
        outputs = run(items, beam, batch_size=batch_size, advance=advance, n_best=n_best, sampling=sampling)
        if not faithful:
            return outputs

        def again(items: list[Item], rules: list[list[Rule]]) -> list[Output]:
            wide = max(beam, BEAM)  # and the batches smaller, to need no more memory than before
            size = max(batch_size * beam // wide, 1)
            # The rules' rewards stand in for the length penalty, which would reward padding.
            return run(
                items, wide, length_penalty=0, batch_size=size, n_best=max(n_best, CANDIDATES), rules=rules
            )

        scores = partial(log_probabilities, self.models)
        return repair(examples, items, outputs, self.codec, again, scores, penalty, n_best)

    def score(self, examples: Sequence[Example]) -> list[Score]:
        """Of each example's first text."""
        assert isinstance(self.settings, SequenceSettings)
        items = [self.codec.encode(example, example.texts[0]) for example in examples]
        totals = zip(log_probabilities(self.models, items), (len(item.target) for item in items), strict=True)
        return [Score(total / size**self.settings.length_penalty, total, size) for total, size in totals]


def _warn_of_relations(examples: Sequence[Example], codec: Codec) -> bool:
    """Where relations are a closed set, many unknown ones mean another track, parser or kind of graph."""
    graphs = [e.graph if codec.lexicon else analyze(e, codec.settings)[0] for e in examples[:RELATIONS_FROM]]
    labels = [edge.label for graph in graphs for edge in graph.edges if edge.label]
    if codec.lexicon:
        unknown = [label for label in labels if f"relation={label}" not in codec.lexicon.attribute_ids]
    else:
        symbols = filter(
            TASKS[codec.settings.task].symbol.fullmatch, (f":{label.removeprefix(':')}" for label in labels)
        )
        unknown = [symbol[1:] for symbol in symbols if symbol not in codec.vocabulary.symbol_ids]
    if strange := len(unknown) > STRANGE * len(labels):
        cause = (
            f"the model never saw {len(unknown) / len(labels):.0%} of these relations, such as `{unknown[0]}`"
        )
        logger.warning("%s; it may be for another track, parser or kind of graph", cause)
    return strange

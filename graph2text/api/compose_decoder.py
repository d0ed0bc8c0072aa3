"""The decoder that composes a text from its graph's facts. It needs no network."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import Any

from graph2text import composing, english
from graph2text.api.arguments import File
from graph2text.api.decoding import Decoder
from graph2text.api.results import Candidate
from graph2text.composing.composer import VARIANTS, Composer
from graph2text.composing.records import composed_record
from graph2text.composing.templates import Templates, as_templates
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph
from graph2text.graphs.facts import typed_facts
from graph2text.kinds.interface import Advance, Output
from graph2text.settings import DecodeOptions
from graph2text.tasks import TASKS
from graph2text.values.value import Property

logger = logging.getLogger(__name__)

NETWORK_OPTIONS = ("beam", "length_penalty", "break_loops", "temperature", "top_p")
TREE_OPTIONS = ("lifting", "derive_hints", "no_hints", "tokenized", "lemmas")


class ComposeDecoder(Decoder):
    in_workers, task, mode = True, TASKS["kg"], "compose"
    gives_n_best = takes_templates = True

    def __init__(self, options: DecodeOptions, templates: File | Templates | None) -> None:
        refused = [option(name) for name in options.chosen if name in TREE_OPTIONS]
        if refused := refused or [option("out_format", "conllu")] * (options.out_format == "conllu"):
            raise UserError(f"{refused[0]} is for models of dependency trees, of {option('task', 'sr')}")
        for name in options.chosen:
            if name in NETWORK_OPTIONS:
                cause = f"it is for the network, which {option('mode', 'sequence')} runs"
                logger.warning("%s changes no composed text; %s", option(name), cause)
        self.options = options
        self.composer = Composer(as_templates(templates))
        self.files = [Path(templates)] if templates and not isinstance(templates, Templates) else []

    def validate(self, example: Example) -> None:
        super().validate(example)
        if example.graph.levi:
            remedy = f"give triples, or {option('mode', 'sequence')}"
            raise example.error(f"a Levi graph has no triples to compose a text from; {remedy}")

    def prepare(self, items: Iterable[Example | None]) -> Iterator[Example | None]:
        return reporting_unmatched(items, self.composer.templates)

    def warn_of_properties(self, properties: Iterable[Property]) -> None:
        for message in self.composer.templates.unmatched(properties):
            logger.warning("%s", message)

    def write(self, examples: Sequence[Example], seed: int, advance: Advance) -> list[list[Candidate]]:
        chance, variant, written = Random(seed), 0, []
        for example in examples:
            if self.options.sample:  # never the plan of the row before
                variant = (variant + chance.randrange(VARIANTS - 1)) % VARIANTS + 1
            texts = self.composer.n_best(example.graph, self.options.n_best, variant)
            written.append([self._candidate(example.graph, text, own) for text, own in texts.items()])
        return written

    def fingerprint(self) -> object:
        return self.composer.templates.content, digest_of_words()

    def _candidate(self, graph: Graph, text: str, variant: int) -> Candidate:
        return Candidate(Output(text, 0.0, truncated=False), ComposedRecord(self.composer, graph, variant))


class ComposedRecord(Mapping[str, Any]):
    """The keys that a composed text adds to its record. Spans are found only if one is asked for."""

    def __init__(self, composer: Composer, graph: Graph, variant: int) -> None:
        self.composer, self.graph, self.variant = composer, graph, variant

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, key: str) -> Any:
        return True if key == "faithful" else self._keys[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return composed_record(self.graph, self.composer.compose(self.graph, self.variant))


def reporting_unmatched(items: Iterable[Example | None], templates: Templates) -> Iterator[Example | None]:
    """The items, and after the last a warning for each of the templates' properties that none has."""
    properties, labels = set[Property](), set[str]()
    for item in items:
        if templates.spellings and item and not labels.issuperset(edge.label for edge in item.graph.edges):
            labels.update(edge.label for edge in item.graph.edges)
            properties.update(fact.property for fact in typed_facts(item.graph))
        yield item
    for message in templates.unmatched(properties) if properties else ():
        logger.warning("%s", message)


@cache
def digest_of_words() -> str:
    """Of the code and the data that composed texts come from."""
    folders = [Path(package.__path__[0]) for package in (composing, english)]
    files = sorted(file for folder in folders for file in folder.rglob("*.*") if file.suffix != ".pyc")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

"""What the routes that take a list of graphs do."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from graph2text import formats
from graph2text.api.arguments import choice
from graph2text.api.checking import CheckOptions
from graph2text.api.decoding import Decoder
from graph2text.api.opening import OpenModel
from graph2text.checking import facts
from graph2text.composing.templates import Templates
from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.files.config import read_config
from graph2text.server.batching import Batcher
from graph2text.server.given_templates import GivenTemplates, read_given
from graph2text.server.limits import Limits
from graph2text.server.messages import CheckRequest, GenerateRequest, GraphsRequest, WordedRequest
from graph2text.server.notices import collecting_warnings
from graph2text.server.reading import RequestReader
from graph2text.server.work import Answer, Check, Generate, with_drawing
from graph2text.server.workers import Workers
from graph2text.tasks import TASKS

DECODERS = 256  # that are kept, one for each model and set of options; its requests share batches

Step = Callable[[list[Any]], Awaitable[list[Any]]]  # gives a result or a UserError for each item


class Service:
    """A fault of a whole request raises a UserError. A fault of one graph is that graph's result."""

    def __init__(
        self,
        models: Mapping[str, OpenModel],
        limits: Limits,
        templates: str | None = None,
        device: str = "auto",
    ) -> None:
        self.models, self.limits, self.device = models, limits, device
        self.templates = GivenTemplates.of(read_config(templates)) if templates else GivenTemplates({}, None)
        self.workers = Workers(limits.queue)
        self.defaults = {name: model.decoder() for name, model in models.items()}
        self._decoders: dict[object, Decoder] = {}

    def describe(self) -> Answer:
        models = [
            {
                "name": name,
                "task": decoder.task.name,
                "mode": decoder.mode,
                "gives_n_best": decoder.gives_n_best,
                "checks_facts": decoder.uses_checker and facts.checker_available(),
            }
            for name, decoder in self.defaults.items()
        ]
        return {"models": models, "limits": self.limits.as_json()}

    async def generate(self, request: GenerateRequest) -> Answer:
        given = self.templates_for(request)
        decoder = await self.decoder(self.model_name(request.model), given, **request.decode_options())
        reader = RequestReader(request, decoder.task, given.columns)

        def read(index: int) -> Example:
            example = reader.graph(index)
            self.limits.enforce(example)
            decoder.validate(example)
            return example

        work = Generate(decoder, object() if request.sample else None)
        write = partial(self.batcher_for(decoder).submit, work, whole=request.sample)
        return await self._results(request, read, write)

    async def check(self, request: CheckRequest) -> Answer:
        choice("task", request.task, TASKS)
        if len(request.texts) != len(request.graphs):
            counts = f"there are {len(request.graphs)} graphs but {len(request.texts)} texts"
            raise UserError(f"{counts}; they must match item for item")
        task, given = TASKS[request.task] if request.task else None, self.templates_for(request)
        reader = RequestReader(request, task, given.columns)

        def read(index: int) -> Example:
            example, text = reader.graph(index), request.texts[index]
            if not isinstance(text, str):
                raise UserError("expected a string", f"texts[{index}]")
            self.limits.enforce(example, text)
            if task:
                task.validate_input(example)
            return replace(example, texts=[text])

        return await self._results(request, read, self.checking(request.task, given, request.allow_omissions))

    def checking(self, task: str | None, given: GivenTemplates, allow_omissions: bool = False) -> Step:
        """It takes examples that hold their texts."""
        options = CheckOptions(task, given.wordings, self.device, allow_omissions)
        return partial(self.workers.checks.submit, Check(options))

    def templates_for(self, request: WordedRequest) -> GivenTemplates:
        return self.templates if request.templates is None else read_given(request.templates)

    def batcher_for(self, decoder: Decoder) -> Batcher:
        return self.workers.code if decoder.mode == "compose" else self.workers.networks

    def model_name(self, name: str | None) -> str:
        if name is None and len(self.models) == 1:
            [name] = self.models
        if name is None:
            raise UserError(f"say which {option('model')}; choose from {', '.join(self.models)}")
        if name not in self.models:
            raise UserError(f"there is no model `{name[:80]}` here; {suggest(name[:80], self.models)}")
        return name

    async def decoder(self, name: str, given: GivenTemplates, **options: Any) -> Decoder:
        """A network may have to be loaded first, which must not hold up other requests."""
        key = name, given.wordings, given.is_own, *options.items()
        if key not in self._decoders:
            make = partial(self._make_decoder, name, given.wordings, given.is_own, options)
            composes = options.get("mode", self.defaults[name].mode) == "compose"
            decoder = make() if composes else await asyncio.to_thread(make)
            if len(self._decoders) >= DECODERS:
                del self._decoders[next(iter(self._decoders))]
            self._decoders.setdefault(key, decoder)
        return self._decoders[key]

    def _make_decoder(
        self, name: str, templates: Templates | None, must_obey: bool, options: Mapping[str, Any]
    ) -> Decoder:
        """The server's own templates are only for the decoders that take some."""
        try:
            decoder = self.models[name].decoder(**options)
            if templates and (must_obey or decoder.takes_templates):
                return self.models[name].decoder(templates=templates, **options)
        except UserError as error:
            raise UserError(error.cause) from None  # without the model's folder
        return decoder

    async def _results(self, request: GraphsRequest, read: Callable[[int], Example], answer: Step) -> Answer:
        choice("format", request.format, formats.GRAPH_FORMATS)
        count = len(request.graphs)
        if count > self.limits.graphs:
            raise UserError(f"this request has {count:,} graphs, and this server takes {self.limits.graphs}")
        with self.workers.admitting(count), collecting_warnings() as warnings:
            examples = await self.workers.each(read, range(count))
            answers = await on_sound(answer, examples)
            if request.draw:
                answers = await self.drawn(examples, answers)
        return {"results": as_results(answers)} | ({"warnings": warnings} if warnings else {})

    async def drawn(self, examples: Sequence[Any], answers: Sequence[Any]) -> list[Any]:
        pairs = [a if isinstance(a, UserError) else (e, a) for e, a in zip(examples, answers, strict=True)]
        return await on_sound(partial(self.workers.each, with_drawing), pairs)


async def on_sound(step: Step, items: Sequence[Any]) -> list[Any]:
    """Take the step for the items that are no errors. An error keeps its place."""
    results = iter(await step([item for item in items if not isinstance(item, UserError)]))
    return [item if isinstance(item, UserError) else next(results) for item in items]


def as_results(answers: Sequence[Answer | UserError]) -> list[Answer]:
    return [{"error": str(answer)} if isinstance(answer, UserError) else answer for answer in answers]

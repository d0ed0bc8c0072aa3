"""What the routes do."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from graph2text import formats
from graph2text.api.arguments import choice
from graph2text.api.decoding import Decoder
from graph2text.api.opening import OpenModel
from graph2text.checking import facts
from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.tables.rules import read_columns
from graph2text.server.batching import Batcher, Record, Work
from graph2text.server.limits import Limits
from graph2text.server.messages import CheckRequest, GenerateRequest, GraphsRequest
from graph2text.server.reading import RequestReader
from graph2text.server.work import Check, Generate, drawing
from graph2text.tasks import TASKS, Task

DECODERS = 256  # that are kept, one for each model and set of options; its requests share batches


class Service:
    """A fault of a whole request raises a UserError. A fault of one graph is that graph's result."""

    def __init__(
        self,
        models: Mapping[str, OpenModel],
        limits: Limits,
        templates: str | None = None,
        device: str = "auto",
    ) -> None:
        self.models, self.limits, self.templates, self.device = models, limits, templates, device
        self.columns = read_columns(templates) if templates else None
        self.batcher = Batcher(limits.queue)
        self._decoder = lru_cache(DECODERS)(self._make_decoder)
        self.defaults = {name: self._decoder(name) for name in models}

    def describe(self) -> dict[str, Any]:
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

    async def generate(self, request: GenerateRequest) -> Record:
        name = self._model_name(request.model)
        decoder = await asyncio.to_thread(self._decoder, name, **request.decode_options())  # it may load

        def accept(index: int, example: Example) -> Example:
            self.limits.enforce(example)
            decoder.validate(example)
            return example

        work = Generate(decoder, object() if request.sample else None)
        return await self._results(request, decoder.task, accept, work, whole=request.sample)

    async def check(self, request: CheckRequest) -> Record:
        choice("task", request.task, TASKS)
        if len(request.texts) != len(request.graphs):
            counts = f"there are {len(request.graphs)} graphs but {len(request.texts)} texts"
            raise UserError(f"{counts}; they must match item for item")
        task = TASKS[request.task] if request.task else None

        def accept(index: int, example: Example) -> Example:
            text = request.texts[index]
            if not isinstance(text, str):
                raise UserError("expected a string", f"texts[{index}]")
            self.limits.enforce(example, text)
            if task:
                task.validate_input(example)
            return replace(example, texts=[text])

        work = Check(request.task, self.templates, self.device)
        return await self._results(request, task, accept, work)

    def _make_decoder(self, name: str, **options: Any) -> Decoder:
        try:
            decoder = self.models[name].decoder(**options)
        except UserError as error:
            raise UserError(error.cause) from None  # without the model's folder
        if self.templates and decoder.takes_templates:
            return self.models[name].decoder(templates=self.templates, **options)
        return decoder

    def _model_name(self, name: str | None) -> str:
        if name is None and len(self.models) == 1:
            [name] = self.models
        if name is None:
            raise UserError(f"say which {option('model')}; choose from {', '.join(self.models)}")
        if name not in self.models:
            raise UserError(f"there is no model `{name[:80]}` here; {suggest(name[:80], self.models)}")
        return name

    async def _results(
        self,
        request: GraphsRequest,
        task: Task | None,
        accept: Callable[[int, Example], Example],
        work: Work,
        whole: bool = False,
    ) -> Record:
        choice("format", request.format, formats.GRAPH_FORMATS)
        count = len(request.graphs)
        if count > self.limits.graphs:
            raise UserError(f"this request has {count:,} graphs, and this server takes {self.limits.graphs}")
        with self.batcher.admitting(count):
            reader = RequestReader(request, task, self.columns)
            items, warnings = await asyncio.to_thread(reader.read_all, accept)
            examples = [item for item in items if isinstance(item, Example)]
            answers = iter(await self.batcher.submit(work, examples, whole))
            records = []
            for item in items:
                answer = next(answers) if isinstance(item, Example) else item
                if isinstance(answer, UserError):
                    answer = {"error": str(answer)}
                elif request.draw and isinstance(item, Example):
                    answer = {**answer, "svg": await asyncio.to_thread(drawing, item, answer)}
                records.append(answer)
        return {"results": records} | ({"warnings": warnings} if warnings else {})

"""What the routes do."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from graph2text import formats
from graph2text.api.arguments import choice
from graph2text.api.loading import LoadedModel
from graph2text.checking import facts
from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.server.batching import Batcher, Record, Work, as_user_error
from graph2text.server.limits import Limits
from graph2text.server.messages import CheckRequest, GenerateRequest, GraphsRequest
from graph2text.server.work import Check, Generate, drawing, read_graph
from graph2text.settings import DecodeOptions
from graph2text.tasks import TASKS


class Service:
    """A fault of a whole request raises a UserError. A fault of one graph is that graph's result."""

    def __init__(
        self,
        models: Mapping[str, LoadedModel],
        limits: Limits,
        templates: str | None = None,
        device: str = "auto",
    ) -> None:
        self.models, self.limits, self.templates, self.device = models, limits, templates, device
        self.batcher = Batcher(limits.queue)

    def describe(self) -> dict[str, Any]:
        models = [
            {
                "name": name,
                "task": model.codec.task.name,
                "mode": model.config.kind.mode,
                "gives_n_best": "n_best" in model.config.kind.options,
                "checks_facts": _is_of_triples(model) and facts.checker_available(),
            }
            for name, model in self.models.items()
        ]
        return {"models": models, "limits": self.limits.as_json()}

    async def generate(self, request: GenerateRequest) -> list[Record]:
        model, options = self._model(request.model), request.decode_options()
        try:
            verifies = model.resolve(DecodeOptions.of(options)).verify
        except UserError as error:
            raise UserError(error.cause) from None  # without the model's folder
        if verifies and self.templates and _is_of_triples(model):
            options["templates"] = self.templates

        def read(index: int) -> Example:
            example = read_graph(request, index, model.codec.task)
            self.limits.enforce(example)
            model.codec.validate_input(example)
            return example

        work = Generate(model, tuple(sorted(options.items())), object() if request.sample else None)
        return await self._results(request, read, work, whole=request.sample)

    async def check(self, request: CheckRequest) -> list[Record]:
        choice("task", request.task, TASKS)
        if len(request.texts) != len(request.graphs):
            counts = f"there are {len(request.graphs)} graphs but {len(request.texts)} texts"
            raise UserError(f"{counts}; they must match item for item")
        task = TASKS[request.task] if request.task else None

        def read(index: int) -> Example:
            example, text = (
                read_graph(request, index, task),
                request.texts[index],
            )
            if not isinstance(text, str):
                raise UserError("expected a string", f"texts[{index}]")
            self.limits.enforce(example, text)
            if task:
                task.validate_input(example)
            return replace(example, texts=[text])

        work = Check(request.task, self.templates, self.device)
        return await self._results(request, read, work)

    def _model(self, name: str | None) -> LoadedModel:
        if name is None and len(self.models) == 1:
            [name] = self.models
        if name is None:
            raise UserError(f"say which {option('model')}; choose from {', '.join(self.models)}")
        if name not in self.models:
            raise UserError(f"there is no model `{name[:80]}` here; {suggest(name[:80], self.models)}")
        return self.models[name]

    async def _results(
        self, request: GraphsRequest, read: Callable[[int], Example], work: Work, whole: bool = False
    ) -> list[Record]:
        choice("format", request.format, formats.GRAPH_FORMATS)
        count = len(request.graphs)
        if count > self.limits.graphs:
            raise UserError(f"this request has {count:,} graphs, and this server takes {self.limits.graphs}")
        with self.batcher.admitting(count):
            items = await asyncio.to_thread(_read_each, read, count)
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
        return records


def _is_of_triples(model: LoadedModel) -> bool:
    return model.codec.task.content == "triples"


def _read_each(read: Callable[[int], Example], count: int) -> list[Example | UserError]:
    items: list[Example | UserError] = []
    for index in range(count):
        try:
            items.append(read(index))
        except Exception as error:
            items.append(as_user_error(error))
    return items

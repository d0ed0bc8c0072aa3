"""What the routes that take a whole file do. The page works through these."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from graph2text import formats
from graph2text.api.arguments import choice
from graph2text.api.beside import Beside, cells_by_row
from graph2text.api.compose_decoder import ComposeDecoder
from graph2text.api.decoding import Decoder
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.formats.tables.record import Record
from graph2text.formats.tables.writers import write_table
from graph2text.graphs.facts import typed_facts
from graph2text.server.cells import cells_of_text
from graph2text.server.columns import are_of_entities, describe_columns, templates_file
from graph2text.server.documents import KEPT, ServedDocument, Upload, read_document
from graph2text.server.given_templates import GivenTemplates
from graph2text.server.limits import FILES, Limits
from graph2text.server.messages import DescribeRequest, FileCheckRequest, FileRequest, TableRequest
from graph2text.server.notices import use_labels
from graph2text.server.service import Service, as_results, on_sound
from graph2text.server.work import Answer, Generate, WriteTexts, with_drawing
from graph2text.tasks import Task, likeliest_task

LOOKED_AT = 20  # a file's first graphs, which show its task
FAULTS_LISTED = 5
COMPOSED_AT_ONCE, GENERATED_AT_ONCE = 20, 3


class FileService:
    def __init__(self, service: Service) -> None:
        self.service, self.workers, self.limits = service, service.workers, service.limits

    async def describe(self, request: DescribeRequest) -> Answer:
        async with self._reading(request) as (document, given):
            name = self._model_for(request, document)
            gives_several = self.service.defaults[name].gives_n_best and not self._composes(name)
            options = {"n_best": request.alternatives} if gives_several and request.alternatives > 1 else {}
            decoder = await self.service.decoder(name, given, **options)
            items = await self._accepted(document, name)
            usual = COMPOSED_AT_ONCE if self._composes(name) else GENERATED_AT_ONCE
            count = min(usual if request.count is None else request.count, self.limits.graphs)
            shown = items[request.start : request.start + count]
            faults = [str(item) for item in items if isinstance(item, UserError)]
            answer = {
                "model": name,
                "task": decoder.task.name,
                "format": document.format,
                "header": list(document.rows[0].fields) if document.rows else [],
                "items": len(items),
                "count": count,
                "faulty": len(faults),
                "faults": faults[:FAULTS_LISTED],
                "warnings": document.warnings,
            }
            if isinstance(decoder, ComposeDecoder):
                return answer | await self._composed(document, shown, decoder, given, request.draw)
            return answer | {
                "results": as_results(await self._generated(shown, decoder, given, request.draw))
            }

    async def table(self, request: TableRequest) -> bytes:
        async with self._reading(request) as (document, given):
            name = self._model_for(request, document)
            if not self._composes(name) and len(document.items) > self.limits.graphs:
                counts = f"this has {len(document.items):,} graphs, and a network takes {self.limits.graphs}"
                raise UserError(f"{counts} here; use the g2t command", request.name)
            decoder = await self.service.decoder(name, given)
            items = await self._accepted(document, name)
            if not request.skip_invalid:
                _raise_first(items)
            write = partial(self.service.batcher_for(decoder).submit, WriteTexts(decoder))
            examples = [item for item in items if isinstance(item, Example)]
            _raise_first(texts := await write(examples))
            return await self.workers.on_file(_as_table, document.rows, examples, texts, request.out)

    async def check(self, request: FileCheckRequest) -> Answer:
        async with self._reading(request) as (document, given):
            whole = None if request.item else await self._as_one_graph(request, document)
            item, count = request.item or 1, len(document.items)
            if item > count:
                raise UserError(f"{option('item')} is {item:,}, but the last is {count:,}")
            example = whole or document.items[item - 1]
            if isinstance(example, UserError):
                raise UserError(str(example))
            task = self._named_task(request) or likeliest_task(*document.examples[:LOOKED_AT])
            task.validate_input(example)
            self.limits.enforce(example, max(request.texts, key=len))
            examples = [replace(example, texts=[text]) for text in request.texts]
            answers = await self.service.checking(task.name, given, request.allow_omissions)(examples)
            if request.draw:
                answers = await self.service.drawn(examples, answers)
            return {"items": count, "item": None if whole else item, "results": as_results(answers)}

    async def _as_one_graph(self, request: FileRequest, document: ServedDocument) -> Example | None:
        """A few triples are one graph, though a reader cuts them up by subject."""
        size = sum(len(example.graph.edges) for example in document.examples)
        has_entity_rows = are_of_entities(document.examples[0].columns)
        if len(document.items) == 1 or has_entity_rows or request.group or size > self.limits.edges:
            return None
        with suppress(UserError):
            async with self._reading(request.model_copy(update={"group": "file"})) as (whole, _):
                return whole.examples[0] if len(whole.items) == 1 else None
        return None

    @asynccontextmanager
    async def _reading(self, request: FileRequest) -> AsyncIterator[tuple[ServedDocument, GivenTemplates]]:
        use_labels(request.labels)
        choice("format", request.format, formats.GRAPH_FORMATS)
        given, task = self.service.templates_for(request), self._named_task(request)
        if not task and len(self.service.models) == 1:
            [task] = (decoder.task for decoder in self.service.defaults.values())

        def read() -> ServedDocument:
            return read_document(Upload.of(request, task.default_format if task else "table"), given.columns)

        with self.workers.admitting(max(self.limits.queue // FILES, 1)):
            yield await self.workers.on_file(read), given

    def _named_task(self, request: FileRequest) -> Task | None:
        return self.service.defaults[self.service.model_name(request.model)].task if request.model else None

    def _model_for(self, request: FileRequest, document: ServedDocument) -> str:
        """The one that is named; or else the first of the file's likeliest task, or that can read it."""
        likeliest, defaults = likeliest_task(*document.examples[:LOOKED_AT]), self.service.defaults
        names = (
            [request.model]
            if request.model
            else sorted(defaults, key=lambda n: defaults[n].task != likeliest)
        )
        for name in names:
            with suppress(UserError):
                defaults[name].task.validate_input(document.examples[0])
                return name
        served = " and ".join(f"{name} reads {defaults[name].task.reads}" for name in names)
        raise UserError(f"this holds {likeliest.reads}, but {served}", request.name)

    def _composes(self, name: str) -> bool:
        return self.service.defaults[name].mode == "compose"

    async def _accepted(self, document: ServedDocument, model: str) -> list[Example | UserError]:
        limits = self.limits.for_composing_files if self._composes(model) else self.limits
        return await self.workers.on_file(_accept_all, document, self.service.defaults[model], limits)

    async def _composed(
        self,
        document: ServedDocument,
        shown: Sequence[Any],
        decoder: ComposeDecoder,
        given: GivenTemplates,
        draw: bool,
    ) -> Answer:
        def compose(example: Example) -> Answer:
            composed = decoder.composer.compose(example.graph)
            cells = cells_of_text(example, composed, document.rows)
            answer = {"id": example.id, "text": composed.text, "cells": cells}
            is_drawn = draw and not document.rows and len(example.graph.nodes) <= self.limits.nodes
            return with_drawing((example, answer)) if is_drawn else answer

        def wordings() -> Answer:
            most = self.limits.for_composing_files.edges
            graphs = [
                graph for graph in document.varied_graphs if len(graph.edges) <= most and not graph.levi
            ]
            columns = describe_columns(document.examples[0].columns, graphs, decoder.composer, given)
            properties = {fact.property for graph in graphs for fact in typed_facts(graph)}
            properties.update(document.examples[0].graph.properties.values())  # also of skipped columns
            return {
                "warnings": [*document.warnings, *decoder.composer.templates.unmatched(properties)],
                "columns": columns,
                "templates": given.table,
                "templates_file": templates_file(given, columns),
            }

        results = await on_sound(partial(self.workers.each, compose), shown)
        return await self.workers.on_file(wordings) | {"results": as_results(results)}

    async def _generated(
        self, shown: Sequence[Any], decoder: Decoder, given: GivenTemplates, draw: bool
    ) -> list[Any]:
        """Each of an item's texts comes with its check, as one of its `alternatives`."""
        answers = await on_sound(partial(self.workers.networks.submit, Generate(decoder)), shown)
        for place, (example, record) in enumerate(zip(shown, answers, strict=True)):
            if isinstance(record, UserError):
                continue
            cut = {one["text"]: one["truncated"] for one in record.get("n_best", [record])}
            examples = [replace(example, texts=[text]) for text in cut]
            checks = await self.service.checking(decoder.task.name, given)(examples)
            checks = as_results(await self.service.drawn(examples, checks) if draw else checks)
            alternatives = [
                check | {"text": text, "truncated": truncated}
                for check, (text, truncated) in zip(checks, cut.items(), strict=True)
            ]
            answers[place] = {"id": record["id"], "text": record["text"], "alternatives": alternatives}
        return answers


@lru_cache(KEPT)
def _accept_all(document: ServedDocument, decoder: Decoder, limits: Limits) -> list[Example | UserError]:
    """Its items, with an error for each that is too large or that the decoder cannot write."""
    return [_accept(item, decoder, limits) for item in document.items]


def _accept(item: Example | UserError, decoder: Decoder, limits: Limits) -> Example | UserError:
    try:
        example = formats.validated(item, limits.enforce)
        assert example
        decoder.validate(example)
    except UserError as error:
        return UserError(str(error))
    return example


def _raise_first(items: Sequence[object]) -> None:
    for item in items:
        if isinstance(item, UserError):
            raise UserError(str(item))


def _as_table(rows: Sequence[Record], examples: Sequence[Example], texts: Sequence[str], kind: str) -> bytes:
    """The rows as they were, each with its text; or, of what is no table, a row for each item."""
    items = [Beside(example.id, example.rows, [text]) for example, text in zip(examples, texts, strict=True)]
    if rows and items and items[0].rows:
        lines = list(zip(rows, cells_by_row(items, 1), strict=False))
    else:
        lines = [(Record({"id": item.id}, ""), item.cells) for item in items]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"texts.{kind}")
        try:
            write_table(path, lambda: lines, ["text"])
        except UserError as error:
            raise UserError(error.cause) from None  # without the temporary folder
        return path.read_bytes()

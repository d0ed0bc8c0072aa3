"""Reading and preparing. None of it needs torch."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph2text import formats
from graph2text.api.arguments import File, Items, choice, sort_out, stringify_paths, with_texts
from graph2text.api.reading import Columns, Reading, files_of
from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.files.lines import refuse_overwrite
from graph2text.formats.trees.unimorph import read_paradigms
from graph2text.models.locate import locate
from graph2text.prepared import preprocess as library
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import Preprocessing, SequenceSettings
from graph2text.tasks import TASKS

logger = logging.getLogger(__name__)


def read(
    graphs: Items,
    *,
    task: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    edges: Items | None = None,
    skip_invalid: bool = False,
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
) -> list[Example]:
    """The graphs of a file or a list, with their references. With `task`, each must suit that task."""
    reading = Reading.among(locals())
    return [example for example in reading.for_task(graphs, task) if example]


def preprocess(
    train: Items,
    out: File,
    *,
    task: str | None = None,
    dev: Items | None = None,
    train_target: Items | None = None,
    dev_target: Items | None = None,
    train_edges: Items | None = None,
    dev_edges: Items | None = None,
    start: File | None = None,
    forms: File | None = None,
    format: str | None = None,
    target_format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
    **settings: Any,
) -> Path:
    """Prepare a corpus in the folder `out`, as `g2t preprocess` does, and return that folder.

    A target is a file, or a list with a text or a list of texts for each graph. `start` is a model to
    fine-tune, and `forms` a table of word forms for a tree model. `settings` are the command's, such as
    `merges=2000` or `anonymize=False`.
    """
    choice("task", task, TASKS)
    choice("format", format, formats.GRAPH_FORMATS)
    choice("target_format", target_format, formats.TEXT_FORMATS)
    for key in settings:
        if key not in Preprocessing.model_fields:
            raise UserError(f"there is no setting `{key}`; {suggest(key, Preprocessing.model_fields)}")
    if dev is None and (dev_target is not None or dev_edges is not None):
        raise UserError(
            f"{option('dev_edges' if dev_target is None else 'dev_target')} needs {option('dev')}."
        )
    keywords: dict[str, Any] = stringify_paths(settings) | ({"task": task} if task else {})
    if forms:
        refuse_overwrite([str(forms)], Path(out), option("out"))
        keywords["paradigms"] = read_paradigms(str(forms), encoding)
    if start:
        from graph2text.models.folder import ModelConfig

        folder = locate(start)
        codec = ModelConfig.load(folder).codec
        keywords["start"], task = (folder, codec), codec.settings.task
    reading = Reading.among(locals())
    keywords |= _split("train", train, train_target, replace(reading, edges=train_edges), task, Path(out))
    if dev is not None:
        keywords |= _split("dev", dev, dev_target, replace(reading, edges=dev_edges), task, Path(out))
    corpus = library.preprocess(
        out=Path(out),
        format=format,
        target_format=target_format,
        encoding=encoding,
        skip_invalid=skip_invalid,
        selection=reading.selection,
        **keywords,
    )
    _report(corpus, Path(out), dev_set_aside=dev is None)
    return Path(out)


def _split(
    name: str, graphs: Items, target: Items | None, reading: Reading, task: str | None, out: Path
) -> dict[str, Any]:
    """Its graphs, targets and edges. Graphs in files stay there, unless texts must join them."""
    target_name, edges_name = f"{name}_target", f"{name}_edges"
    (paths, objects), (target_paths, texts) = sort_out(graphs, name), sort_out(target, target_name)
    edge_paths = files_of(reading.edges, edges_name)
    if not (paths or objects):
        raise UserError("there are no graphs here", name)
    refuse_overwrite([*paths, *target_paths, *edge_paths], out, option("out"))
    texts_are_listed = target is not None and not target_paths
    if paths and not texts_are_listed:
        return {name: paths, target_name: target_paths, edges_name: edge_paths}
    examples = list(reading.items(paths, objects, task, name=name))
    if texts_are_listed:
        examples = with_texts(examples, texts, target_name, name)
    if not any(examples):
        raise UserError("no usable graph is left", name)
    return {name: [example for example in examples if example], target_name: target_paths}


def _report(corpus: PreparedCorpus, out: Path, dev_set_aside: bool) -> None:
    dev = f"{len(corpus.dev):,} dev items" + (" set aside" if dev_set_aside else "")
    logger.info("%s", f"Wrote {out}: {len(corpus.train):,} training items, {dev}, {corpus.codec.summary()}.")
    longest = SequenceSettings().max_length
    if count := int((corpus.codec.sizes(corpus.train) > longest).sum()):
        cause = f"{count:,} of the training items are too long for training"
        logger.warning("%s, unless max_length is raised from %d", cause, longest)

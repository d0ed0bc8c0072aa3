"""Training each variant of a model under each seed, and comparing them."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from graph2text import formats
from graph2text.api.arguments import DEVICES, File, Items, choice, stringify_paths
from graph2text.api.reading import Reading
from graph2text.api.sweep_workers import Exam, carry_out
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.evaluation import files
from graph2text.evaluation import variants as comparison
from graph2text.evaluation.groups import of_graphs
from graph2text.evaluation.options import ScoringOptions
from graph2text.evaluation.scoring import Evaluation, System
from graph2text.kinds.registry import kind_for
from graph2text.models.folder import WEIGHTS
from graph2text.models.locate import locate
from graph2text.nn.parts import plugins_of
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings.decoding import MODES
from graph2text.training import schedule
from graph2text.training.choices import choose_settings
from graph2text.training.runs import RunRecord, SweepRun, claim_sweep, folder_name

logger = logging.getLogger(__name__)

BASE = "base"  # the name of a variant that changes nothing
METRICS = ("bleu", "chrf++")

Changes = Mapping[str, Any]


def sweep(
    data: File,
    out: File,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    variants: Mapping[str, Changes] | None = None,
    seeds: int = 3,
    preset: str | None = None,
    mode: str | None = None,
    start: File | None = None,
    graphs: Items | None = None,
    references: File | None = None,
    format: str | None = None,
    metrics: Sequence[str] | None = None,
    protocol: str | None = None,
    lemmas: bool = False,
    lowercase: bool = False,
    device: str = "auto",
    jobs: int | None = None,
    table_only: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Do the work of `g2t sweep`, and return the object of its `--json`. The same call again resumes.

    `vary` lists values for some settings, and each combination is a row; None leaves a setting as it is.
    `variants` are further rows, each with its own changes. A row may also change `data`, `preset` or `mode`.
    `settings` are shared by all rows. The models decode `graphs`, or else the corpus's dev items.
    """
    choice("device", device, DEVICES)
    for name, count in (("seeds", seeds), ("jobs", 1 if jobs is None else jobs)):
        if not isinstance(count, int) or count < 1:
            raise UserError(f"{option(name)} must be a whole number from 1, not `{count}`")
    metrics = [metrics] if isinstance(metrics, str) else metrics or (() if protocol else METRICS)
    options = ScoringOptions(metrics=metrics, protocol=protocol, lemmas=lemmas, lowercase=lowercase)
    place, rows = choose_device(device), _rows(vary or {}, variants or {})
    planner = _Planner(Path(out), locate(start) if start else None, place.type == "cpu")
    shared = {"data": data, "preset": preset, "mode": mode, **settings}
    with _each_message_once(schedule.logger):
        plans = [planner.plan(name, shared, changes) for name, changes in rows.items()]
    runs = [plan.with_seed(seed) for seed in range(1, seeds + 1) for plan in plans]  # seed by seed
    examples, wanted = planner.test_items(graphs, references, format, options)
    exam = Exam(examples, planner.first.codec.task.output_view(options.view))
    for run in runs:
        run.require_same()
    if not table_only:
        claim_sweep(Path(out))
        carry_out(runs, exam, place, jobs or (1 if planner.first.codec.is_pretrained else None))
    finished = {run.folder: record for run in runs if (record := run.result(exam.checksum))}
    done = [[run for run in runs if run.variant == name and run.folder in finished] for name in rows]
    if unfinished := [run for run in runs if run.folder not in finished]:
        cause = f"{len(unfinished)} of {len(runs)} runs are not finished, the first being {unfinished[0]}"
        if not done[0]:
            raise UserError(f"{cause}; the table needs a run of the first row", Path(out))
        if not table_only:
            raise UserError(f"{cause}; {option('table_only', True)} leaves them out", Path(out))
        logger.warning("%s; the table leaves them out", cause)
    done = [some for some in done if some]
    systems = [System(some[0].variant, [run.outputs(len(examples)) for run in some]) for some in done]
    scores, signatures = comparison.compare(Evaluation(systems, wanted, [], of_graphs(examples), options))
    entries = [
        _entry(some, [finished[run.folder] for run in some], rows[some[0].variant]) | {"scores": scored}
        for some, scored in zip(done, scores, strict=True)
    ]
    return {"items": len(examples), "signatures": signatures, "test": comparison.TEST, "variants": entries}


def name_of(changes: Changes) -> str:
    spelt = (",".join(value) if isinstance(value, list | tuple) else value for value in changes.values())
    return " ".join(f"{key}={value}" for key, value in zip(changes, spelt, strict=True)) or BASE


def _rows(vary: Mapping[str, Iterable[Any]], variants: Mapping[str, Changes]) -> dict[str, Changes]:
    """With nothing to vary, the first row is the one that changes nothing."""
    lists = {key: [] if isinstance(values, str) else list(values) for key, values in vary.items()}
    for key, values in lists.items():
        if not values:
            raise UserError(f"{option('vary')} needs a list of values for `{key}`")
    grid = [
        {key: value for key, value in zip(lists, values, strict=True) if value is not None}
        for values in product(*lists.values())
    ]
    rows, folders = [*((name_of(changes), changes) for changes in grid), *variants.items()], set()
    for name, _ in rows:
        if not name or (folder := folder_name(name).casefold()) in folders:
            raise UserError(f"each variant needs a name of its own, and `{name}` is empty or repeats one")
        folders.add(folder)
    return dict(rows)


@contextmanager
def _each_message_once(source: logging.Logger) -> Iterator[None]:
    counts: Counter[str] = Counter()

    def is_new(record: logging.LogRecord) -> bool:
        counts[record.getMessage()] += 1
        return counts[record.getMessage()] == 1

    source.addFilter(is_new)
    try:
        yield
    finally:
        source.removeFilter(is_new)


class _Planner:
    """It settles every variant's settings before any training, so that a slip costs no time."""

    def __init__(self, out: Path, start: Path | None, on_cpu: bool) -> None:
        self.out, self.start, self.on_cpu = out.resolve(), start and start.resolve(), on_cpu
        self.checksum = hashlib.sha256((start / WEIGHTS).read_bytes()).hexdigest() if start else ""
        self.corpora: dict[Path, PreparedCorpus] = {}

    @property
    def first(self) -> PreparedCorpus:
        return next(iter(self.corpora.values()))

    def plan(self, name: str, shared: Changes, changes: Changes) -> SweepRun:
        layers = [stringify_paths(shared), stringify_paths(changes)]
        if any("seed" in layer for layer in layers):
            raise UserError(f"a sweep sets the seed itself; give their number with {option('seeds')}")
        data, preset, mode = (layers[1].pop(key, layers[0].pop(key)) for key in ("data", "preset", "mode"))
        choice("mode", mode, MODES)
        if preset and self.start:
            raise UserError(f"{option('start')} brings its own settings; leave out {option('preset')}")
        if Path(data) not in self.corpora:
            self.corpora[Path(data)] = PreparedCorpus(Path(data))
        corpus = self.corpora[Path(data)]
        try:
            settings = choose_settings(corpus, mode, preset, self.start, *layers, on_cpu=self.on_cpu)
        except UserError as error:
            raise UserError(f"in the variant `{name}`: {error}") from None
        kind = kind_for(corpus.settings, settings.mode)
        assert kind
        plugins = plugins_of(settings, corpus.codecs[kind].subgraphs)
        chosen = settings.model_dump(mode="json") | {"mode": settings.mode}
        record = RunRecord(corpus.fingerprint, self.checksum, chosen, plugins)
        return SweepRun(name, self.out, corpus.folder.resolve(), self.start, settings, record)

    def test_items(
        self, graphs: Items | None, references: File | None, format: str | None, options: ScoringOptions
    ) -> tuple[list[Example], list[list[str]]]:
        """The graphs that every run decodes, and their references."""
        task, examples = self.first.settings.task, self.first.dev
        if graphs is not None:
            examples = [example for example in Reading(format=format).for_task(graphs, task) if example]
        for corpus in self.corpora.values():
            if graphs is None and corpus.dev != examples:
                cause = f"its dev items are not those of {self.first.folder}"
                raise UserError(f"{cause}; give graphs for all with {option('graphs')}", corpus.folder)
            for example in examples:
                corpus.codec.validate_input(example)
        if references is not None:
            wanted = files.read_references([str(references)], None, "utf-8", options.view)
            return examples, formats.fit(wanted, len(examples), str(references), "the input")
        if not examples or not (wanted := files.own_references(examples, task, options.view)):
            raise UserError(f"these graphs have no references; give them with {option('references')}")
        return examples, wanted


def _entry(runs: Sequence[SweepRun], records: Sequence[RunRecord], changes: Changes) -> dict[str, Any]:
    return {
        "name": runs[0].variant,
        "changes": stringify_paths(changes),
        "seeds": [run.settings.seed for run in runs],
        "folders": [str(run.folder) for run in runs],
        "parameters": records[0].parameters,
        "seconds": mean(record.seconds for record in records),
        "devices": [record.device for record in records],
    }

"""The whole of evaluation: texts in, and the object of `g2t evaluate --json` out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from graph2text.core import storage
from graph2text.core.errors import UserError, suggest
from graph2text.core.example import Example
from graph2text.evaluation import advice, faults, meteor, sr19
from graph2text.evaluation import metrics as sacre
from graph2text.evaluation.groups import Groups, of_graphs
from graph2text.evaluation.protocols import PROTOCOLS
from graph2text.evaluation.resampling import RESAMPLES, SEED, References, Results, Runs, Tally, interval
from graph2text.tasks import TASKS

logger = logging.getLogger(__name__)

DEFAULT_METRICS = ("bleu", "chrf++", "chrf++-sentence")


def evaluate(
    outputs: Sequence[str] | Runs,
    references: Sequence[str | Sequence[str]] | None = None,
    *,
    graphs: Sequence[Example | None] | None = None,
    task: str | None = None,
    metrics: Sequence[str] | None = None,
    protocol: str | None = None,
    lowercase: bool = False,
    tokenize: str | None = None,
    compare: Sequence[str] | Runs | None = None,
    confidence: bool = False,
    groups: Groups | None = None,
    meteor_language: str = "en",
    meteor_jar: Path | str | None = None,
    report: Path | str | None = None,
    names: Sequence[str] = ("system", "compared system"),
) -> Results:
    """Score a system. docs/evaluation.md describes the options, which are the command's, and the result.

    `outputs` and `compare` are each one text an item, or several such lists from different seeds.
    An item's reference is a text or a list of alternatives. `graphs` add faithfulness and breakdowns by
    size; with them alone, only faithfulness is measured. `groups` are further breakdowns. `report` is the
    path of an HTML page to write, in which the systems have these `names`.

    >>> round(evaluate(["The cat sat on the mat."], ["The cat sat on a mat."])["bleu"]["score"], 1)
    48.9
    """
    ours, theirs = _runs(outputs), _runs(compare) if compare is not None else []
    wanted = _references(references) if references is not None else None
    chosen = list(metrics or (PROTOCOLS[protocol].metrics if protocol in PROTOCOLS else DEFAULT_METRICS))
    _check_options(chosen, task, protocol, tokenize, meteor_language)
    _check_lengths(ours, theirs, wanted, graphs)
    if wanted is None and (metrics or protocol or not any(graphs or ())):
        raise UserError("these scores need references, and there are none; give them with --ref")
    if report is not None and Path(report).suffix.lower() not in (".html", ".htm"):
        raise UserError(
            "a report's name must end in .html", report
        )  # so that a slip cannot overwrite an input
    tallies, groups = {}, (groups or {}) | of_graphs(graphs or [])
    checked: faults.Checked = []
    if wanted:
        tokenize = "none" if protocol else tokenize or "13a"
        messages = [*advice.on_tokenizer(wanted, protocol, tokenize)] if "bleu" in chosen else []
        for side, runs in ("the outputs", ours), ("the compared outputs", theirs):
            messages += advice.on_outputs(side, runs[0], wanted, protocol, lowercase) if runs else ()
        for message in messages:
            logger.warning("%s", message)
        manner = protocol, lowercase, tokenize, meteor_language, meteor_jar
        tallies = {name: _tally(name, [*ours, *theirs], wanted, *manner) for name in chosen}
    if graphs and any(graphs):
        kind = faults.task_of(graphs, task)
        checked = faults.check([*ours, *theirs], graphs, kind)
        tallies |= faults.tallies(checked, kind)
        concepts = tallies.get("missing_concepts")
        if kind.realizes and not task and concepts and concepts.summary()["score"] > 50:
            logger.warning("the outputs lack most of the trees' words; for translations, add --task nmt")
    confidence = confidence or report is not None
    results = {name: _result(tally, len(ours), confidence, groups) for name, tally in tallies.items()}
    if report is not None:
        from graph2text.evaluation.report import examples, render

        firsts, uncased = [ours[0], *theirs[:1]], lowercase or bool(protocol)
        found = [*checked[:1], *checked[len(ours) :][:1]]
        shown = examples(firsts, wanted or [], graphs or [], found, uncased)
        storage.write_bytes(Path(report), render(results, names[: len(firsts)], groups, shown))
    return results


def _tally(
    name: str,
    runs: Runs,
    references: References,
    protocol: str | None,
    lowercase: bool,
    tokenize: str,
    language: str,
    jar: Path | str | None,
) -> Tally:
    if protocol:
        prepare = PROTOCOLS[protocol].prepare
        runs, references = ([[*map(prepare, texts)] for texts in side] for side in (runs, references))
    if name == "meteor":
        tally = meteor.tally(runs, references, language, jar)
    elif name in sr19.METRICS and (protocol == "sr19" or name != "bleu"):
        tally = sr19.tally(name, runs, references)
    else:
        tally = sacre.tally(name, runs, references, lowercase or bool(protocol), tokenize)
    signature = f"protocol:{protocol}|{tally.signature.removeprefix('protocol:sr19|')}"
    return tally._replace(signature=signature) if protocol else tally


def _result(tally: Tally, first: int, confidence: bool, groups: Groups) -> dict[str, Any]:
    """The `first` runs are the system's, and any others its rival's."""
    systems = [part for part in map(tally.part, (slice(first), slice(first, None))) if len(part.counts)]
    ours, *rival = results = [system.summary() for system in systems]
    ours["signature"] = tally.signature
    if confidence or rival:
        ours["signature"] += f"|bs:{RESAMPLES}|seed:{SEED}"
        samples = [system.resample(i) for i, system in enumerate(systems)]
        for result, scores in zip(results, samples, strict=True) if confidence else ():
            result["interval"] = interval(scores)
        for theirs in rival:
            theirs["p_value"] = tally.p_value(samples[0] - samples[1], ours["score"] - theirs["score"])
            ours["compare"] = theirs
    for result, system in zip(results, systems, strict=True):
        for field, values in groups.items():
            result.setdefault("by", {})[field] = {
                value: {"score": system.part(items=items).summary()["score"], "items": len(items)}
                for value, items in values.items()
            }
    return ours


def _runs(outputs: Sequence[str] | Runs) -> Runs:
    if isinstance(outputs, str) or not len(outputs):
        raise UserError("the outputs must be a list with a text for each item")
    return [cast(Sequence[str], outputs)] if isinstance(outputs[0], str) else outputs


def _references(references: Sequence[str | Sequence[str]]) -> References:
    if isinstance(references, str):
        raise UserError("the references must be a list with a text, or a list of texts, for each item")
    items = [[texts] if isinstance(texts, str) else texts for texts in references]
    filled = [[text for text in texts if text.strip()] for texts in items]
    if [] in filled:
        raise UserError(f"item {filled.index([]) + 1} has no reference")
    return filled


def _check_options(
    names: Sequence[str], task: str | None, protocol: str | None, tokenize: str | None, language: str
) -> None:
    for kind, given, valid in (
        ("metric", names, list(sacre.METRICS)),
        ("task", [task], list(TASKS)),
        ("protocol", [protocol], list(PROTOCOLS)),
        ("tokeniser", [tokenize], list(sacre.TOKENIZERS)),
        ("METEOR language", [language], list(meteor.LANGUAGES)),
    ):
        for name in given:
            if name is not None and name not in valid:
                raise UserError(f"there is no {kind} `{name}`; {suggest(name, valid)}")
    if protocol and tokenize:
        raise UserError(f"--protocol {protocol} has its own tokens; leave out --tokenize")


def _check_lengths(
    ours: Runs, theirs: Runs, references: References | None, graphs: Sequence[Any] | None
) -> None:
    others = [("outputs of another run", run) for run in (*ours, *theirs)]
    for kind, items in (*others, ("references", references), ("graphs", graphs)):
        if items is not None and len(items) != len(ours[0]):
            raise UserError(f"there are {len(ours[0])} outputs but {len(items)} {kind}; they must match")

"""The whole of evaluation: texts in, and the object of `g2t evaluate --json` out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from graph2text.errors import UserError, suggest
from graph2text.evaluation import advice, meteor, sr19
from graph2text.evaluation import metrics as sacre
from graph2text.evaluation.groups import Groups, by_metadata, by_shape
from graph2text.evaluation.protocols import PROTOCOLS
from graph2text.evaluation.resampling import RESAMPLES, SEED, Metric, References, Runs, interval
from graph2text.example import Example

logger = logging.getLogger(__name__)

DEFAULT_METRICS = ("bleu", "chrf++", "chrf++-sentence")

Results = dict[str, dict[str, Any]]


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
) -> Results:
    """Score a system. docs/evaluation.md describes the options, which are the command's, and the result.

    `outputs` and `compare` are each one text an item, or several such lists from different seeds.
    An item's reference is a text or a list of alternatives. `groups` adds breakdowns of the caller's own.

    >>> round(evaluate(["The cat sat on the mat."], ["The cat sat on a mat."])["bleu"]["score"], 1)
    48.9
    """
    ours, theirs = _runs(outputs), _runs(compare) if compare is not None else []
    wanted = _references(references or [])
    names = list(metrics or (PROTOCOLS[protocol].metrics if protocol in PROTOCOLS else DEFAULT_METRICS))
    _check_options(names, protocol, tokenize, meteor_language)
    _check_lengths(ours, theirs, wanted, graphs)
    tokenize = "none" if protocol else tokenize or "13a"
    for message in (
        *advice.on_outputs("the outputs", ours[0], wanted, protocol, lowercase),
        *(
            advice.on_outputs("the compared outputs", theirs[0], wanted, protocol, lowercase)
            if theirs
            else ()
        ),
        *(advice.on_tokenizer(wanted, protocol, tokenize) if "bleu" in names else ()),
    ):
        logger.warning("%s", message)
    prepare = PROTOCOLS[protocol].prepare if protocol else str
    wanted = [[prepare(text) for text in texts] for texts in wanted]

    def build(name: str) -> Metric:
        if name == "meteor":
            return meteor.metric(wanted, meteor_language, meteor_jar)
        if name in sr19.METRICS and (protocol == "sr19" or name != "bleu"):
            return sr19.metric(name, wanted)
        return sacre.metric(name, wanted, lowercase or bool(protocol), tokenize)

    chosen = {name: build(name) for name in names}
    groups = groups or {}
    if graphs:
        groups = groups | by_metadata([graph and graph.metadata for graph in graphs]) | by_shape(graphs)
    runs = [[prepare(text) for text in run] for run in (*ours, *theirs)]
    results = {name: _measure(metric, runs, len(ours), confidence, groups) for name, metric in chosen.items()}
    for result in results.values() if protocol else ():
        result["signature"] = f"protocol:{protocol}|" + result["signature"].removeprefix("protocol:sr19|")
    return results


def _measure(metric: Metric, runs: Runs, first: int, confidence: bool, groups: Groups) -> dict[str, Any]:
    """The `first` runs are the system's, and any others its rival's."""
    counts = metric.count(runs)
    systems = [part for part in (counts[:first], counts[first:]) if len(part)]
    results = [metric.summary(part) for part in systems]
    for result, part in zip(results, systems, strict=True):
        for field, values in groups.items():
            result.setdefault("by", {})[field] = {
                value: {"score": metric.summary(part[:, items])["score"], "items": len(items)}
                for value, items in values.items()
            }
    ours, *rival = results
    ours["signature"] = metric.signature
    if confidence or rival:
        ours["signature"] += f"|bs:{RESAMPLES}|seed:{SEED}"
        samples = [metric.resample(part, i) for i, part in enumerate(systems)]
        for result, scores in zip(results, samples, strict=True) if confidence else ():
            result["interval"] = interval(scores)
        for theirs in rival:
            p_value = metric.p_value(samples[0] - samples[1], ours["score"] - theirs["score"])
            ours["compare"] = theirs | {"p_value": p_value}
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


def _check_options(names: Sequence[str], protocol: str | None, tokenize: str | None, language: str) -> None:
    for kind, given, valid in (
        ("metric", names, list(sacre.METRICS)),
        ("protocol", [protocol], list(PROTOCOLS)),
        ("tokeniser", [tokenize], list(sacre.TOKENIZERS)),
        ("METEOR language", [language], list(meteor.LANGUAGES)),
    ):
        for name in given:
            if name is not None and name not in valid:
                raise UserError(f"there is no {kind} `{name}`; {suggest(name, valid)}")
    if protocol and tokenize:
        raise UserError(f"--protocol {protocol} has its own tokens; leave out --tokenize")


def _check_lengths(ours: Runs, theirs: Runs, references: References, graphs: Sequence[Any] | None) -> None:
    others: list[tuple[str, Sequence[Any]]] = [("outputs of another run", run) for run in (*ours, *theirs)]
    others += [("references", references), *([("graphs", graphs)] if graphs is not None else [])]
    for kind, items in others:
        if len(items) != len(ours[0]):
            raise UserError(f"there are {len(ours[0])} outputs but {len(items)} {kind}; they must match")

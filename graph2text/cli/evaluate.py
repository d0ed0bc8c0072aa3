import json
import logging
from collections.abc import Iterator, Sequence
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.errors import UserError, suggest
from graph2text.evaluation import metrics
from graph2text.evaluation.files import read_groups, read_hypotheses, read_references
from graph2text.formats import TEXT_READERS
from graph2text.sentence import View

logger = logging.getLogger(__name__)

FORMAT = click.Choice(list(TEXT_READERS))


@click.command("evaluate")
@click.argument("hyp")
@click.option(
    "--ref", multiple=True, required=True, metavar="FILE", help="References; repeat for alternatives."
)
@click.option(
    "--metrics",
    "names",
    metavar="LIST",
    help=f"From {','.join(metrics.METRICS)}; the first three by default.",
)
@click.option(
    "--protocol",
    type=click.Choice(["sr19"]),
    help="Score as the surface-realisation task does: BLEU, NIST and DIST on lower-cased word forms.",
)
@click.option("--lemmas", is_flag=True, help="Score against a treebank's lemmas.")
@click.option("--lowercase", is_flag=True, help="Ignore case, as the AMR literature does.")
@click.option(
    "--tokenize",
    type=click.Choice(metrics.TOKENIZERS),
    help="BLEU's tokeniser; 13a by default.",
)
@click.option("--compare", metavar="HYP2", help="Another system's output, for a paired bootstrap test.")
@click.option("--json", "as_json", is_flag=True, help="One object, keyed by metric.")
@click.option("--format", type=FORMAT, help="The references' format, if its detection is wrong.")
@click.option("--hyp-format", type=FORMAT, help="The outputs' format, likewise.")
@options.encoding
@click.option("--hyp-encoding", metavar="NAME", help="The outputs' encoding, if it is not --encoding.")
def command(
    hyp: str,
    ref: tuple[str, ...],
    names: str | None,
    protocol: str | None,
    lemmas: bool,
    lowercase: bool,
    tokenize: str | None,
    compare: str | None,
    as_json: bool,
    format: str | None,
    hyp_format: str | None,
    encoding: str,
    hyp_encoding: str | None,
) -> None:
    """Score the sentences in HYP against references.

    The references may be text, or the corpus file itself.
    """
    if protocol and tokenize:
        raise click.UsageError(f"--protocol {protocol} splits on white space; leave out --tokenize.")
    view: View = "lemmas" if lemmas else "forms" if protocol else "text"
    chosen = [name.strip().lower() for name in names.split(",")] if names else metrics.PROTOCOLS[protocol]
    for name in chosen:
        if name not in metrics.METRICS:
            raise UserError(f"there is no metric `{name}`; {suggest(name, metrics.METRICS)}")
    if encoding != "utf-8" and not hyp_encoding:
        logger.warning(
            "%s is read as %s too; if `g2t decode` wrote it, add --hyp-encoding utf-8", hyp, encoding
        )
    references = read_references(ref, format, encoding, view)
    ours = read_hypotheses(hyp, len(references), ref[0], hyp_format, hyp_encoding or encoding, view)
    rival = (
        read_hypotheses(compare, len(references), ref[0], hyp_format, hyp_encoding or encoding, view)
        if compare
        else None
    )
    if protocol:
        _warn_of_tokens(hyp, ours, references)
    elif "bleu" in chosen and tokenize not in ("zh", "char") and metrics.is_unspaced(references):
        logger.warning(
            "the references have few spaces between words, so this BLEU means little; "
            "use --tokenize zh for Chinese, or --tokenize char for other such scripts"
        )
    manner = lowercase or bool(protocol), tokenize or "13a"
    results = metrics.score(ours, references, chosen, *manner, rival, protocol)
    for field, groups in read_groups(ref[0], len(references), format, encoding).items():
        for group, members in groups.items():
            pairs = [ours[i] for i in members], [references[i] for i in members]
            for name, result in metrics.score(*pairs, chosen, *manner, None, protocol).items():
                entry = {"score": result["score"], "items": len(members)}
                results[name].setdefault("by", {}).setdefault(field, {})[group] = entry
    emit([json.dumps(results, ensure_ascii=False)] if as_json else _table(results, compare))


def _warn_of_tokens(hyp: str, outputs: Sequence[str], references: metrics.References) -> None:
    ours, theirs = (
        metrics.tokenized_share(outputs),
        metrics.tokenized_share([texts[0] for texts in references]),
    )
    if theirs - ours > 0.5:
        logger.warning("%s seems not to be tokenised as the references are; decode with --tokenized", hyp)
    elif ours - theirs > 0.5:
        logger.warning("the references seem not to be tokenised as %s is; give the treebank as --ref", hyp)


def _table(results: dict[str, dict[str, Any]], compare: str | None) -> Iterator[str]:
    width = max(len(metrics.METRICS[name]) for name in results)
    for name, result in results.items():
        row = f"{metrics.METRICS[name]:<{width}}  {result['score']:6.2f}"
        if other := result.get("compare"):
            row += f"  against {other['score']:6.2f} for {compare}, p = {other['p_value']:.3f}"
        yield f"{row}  {result['signature']}"
    for field, groups in next(iter(results.values())).get("by", {}).items():
        titles, width = [metrics.METRICS[name] for name in results], max(map(len, [field, *groups]))
        yield f"\n{field:<{width}}  items  " + "  ".join(f"{title:>6}" for title in titles)
        for group, entry in groups.items():
            scores = (result["by"][field][group]["score"] for result in results.values())
            cells = (f"{score:{max(len(title), 6)}.2f}" for score, title in zip(scores, titles, strict=True))
            yield f"{group:<{width}}  {entry['items']:5}  " + "  ".join(cells)

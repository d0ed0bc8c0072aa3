"""Score the outputs of `en-amr` on the sets that corpus.py wrote.

    python -m recipes.amr.scores CORPUS OUTPUTS

OUTPUTS has NAME.txt for any NAME.jsonl of CORPUS. BLEU is sacreBLEU's, lower-cased. MASSIVE's references
lack final punctuation, which ordinary English has, so a second figure ignores it there on both sides.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import graph2text
from graph2text.core.example import Example
from recipes.amr.corpus import DEV_SETS
from recipes.amr.edits import KINDS, fault

Outputs = list[tuple[Example, str]]


def read_outputs(corpus: Path, folder: Path, name: str) -> Outputs:
    """Each example with its text; none if the set was not decoded."""
    path = folder / f"{name}.txt"
    if not path.exists():
        return []
    examples = graph2text.read(corpus / f"{name}.jsonl")
    texts = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    if len(texts) != len(examples):
        raise SystemExit(f"{path} has {len(texts)} lines for {len(examples)} graphs")
    return list(zip(examples, texts, strict=True))


def bleu(outputs: Outputs) -> float:
    texts, references = [text for _, text in outputs], [example.texts for example, _ in outputs]
    return graph2text.evaluate(texts, references, metrics=["bleu"], lowercase=True)["bleu"]["score"]


def without_stops(outputs: Outputs) -> Outputs:
    def strip(text: str) -> str:
        return re.sub(r"\s*[.?]$", "", text)

    return [(Example(e.id, e.graph, [strip(e.texts[0])]), strip(text)) for e, text in outputs]


def reentrant(outputs: Outputs) -> Outputs:
    return [(example, text) for example, text in outputs if max(example.graph.in_degrees().values()) > 1]


def print_scores(sets: dict[str, Outputs]) -> None:
    scores = {name: bleu(outputs) for name, outputs in sets.items()}
    rows = dict(scores)
    if len(sets) == len(DEV_SETS):
        rows["mean"] = mean(scores.values())
    if "massive" in sets:
        scores["massive"] = rows["massive, final stop ignored"] = bleu(without_stops(sets["massive"]))
        if len(sets) == len(DEV_SETS):
            rows["mean, massive's final stop ignored"] = mean(scores.values())
    pooled = reentrant([pair for outputs in sets.values() for pair in outputs])
    rows[f"the {len(pooled)} re-entrant graphs, pooled"] = bleu(pooled)
    for name, score in rows.items():
        print(f"  {name:40}{score:5.1f}")
    if "bio" in sets:
        examples, texts = zip(*sets["bio"], strict=True)
        results = graph2text.evaluate(list(texts), graphs=list(examples), task="amr", metrics=["bleu"])
        print(f"  {'negations kept in bio':40}{100 - results['missing_negations']['score']:5.1f}%")


def print_comparison(name: str, ours: Outputs, theirs: Outputs) -> None:
    result = graph2text.evaluate(
        [text for _, text in ours],
        [example.texts for example, _ in ours],
        compare=[text for _, text in theirs],
        metrics=["bleu"],
        lowercase=True,
    )["bleu"]
    other = result["compare"]
    print(f"  {name}: {result['score']:.2f} against {other['score']:.2f}, p = {other['p_value']:.3f}")


def print_edits(outputs: Outputs, failures: bool) -> None:
    followed: dict[str, list[bool]] = {kind: [] for kind in (*KINDS, "all")}
    for pair in zip(outputs[::2], outputs[1::2], strict=True):
        faults = [fault(example.metadata, text) for example, text in pair]
        for kind in pair[0][0].metadata["kind"], "all":
            followed[kind].append(not any(faults))
        if failures and any(faults):
            for (example, text), cause in zip(pair, faults, strict=True):
                print(f"{example.id} {example.metadata['penman']}\n    {text}  [{cause or 'right'}]")
    print("Edits followed, with both texts right")
    for kind, results in followed.items():
        print(f"  {kind:40}{100 * mean(results):5.1f}% ({sum(results)} of {len(results)})")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("outputs", type=Path)
    parser.add_argument("--compare", type=Path, help="other outputs, for a paired bootstrap over the sets")
    parser.add_argument("--failures", action="store_true", help="list the edit pairs that were not followed")
    arguments = parser.parse_args(argv)

    for title, suffix in ("BLEU, roles in the file's order", ""), ("BLEU, roles shuffled", "-shuffled"):
        sets = {name: read_outputs(arguments.corpus, arguments.outputs, name + suffix) for name in DEV_SETS}
        sets = {name: outputs for name, outputs in sets.items() if outputs}
        if not sets:
            continue
        print(title)
        print_scores(sets)
        if arguments.compare:
            others = {name: read_outputs(arguments.corpus, arguments.compare, name + suffix) for name in sets}
            shared = [name for name in sets if others[name]]
            ours, theirs = ([pair for name in shared for pair in side[name]] for side in (sets, others))
            if shared:
                print_comparison(f"{', '.join(shared)} pooled", ours, theirs)
                print_comparison("their re-entrant graphs", reentrant(ours), reentrant(theirs))
    if edits := read_outputs(arguments.corpus, arguments.outputs, "edits"):
        print_edits(edits, arguments.failures)


if __name__ == "__main__":
    main()

"""The check of facts on its dev sets: python -m recipes.checker.scores CORPORA [--checker FOLDER]"""

import argparse
import time
from pathlib import Path

from graph2text.checking.checker.model import Checker
from graph2text.checking.facts import CHECKER, Reader, Verdict, check_texts
from graph2text.models.locate import locate
from graph2text.tasks import TASKS
from recipes.checker.dev import Case, chimera, corruptions, f1


def checked(cases: list[Case], reader: Reader) -> list[Verdict]:
    return check_texts([case.example for case in cases], [case.text for case in cases], TASKS["kg"], reader)


def unspelt(case: Case, verdict: Verdict) -> list[bool]:
    """For each triple, whether the spelling check misses its subject or its object."""
    missing = {finding.node for finding in verdict.findings.missing}
    return [edge.source in missing or edge.target in missing for edge in case.example.graph.edges]


def share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):6.1%}"


def report(corpora: Path, reader: Reader, every: int) -> None:
    cases = chimera(corpora)
    start, cpu_start = time.perf_counter(), time.process_time()
    verdicts = checked(cases, reader)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    wrong = [not stated for case in cases for stated in case.stated]
    found = [not fact.stated for verdict in verdicts for fact in verdict.facts]
    by_spelling = [flag for pair in zip(cases, verdicts, strict=True) for flag in unspelt(*pair)]
    print(f"Chimera: {sum(wrong)} of {len(wrong)} triples are omitted or wrongly worded")
    print("  the check         ", f1(found, wrong))
    print("  the spelling check", f1(by_spelling, wrong))
    print("  texts that add    ", f1([bool(v.added) for v in verdicts], [case.adds for case in cases]))
    print(
        f"  {len(wrong) / seconds:.0f} triples a second; {len(wrong) / cpu_seconds:.0f} a second of CPU time"
    )

    print("Rel2Text: texts, and those flagged by their fact, by anything, and by the spelling check alone")
    rows = {}
    for kind, cases in corruptions(corpora).items():
        verdicts = checked(cases[::every], reader)
        rows[kind] = [(not v.facts[0].stated, not v.faithful, bool(v.findings.missing)) for v in verdicts]
    rows["all false"] = [flags for kind, row in rows.items() if kind != "true" for flags in row]
    for kind, row in rows.items():
        print(f"  {kind:18} {len(row):5}", *(share(list(column)) for column in zip(*row, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--checker", default=CHECKER)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1, help="take every Nth text of Rel2Text")
    options = parser.parse_args()
    report(
        options.corpora,
        Checker.load(locate(options.checker)).for_inference(options.device).read,
        options.every,
    )


if __name__ == "__main__":
    main()

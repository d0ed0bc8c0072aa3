import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from tabulate import tabulate

from graph2text.api.inspection import inspect, json_lines
from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.cli.reading import selection_options
from graph2text.formats import Selection
from graph2text.graphs.anonymize import SLOTS
from graph2text.tasks import TASKS
from graph2text.text.terminal import printable

MOST_ATTENDED = 3


@click.command("inspect", epilog=options.MODEL_HELP)
@click.argument("path", metavar="INPUT", type=options.PATH)
@click.option(
    "--json", "as_json", is_flag=True, help="Print each item as JSON Lines, which every command reads."
)
@click.option(
    "--item", type=click.IntRange(1), metavar="N", help="Show the Nth item as a model's graph and subgraphs."
)
@click.option(
    "--model",
    type=options.PATH,
    metavar="MODEL",
    help="With --item: use this model's pieces, and show its attention.",
)
@click.option(
    "--svg",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --item: draw it in this file.",
)
@click.option(
    "--task",
    type=click.Choice(list(TASKS)),
    help="Check the graphs for this task, and simplify --item for it.",
)
@click.option("--templates", metavar="FILE.toml", help="Apply this file's [columns.NAME] rules.")
@options.edges
@options.format
@options.encoding
@options.skip_invalid
@selection_options
def command(
    path: Path,
    as_json: bool,
    item: int | None,
    model: Path | None,
    svg: Path | None,
    selection: Selection,
    templates: str | None,
    **flags: Any,
) -> None:
    """Validate and summarise a file of graphs.

    For a table, it shows what was understood of each column.
    It can also convert the file, or show one item as a model sees it.
    """
    if (model or svg) and not item:
        raise click.UsageError(f"--{'model' if model else 'svg'} needs --item.")
    flags |= asdict(selection)
    if as_json and item is None:
        emit(json_lines(path, **flags))
        return
    found = inspect(path, item=item, model=model, svg=svg, **flags)
    if as_json:
        emit([json.dumps(found, ensure_ascii=False)])
    else:
        emit(_describe(found) if item else [_summary(found)])


def _summary(found: dict[str, Any]) -> str:
    skipped = f" ({found['skipped']:,} skipped)" if found["skipped"] else ""
    rows = [
        ["graphs", f"{found['graphs']:,}{skipped}"],
        ["with a sentence", f"{found['with_sentence']:,}"],
        ["with a re-entrancy", f"{found['with_reentrancy']:,}"],
    ]
    for name in ("nodes", "edges", "words"):
        spread = found[name]
        rows.append([name, "mean {mean:.1f}, from {min} to {max:,}".format(**spread) if spread else "none"])
    return _table(rows) + (f"\n\n{_columns(found['columns'])}" if "columns" in found else "")


def _columns(columns: list[dict[str, Any]]) -> str:
    rows = [["column", "role", "type", "unit", "missing", "example"]]
    for column in columns:
        notes = [column["order"], column["decimal"] == "," and "decimal comma"]
        notes.append(column["kept_as_text"] and f"{column['kept_as_text']:,} kept as text")
        kind = ", ".join(
            filter(None, [("list of " if column["list"] else "") + (column["type"] or ""), *notes])
        )
        missing = f"{column['missing']:,}" if column["missing"] else ""
        rows.append(
            [column["name"], column["role"], kind, column["unit"] or "", missing, column["example"][:40]]
        )
    return _table(rows)


def _describe(view: dict[str, Any]) -> Iterator[str]:
    rows = [["id", view["id"]], *(["text", text] for text in view["text"])]
    if "output" in view:
        rows.append(["model", view["output"]])
    rows += [[slot, filler] for slot, filler in zip(SLOTS, view["slots"], strict=False)]
    yield from (f"{name:<6}{printable(value)}" for name, value in rows)
    yield "\nEach node of the model's graph, and the nodes that it attends to in each subgraph:\n"
    yield _table(_neighbours(view))
    if attention := view.get("attention"):
        yield "\nEach word of the model's output, and the three nodes that it attended to most:\n"
        yield _table(_most_attended(attention))


def _neighbours(view: dict[str, Any]) -> list[list[str]]:
    sources: list[dict[str, list[str]]] = [{name: [] for name in view["subgraphs"]} for _ in view["nodes"]]
    for name, pairs in view["subgraphs"].items():
        for source, target in pairs:
            sources[target][name].append(str(source))
    rows = [["", "node", "full", *view["subgraphs"]]]
    for i, label in enumerate(view["nodes"]):
        rows.append([str(i), label, "all", *map(" ".join, sources[i].values())])
    return rows


def _most_attended(attention: dict[str, Any]) -> list[list[str]]:
    rows = []
    for word, weights in zip(attention["words"], attention["weights"], strict=True):
        most = sorted(range(len(weights)), key=weights.__getitem__, reverse=True)[:MOST_ATTENDED]
        rows.append([word, *(f"{weights[i]:.0%} {attention['nodes'][i]} ({i})" for i in most)])
    return rows


def _table(rows: list[list[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    return tabulate(cells, tablefmt="plain", disable_numparse=True)

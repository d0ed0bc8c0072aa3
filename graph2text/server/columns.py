"""What was understood of each column or property of a file, and how it is worded."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from graph2text.composing import review
from graph2text.composing.choosing import with_label
from graph2text.composing.composer import Composer
from graph2text.composing.review import Usage
from graph2text.composing.templates import name_of, names_of, other_properties
from graph2text.composing.wording import Wording
from graph2text.core.example import Graph
from graph2text.formats.tables.rules import ColumnRules
from graph2text.graphs.facts import typed_facts
from graph2text.server.given_templates import GivenTemplates
from graph2text.text.terminal import printable
from graph2text.values.columns import Column
from graph2text.values.value import Property

ORDER: list[object] = [*review.HEADINGS, None]  # of sources: the doubtful first, and last what has no wording
MOST_LISTED = 500


def describe_columns(
    columns: Sequence[Column], graphs: Sequence[Graph], composer: Composer, given: GivenTemplates
) -> list[dict[str, Any]]:
    """A record for each column, and for each property that has no column."""
    usages = review.usages(graphs, composer)
    used = dict.fromkeys(fact.property for graph in graphs for fact in typed_facts(graph))
    properties = {column_of(property, columns): property for property in used}
    known = {name for property in used for name in names_of(property)}
    rules, is_of_entities = ColumnRules(given.columns), are_of_entities(columns)
    records = {
        column.name: column.as_json() | {"rule": rules[column.name].model_dump(exclude_unset=True)}
        for column in columns
        if is_of_entities or column.role in ("fact", "skipped")
    }
    for name, property in list(properties.items())[:MOST_LISTED]:
        if not (property.is_sentence or property.undirected and not usages.get(name_of(property.key))):
            record = records.setdefault(name, {"name": name, "role": "fact", "property": property.words})
            record["key"] = _key(property, name, given)
            own = usages.get(name_of(property.key))
            record |= _wording(own, known) if own else _without_example(composer.templates.of(property))
    return sorted(records.values(), key=lambda record: ORDER.index(record.get("source")))[:MOST_LISTED]


def are_of_entities(columns: Sequence[Column]) -> bool:
    """Whether they are of a table with one entity a row."""
    return bool(columns) and all(column.role != "object" for column in columns)


def column_of(property: Property, columns: Sequence[Column]) -> str:
    """The name under which it is listed. In a table of triples, each predicate counts as a column."""
    facts = [column for column in columns if column.role == "fact"]
    own = [c for c in facts if c.name == property.column] or [c for c in facts if c.key == property.key]
    return own[0].name if own else property.key


def templates_file(given: GivenTemplates, columns: Sequence[dict[str, Any]]) -> str:
    """The very templates that the texts were written with. Our own wordings follow them as comments."""
    ours = [
        f"# {printable(' '.join(tomlkit.dumps({column['key']: sentence}).split()))}\n"
        for column in columns
        if column.get("source") not in ("user", None) and (sentence := column["sentences"].get("say"))
    ]
    heading = ["\n# The built-in wording of the rest. To change one, move it to the top, without its #.\n"]
    return tomlkit.dumps(given.table) + "".join(heading + ours if ours else [])


def _key(property: Property, column: str, given: GivenTemplates) -> str:
    """That under which the templates have its entry, or would have."""
    name = column if column == property.column else property.key
    own = (key for key in given.table if key not in review.RESERVED and name_of(key) in names_of(property))
    return next(own, name.capitalize() if name in review.RESERVED else name)


def _without_example(users: Sequence[Wording]) -> dict[str, Any]:
    """For a property that is never stated plainly and alone. It can still be given a sentence."""
    sentences = [sentence for wording in users for sentence in wording.say]
    return {"source": "user", "sentences": {"say": sentences[0]}} if sentences else {"sentences": {"say": ""}}


def _wording(usages: Sequence[Usage], known: set[str]) -> dict[str, Any]:
    usages = [usage for usage in usages if usage.types != {"text"}] or usages  # not that of a few odd cells
    source = review.most_doubtful(usages)
    usage = next(usage for usage in usages if usage.wording.source == source)
    wording = usage.wording

    def first(sentences: Sequence[str]) -> str:
        usable = (s for s in sentences if known.issuperset(map(name_of, other_properties(s))))
        return with_label(next(usable, ""), usage.property, wording)

    sentences = {"say": first(wording.say)}
    if "flag" in usage.types:
        yes, no = wording.when.get("true", wording.say), wording.when.get("false", wording.negated)
        sentences = {"true": first(yes), "false": first(no)}
    kept = {"topic": wording.topic != "other" and wording.topic, "tense": wording.tense == "ends" and "ends"}
    return {
        "source": source,
        "sentences": sentences,
        "sample": review.example_of(usage),
        "kept": {key: value for key, value in kept.items() if value},
    }

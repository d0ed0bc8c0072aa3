"""A file of templates to review: each property's wording, its source, and an example from the user's data.

Given back unchanged as the templates, it gives the same texts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import tomli
import tomlkit

from graph2text.composing.choosing import with_label
from graph2text.composing.composer import Composer
from graph2text.composing.looks import object_look
from graph2text.composing.templates import STAMP, Templates, name_of, names_of, other_properties, stamp_of
from graph2text.composing.wording import VALUE_TYPES, Wording, WordingSource
from graph2text.core.example import Graph
from graph2text.graphs.facts import TypedFact, typed_facts
from graph2text.text.terminal import printable
from graph2text.values.value import Property

EXAMINED = 2000  # graphs; after these, only one with a new property is
RESERVED = ("text", "columns")  # the file's tables of settings
HEADINGS: dict[WordingSource, str] = {
    "neutral": "In doubt. These claim only what the cell does, and read better in your words.",
    "rule": "Made by rule from the property's own words. Check that each means what you mean.",
    "lexicon": "From the lexicon of common properties.",
    "user": "Your own.",
}
INTRODUCTION = """\
# The wording of each property. Edit any, and give this file as --templates. A deleted entry gets ours.
#
#   say = "{subject} has {object} {door|doors}."    a list gives alternatives, for --sample and --n-best
#   say = "{subject} is in {object}, {state}."      another column, in the same sentence
#   when.0 = "{subject} is out of stock."           for one value; a flag has `true` and `false`
#   {a object}  {on object}  {lower object}  {bare object}  {quoted object}
#
# `topic` places a fact in the text. `before` and `after` take the place of `say` in an opening such as
# "a 1994 film directed by Ada Holt", so change or delete them with it.
# `ours` marks an entry as unedited, so that it changes no text. Delete that line to enforce the entry.
"""
SETTINGS = """\
# [text]
# subject = "product"      # what each subject is
# order = []               # the properties to say first
#
# [columns.NAME]
# unit = "kg"              # or skip = true, rename = "weight"
"""


@dataclass
class Usage:
    """One wording of a property, and the first statement that it made."""

    property: Property
    wording: Wording
    facts: list[TypedFact]
    types: set[str] = field(default_factory=set)  # of the values that it was given
    proposals: list[str] = field(default_factory=list)


def usages(graphs: Iterable[Graph], composer: Composer) -> dict[str, list[Usage]]:
    """By the property's name, in the order of the input."""
    found: dict[str, dict[object, Usage]] = {}
    labels: set[str] = set()
    for number, graph in enumerate(graphs):
        if number >= EXAMINED and labels.issuperset(edge.label for edge in graph.edges):
            continue
        labels.update(edge.label for edge in graph.edges)
        facts = typed_facts(graph)
        looks = [object_look(fact.object) for fact in facts]
        for statement in composer.statements(facts):
            wording, types = statement.wording, looks[statement.facts[0]].types.intersection(VALUE_TYPES)
            for name in {name_of(facts[i].property.key) for i in statement.all_facts}:
                found.setdefault(name, {})
            if (
                types
                and statement.is_plain
                and not (statement.property.undirected or statement.property.is_sentence)
            ):
                others = [facts[i] for i in statement.all_facts[len(statement.facts) :]]
                for property in dict.fromkeys(facts[i].property for i in statement.facts):
                    own = [*(facts[i] for i in statement.facts if facts[i].property == property), *others]
                    key = wording.say, tuple(wording.when.items()), wording.subject
                    found[name_of(property.key)].setdefault(key, Usage(property, wording, own)).types |= types
    return {name: list(own.values()) for name, own in found.items()}


def as_toml(found: Mapping[str, Sequence[Usage]], settings: Mapping[str, Any]) -> str:
    """`settings` are the [text] and [columns] tables of the user's earlier file."""
    known = {
        name for own in found.values() for usage in own for f in usage.facts for name in names_of(f.property)
    }
    blocks = [INTRODUCTION, tomlkit.dumps(settings) or SETTINGS]
    for source, heading in HEADINGS.items():
        section = [own for own in found.values() if own and most_doubtful(own) == source]
        blocks += [f"# ---- {heading}\n"] * bool(section)
        blocks += [block for own in section for block in _entries(own, known)]
    return "\n".join(blocks)


def most_doubtful(own: Sequence[Usage]) -> WordingSource:
    return min((usage.wording.source for usage in own), key=list(HEADINGS).index)


def _entries(own: Sequence[Usage], known: set[str]) -> Iterator[str]:
    """Where a property has several wordings, the one with the narrowest conditions comes first."""
    key = own[0].property.key
    key = key.capitalize() if key in RESERVED else key
    is_one = len(own) == 1
    for usage in sorted(own, key=lambda usage: (not usage.wording.subject, not _is_narrow(usage))):
        table = _table(usage, known, is_one)
        comments = [f"{usage.wording.source}: {example_of(usage)}"]
        proposals = [
            f"proposed: say = {tomlkit.string(sentence).as_string()}" for sentence in usage.proposals
        ]
        header = f"[{tomlkit.key(key).as_string()}]"
        lines = [f"{name} = {tomlkit.item(value).as_string()}" for name, value in table.items()]
        if usage.wording.source != "user":
            stamp = stamp_of(key, tomli.loads("\n".join(lines)))
            lines.append(f'{STAMP} = "{stamp}"')
        yield "\n".join(
            [
                *map(_comment, comments),
                header if is_one else f"[{header}]",
                *lines,
                *map(_comment, proposals),
                "",
            ]
        )


def _is_narrow(usage: Usage) -> bool:
    return bool(usage.wording.value) and usage.wording.value <= {"adjective", "count", "year", "url"}


def _table(usage: Usage, known: set[str], is_one: bool) -> dict[str, Any]:
    """The keys of its entry, without those that change nothing."""
    wording = usage.wording

    def sentences(own: Sequence[str]) -> str | list[str]:
        usable = [s for s in own if known.issuperset(map(name_of, other_properties(s)))]
        spelt = [with_label(sentence, usage.property, usage.wording) for sentence in usable]
        return spelt[0] if len(spelt) == 1 else spelt

    is_flag = usage.types == {"flag"}
    table = {
        "say": sentences(wording.say),
        **{
            value if value in ("true", "false") else f"when.{tomlkit.key(value).as_string()}": sentences(own)
            for value, own in wording.when.items()
        },
        "not": sentences(wording.negated),
        "value": "flag"
        if is_flag and wording.say
        else []
        if is_one
        else sorted(wording.value or usage.types),
        "subject": [] if is_one else sorted(wording.subject),
        "before": wording.before,
        "after": wording.after,
        "topic": "" if wording.topic == "other" else wording.topic,
        "tense": wording.tense,
    }
    if wording.source == "user":
        table["implies"] = sorted(wording.implies)
    if wording.source == "user" or "team" in wording.object:  # which decides on "the"
        table["object"] = sorted(wording.object)
    return {key: value for key, value in table.items() if value}


def example_of(usage: Usage) -> str:
    wording = replace(usage.wording, source="user", subject=frozenset(), value=usage.wording.value & {"flag"})
    name = name_of(usage.property.key)
    return Composer(Templates(repr((name, wording)), {name: (wording,)})).compose_facts(usage.facts).text


def _comment(text: str) -> str:
    line = printable(" ".join(text.split()))
    return f"# {line}"

"""Typed facts as short strings, for tests of what a reader understood."""

from graph2text.graphs.facts import typed_facts

PLAIN = ("name", "number", "quantity", "money", "percentage", "flag")


def shown(value):
    """`48 lb`, `true` and `Velm` show their kind themselves. Any other has it in front, as in `code:NO`."""
    text = f"{value.text} {value.unit}".strip()
    if value.date:
        text = "-".join(str(part) for part in value.date if part)
    if value.time:
        text = f"{text if value.date else ''} {value.time.hour}:{value.time.minute:02}".strip()
    if value.parts:
        text = " ".join(map(shown, value.parts))
    is_disguised = value.kind == "name" and text.replace(".", "").isdigit()
    return text if value.kind in PLAIN and not is_disguised else f"{value.kind}:{text}"


def understood(example):
    """`Oak Bench: weight=48 lb; not vegan=true`. The facts of a nested entity follow it in brackets."""
    facts = typed_facts(example.graph)

    def said_of(node):
        parts = []
        for fact in (fact for fact in facts if fact.subject_node == node):
            inner = said_of(fact.object_node) if fact.object_node > node else ""
            words = "not " * fact.property.negated + fact.property.words
            words += "".join(f" {when} {shown(value)}" for when, value in fact.property.qualifiers)
            parts.append(f"{words}={shown(fact.object)}" + (f" ({inner})" if inner else ""))
        return "; ".join(parts)

    return f"{shown(facts[0].subject)}: {said_of(0)}" if facts else example.graph.nodes[0].label

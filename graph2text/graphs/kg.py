"""What is particular to knowledge graphs: readable labels, one order for any order of triples, and entities.

>>> entity_label("Mira_Holt_(pilot)"), entity_label('"1.5"^^xsd:double'), property_label("dbo:birthPlace")
('Mira Holt (pilot)', '1.5', 'birth place')
"""

import re
from collections import Counter
from dataclasses import replace

import regex

from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.english import dates
from graph2text.formats.terms import local_name
from graph2text.graphs.anonymize import GraphEntity

SYMBOL = re.compile(r"<(name|number|date|phrase)>")  # the kinds of placeholder
LITERAL = re.compile(r'"(.*)"(?:@[A-Za-z-]+|\^\^\S+|( ?\(.*\)))?|(.+)\^\^\S+')
IRI = re.compile(r"<(\w+://\S+)>|(\w+://\S+/resource/\S+)")
VERBATIM = re.compile(r".*://.*|\S+@\S+\.\w+")  # addresses
UNIT_IN_WORDS = re.compile(r"[a-z]{3,}([A-Z][a-z]{2,})+")  # squareMetres, but not kWh
NUMBER = re.compile(r"([-+]?[0-9]{1,18})(\.[0-9]+)?(?: ?\((.+)\))?")  # with its unit


def entity_label(label: str) -> str:
    if literal := LITERAL.fullmatch(label):
        return "".join(part or "" for part in literal.groups()) or label
    if iri := IRI.fullmatch(label):
        label = local_name(iri[1] or iri[2])
    if VERBATIM.fullmatch(label):
        return label
    return re.sub(r"^[a-z]+:(?=[A-Z])", "", label).replace("_", " ").strip() or label


def property_label(label: str) -> str:
    name = re.sub(r"^(<?\w+://\S*[/#]|[a-z]*:(?=\S))|>$", "", label)
    words = regex.sub(r"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|[_/]", " ", name).split()
    return " ".join(word if word.isupper() else word.lower() for word in words) or label


def with_cells_merged(graph: Graph) -> Graph:
    """Merge a table's cells that are spelt alike, which only their types kept apart."""
    of_table = [edge for edge in graph.edges if (p := graph.properties.get(edge.label)) and p.column]
    cells = {end for edge in of_table for end in (edge.source, edge.target)}
    first: dict[str, int] = {}
    same = list(range(len(graph.nodes)))
    subjects = {edge.source for edge in graph.edges}
    for i in sorted(cells, key=lambda i: (i not in subjects, i)):
        node = graph.nodes[i]
        if not node.attributes and not (node.value and node.value.kind == "nameless"):
            twin = first.setdefault(node.label, i)
            same[i] = twin if i not in subjects and (node.value or graph.nodes[twin].value) else i
    merged = {i for i, twin in enumerate(same) if twin != i}
    if not merged:
        return graph
    edges = dict.fromkeys(edge._replace(target=same[edge.target]) for edge in graph.edges)
    return replace(graph, edges=list(edges), root=same[graph.root], rows=()).without(merged)


def simplify(graph: Graph) -> Graph:
    """Sort nodes and edges by their content. The root is a subject that is no object, if there is one."""
    graph = with_cells_merged(graph)
    labels = [n.label if n.attributes.get("constant") else entity_label(n.label) for n in graph.nodes]
    edges = [edge._replace(label=property_label(edge.label)) for edge in graph.edges]
    objects, outgoing = Counter(edge.target for edge in edges), graph.outgoing()
    order = sorted(
        range(len(labels)), key=lambda i: (objects[i] > 0, -len(outgoing[i]), labels[i], graph.nodes[i].label)
    )
    new = {old: i for i, old in enumerate(order)}
    edges = sorted({Edge(new[e.source], e.label, new[e.target], e.type) for e in edges})
    return Graph([Node(" ".join(labels[i].split())) for i in order], edges, origins=graph.origins_of(order))


def entities(graph: Graph, example: Example) -> list[GraphEntity]:
    """Return every node, in the order in which the triples name them.

    Training learns which become placeholders.
    """
    order = dict.fromkeys(
        [*(end for e in graph.edges for end in (e.source, e.target)), *range(len(graph.nodes))]
    )
    found = [
        _entity(i, graph.nodes[i].label) for i in order if regex.search(r"[\p{L}\p{N}]", graph.nodes[i].label)
    ]
    # Namesakes keep their brackets: "Mercury (god)" and "Mercury (planet)".
    keys = Counter(entity.key for entity in found)
    return [
        replace(e, spellings=[graph.nodes[e.node].label, *e.spellings])
        if keys[e.key] > 1 and not e.styled
        else e
        for e in found
    ]


def _entity(node: int, label: str) -> GraphEntity:
    if date := dates.from_iso(label):
        spellings = [label, *(dates.spell(date, style) for style in dates.USUAL_STYLES)]
        return GraphEntity(node, "<date>", "date", spellings, styled=True)
    if number := NUMBER.fullmatch(label):
        whole, fraction, unit = (part or "" for part in number.groups())
        unit = property_label(unit) if UNIT_IN_WORDS.fullmatch(unit) else unit
        fractions = ["", fraction] if fraction == ".0" else [fraction]
        values = [digits + part for part in fractions for digits in (whole, f"{int(whole):,}")]
        spellings = [f"{value} {unit}".strip() for value in values] + [label]
        return GraphEntity(node, "<number>", "measure" if unit else "number", spellings)
    short = re.sub(r"\s+\([^()]*\)$", "", label)  # "Mira Holt (pilot)"
    spellings = [short, label, short.replace(",", ""), short.split(", ")[0]]
    kind = "phrase" if label[0].islower() else "name"
    return GraphEntity(node, f"<{kind}>", kind, list(dict.fromkeys(spellings)))

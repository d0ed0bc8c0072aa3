"""What is particular to knowledge graphs: readable labels, one order for any order of triples, and entities.

>>> entity_label("Mira_Holt_(pilot)"), entity_label('"1.5"^^xsd:double'), property_label("dbo:birthPlace")
('Mira Holt (pilot)', '1.5', 'birth place')
"""

import datetime
import re
from collections import Counter
from urllib.parse import unquote

import regex

from graph2text.example import Edge, Example, Graph, Node
from graph2text.graphs.amr import MONTHS
from graph2text.graphs.anonymize import Entity

SYMBOL = re.compile(r"<(name|number|date|phrase)>")  # the kinds of placeholder
LITERAL = re.compile(r'"(.*)"(?:@[A-Za-z-]+|\^\^\S+|( ?\(.*\)))?|(.+)\^\^\S+')
IRI = re.compile(r"<\w+://\S*[/#]([^/#\s]+)>|\w+://\S*/(?:resource|entity|ontology|property)/(\S+)")
NUMBER = re.compile(r"([-+]?[0-9]{1,18})(\.[0-9]+)?(?: ?\((.+)\))?")  # with its unit


def entity_label(label: str) -> str:
    if literal := LITERAL.fullmatch(label):
        return "".join(part or "" for part in literal.groups()) or label
    if iri := IRI.fullmatch(label):
        label = unquote(iri[1] or iri[2])
    return label if "://" in label else label.replace("_", " ").strip() or label


def property_label(label: str) -> str:
    label = re.sub(r"^(<?\w+://\S*[/#]|[a-z]*:(?=\S))|>$", "", label)
    words = regex.sub(r"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|[_/]", " ", label).split()
    return " ".join(word if word.isupper() else word.lower() for word in words)


def simplify(graph: Graph) -> Graph:
    """Sort nodes and edges by their content. The root is a subject that is no object, if there is one."""
    labels = [n.label if n.attributes.get("constant") else entity_label(n.label) for n in graph.nodes]
    edges = [edge._replace(label=property_label(edge.label)) for edge in graph.edges]
    objects, outgoing = Counter(edge.target for edge in edges), graph.outgoing()
    order = sorted(
        range(len(labels)), key=lambda i: (objects[i] > 0, -len(outgoing[i]), labels[i], graph.nodes[i].label)
    )
    new = {old: i for i, old in enumerate(order)}
    edges = sorted({Edge(new[e.source], e.label, new[e.target], e.type) for e in edges})
    return Graph([Node(" ".join(labels[i].split())) for i in order], edges)


def entities(graph: Graph, example: Example) -> list[Entity]:
    """Every node, in the order in which the triples name them. Training learns which become placeholders."""
    order = dict.fromkeys(
        [*(end for e in graph.edges for end in (e.source, e.target)), *range(len(graph.nodes))]
    )
    return [
        _entity(i, graph.nodes[i].label) for i in order if regex.search(r"[\p{L}\p{N}]", graph.nodes[i].label)
    ]


def _entity(node: int, label: str) -> Entity:
    if dates := _dates(label):
        return Entity(node, "<date>", "date", dates, styled=True)
    if number := NUMBER.fullmatch(label):
        whole, fraction, unit = (
            number[1],
            number[2] or "",
            f" {property_label(number[3])}" if number[3] else "",
        )
        fractions = ["", fraction] if fraction == ".0" else [fraction]
        values = [digits + part for part in fractions for digits in (whole, f"{int(whole):,}")]
        spellings = [value + unit for value in values] + [label]
        return Entity(node, "<number>", "measure" if unit else "number", spellings)
    short = re.sub(r"\s+\([^()]*\)$", "", label)  # "Mira Holt (pilot)"
    spellings = [short, label, short.replace(",", ""), short.split(", ")[0]]
    kind = "phrase" if label[0].islower() else "name"
    return Entity(node, f"<{kind}>", kind, list(dict.fromkeys(spellings)))


def _dates(label: str) -> list[str]:
    """An ISO date in each usual English style."""
    try:
        date = datetime.date.fromisoformat(label if re.fullmatch(r"\d{4}-\d\d-\d\d", label) else "")
    except ValueError:
        return []
    month, year = MONTHS[date.month - 1], date.year
    nth = f"{date.day}{'th' if date.day // 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(date.day % 10, 'th')}"
    days = [
        style.format(day, month) for day in (date.day, nth) for style in ("{1} {0}", "{0} {1}", "{0} of {1}")
    ]
    return [label, *(f"{day}{comma} {year}" for day in days for comma in (",", ""))]

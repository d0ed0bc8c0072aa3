"""The labels of a knowledge graph as the words that a text would use, so that a model copies them.

>>> read_property("REPORTS_TO"), read_value("Mira_Holt_(pilot)"), read_value("AB_12_X")
('reports to', 'Mira Holt', 'AB_12_X')
>>> read_value("1974-06-02T00:00:00Z"), read_value("24.0 (square kilometres)"), read_value("TRUE")
('2 June 1974', '24 square kilometres', 'true')
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from graph2text.core.example import Graph, Node
from graph2text.english import dates
from graph2text.formats.terms import local_name
from graph2text.graphs import kg

# Stored models read these lists, so they do not grow with those of `values`.
ACRONYM = re.compile(
    "api|ceo|cfo|coo|cpu|cto|doi|ean|eur|faa|gb|gbp|gdp|gps|gpu|iata|iban|icao|id|ip|isbn|iso|issn|lccn|mb|"
    "oclc|os|sku|sla|tv|upc|uri|url|usb|usd|utc|vat|vin"
)
QUESTION = re.compile(
    r"(is|are|was|has|have|can|does|allows?|accepts|needs|offers|requires|supports) .+|in stock"
    r"|(.+ )?(active|allowed|available|enabled|included|required|verified)"
)
VERSION = re.compile(r"\b(version|release|revision|firmware|edition|standard|protocol|bluetooth|USB|API)\b")
ANSWERS = {"yes": "true", "y": "true", "no": "false", "n": "false"}

TYPED_BOOLEAN = re.compile(r'"?([01])"?\^\^\S*boolean>?')
IRI = re.compile(r"<(\w+://\S+)>|(\w+://(?:\w+\.)?dbpedia\.org/resource/\S+)")
PREFIX = re.compile(r"^[a-z]+:(?=[A-Z][^:]*$)")
WHOLE = re.compile(
    r"""
      .*://.* | www\.\S+ | \S*@\S+          # addresses and handles
    | [.~]*/\S+ | [A-Z]:\\\S+               # paths
    | \S+\w\w\.[a-z][a-z0-9]{1,6}(/\S*)?    # files and hosts
    | (?=.*\d)[A-Z0-9_]+                    # AB_12_X
    | (?=.*\d)[a-z]+[_-][\w.-]+             # user_42
    """,
    re.VERBOSE,
)
DISAMBIGUATED = re.compile(r"([^\sa-z]\S*|[a-z][A-Z]\S*)_\([^\s()]+\)")
TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))? ?(Z|UTC|[-+]\d\d:?\d\d)?")
MEASURE = re.compile(r"([-+]?\d[\d,]*(?:\.\d+)?)(?: ?\(([^()]+)\)|( [^\d()]+))?")
UNIT = re.compile(
    r"((square|cubic|inhabitants|per|degrees?|celsius|fahrenheit|feet|foot|inch|inches|[kmc]?[gml]|km2|lb"
    r"|(kilo|centi|milli|mega)?(metre|meter|gram|litre|liter|watt|byte)s?"
    r"|(tonne|ton|kelvin|second|minute|hour|day|week|month|year|mile|acre|hectare|pound|dollar|euro|knot)s?"
    r")( |$))+"
)


@lru_cache(maxsize=8192)
def read_property(label: str) -> str:
    """Lower-case words, and acronyms in capitals."""
    words = re.sub(r"(?<=[^\W\d])[-.](?=[^\W\d])", " ", kg.property_label(label)).split()
    if label.rpartition(":")[2].isupper():
        words = [word.lower() for word in words]
    return " ".join(word.upper() if ACRONYM.fullmatch(word) else word for word in words) or label


def read_value(label: str, literal: bool = False) -> str:
    """A subject or an object. A `literal` is no identifier, so it keeps its underscores and brackets."""
    return _read(label, literal)


def read_nodes(graph: Graph) -> list[str]:
    """Each node's `read_value`, but for what only the rest of the graph can tell.

    `yes` is a boolean after `hasWifi`, version `2.0` is not `2`, and namesakes keep their disambiguation.
    """
    properties = defaultdict(list)
    for edge in graph.edges:
        properties[edge.target].append(read_property(edge.label))
    values = [read_value(node.label, bool(node.attributes.get("constant"))) for node in graph.nodes]
    counts = Counter(values)
    for i, node in enumerate(graph.nodes):
        answer = ANSWERS.get(values[i].lower())
        if answer and properties[i] and all(map(QUESTION.fullmatch, properties[i])):
            values[i] = answer
        else:
            values[i] = _read(
                node.label,
                bool(node.attributes.get("constant")),
                has_namesake=counts[values[i]] > 1,
                is_version=any(map(VERSION.search, properties[i])),
            )
    return values


def simplify(graph: Graph) -> Graph:
    """Version 1 of the labels that a network reads. Stored models depend on it, so it must not change."""
    graph = kg.with_cells_merged(graph)
    return in_order(graph, read_nodes(graph), [read_property(edge.label) for edge in graph.edges])


def in_order(graph: Graph, values: list[str], properties: list[str]) -> Graph:
    """The graph with these labels, in one order for any order of its triples."""
    order = sorted(range(len(values)), key=lambda i: graph.nodes[i].label)  # settles ties between readings
    new = {old: i for i, old in enumerate(order)}
    edges = [
        edge._replace(source=new[edge.source], label=words, target=new[edge.target])
        for edge, words in zip(graph.edges, properties, strict=True)
    ]
    nodes = [Node(values[i], {"constant": True}) for i in order]
    return kg.simplify(Graph(nodes, edges, origins=graph.origins_of(order)))


@lru_cache(maxsize=8192)
def _read(label: str, literal: bool, has_namesake: bool = False, is_version: bool = False) -> str:
    text = " ".join(label.split())
    if not literal:
        if boolean := TYPED_BOOLEAN.fullmatch(text):
            return "true" if boolean[1] == "1" else "false"
        text = kg.entity_label(text) if kg.LITERAL.fullmatch(text) else read_identifier(text, has_namesake)
    if text.lower() in ("true", "false"):
        return text.lower()
    if is_version and MEASURE.fullmatch(text):
        return text
    return _date(text) or _measure(text) or text or label


def read_identifier(label: str, has_namesake: bool = False) -> str:
    """A name without its namespace, its underscores and, if it has no namesake, its disambiguation."""
    if iri := IRI.fullmatch(label):
        label = local_name(iri[1] or iri[2])
    if not WHOLE.fullmatch(label):
        label = PREFIX.sub("", label)
    if not has_namesake and (name := DISAMBIGUATED.fullmatch(label)) and not MEASURE.fullmatch(name[1]):
        label = name[1]
    if WHOLE.fullmatch(label):
        return label
    return " ".join(label.replace("_", " ").split())


def _date(text: str) -> str | None:
    if not (timestamp := TIMESTAMP.fullmatch(text)):
        return None
    day, time, zone = timestamp.groups("")
    if not (date := dates.from_iso(day)):
        return None
    words = dates.spell(date)
    if not time.strip("0:."):
        return words
    return f"{words} at {time} {'UTC' if zone == 'Z' else zone}".strip()


def _measure(text: str) -> str | None:
    """A unit loses its brackets, and a remark keeps them."""
    if not (measure := MEASURE.fullmatch(text)):
        return None
    number, bracketed, rest = measure.groups("")
    if bracketed:
        unit = kg.property_label(bracketed) if kg.UNIT_IN_WORDS.fullmatch(bracketed) else bracketed
        rest = f" {unit}" if UNIT.fullmatch(unit) else f" ({bracketed})"
    return number.removesuffix(".0") + rest

"""An AMR graph's amounts, dates and negations in a text's words, so that a model can copy them.

T5 reads 3000000 as `300` and `0000`, and cannot count the zeros. It also loses a `:polarity -` that stands
far from its concept.

before   (pay-01 :ARG1 (monetary-quantity :quant 3000000) :time (date-entity :year 2031 :month 5) :polarity -)
after    (not pay :ARG1 (monetary-quantity :quant "3 million") :time (date-entity :value "May 2031"))

>>> amount("2500000000"), amount("450000"), amount("1234567"), amount("35")
('2.5 billion', '450,000', '1,234,567', '35')
>>> clock("15:00"), clock("00:30"), clock("07:05"), rank("2"), rank("-1"), rank("21")
('3 pm', '12:30 am', '7:05', 'second', 'last', '21st')
"""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from graph2text.core.example import Edge, Graph, Node
from graph2text.english.dates import MONTHS, TIME_OF_DAY
from graph2text.english.numerals import NUMBER, SCALES, nth, ordinal
from graph2text.graphs import amr

AMOUNT_ROLE = re.compile(r"quant|op[0-9]+|ARG[0-9]")  # under any other, a number may be a year or an id
LEADING_ROLES = ("polarity", "mode", "polite")  # they decide how a clause begins


def amount(value: str) -> str:
    """Spell a number with separators, or in millions or more where two decimals say it exactly."""
    number = Decimal(value)
    for size, name in SCALES.items():
        if 10**6 <= size <= abs(number) < 1000 * size and number % (size // 100) == 0:
            return f"{(number / size).normalize():f} {name}"
    return f"{number:,}" if abs(number) >= 1000 else value


def clock(value: str) -> str:
    """Spell a time of day. A morning hour gets no "am", as graphs also write four o'clock as 4:00."""
    if not (match := TIME_OF_DAY.fullmatch(value)):
        return value
    hour, minutes = int(match[1]) % 24, match[2]
    if hour == 0:
        return "midnight" if minutes == "00" else f"12:{minutes} am"
    if hour <= 12:
        return f"{hour}:{minutes}"
    return f"{hour - 12} pm" if minutes == "00" else f"{hour - 12}:{minutes} pm"


def rank(value: str) -> str:
    """Spell an ordinal. Negative ones count from the end."""
    if not re.fullmatch(r"-?[1-9][0-9]{0,8}", value):
        return value
    n = abs(int(value))
    word = ordinal(n) if n <= 10 else nth(n)
    if value[0] != "-":
        return word
    return "last" if n == 1 else f"{word} to last"


def calendar_date(year: str = "", month: str = "", day: str = "") -> str:
    """Spell as much of a date as is given, or return "" if its parts make no date."""
    is_month, is_day = re.fullmatch("0?[1-9]|1[0-2]", month), re.fullmatch("0?[1-9]|[12][0-9]|3[01]", day)
    if (month and not is_month) or (day and not is_day):
        return ""
    if not month:
        return nth(int(day)) if day and not year else ""
    name = MONTHS[int(month) - 1]
    if not day:
        return f"{name} {year}".strip()
    return f"{name} {int(day)}, {year}" if year else f"{name} {int(day)}"


def _counted(value: str) -> str:
    return nth(int(value)) if re.fullmatch("[1-9][0-9]?", value) else value


# By concept and role.
SPELLERS: dict[tuple[str, str], Callable[[str], str]] = {
    ("percentage-entity", "value"): lambda value: f"{value}%" if NUMBER.fullmatch(value) else value,
    ("ordinal-entity", "value"): rank,
    ("date-entity", "time"): clock,
    ("date-entity", "decade"): lambda value: f"{value}s" if value.isdigit() else value,
    ("date-entity", "century"): _counted,
    ("date-entity", "quarter"): rank,
}


def simplify(graph: Graph) -> Graph:
    """`amr.simplify`, with values spelt and each negation joined to its concept."""
    graph = _with_negations_joined(_with_dates_joined(_with_values_spelt(amr.simplify(graph))))
    edges = sorted(graph.edges, key=lambda edge: edge.label not in LEADING_ROLES)
    return replace(graph, edges=edges)


def _attributes(graph: Graph) -> list[Edge]:
    """The edges whose target is a leaf that nothing else points to."""
    sources, parents = {edge.source for edge in graph.edges}, graph.in_degrees()
    return [edge for edge in graph.edges if edge.target not in sources and parents[edge.target] == 1]


def _with_values_spelt(graph: Graph) -> Graph:
    nodes = list(graph.nodes)
    for source, role, target, _ in _attributes(graph):
        node = nodes[target]
        if speller := SPELLERS.get((nodes[source].label, role)):
            nodes[target] = replace(node, label=speller(node.label))
        elif AMOUNT_ROLE.fullmatch(role) and NUMBER.fullmatch(node.label) and "name" not in node.attributes:
            nodes[target] = replace(node, label=amount(node.label))
    return replace(graph, nodes=nodes)


def _with_dates_joined(graph: Graph) -> Graph:
    """A date's year, month and day become its one `:value`."""
    dates: dict[int, list[Edge]] = {}
    for edge in _attributes(graph):
        if graph.nodes[edge.source].label == "date-entity" and edge.label in ("year", "month", "day"):
            dates.setdefault(edge.source, []).append(edge)
    nodes, kept, dropped = list(graph.nodes), set[Edge](), set[int]()
    for edges in dates.values():
        parts = {edge.label: nodes[edge.target].label for edge in edges}
        if len(parts) == len(edges) and (date := calendar_date(**parts)):
            first, *others = edges
            nodes[first.target] = Node(date, {"constant": True})
            kept.add(first)
            dropped.update(edge.target for edge in others)
    renamed = [edge._replace(label="value") if edge in kept else edge for edge in graph.edges]
    return replace(graph, nodes=nodes, edges=renamed).without(dropped)


def _with_negations_joined(graph: Graph) -> Graph:
    """`all :polarity -` becomes `not all`. A concept that is notation keeps its attribute."""
    nodes, dropped = list(graph.nodes), set()
    for source, role, target, _ in _attributes(graph):
        if (
            role == "polarity"
            and nodes[target].label == "-"
            and not amr.SYMBOL.fullmatch(nodes[source].label)
        ):
            nodes[source] = replace(nodes[source], label=f"not {nodes[source].label}")
            dropped.add(target)
    return replace(graph, nodes=nodes).without(dropped)

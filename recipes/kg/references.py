"""People's references, mended to agree with their graphs, and copies of them about other entities."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from graph2text.core.example import Example, Graph, Node
from graph2text.english.dates import MONTHS
from graph2text.graphs.labels import read_nodes, read_property, read_value
from recipes.kg.values import Values, article, respell

NUMBER = re.compile(r"\d+(?:\.\d+)?")
DATE = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{4}})")
GENDERED = re.compile(r"\b(he|she|his|her|him)\b", re.IGNORECASE)
SMALL_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
OTHER_NAMES = {
    "united states": r"\bu\.?s\.?a?\b|americ",
    "united kingdom": r"\bu\.?k\b|brit",
    "france": "french",
    "spain": "spanish",
    "netherlands": "dutch",
    "denmark": "danish",
    "switzerland": "swiss",
    "wales": "welsh",
    "ireland": "irish",
    "philippines": "filipino",
}


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.lower())
    return re.sub(r"[\u0300-\u036f]|(?<=\d),(?=\d{3})", "", text)


def mend(text: str, graph: Graph) -> str:
    """Write dates, numbers and names as the model will read them."""
    text = re.sub(r"\b\d{4}-\d\d-\d\d\b", lambda date: read_value(date[0]), text)
    values = " ".join(read_nodes(graph))
    text = re.sub(r"(?<![\d.])(\d[\d,]*)\.0(?!\d|\.\d)", lambda n: n[0] if n[0] in values else n[1], text)
    text = re.sub(r"(?<=\d) ?\(([A-Za-z ]+)\)", _unit, text)
    if "_" not in values:
        text = text.replace("_", " ")
    text = re.sub(r" ([,.])(?= |$)", r"\1", " ".join(text.split()))
    return text[0].upper() + text[1:] + ("" if text[-1] in '.!?"' else ".")


def _unit(bracketed: re.Match[str]) -> str:
    read = read_value(f"1 ({bracketed[1]})")
    return bracketed[0] if "(" in read else read[1:]


def is_faithful(text: str, graph: Graph) -> bool:
    """False if the text plainly omits a node, or has a long number that the graph lacks."""
    plain, values = _plain(text), [_plain(value) for value in read_nodes(graph)]
    known = " ".join([*values, *(edge.label for edge in graph.edges)])
    if any(len(number) > 2 and number not in known for number in NUMBER.findall(plain)):
        return False
    return all(_is_mentioned(value, plain) for value in values)


def _is_mentioned(value: str, text: str) -> bool:
    if number := re.fullmatch(r"[-+]?(\d+(?:\.\d+)?)( [a-z ]+)?", value):
        digits = number[1]
        if digits.isdigit() and int(digits) <= 10:
            return bool(re.search(rf"{digits}|{SMALL_NUMBERS[int(digits)]}|first|second|third|fifth", text))
        return digits in text
    if value in OTHER_NAMES and re.search(OTHER_NAMES[value], text):
        return True
    words = re.findall(r"\w+", value)
    stems = [word[:4] for word in words if len(word) > 2 and word not in ("the", "and")] or words
    return not stems or any(stem in text for stem in stems)


def added_words(example: Example) -> int:
    """How many words of the first text come from no label, short words apart."""
    graph = example.graph
    known = _plain(" ".join([*read_nodes(graph), *(read_property(edge.label) for edge in graph.edges)]))
    return sum(word[:4] not in known for word in re.findall(r"[a-z]{5,}", _plain(example.texts[0])))


def _pattern(value: str) -> str:
    """The ways in which a text may write this value whole."""
    if date := DATE.fullmatch(value):
        day, month, year = rf"0?{date[1]}(?:st|nd|rd|th)?", date[2], date[3]
        return rf"(?:(?:the )?{day} (?:of )?{month}|{month},? (?:the )?{day}),? {year}"
    if value.isdigit():
        return f"{value}|{int(value):,}"
    return re.escape(value)


class Swapper:
    """Puts other entities, numbers and dates into a graph and its text alike."""

    def __init__(self, graphs: Iterable[Graph], values: Values) -> None:
        self.values, self.rng = values, values.rng
        pools = defaultdict(set)
        for graph in graphs:
            read = read_nodes(graph)
            for edge in graph.edges:
                pools[edge.label, "subject"].add(read[edge.source])
                pools[edge.label, "object"].add(read[edge.target])
        self.pools = {role: sorted(pool) for role, pool in pools.items()}

    def swap(self, example: Example, text: str) -> Example | None:
        """None if nothing can be swapped safely, or if the text gives someone a gender."""
        if GENDERED.search(text):
            return None
        graph, read = example.graph, read_nodes(example.graph)
        if len(set(read)) < len(read):
            return None
        longest_first = sorted(range(len(read)), key=lambda i: -len(read[i]))
        choices = "|".join(f"(?P<n{i}>{_pattern(read[i])})" for i in longest_first)
        mention = re.compile(rf"(?<!\w)(?<!\d[.,])(?:{choices})(?!\w|[.,]\d)", re.IGNORECASE)
        rest = _plain(mention.sub(" ", text))
        found = {int(str(match.lastgroup)[1:]): match for match in mention.finditer(text)}
        new: dict[int, str] = {}
        for i, match in found.items():
            lingers = any(word[:4] in rest for word in re.findall(r"\w{4,}", _plain(read[i])))
            if not lingers and read[i].lower() not in OTHER_NAMES and self.rng.random() < 0.85:
                after_the = text[: match.start()].lower().endswith("the ")
                label = self._other(read[i], self._pool(graph, i), after_the)
                if read_value(label) not in read and label not in new.values():
                    new[i] = label
        if not new:
            return None
        style = self.values.style() if self.rng.random() < 0.4 else ""
        nodes = [Node(new[i]) if i in new else node for i, node in enumerate(graph.nodes)]
        edges = [
            e._replace(label=respell(read_property(e.label), style)) if style else e for e in graph.edges
        ]
        graph = replace(graph, nodes=nodes, edges=edges)
        said = read_nodes(graph)

        def rewritten(match: re.Match[str]) -> str:
            i = int(str(match.lastgroup)[1:])
            return f"\0{said[i]}" if i in new else match[0]

        text = mention.sub(rewritten, text)
        text = re.sub(r"\b([Aa])n? \0(?=(\S+))", lambda m: m[1] + article(m[2])[1:] + " ", text).replace(
            "\0", ""
        )
        return replace(example, graph=graph, texts=[text[0].upper() + text[1:]])

    def _pool(self, graph: Graph, node: int) -> list[str]:
        roles = [(edge.label, "object") for edge in graph.edges if edge.target == node]
        roles += [(edge.label, "subject") for edge in graph.edges if edge.source == node]
        return self.pools[roles[0]]

    def _other(self, value: str, pool: list[str], after_the: bool) -> str:
        if DATE.fullmatch(value):
            return self.values.draw("day")
        if re.fullmatch(r"[-+]?[\d.,-]+( [a-z ]+)?", value):
            return value if value == "1" else self.values.other_digits(value)
        other = self.rng.choice(pool)
        fits = other[0].isalpha() and other.lower() not in OTHER_NAMES and "(" not in other
        if fits and not after_the and self.rng.random() < 0.45:
            return other
        return self.values.other_name(value)

"""Names, numbers and dates become placeholders, which decoding fills in again.

    visit :ARG0 (person :name "Mira Holt") :year 1987       Mira Holt visited in 1987.
    visit :ARG0 person_0 :year year_0                       <0> visited in <1>.

A placeholder is its kind and one of a few numbered slots, and the text holds just the slot. So a
kind that training never saw still works.

Whether an entity is replaced is learnt from the training texts, never read from the item's own
reference: `2` stays as it is if it was mostly written "two".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import regex

from graph2text.core.example import Graph, Node
from graph2text.text.words import CAPITAL, LETTER, Substitution, capitalize

SLOTS = [f"<{i}>" for i in range(32)]
RESPELLING_COUNT = 3  # fewer occurrences may be a typing slip or a wrong alignment


@dataclass(frozen=True)
class GraphEntity:
    node: int  # becomes the placeholder
    kind: str  # such as `person` or `year`
    group: str  # such as `name` or `year`; a group's entities tend to be written alike
    spellings: list[str]  # the usual one first
    absorbs: int | None = None  # the node that held the name
    aligned: str = ""  # the words that the file aligns with it
    styled: bool = False  # the whole group lists the same styles in the same order, as dates do

    @property
    def key(self) -> str:
        return f"{self.group} {self.spellings[0]}"


@dataclass(frozen=True)
class Placeholder(Node):
    kind: str = ""
    slot: str = ""


@dataclass(frozen=True)
class Anonymizer:
    groups: list[str] = field(default_factory=list)  # the groups whose unseen members are replaced
    exceptions: dict[str, str | None] = field(default_factory=dict)  # by key: a spelling, or None to keep
    styles: dict[str, int] = field(default_factory=dict)  # each styled group's usual style

    @classmethod
    def learn(cls, corpus: Iterable[tuple[Sequence[GraphEntity], str]]) -> "Anonymizer":
        """See how each entity, and so each group, was written in the training texts."""
        written: dict[str, Counter[str | None]] = defaultdict(Counter)
        known: dict[str, GraphEntity] = {}
        for entities, text in corpus:
            found = locate(entities, text)
            for entity in entities:
                known[entity.key] = entity
                spans = found.get(entity.key)
                written[entity.key].update([text[a:b] for a, b in spans] if spans else {None: 1})
        usual = {key: _usual(known[key], counts) for key, counts in written.items()}
        votes: Counter[str] = Counter()
        for key, spelling in usual.items():
            votes[known[key].group] += 1 if spelling else -1
        styles = Counter(
            (known[key].group, known[key].spellings.index(spelling))
            for key, spelling in usual.items()
            if known[key].styled and spelling in known[key].spellings
        )
        groups = sorted(group for group, margin in votes.items() if margin > 0)
        by_group = cls(groups, {}, dict(pair for pair, _ in reversed(styles.most_common())))
        return replace(
            by_group, exceptions={k: s for k, s in usual.items() if s != by_group.spelling(known[k])}
        )

    def spelling(self, entity: GraphEntity) -> str | None:
        """What the entity's placeholder is filled with, or None if it gets no placeholder."""
        usual = entity.spellings[self.styles.get(entity.group, 0)] if entity.group in self.groups else None
        return self.exceptions.get(entity.key, usual)

    def anonymize(
        self, graph: Graph, entities: Sequence[GraphEntity]
    ) -> tuple[Graph, dict[str, str], list[str]]:
        """The new graph, the slot of each entity's key, and the spelling that fills each slot."""
        nodes, absorbed = list(graph.nodes), set()
        slots: dict[str, str] = {}
        fillers: list[str] = []
        of_kind: dict[str, dict[str, int]] = defaultdict(dict)
        for entity in entities:
            spelling = self.spelling(entity)
            if spelling and entity.key not in slots and len(slots) < len(SLOTS):
                slots[entity.key] = SLOTS[len(slots)]
                fillers.append(spelling)
            if entity.key in slots:
                number = of_kind[entity.kind].setdefault(entity.key, len(of_kind[entity.kind]))
                nodes[entity.node] = Placeholder(
                    f"{entity.kind}_{number}", kind=entity.kind, slot=slots[entity.key]
                )
                if entity.absorbs is not None:
                    absorbed.add(entity.absorbs)
        return replace(graph, nodes=nodes).without(absorbed), slots, fillers


def locate(entities: Sequence[GraphEntity], text: str) -> dict[str, list[tuple[int, int]]]:
    """Where each entity stands in a text, by key. Longer ones choose first, and none overlap."""
    found: dict[str, list[tuple[int, int]]] = {}
    taken: set[int] = set()
    for entity in sorted(entities, key=lambda entity: -len(entity.spellings[0])):
        spellings = [spelling for spelling in (*entity.spellings, entity.aligned) if spelling.strip()]
        for flags, spelling in ((f, s) for f in (0, regex.IGNORECASE) for s in spellings):
            if entity.key in found:
                break
            for match in _pattern(spelling, flags).finditer(text):
                if taken.isdisjoint(range(*match.span())):
                    taken.update(range(*match.span()))
                    found.setdefault(entity.key, []).append(match.span())
    return found


def slot_spans(
    text: str, found: dict[str, list[tuple[int, int]]], slots: dict[str, str], fillers: list[str]
) -> list[Substitution]:
    """The stretches of a text that slots stand for."""
    spans = []
    for (key, slot), filler in zip(slots.items(), fillers, strict=True):
        for start, end in found.get(key, []):
            capitalized = filler != text[start:end] == capitalize(filler)
            spans.append(Substitution(start, end, [slot, CAPITAL] if capitalized else [slot]))
    return spans


def _usual(entity: GraphEntity, written: Counter[str | None]) -> str | None:
    """Return the commonest way to write an entity. A foreign spelling must be frequent."""
    spelling, count = written.most_common(1)[0]
    proven = count >= RESPELLING_COUNT and 2 * count > written.total()
    return spelling if spelling is None or spelling in entity.spellings or proven else entity.spellings[0]


@lru_cache(maxsize=2**15)
def _pattern(spelling: str, flags: int) -> regex.Pattern:
    """The spelling with any spaces or hyphens (LDC's are `@-@`), and not inside a word or a number."""
    words = regex.split(r"(?<=\S)[\s-]+(?=\S)", spelling.strip())
    body = r"(?:[\s-]+| @-@ )".join(regex.escape(word) for word in words)
    return regex.compile(rf"(?<!{LETTER})(?!(?<=\d[.,:])\d){body}(?!{LETTER})(?!(?<=\d)[.,:]\d)", flags)

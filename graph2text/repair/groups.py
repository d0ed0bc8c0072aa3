"""The plan of a text: which triples are written together, in what order, and where paragraphs break.

Each subject is a topic, and topics follow the graph outwards from the entity with most facts.
Triples that differ only in their object, or only in a subject that has no other fact, make a list.
"""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence

from graph2text.graphs.facts import BOOLEANS, Triple

Group = list[int]  # indices of triples

WHOLE = 7  # the most triples that a model is given without a plan, as in WebNLG
GROUP = 4  # the most in a group of a plan, unless it is a list
LIST = 10  # the most in a list
PARAGRAPH = 8, 20  # triples from which a new topic starts a paragraph, and from which any group does
# A topic's facts come in this order. The empty pattern takes those that no other does.
THEMES = [
    r"type|instance of|class|category|kind|occupation|job title|role|industry|genre|nationality|name",
    r"birth|born|founded|founder|founding|established|inception|formation|creator|author|release|start|opening",
    r"location|located|country|city|region|state|part of|headquarters?|address|capital|continent",
    r"",
    r"area|population|density|elevation|height|width|length|depth|weight|mass|size|price|cost|revenue|budget",
    r"code|id|identifier|isbn|sku|url|website|email|phone|time zone|offset",
    r"death|died|burial|resting|dissolved|dissolution|end|closing|deadline|successor",
]
PERSON = re.compile(
    r"(birth|death) (date|place|year)|(date|place) of (birth|death)|spouse|alma mater|educated at|job title"
)
THING = re.compile(
    r"\b(population|area|elevation|capital|currency|headquarters?|founder|founding|inception"
    r"|price|manufacturer|publisher|release date|publication date|version|in stock|runtime)\b"
)


def plan(triples: Sequence[Triple], wanted: Sequence[int]) -> list[list[Group]]:
    """The paragraphs for the `wanted` triples. A small graph is one group."""
    topics = _topics(triples, wanted)
    if len(wanted) <= WHOLE:
        return [[[i for topic in topics for cluster in topic for i in cluster]]] if wanted else []
    paragraphs: list[list[Group]] = [[]]
    size = 0
    for topic in topics:
        for place, group in enumerate(_packed(topic, triples)):
            starts_topic = place == 0 and (size >= PARAGRAPH[0] or (size > 0 and len(topic) > GROUP))
            if starts_topic or size >= PARAGRAPH[1]:
                paragraphs.append([])
                size = 0
            paragraphs[-1].append(group)
            size += len(group)
    return paragraphs


def halves(group: Group, triples: Sequence[Triple]) -> list[Group]:
    """Cut near the middle: between subjects if possible, and not within a list."""

    def cost(cut: int) -> float:
        before, after = triples[group[cut - 1]], triples[group[cut]]
        in_list = list_end([before, after]) is not None
        return abs(cut - len(group) / 2) + 1.5 * (before.subject == after.subject) + len(group) * in_list

    cut = min(range(1, len(group)), key=cost)
    return [group[:cut], group[cut:]]


def list_end(triples: Sequence[Triple]) -> str | None:
    """The end in which alone the triples differ, if they make a list."""
    if len({(triple.subject, triple.property) for triple in triples}) == 1:
        return "object"
    return "subject" if len({(triple.property, triple.object) for triple in triples}) == 1 else None


def later_names(triples: Sequence[Triple]) -> dict[str, str]:
    """What a subject may be called once it is known: "It" for a thing, and a surname that is one person's.

    The graph seldom gives a person's pronoun, and an entity of unknown kind keeps its name.
    """
    people = {triple.subject for triple in triples if PERSON.fullmatch(triple.property)}
    names = {
        triple.subject: "It"
        for triple in triples
        if THING.match(triple.property) and triple.subject not in people
    }
    entities = {entity for triple in triples for entity in (triple.subject, triple.object)}
    uses = Counter(word for entity in entities for word in entity.split())
    for person in people:
        name = re.fullmatch(r"[A-Z][^\W\dA-Z]+(?: [A-Z]\.)? ([A-Z][^\W\dA-Z]{2,})", person)
        if name and uses[name[1]] == 1:
            names[person] = name[1]
    return names


def _topics(triples: Sequence[Triple], wanted: Sequence[int]) -> list[list[Group]]:
    """For each topic, its triples in clusters of one property."""
    facts = Counter(triples[i].subject for i in wanted)
    mentions = Counter(triples[i].object for i in wanted)
    clusters: dict[str, dict[tuple[bool, str], Group]] = defaultdict(lambda: defaultdict(list))
    neighbours: dict[str, list[str]] = defaultdict(list)
    for i in wanted:
        subject, property, value = triples[i]
        is_shared = value not in BOOLEANS and (facts[value] > 0 or mentions[value] > 1)
        about_object = facts[subject] == 1 and not mentions[subject] and is_shared
        clusters[value if about_object else subject][about_object, property].append(i)
        neighbours[subject].append(value)
    for i in wanted:
        if triples[i].object in facts:
            neighbours[triples[i].object].append(triples[i].subject)
    sizes = {topic: sum(map(len, own.values())) for topic, own in clusters.items()}
    starts = sorted(clusters, key=lambda topic: -sizes[topic])
    return [_ordered(clusters[topic]) for topic in _breadth_first(starts, neighbours) if topic in clusters]


def _breadth_first(starts: Sequence[str], neighbours: dict[str, list[str]]) -> Iterator[str]:
    seen: set[str] = set()
    for start in starts:
        queue = deque([start])
        while queue:
            if (entity := queue.popleft()) not in seen:
                seen.add(entity)
                yield entity
                queue += neighbours.get(entity, ())


def _ordered(clusters: dict[tuple[bool, str], Group]) -> list[Group]:
    """A topic's own facts come first, by theme. Properties that begin alike stay together."""
    firsts: dict[str, int] = {}
    for _, property in clusters:
        firsts.setdefault(property.partition(" ")[0], len(firsts))
    order = sorted(clusters, key=lambda key: (key[0], _theme(key[1]), firsts[key[1].partition(" ")[0]]))
    return [clusters[key] for key in order]


def _theme(property: str) -> int:
    matching = [i for i, words in enumerate(THEMES) if words and re.search(rf"(?i)\b({words})\b", property)]
    return matching[-1] if matching else THEMES.index("")


def _packed(topic: Sequence[Group], triples: Sequence[Triple]) -> Iterator[Group]:
    """A list of three or more has its own groups. Other clusters share one if they share their subject."""
    group: Group = []
    for cluster in topic:
        fits = len(cluster) < 3 and len(group) + len(cluster) <= GROUP
        if group and not (
            fits and {triples[i].subject for i in group + cluster} == {triples[group[0]].subject}
        ):
            yield group
            group = []
        if len(cluster) < 3:
            group = group + cluster
        else:
            size = math.ceil(len(cluster) / math.ceil(len(cluster) / LIST))
            yield from (cluster[start : start + size] for start in range(0, len(cluster), size))
    if group:
        yield group

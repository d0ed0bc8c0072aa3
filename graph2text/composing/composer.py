"""Writing a graph's facts as a text, into which code copies every value.

    typed facts -> an outline -> a clause for each -> a plan -> referring -> a pattern -> the values put in

>>> from graph2text.formats.triples import graph_of
>>> graph = graph_of([("Mira Holt", "birthPlace", "Velm"), ("Mira Holt", "birthDate", "1974-06-02")])
>>> composed = Composer().compose(graph)
>>> composed.text, [composed.text[start:end] for start, end in composed.value_spans[1]]
('Mira Holt was born in Velm on 2 June 1974.', ['on 2 June 1974'])
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from random import Random

from graph2text.composing.choosing import watched
from graph2text.composing.entities import Entity, read_entities
from graph2text.composing.filling import Composed, Pattern, fill, fill_text
from graph2text.composing.outline import Outline, Watcher, outline
from graph2text.composing.paragraphs import paragraphs
from graph2text.composing.phrases import FactIds, Gap, Words
from graph2text.composing.planning import planned
from graph2text.composing.referring import Referrer
from graph2text.composing.rows.framing import frame_row
from graph2text.composing.rows.telling import RowTeller
from graph2text.composing.statements import Statement, statements_of
from graph2text.composing.telling import PlannedSentence
from graph2text.composing.templates import Templates
from graph2text.core.example import Graph
from graph2text.graphs.facts import TypedFact, typed_facts
from graph2text.graphs.labels import read_value

VARIANTS, TRIES = 24, 64  # the plans that sampling chooses from, and the least that an n-best list tries
SMALL, LARGEST_KEPT = 40, 1000  # facts. Many patterns are kept of small graphs, and a few of large ones.


class Composer:
    """Variant 0 is the best wording, and every other number gives one that is as right."""

    def __init__(self, templates: Templates | None = None) -> None:
        self.templates = templates or Templates()

    def compose(self, graph: Graph, variant: int = 0) -> Composed:
        """Its lists have an entry for each edge."""
        return self.compose_facts(typed_facts(graph), variant) if graph.edges else _names_alone(graph)

    def compose_facts(self, facts: Sequence[TypedFact], variant: int = 0) -> Composed:
        return fill(self._pattern(facts, variant), facts)

    def text(self, graph: Graph, variant: int = 0) -> str:
        """The text alone, which is faster than `compose`."""
        if not graph.edges:
            return _names_alone(graph).text
        facts = typed_facts(graph)
        return fill_text(self._pattern(facts, variant), facts)

    def n_best(self, graph: Graph, count: int, first: int = 0) -> dict[str, int]:
        """Different texts and their variants, from `first` on. A small graph may have fewer than `count`."""
        found: dict[str, int] = {}
        for variant in range(first, first + max(TRIES, 4 * count)):
            found.setdefault(self.text(graph, variant), variant)
            if len(found) == count:
                break
        return found

    def claim(self, fact: TypedFact) -> str:
        """One fact as a sentence."""
        return fill_text(self._pattern([fact], 0), [fact])

    def order(self, facts: Sequence[TypedFact]) -> tuple[list[list[list[int]]], list[int]]:
        """The facts of each sentence of each paragraph; and for each fact, the first that is the same."""
        pattern = self._pattern(facts, 0)
        paragraphs = [
            [list(dict.fromkeys(i for part in parts for i in part.facts)) for parts in sentences]
            for sentences in pattern.paragraphs
        ]
        return paragraphs, pattern.firsts

    def statements(self, facts: Sequence[TypedFact]) -> list[Statement]:
        """The wording and the sentence that the best text gives each fact."""
        outlined = outline(facts, _watcher(self.templates))
        entities = _entities(outlined, self.templates)
        own = (statements_of(e, outlined.facts, entities, self.templates, None) for e in entities.values())
        return [statement for some in own for statement in some]

    def _pattern(self, facts: Sequence[TypedFact], variant: int) -> Pattern:
        plan = _plan if len(facts) > LARGEST_KEPT else _kept_plan if len(facts) <= SMALL else _kept_large_plan
        return plan(outline(facts, _watcher(self.templates)), self.templates, variant)


def _plan(outlined: Outline, templates: Templates, variant: int) -> Pattern:
    facts, chance = outlined.facts, Random(variant) if variant else None
    entities = _entities(outlined, templates)
    statements = {node: statements_of(e, facts, entities, templates, chance) for node, e in entities.items()}
    teller = RowTeller(facts, entities, statements, templates, chance)
    sentences = [_with_repeats(sentence, teller.repeats) for sentence in list(planned(teller))]
    referrer, resolved = Referrer(facts, entities), list[list[list[Words | Gap]]]()
    for paragraph in paragraphs(sentences):
        referrer.start_paragraph()
        resolved.append([referrer.resolve(sentence) for sentence in paragraph])
    sources = {i: one.wording.source for own in statements.values() for one in own for i in one.all_facts}
    return Pattern(resolved, [sources[fact.first] for fact in facts], [fact.first for fact in facts])


def _entities(outlined: Outline, templates: Templates) -> dict[int, Entity]:
    """A subject that nothing points to, and whose facts are all cells, is a row."""
    entities, facts = read_entities(outlined, templates), outlined.facts
    for node in entities.keys() - {fact.object for fact in facts} if not templates.order else ():
        if all(facts[i].property.column is not None for i in entities[node].facts):
            frame_row(entities[node], facts, templates)
    return entities


def _with_repeats(sentence: PlannedSentence, repeats: dict[int, FactIds]) -> PlannedSentence:
    """Each value also states the facts that only repeat it."""
    phrase = [
        part._replace(facts=(*part.facts, *repeats.get(part.fact, ()))) if isinstance(part, Gap) else part
        for part in sentence.phrase
    ]
    return sentence._replace(phrase=tuple(phrase))


_kept_plan, _kept_large_plan = lru_cache(maxsize=2**11)(_plan), lru_cache(maxsize=2**6)(_plan)


@lru_cache(maxsize=16)
def _watcher(templates: Templates) -> Watcher:
    return lru_cache(maxsize=2**12)(partial(watched, templates=templates))


def _names_alone(graph: Graph) -> Composed:
    """A graph with no facts, such as a row that has only its name."""
    text = ", ".join(node.value.text if node.value else read_value(node.label) for node in graph.nodes)
    text = " ".join(text.split())
    text += "." * (text[-1:] not in ".!?")
    return Composed(text, [text], [], [], [])

"""An endless mix of labelled passages. To read some: python -m recipes.checker.sampling CORPORA"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from graph2text.composing.composer import Composer
from graph2text.formats.triples import graph_of
from recipes.checker import generated, sources
from recipes.checker.dev import rel2text_relations
from recipes.checker.drafts import STATED, Draft, Sample, finish, tag
from recipes.checker.places import place_draft
from recipes.checker.prose import ProseWriter
from recipes.checker.series import series_draft
from recipes.checker.sheets import SheetWriter
from recipes.checker.spoiling import roughen, spoil
from recipes.checker.voices import voice_draft
from recipes.checker.words import data_lines, make_values
from recipes.kg.composer import ENTITIES, read_lexicon

# The kinds of subject in data/encyclopedia.txt, and how often each is what a graph is about
SUBJECTS = {"human": 8, "athlete": 9, "politician": 8, "scholar": 7, "astronaut": 4, "musician": 5, "town": 7}
SUBJECTS |= {"airport": 6, "building": 6, "monument": 3, "university": 5, "company": 6, "club": 5, "dish": 6}
SUBJECTS |= {
    "book": 7,
    "film": 6,
    "album": 3,
    "character": 2,
    "vessel": 6,
    "asteroid": 3,
    "country": 2,
    "peak": 1,
}
SHARES = {
    "encyclopedia": 26,
    "business": 10,
    "composed": 11,
    "sheets": 10,
    "rel2text": 15,
    "rel2text, spoilt": 6,
    "e2e": 1,
    "viggo": 2,
    "wikipedia": 6,
    "infotabs": 3,
    "generated": 3,
    "voices": 16,
    "places": 3,
    "series": 10,
}


def prose_writers(corpora: Path, rng: random.Random) -> list[ProseWriter]:
    """The relations of Rel2Text's dev set are left out, so that they stay unseen."""
    unseen, names = rel2text_relations(corpora), sources.real_names(corpora)
    properties = [*sources.foreign_properties(corpora), *sources.lexicon_properties()]
    foreign = [property for property in properties if property.name.lower() not in unseen]
    encyclopedia = read_lexicon(unseen, data_lines("encyclopedia.txt"))
    return [
        ProseWriter(encyclopedia, SUBJECTS, foreign, make_values(rng, names, "values.txt")),
        ProseWriter(read_lexicon(unseen), ENTITIES, foreign, make_values(rng, names)),
    ]


def composed(writer: ProseWriter, composer: Composer) -> Draft:
    """One of the writer's graphs, in the composer's words."""
    draft = writer.draft(falsity=0, is_wide=writer.rng.random() < 0.5)
    facts = list({fact.triple: replace(fact, status=STATED) for fact in draft.facts}.values())
    if not facts:
        return draft
    written = composer.compose(graph_of(fact.triple for fact in facts), variant=writer.rng.randrange(4))
    values = [own or whole for own, whole in zip(written.value_spans, written.spans, strict=True)]
    text, limit = written.text, len(written.text)
    for (start, end), i in sorted(
        ((span, i) for i, spans in enumerate(values) for span in spans), reverse=True
    ):
        if end <= limit:
            text, limit = text[:start] + tag("v", text[start:end], i) + text[end:], start
    return Draft(text, facts, unsaid=draft.unsaid)


class Sampler:
    """`generations` is a file that `recipes.checker.generated` wrote."""

    def __init__(self, corpora: Path, generations: Path | None, seed: int) -> None:
        self.rng = random.Random(seed)
        encyclopedia, business = writers = prose_writers(corpora, self.rng)
        composer = Composer()
        self.values = encyclopedia.values
        rel2text = sources.with_rivals(list(sources.rel2text(corpora)))
        self.sources: dict[str, Callable[[], Draft]] = {
            "encyclopedia": self._spoilt(encyclopedia.draft),
            "business": self._spoilt(business.draft),
            "composed": self._spoilt(lambda: composed(self.rng.choice(writers), composer)),
            "sheets": SheetWriter(self.values).draft,
            "places": lambda: place_draft(encyclopedia.values),
            "series": self._spoilt(lambda: series_draft(business.values)),
            "voices": lambda: voice_draft(business.values),
            "rel2text": self._renamed(self._one_of(rel2text)),
            "rel2text, spoilt": self._spoilt(self._renamed(self._one_of(rel2text))),
            "infotabs": self._one_of(list(sources.infotabs(corpora))),
        }
        for read in (sources.e2e, sources.viggo, sources.wikipedia):
            self.sources[read.__name__] = self._spoilt(self._one_of(sources.with_rivals(list(read(corpora)))))
        if generations:
            self.sources["generated"] = self._one_of(list(generated.labelled(generations)))

    def draft(self) -> Draft:
        source = self.rng.choices(list(self.sources), [SHARES[name] for name in self.sources])[0]
        draft = self.sources[source]()
        roughen(draft, self.values)
        return draft if draft.text.strip() and any(fact.triple for fact in draft.facts) else self.draft()

    def sample(self) -> Sample:
        return finish(self.draft())

    def _one_of(self, drafts: Sequence[Draft]) -> Callable[[], Draft]:
        return lambda: self.rng.choice(drafts).copy()

    def _spoilt(self, source: Callable[[], Draft]) -> Callable[[], Draft]:
        """Each draft is used twice, with different errors."""
        waiting: list[Draft] = []

        def spoilt() -> Draft:
            if not waiting:
                waiting.extend([original := source(), original.copy()])
            spoil(draft := waiting.pop(), self.values)
            return draft

        return spoilt

    def _renamed(self, source: Callable[[], Draft]) -> Callable[[], Draft]:
        """With other names half of the time, so that a small corpus is not learnt by heart."""

        def renamed() -> Draft:
            draft = source()
            (fact,) = draft.facts
            for part in ("subject", "object"):
                name = getattr(fact.triple, part)
                if fact.triple and " " in name and draft.text.count(name) == 1 and self.rng.random() < 0.5:
                    other = self.values.other_name(name)
                    draft.text, fact.triple = (
                        draft.text.replace(name, other),
                        fact.triple._replace(**{part: other}),
                    )
            return draft

        return renamed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--generations", type=Path)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sampler = Sampler(options.corpora, options.generations, options.seed)
    for _ in range(options.count):
        draft = sampler.draft()
        print(draft.text)
        for i, fact in enumerate(draft.facts):
            statuses = "".join(letter for bit, letter in enumerate("SOC") if fact.status >> bit & 1)
            print(f"  {i:2} {statuses:3} {' | '.join(fact.triple or ['(not in the graph)'])}")


if __name__ == "__main__":
    main()

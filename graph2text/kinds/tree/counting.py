"""Making a lexicon from a treebank. It keeps only what decoding needs, as it is shared with a model.

A lemma is *common* if several different sentences have it, and it is no address or long number.
Any other is left out, but for function words, and the inflected forms of words that are not names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from graph2text.core.example import Graph
from graph2text.core.sentence import in_order
from graph2text.graphs.trees import unordered
from graph2text.kinds.tree.lexicon import LETTERS, OPEN_CLASS, Lexicon, attributes, tags_of
from graph2text.kinds.tree.stems import Stems
from graph2text.text.edits import find_edits, fold
from graph2text.text.marks import DASH, SEPARATORS, sort_of
from graph2text.text.personal import MIN_TEXTS, blanked, is_personal
from graph2text.text.spacing import Spacing

NAMES = ("PROPN", "X")  # the UPOS tags that names have
FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
FREQUENT = 10  # times that a lemma is seen under some tags before we expect no new form
RARELY = 0.02  # the share of words that change, in a class that counts as invariant
RELIABLE = 0.9  # how often a repeated lemma must keep its form for its tags to count as deciding it
TOUCHING = 0.03  # the share of dashes that stand beside a separator, in a language that allows it

Forms = dict[str, Counter[str]]  # by lemma


def learn_lexicon(graphs: Iterable[Graph], has_dictionary: bool = False) -> Lexicon:
    """A language that `has_dictionary` takes the forms of rare words from that, on the shallow track."""
    counts = TreebankCounts()
    spacing = Spacing.learn(map(counts.add, graphs))  # one pass serves both
    invariant, has_dictionary = counts.invariant(), has_dictionary and not counts.omitted
    forms = {tags: table for tags in counts.seen if (table := counts.table(tags, invariant, has_dictionary))}
    rivals = {form for table in forms.values() for some in table.values() if len(some) > 1 for form in some}
    by_count = sorted(counts.seen, key=lambda tags: -sum(map(Counter.total, counts.seen[tags].values())))
    return Lexicon(
        attributes=["<none>", *sorted(filter(counts.is_needed, counts.attributes))],
        columns=counts.columns,
        letters=LETTERS + sorted(counts.letters - {*LETTERS}),
        forms=forms,
        invariant=sorted(invariant),
        function_words=counts.function_words(),
        spacing=spacing,
        tags={
            tags: sorted(lemma for lemma in counts.seen[tags] if counts.is_listed(lemma, tags))
            for tags in by_count
        },
        next_letters={form: dict(counts.following[form]) for form in sorted(rivals)},
        open_tags=[tags for tags in by_count if len(counts.seen[tags]) >= OPEN_CLASS],
        stems={} if has_dictionary else counts.stems(),
        dashes_touch=counts.dashes[True] > TOUCHING * counts.dashes.total(),
    )


def without_personal_data(lexicon: Lexicon) -> Lexicon:
    """Clear the user's table, and a lexicon of version 1 or 2, which holds most of its treebank's words."""
    paradigms = {lemma: rows for lemma, rows in lexicon.paradigms.items() if not is_personal(lemma)}
    if lexicon.stems is not None:
        return replace(lexicon, paradigms=paradigms)
    inflected = {
        lemma
        for tags, table in lexicon.forms.items()
        for lemma, forms in table.items()
        if forms != [lemma] and _upos(tags) not in NAMES
    }

    def is_private(lemma: str) -> bool:
        return is_personal(lemma) or not (lemma in inflected or f"lemma={lemma}" in lexicon.attribute_ids)

    return replace(
        lexicon,
        attributes=blanked(
            lexicon.attributes, lambda name: name.startswith("lemma=") and is_personal(name[6:])
        ),
        forms={
            tags: {
                lemma: forms
                for lemma, forms in table.items()
                if not is_private(lemma) and not any(map(is_personal, forms))
            }
            for tags, table in lexicon.forms.items()
        },
        function_words=[
            ["_", "_", word[2]] if is_personal(word[0]) else word for word in lexicon.function_words
        ],
        spacing=lexicon.spacing.without_personal_data(),
        tags={tags: blanked(lemmas, is_private) for tags, lemmas in lexicon.tags.items()},
        next_letters={form: seen for form, seen in lexicon.next_letters.items() if not is_personal(form)},
        paradigms=paradigms,
    )


class TreebankCounts:
    def __init__(self) -> None:
        self.attributes, self.columns, self.letters = Counter[str](), 0, set[str]()
        self.sentences: dict[str, set[int]] = defaultdict(set)  # the first few that have each lemma
        self.seen: dict[str, Forms] = defaultdict(lambda: defaultdict(Counter))  # by tags
        self.following: dict[str, Counter[str]] = defaultdict(Counter)  # the letter after each form
        self.omitted = Counter[tuple[str, str, str]]()  # form, lemma and UPOS
        self.dashes = Counter[bool]()  # by whether a separator stands beside them

    def add(self, graph: Graph) -> Graph:
        forms = [fold(graph.nodes[i].attributes["form"]) for i in in_order(graph)]
        for first, second in pairwise(forms):
            self.following[first][second[:1]] += 1
        sorts = f" {''.join(map(sort_of, forms))} "
        self.dashes.update(
            not {*SEPARATORS}.isdisjoint(sorts[i - 1 : i + 2 : 2])
            for i, sort in enumerate(sorts)
            if sort == DASH
        )
        sentence = hash("".join(forms))  # the same under any tokenisation
        for node in graph.nodes:
            if len(some := self.sentences[fold(node.label)]) < MIN_TEXTS:
                some.add(sentence)
            if node.attributes.get("omitted") and "form" in node.attributes:
                self.omitted[fold(node.attributes["form"]), node.label, node.attributes.get("upos", "_")] += 1
        tree, sources = unordered(graph)
        for word, named, source in zip(tree.words, attributes(tree), sources, strict=True):
            self.attributes.update(named)
            self.columns = max(self.columns, len(named))
            if form := graph.nodes[source].attributes.get("form"):
                self.seen[tags_of(word)][fold(word.lemma)][fold(form)] += 1
                if edits := find_edits(word.lemma, form):
                    self.letters.update(fold(word.lemma), edits)
        return graph

    def is_common(self, lemma: str) -> bool:
        return len(self.sentences[lemma]) >= MIN_TEXTS and not is_personal(lemma)

    def is_listed(self, lemma: str, tags: str) -> bool:
        """A function word is no personal data, and its few forms are all needed."""
        return self.is_common(lemma) or (_upos(tags) in FUNCTION_WORDS and not is_personal(lemma))

    def is_needed(self, attribute: str) -> bool:
        name, _, value = attribute.partition("=")
        return self.is_common(value) if name == "lemma" else self.attributes[attribute] > 1

    def invariant(self) -> set[str]:
        """The UPOS tags, and the tags of open classes, whose words hardly ever change."""
        changes: dict[str, Counter[bool]] = defaultdict(Counter)
        for tags, lemmas in self.seen.items():
            changed = Counter[bool]()
            for lemma, forms in lemmas.items():
                changed.update({False: forms[lemma], True: forms.total() - forms[lemma]})
            changes[_upos(tags)] += changed
            if len(lemmas) * RARELY >= 1:
                changes[tags] = changed
        return {key for key, changed in changes.items() if changed[True] < RARELY * changed.total()}

    def table(self, tags: str, invariant: set[str], only_common: bool) -> dict[str, list[str]]:
        """The lemmas whose forms were most likely all seen: frequent ones, or any if their tags decide."""
        repeated = [forms for forms in self.seen[tags].values() if forms.total() > 1]
        decisive = sum(len(forms) == 1 for forms in repeated) >= RELIABLE * len(repeated)
        is_invariant, table = not invariant.isdisjoint((tags, _upos(tags))), {}
        for lemma, seen in self.seen[tags].items():
            forms = [
                form for form, count in seen.most_common() if count * FREQUENT >= seen.total() or count > 2
            ]
            if forms == [lemma]:
                is_needed = self.is_listed(lemma, tags) and not is_invariant
            else:
                is_needed = self.is_common(lemma) or not (only_common or _upos(tags) in NAMES)
            is_sure = decisive or seen.total() >= FREQUENT
            if is_needed and is_sure and not any(map(is_personal, (lemma, *forms))):
                table[lemma] = forms
        return table

    def function_words(self) -> list[list[str]]:
        """Each form that was omitted twice, with its commonest lemma and UPOS."""
        commonest = {
            form: [form, lemma, upos]
            for (form, lemma, upos), count in reversed(self.omitted.most_common())
            if count > 1 and not is_personal(form) and (upos not in NAMES or self.is_common(fold(lemma)))
        }
        return sorted(commonest.values())

    def stems(self) -> dict[str, Stems]:
        inflected: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for tags, lemmas in self.seen.items():
            for lemma, forms in lemmas.items():
                for form in forms.keys() - {lemma}:
                    if not (is_personal(lemma) or is_personal(form)):
                        inflected[_upos(tags)][lemma].add(form)
        return {upos: Stems.learn(inflected[upos]) for upos in sorted(inflected)}


def _upos(tags: str) -> str:
    return tags.partition(" ")[0]

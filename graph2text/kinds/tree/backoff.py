"""TaggedWord a word whose tags are unlike those of training by the nearest tags that the model knows.

A model can be trusted with a set of tags if it saw them on this lemma, or on many lemmas. Otherwise:

    a stale or absent XPOS    is set aside, so that the features decide
    too few features          are completed so that it agrees, and a tagger chooses among those that do
    too many features         are cut to the most that it can be trusted with
    an unknown relation       loses its subtype
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from graph2text.graphs.trees import Tree, Word
from graph2text.kinds.tree.lexicon import HIDDEN, OPEN_CLASS, Lexicon
from graph2text.text.edits import fold

AGREEMENT = ("Case=", "Gender=", "Number=", "Person=")  # what a word may take from another
TYPO = "Typo=Yes"  # which is never added


class Tags(NamedTuple):
    """Some that training saw, under one UPOS."""

    xpos: str
    feats: str
    features: frozenset[str]
    lemmas: frozenset[str]
    is_open: bool

    def suit(self, lemma: str) -> bool:
        return self.is_open or lemma in self.lemmas


class TaggedWord(NamedTuple):
    word: Word
    completions: Sequence[str] = ()  # the features that it may have, if the tagger is to choose


class Backoff:
    def __init__(self, lexicon: Lexicon, hides_xpos: bool = False, has_tagger: bool = False) -> None:
        """Unless training `hides_xpos` at times, a model needs one, and gets the commonest that fits."""
        self.lexicon, self.hides_xpos, self.has_tagger = lexicon, hides_xpos, has_tagger
        self.known: dict[str, list[Tags]] = defaultdict(list)  # by UPOS, commonest first
        for key in lexicon.tags or sorted(lexicon.forms, key=lambda key: -len(lexicon.forms[key])):
            upos, *xpos, feats = key.split(" ")
            lemmas = frozenset([*lexicon.tags.get(key, ()), *lexicon.tables.get(key, ())])
            is_open = lexicon.is_open(key) or len(lemmas) >= OPEN_CLASS
            self.known[upos].append(Tags(" ".join(xpos), feats, _features(feats), lemmas, is_open))
        self.listed = {lemma for lemmas in lexicon.tags.values() for lemma in lemmas}
        self.features = {name for tags in self.known.values() for each in tags for name in each.features}
        self.relations = [
            name[len("relation=") :] for name in lexicon.attributes if name.startswith("relation=")
        ]
        self.relation, self._read = cache(self._relation), cache(self._read_tags)

    def read(self, tree: Tree) -> list[TaggedWord]:
        if self.lexicon.function_words:  # the deep track's features combine freely, and it has no XPOS
            return [TaggedWord(word) for word in tree.words]
        only_xpos = all(word.feats == "_" for word in tree.words)
        readings = []
        for word, shared in zip(tree.words, _agreement(tree), strict=True):
            xpos, feats, completions = self._read(
                fold(word.lemma), word.upos, word.xpos, word.feats, shared, only_xpos
            )
            known = Word(self.relation(word.relation), word.lemma, word.upos, xpos, feats, word.hint)
            readings.append(TaggedWord(known, completions))
        return readings

    def unseen(self, tree: Tree) -> Iterator[str]:
        """For each word that loses a feature or its relation, what it loses."""
        for word, (known, _) in zip(tree.words, self.read(tree), strict=True):
            if lost := _features(word.feats) - (_features(known.feats) & self.features):
                yield f"`{min(lost)}` on {word.upos}"
            elif known.relation != word.relation:
                yield f"`{word.relation}`"

    def _relation(self, relation: str) -> str:
        base = relation.split(":")[0]
        nearest = [relation, base, *(other for other in self.relations if other.startswith(f"{base}:"))]
        return next((other for other in nearest if other in self.relations), relation)

    def _read_tags(
        self, lemma: str, upos: str, xpos: str, feats: str, shared: frozenset[str], only_xpos: bool
    ) -> tuple[str, str, Sequence[str]]:
        """The XPOS and the features to use, and any completions of those."""
        features = _features(feats) & self.features
        known = self.known.get(upos, [])
        suitable = [tags for tags in known if tags.suit(lemma)]
        own = [tags for tags in suitable if lemma in tags.lemmas]
        # Blank features mean none only if this lemma ever has none. Of a rare lemma, we know only some tags.
        is_complete = not self.lexicon.open_tags or lemma in self.listed
        if own and is_complete and not features:
            suitable = own
        suitable.sort(key=lambda tags: lemma not in tags.lemmas)
        same = [tags for tags in suitable if tags.features == features]
        if same:
            is_seen = any((tags.xpos, tags.features) == (xpos, features) for tags in known)
            if is_seen and all(tags.xpos != xpos for tags in suitable):  # it is only rare
                return xpos, same[0].feats, ()
            return self._xpos(xpos, same), same[0].feats, ()
        if fuller := [
            tags for tags in suitable if tags.features > features and TYPO not in tags.features - features
        ]:
            fuller = _like_xpos(fuller, [tags for tags in known if tags.xpos == xpos], only_xpos)
            fuller = _in_agreement(fuller, shared) or fuller
            completions = list(dict.fromkeys(tags.feats for tags in fuller))
            if self.has_tagger and len(completions) > 1:
                # With HIDDEN among them the features are unknown as a whole, as they are in training.
                return HIDDEN, "|".join([*sorted(features), HIDDEN]), completions
            return self._xpos(xpos, [t for t in fuller if t.feats == completions[0]]), completions[0], ()
        if fewer := [tags for tags in suitable if tags.features and tags.features < features]:
            most = max(fewer, key=lambda tags: len(tags.features))
            return self._xpos(xpos, [tags for tags in fewer if tags.feats == most.feats]), most.feats, ()
        is_seen = any((tags.xpos, tags.feats) == (xpos, feats) for tags in known)
        return xpos if is_seen or not self.hides_xpos else HIDDEN, feats, ()

    def _xpos(self, xpos: str, fitting: Sequence[Tags]) -> str:
        if any(tags.xpos == xpos for tags in fitting):
            return xpos
        return HIDDEN if self.hides_xpos and len(fitting) > 1 else fitting[0].xpos


def _features(feats: str) -> frozenset[str]:
    return frozenset(feats.split("|")) - {"_"}


def _agreement(tree: Tree) -> Iterator[frozenset[str]]:
    """What each word would take from the noun that it modifies, or from its clause's single subject."""
    relations = [word.relation.split(":")[0] for word in tree.words]
    conjoined = {head for head, relation in zip(tree.heads, relations, strict=True) if relation == "conj"}
    subjects = {
        tree.heads[i]: i for i, name in enumerate(relations) if name == "nsubj" and i not in conjoined
    }
    for i, (head, relation) in enumerate(zip(tree.heads, relations, strict=True)):
        if relation in ("det", "amod") and head >= 0:
            yield _agreeing(tree.words[head].upos, tree.words[head].feats)
        elif (subject := subjects.get(head if relation in ("aux", "cop") else i)) is not None:
            is_predicate = tree.words[i].upos in ("VERB", "AUX", "ADJ")
            yield _agreeing(tree.words[subject].upos, tree.words[subject].feats if is_predicate else "_")
        else:
            yield frozenset()


@lru_cache(maxsize=2**12)
def _agreeing(upos: str, feats: str) -> frozenset[str]:
    stated = frozenset(name for name in _features(feats) if name.startswith(AGREEMENT))
    return stated | {"Person=3"} if upos in ("NOUN", "PROPN") else stated


def _in_agreement(options: list[Tags], shared: frozenset[str]) -> list[Tags]:
    """Those that fit the shared features. One that states them ousts one that is only silent on them."""
    fitting = [tags for tags in options if not _conflict(tags.features, shared)]
    return [
        tags
        for tags in fitting
        if not any(tags.features < other.features <= tags.features | shared for other in fitting)
    ]


def _conflict(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether they give one feature different values."""
    both = first | second
    return len({feature.partition("=")[0] for feature in both}) < len(both)


def _like_xpos(options: list[Tags], with_xpos: list[Tags], wholly: bool) -> list[Tags]:
    """Those that say what the word's XPOS does, if any do. Agreement is left open, unless `wholly`."""

    def said(tags: Tags) -> frozenset[str]:
        return frozenset(name for name in tags.features if wholly or not name.startswith(AGREEMENT))

    wanted = set(map(said, with_xpos))
    return [tags for tags in options if said(tags) in wanted] or options

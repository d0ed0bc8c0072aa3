"""What the tree model knows of its language beyond the treebank: nothing, or the rules in english/."""

from collections.abc import Sequence
from typing import NamedTuple

from graph2text.graphs.trees import Tree, Word, features_of, joined_features
from graph2text.kinds.tree.english import clauses, commas, forms, nominals, tokens, writing


class Completed(NamedTuple):
    """A tree with the words that its features call for. All its parts go word by word."""

    shown: Tree  # with the lemmas and tags that were given
    read: Tree  # for the network
    forms: Sequence[str | None]  # those that are settled
    sources: Sequence[int]  # the places in the given tree, or -1 for a word that was added


class TreeLanguage:
    """Any language. The treebank and the network decide everything."""

    def complete(self, tree: Tree) -> Completed:
        return Completed(tree, tree, [None] * len(tree.words), range(len(tree.words)))

    def faults(self, tree: Tree, order: Sequence[int]) -> int:
        """The orders with the fewest come first."""
        return 0

    def forms(self, word: Word, tagged: Word, attested: Sequence[str]) -> Sequence[str]:
        """Those to choose among, or none if the network is to spell one. `tagged` is as it read the word."""
        return attested

    def fit_forms(self, words: Sequence[Word], forms: list[str]) -> list[str]:
        """A sentence's forms, changed to suit their neighbours."""
        return forms

    def fit_writing(
        self, words: Sequence[Word], plain: list[str], cased: list[str], joins: list[int]
    ) -> tuple[list[str], list[int]]:
        """Likewise its cased forms, and how each joins the next."""
        return cased, joins


class English(TreeLanguage):
    def complete(self, tree: Tree) -> Completed:
        roots = tokens.link(tree)
        for token in tokens.walk(roots):
            clauses.complete_clause(token)
            if not clauses.is_verb(token):
                nominals.complete_nominal(token)
        order = tokens.walk(roots)
        places = {token: i for i, token in enumerate(order)}
        heads = [places[token.head] if token.head else -1 for token in order]
        shown, read = [token.given for token in order], [token.word() for token in order]
        settled, sources = [token.form for token in order], [token.source for token in order]
        return Completed(Tree(shown, heads), Tree(read, heads), settled, sources)

    def faults(self, tree: Tree, order: Sequence[int]) -> int:
        return commas.stray_commas(tree, order)

    def forms(self, word: Word, tagged: Word, attested: Sequence[str]) -> Sequence[str]:
        features = features_of(word.feats)
        if word.upos in ("VERB", "AUX", "NOUN") and (word.xpos == "_" or not features):
            features = features_of(tagged.feats) | features
        return forms.forms(word._replace(feats=joined_features(features)), attested)

    def fit_forms(self, words: Sequence[Word], forms: list[str]) -> list[str]:
        return writing.with_neighbours(words, forms)

    def fit_writing(
        self, words: Sequence[Word], plain: list[str], cased: list[str], joins: list[int]
    ) -> tuple[list[str], list[int]]:
        written = writing.with_articles(words, writing.with_capitals(words, plain, cased))
        return written, writing.with_spaces(words, written, joins)


LANGUAGES = {"": TreeLanguage(), "en": English()}

"""Commas that English does not allow, though the tree does."""

from collections.abc import Sequence

from graph2text.graphs.trees import Tree


def stray_commas(tree: Tree, order: Sequence[int]) -> int:
    """How many part a subject from its verb, as in "The ferry, stayed". A subject with marks may have one."""
    words, heads, count = tree.words, tree.heads, 0
    for i in range(1, len(order) - 1):
        if words[order[i]].lemma == "," and words[verb := order[i + 1]].upos in ("VERB", "AUX"):
            clause = heads[verb] if words[verb].relation.startswith(("aux", "cop")) else verb
            subject = _member(order[i - 1], clause, heads)
            if subject >= 0 and words[subject].relation.startswith("nsubj"):
                count += not any(words[j].is_mark and _member(j, clause, heads) == subject for j in order[:i])
    return count


def _member(word: int, family: int, heads: Sequence[int]) -> int:
    """The dependent of `family` that has this word in its phrase, or -1."""
    while word >= 0 and heads[word] != family:
        word = heads[word]
    return word

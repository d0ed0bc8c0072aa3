"""From words to written text: spaces and contractions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from graph2text.core.example import Graph, Node
from graph2text.core.sentence import FUSE, SPACE, TOUCH, UNSPACED, in_order, joins
from graph2text.text.words import capitalize

CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Terminal_Punctuation}]+")
OPENING = regex.compile(r"[\p{Ps}\p{Pi}]+")
MARKS = {SPACE: "", TOUCH: "\ue000", FUSE: "\ue001"}  # private-use characters


@dataclass(frozen=True)
class Spacing:
    recorded: bool  # whether the treebank says where spaces are; if not, the kinds of character decide
    contractions: dict[str, str]  # "de le": "du"
    clitics: list[str]  # words that are simply written onto the one before

    @classmethod
    def learn(cls, graphs: Iterable[Graph]) -> "Spacing":
        recorded, counts = False, Counter[tuple[str, str]]()
        for graph in graphs:
            words = [graph.nodes[i] for i in in_order(graph)]
            recorded = recorded or TOUCH in joins(words)
            for i, word in enumerate(words):
                if token := word.attributes.get("token"):
                    parts = words[i : i + word.attributes.get("token_words", 1)]
                    counts[" ".join(part.attributes["form"] for part in parts).lower(), token.lower()] += 1
        contractions = dict(pair for pair, _ in reversed(counts.most_common()))
        plain = (parts.split() for parts, token in contractions.items() if parts.replace(" ", "") == token)
        return cls(recorded, contractions, sorted({part for parts in plain for part in parts[1:]}))

    def join(self, words: Sequence[Node], chosen: Sequence[int]) -> None:
        """Note in the words' attributes how they are written, given a model's choice after each."""
        forms = [word.attributes["form"] for word in words]
        start = 0
        for i, join in enumerate(chosen):
            last = i + 1 == len(words)
            if join == FUSE and not last:
                continue
            if i > start and (token := self._contract(forms[start : i + 1])):
                words[start].attributes.update(token=token, token_words=i + 1 - start)
            if not last and (join == TOUCH if self.recorded else _touch(forms[i], forms[i + 1])):
                words[i].attributes["space_after"] = False
            start = i + 1

    def _contract(self, forms: Sequence[str]) -> str | None:
        parts = " ".join(forms)
        if token := self.contractions.get(parts.lower()):
            return token.upper() if parts.isupper() else capitalize(token) if parts[0].isupper() else token
        return "".join(forms) if all(form.lower() in self.clitics for form in forms[1:]) else None

    def unmark(self, text: str) -> Graph:
        """Read back what a sequence model wrote in the manner of `mark`."""
        found = re.findall(r"([^\s\ue000\ue001]+)\s*([\ue000\ue001]?)", text)
        words = [Node(form, {"form": form}) for form, _ in found]
        self.join(words, [list(MARKS.values()).index(sign) for _, sign in found])
        return Graph(words, [], ordered=True)


def mark(graph: Graph) -> str:
    """A sequence model's target: the word forms, with a mark after each that no space follows."""
    words = [graph.nodes[i] for i in in_order(graph)]
    return " ".join(word.attributes["form"] + MARKS[j] for word, j in zip(words, joins(words), strict=True))


def _touch(left: str, right: str) -> bool:
    return bool(UNSPACED.search(left[-1:] + right[:1]) or OPENING.fullmatch(left) or CLOSING.fullmatch(right))

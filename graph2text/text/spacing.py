"""From words to written text: spaces and contractions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

import regex

from graph2text.core.example import Graph, Node
from graph2text.core.sentence import FUSE, SPACE, TOUCH, UNSPACED, in_order, joins
from graph2text.text.marks import pair_marks
from graph2text.text.personal import is_personal
from graph2text.text.words import capitalize

CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Terminal_Punctuation}]+")
OPENING = regex.compile(r"[\p{Ps}\p{Pi}]+")
MARKS = {SPACE: "", TOUCH: "\ue000", FUSE: "\ue001"}  # private-use characters
USUAL, ENOUGH = 0.8, 5  # the share and the number of cases that make a rule for a side of a paired mark


@dataclass(frozen=True)
class Spacing:
    recorded: bool  # whether the treebank says where spaces are; if not, the kinds of character decide
    contractions: dict[str, str]  # "de le": "du"
    clitics: list[str]  # words that are simply written onto the one before
    paired: dict[str, int] = field(default_factory=dict)  # `after opening (`: TOUCH

    @classmethod
    def learn(cls, graphs: Iterable[Graph]) -> "Spacing":
        recorded, counts = False, Counter[tuple[str, str]]()
        beside_marks: dict[str, Counter[int]] = defaultdict(Counter)
        for graph in graphs:
            words = [graph.nodes[i] for i in in_order(graph)]
            written = joins(words)
            recorded = recorded or TOUCH in written
            for side, i in _sides_of_marks(words):
                beside_marks[side][written[i]] += 1
            for i, word in enumerate(words):
                if token := word.attributes.get("token"):
                    parts = words[i : i + word.attributes.get("token_words", 1)]
                    counts[" ".join(part.attributes["form"] for part in parts).lower(), token.lower()] += 1
        contractions = dict(pair for pair, _ in reversed(counts.most_common()))
        plain = (parts.split() for parts, token in contractions.items() if parts.replace(" ", "") == token)
        clitics = {part for parts in plain for part in parts[1:]}
        paired = {
            side: join
            for side, seen in sorted(beside_marks.items())
            for join, count in seen.items()
            if count >= max(ENOUGH, USUAL * seen.total())
        }
        return cls(recorded, contractions, sorted(clitics), paired).without_personal_data()

    def without_personal_data(self) -> "Spacing":
        """A token that only joins a word and its clitics, such as "Kim's", needs no entry."""
        contractions = {
            parts: token
            for parts, token in self.contractions.items()
            if parts.replace(" ", "") != token and not is_personal(token)
        }
        return replace(self, contractions=contractions, clitics=[*filterfalse(is_personal, self.clitics)])

    def beside_paired_marks(self, words: Sequence[Node], chosen: Sequence[int]) -> list[int]:
        """A model's choices, but for those at a side of a paired mark where the treebank has a rule."""
        ruled = list(chosen)
        for side, i in _sides_of_marks(words):
            ruled[i] = self.paired.get(side, ruled[i])
        return ruled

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
        chosen = [list(MARKS.values()).index(sign) for _, sign in found]
        self.join(words, self.beside_paired_marks(words, chosen))
        return Graph(words, [], ordered=True)


def mark(graph: Graph) -> str:
    """A sequence model's target: the word forms, with a mark after each that no space follows."""
    words = [graph.nodes[i] for i in in_order(graph)]
    return " ".join(word.attributes["form"] + MARKS[j] for word, j in zip(words, joins(words), strict=True))


def _sides_of_marks(words: Sequence[Node]) -> Iterator[tuple[str, int]]:
    """Each inner side of a paired mark, and each outer side that has a word, with its join's place."""
    # A possessive `'` is no mark.
    is_mark = [word.attributes.get("upos", "PUNCT") == "PUNCT" for word in words]
    forms = [word.attributes["form"] for word in words]
    for first, last in pair_marks([form if mark else "" for form, mark in zip(forms, is_mark, strict=True)]):
        if first > 0 and forms[first - 1][-1:].isalnum():
            yield f"before opening {forms[first]}", first - 1
        yield f"after opening {forms[first]}", first
        yield f"before closing {forms[last]}", last - 1
        if last + 1 < len(forms) and forms[last + 1][:1].isalnum():
            yield f"after closing {forms[last]}", last


def _touch(left: str, right: str) -> bool:
    return bool(UNSPACED.search(left[-1:] + right[:1]) or OPENING.fullmatch(left) or CLOSING.fullmatch(right))

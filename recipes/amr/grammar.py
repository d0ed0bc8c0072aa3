"""The tense of a graph's predicates and the number of its nouns, as its sentence shows them.

A concept is found by the forms of its word. Where the sentence leaves doubt, nothing is claimed.
"""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graph2text.core.example import Graph
from graph2text.graphs.amr import SENSE, SYMBOL

Forms = dict[str, dict[str, set[str]]]  # lemma, form, and the form's Penn tags

TOKEN = re.compile(r"\w+(?:[-']\w+)*|\S")
AUXILIARIES = {
    word: tense
    for tense, words in {
        "past": "was were did wasn't weren't didn't",
        "present": "is are am do does isn't aren't don't doesn't i'm you're we're they're",
        "future": "will shall won't i'll you'll we'll he'll she'll they'll it'll",
        "": "to has have had having can could would should may might must cannot can't couldn't wouldn't "
        "hasn't haven't hadn't i've i'd it's he's she's that's",
    }.items()
    for word in words.split()
}
SUBJECTS = {"i", "you", "we", "they", "he", "she", "it"}
BETWEEN = re.compile(r"not|never|also|be|been|being|just|still|very|so|too|then|now|always|further|\w+ly")
BEFORE_NOUN = re.compile(r"the|a|an|of|in|on|for|with|by|and|or|these|those|his|her|their|its|our|my|\W")
NO_NUMBER = SUBJECTS | {"name", "this", "that", "and", "or", "one", "other", "more", "all", "today"}


class Feature(NamedTuple):
    node: int
    role: str  # tense or number
    value: str
    negated: str = ""  # the sentence with this verb negated, where that is easily done
    future: str = ""  # and with this verb in the future


def read_treebank(path: Path) -> tuple[Forms, list[str]]:
    """The forms of a treebank's nouns and verbs, and its sentences."""
    forms: Forms = defaultdict(lambda: defaultdict(set))
    sentences = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            columns = line.split("\t")
            if line.startswith("# text = "):
                sentences.append(line.removeprefix("# text = "))
            elif len(columns) == 10 and columns[3] in ("NOUN", "VERB") and "Typo" not in columns[5]:
                forms[columns[2].lower()][columns[1].lower()].add(columns[4])
    forms["person"]["people"] = {"NNS"}
    return forms, sentences


def with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def with_ed(word: str) -> str:
    return word[:-1] + "ied" if re.search("[^aeiou]y$", word) else word.removesuffix("e") + "ed"


def features(graph: Graph, text: str, forms: Forms) -> Iterator[Feature]:
    tokens = list(TOKEN.finditer(text))
    words = [token[0].lower() for token in tokens]
    lemmas = [SENSE.sub("", node.label).split("-")[0] for node in graph.nodes]
    counts, outgoing = Counter(lemmas), graph.outgoing()
    for i, (node, lemma) in enumerate(zip(graph.nodes, lemmas, strict=True)):
        if node.attributes.get("constant") or counts[lemma] > 1 or not lemma or SYMBOL.fullmatch(node.label):
            continue
        regular = {with_s(lemma): {"VBZ", "NNS"}, with_ed(lemma): {"VBD"}, lemma: set[str]()}
        known = forms.get(lemma, {})
        places = [at for at, word in enumerate(words) if word in regular or word in known]
        if len(places) != 1:
            continue
        at, roles = places[0], {edge.label for edge in outgoing[i]}
        tags = regular.get(words[at], set()) | known.get(words[at], set())
        predicate = bool(SENSE.search(node.label))
        if (predicate or "domain" in roles) and "mode" not in roles:
            has_subject = "ARG0" in roles or i == graph.root
            if found := _tense(tokens, words, at, lemma, tags, has_subject):
                yield Feature(i, "tense", *found)
        if node.label == lemma and lemma not in NO_NUMBER and not roles & {"name", "plural"}:
            if words[at] != lemma and "NNS" in tags:
                yield Feature(i, "number", "plural")
            elif words[at] == lemma and "NN" in tags and "NNS" not in tags:
                yield Feature(i, "number", "singular")


def _tense(
    tokens: list[re.Match[str]], words: list[str], at: int, lemma: str, tags: set[str], has_subject: bool
) -> tuple[str, str, str] | None:
    """The tense of the word `at`, and the sentence with it negated and with it in the future."""
    auxiliary, subject = None, False
    for place in reversed(range(at)):
        if words[place] in AUXILIARIES:
            auxiliary = place
            if subject:  # a question: `did you go`
                break
        elif words[place] in SUBJECTS and auxiliary is None and not subject:
            subject = True
        elif not BETWEEN.fullmatch(words[place]):
            break
    if auxiliary is not None:
        tense, token = AUXILIARIES[words[auxiliary]], tokens[auxiliary]
        if not tense or words[auxiliary + 1] in ("have", "has", "had", "to"):
            return None
        if subject:
            return tense, "", ""
        is_copula = token[0] in ("is", "are", "am", "was", "were") and not words[at].endswith("ing")
        future = _replaced(token, "will be") if is_copula and auxiliary == at - 1 else ""
        return tense, _replaced(token, f"{token[0]} not"), future
    following = words[at + 1] if at + 1 < len(words) else ""
    if not has_subject or at == 0 or BEFORE_NOUN.fullmatch(words[at - 1]) or following in ("by", "of"):
        return None
    if "?" in words or following in AUXILIARIES.keys() - {"to"}:
        return None
    if "VBD" in tags and words[at] != lemma:
        tense, helper = "past", "did"
    elif "VBZ" in tags:
        tense, helper = "present", "does"
    elif words[at] == lemma and subject and "VBD" not in tags:
        tense, helper = "present", "do"
    else:
        return None
    if BETWEEN.fullmatch(words[at - 1]):
        return tense, "", ""
    return tense, _replaced(tokens[at], f"{helper} not {lemma}"), _replaced(tokens[at], f"will {lemma}")


def _replaced(token: re.Match[str], words: str) -> str:
    return token.string[: token.start()] + words + token.string[token.end() :]

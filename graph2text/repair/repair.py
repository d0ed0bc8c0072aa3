"""Mending the texts that lack a name, a number or a negation, or repeat themselves.

Each round searches again under rules drawn from the faults seen so far. The search works on pieces and
can be fooled, so only the check of a finished text decides whether that text is sound.
"""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import regex

from graph2text.checking.content import Content
from graph2text.checking.mentions import Span, find, misspellings, without_tags
from graph2text.checking.slips import misspelt_verbs
from graph2text.checking.spelling import Findings, check, contents
from graph2text.core.devices import batch_multiplier
from graph2text.core.example import Example, Graph
from graph2text.corpus.batching import BATCH_SIZE
from graph2text.corpus.vocabulary import END
from graph2text.english.negation import ANY_NEGATION, NEGATING_PHRASES
from graph2text.kinds.interface import Advance, Output
from graph2text.kinds.sequence.generation import SequenceGenerator, as_output, log_probabilities
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import PieceCodec
from graph2text.search.beam import Hypothesis
from graph2text.search.constraints import PiecePhrase, Rule
from graph2text.settings import DecodeOptions
from graph2text.tasks import TASKS, Task

logger = logging.getLogger(__name__)

ROUNDS = 4
BEAM = 12  # the least, as the banks share it
CANDIDATES = 4  # the least that a search offers to the check
SPELLINGS = 16  # the most that the search is given of one number
EARLY = 0.7  # a missing name is urged from this share of the way to its nearest neighbour in the graph
# In the search, as log-probabilities. Without the reward it would shrink a text to a list of names.
REWARD, FORFEIT, PENALTY = 3.0, 10.0, 6.0
# In the choice among finished texts, likewise, for each finding.
MISSING, REPEATED, INVENTED = 3.0, 8.0, 1.0
# In a text whose required words are masked: those that stand alone after its last sentence.
STUCK = regex.compile(
    r"""(?<=[.!?]["”)\]]?)(?<!\b(?i:figs?|no|ref|al|vs|dr|mrs?|ms|st|e\.g|i\.e)\.)"""
    r"\s[^\w\0]*\0(?:\W|\band\b)*$"
)


class RepairCandidate(NamedTuple):
    output: Output
    found: Findings

    @classmethod
    def of(cls, output: Output, example: Example, task: Task) -> "RepairCandidate":
        return cls(output, check(example, output.text, task, literal=True))

    @property
    def faulty(self) -> bool:
        return bool(self.found.unmet or self.found.repeated)


def _ranked(drafts: Sequence[RepairCandidate], length_penalty: float) -> list[RepairCandidate]:
    """A text that ends comes first, and then the guarantee. Other faults are weighed against the score.

    Length beyond the first draft's earns nothing, or padding would pay for an unlikely name.
    """
    first = len(drafts[0].output.pieces)

    def cost(draft: RepairCandidate) -> tuple[bool, int, int, float]:
        output, found = draft
        faults = MISSING * len(found.missing) + REPEATED * found.repetitions + INVENTED * len(found.invented)
        scale = (max(first, len(output.pieces)) + 1) ** length_penalty
        return output.truncated, len(found.lacking), len(found.unmet), faults - scale * output.score

    return sorted(drafts, key=cost)


class RepairState:
    """One item's drafts, and the rules for its next search."""

    def __init__(self, example: Example, item: Item, codec: PieceCodec) -> None:
        self.example, self.item, self.codec = example, item, codec
        self.task = TASKS[codec.settings.task]
        self.contents = contents(example.graph, self.task)
        self.rules = [Rule(set(), REWARD, 0, c.times, PENALTY) if c.needed else Rule() for c in self.contents]
        for content, rule in zip(self.contents, self.rules, strict=True):
            if content.needed and content.kind in ("name", "number"):
                rule.phrases, rule.forfeit = set(self._phrases(content)), FORFEIT
        self.negations = Rule(penalty=PENALTY)  # one for them all, as any negative word may say any
        self.decoys = Rule()  # for phrases that seem to say something, and do not
        self.rules += [self.negations, self.decoys]
        self.drafts: dict[str, RepairCandidate] = {}

    def respelt(self, pieces: Sequence[int]) -> Sequence[int]:
        """With each misspelt name, number or verb put right. The search may go on misspelling it."""
        text = written = self._text(pieces)
        slips = misspellings(self.contents, text)
        for (start, end), i in sorted(slips.items(), reverse=True):
            self.rules[i].phrases.add(self._pieces(text[start:end]))
            text = text[:start] + self.contents[i].spellings[0] + text[end:]
        for (start, end), form in sorted(misspelt_verbs(self.example.graph, text), reverse=True):
            text = text[:start] + form + text[end:]
        return self._pieces(text) if text != written else pieces

    def trimmed(self, pieces: Sequence[int]) -> Sequence[int]:
        """Less any required words that the search stuck on at the end. They then count as missing."""
        text = self._text(pieces)
        mentions = zip(self.rules, find(self.contents, text, literal=True), strict=False)
        spans = [span for rule, own in mentions if rule.forfeit == math.inf for span in own]
        if self.negations.phrases:
            spans += [match.span() for match in ANY_NEGATION.finditer(text)]
        end = _stuck_from(text, spans)
        return self._pieces(text[:end].rstrip()) if end < len(text) else pieces

    def add(self, hypothesis: Hypothesis) -> RepairCandidate:
        output = as_output(hypothesis, self.item, self.codec)
        if output.text not in self.drafts:
            self.drafts[output.text] = RepairCandidate.of(output, self.example, self.task)
        return self.drafts[output.text]

    def ranked(self, length_penalty: float) -> list[RepairCandidate]:
        return _ranked(list(self.drafts.values()), length_penalty)

    def learn(self, draft: RepairCandidate) -> bool:
        """Require what a draft lacks, and note the pieces in which it says the rest. True if that is news."""
        before = [(rule.forfeit, rule.least, len(rule.phrases)) for rule in self.rules]
        pieces = tuple(draft.output.pieces)
        # A construction is never required: its word, forced in anywhere, would only hide the fault.
        lacking = {finding.node for finding in draft.found.lacking if finding.kind != "construction"}
        prefixes = [self._text(pieces[:end]) for end in range(len(pieces) + 1)]
        mentions = find(self.contents, prefixes[-1], literal=True)
        places: dict[int, int] = {}  # of each node that the draft says, its first piece
        for content, rule, spans in zip(self.contents, self.rules, mentions, strict=False):
            for start, end in spans:
                last = next(i for i, prefix in enumerate(prefixes) if prefix.startswith(prefixes[-1][:end]))
                first = max(i for i in range(last) if len(prefixes[i]) <= start)
                rule.phrases.add(pieces[first:last])
                places.setdefault(content.node, first)
        negation_starts = []
        for content, rule in zip(self.contents, self.rules, strict=False):
            if content.node in lacking:
                start = int(EARLY * _nearest_place(self.example.graph, content.node, places))
                if content.kind == "negation":
                    negation_starts.append(max(start - 2, 0))
                else:
                    rule.forfeit, rule.start = math.inf, start
                    self.decoys.phrases.update(_with_next_piece(rule.phrases, pieces))  # 37.16 in 37.162
        if negation_starts:
            self._require_negations(len(negation_starts), min(negation_starts), pieces)
        return before != [(rule.forfeit, rule.least, len(rule.phrases)) for rule in self.rules]

    def _require_negations(self, lost: int, start: int, pieces: PiecePhrase) -> None:
        """So many more negative words than a draft has."""
        rule, text = self.negations, self._text(pieces)
        own = [word for word in regex.findall(r"[\w'’]+", text) if ANY_NEGATION.search(word)]
        rule.phrases |= {
            p for p in map(self._pieces, NEGATING_PHRASES + own) if ANY_NEGATION.search(self._text(p))
        }
        rule.reward, rule.forfeit, rule.start = REWARD, math.inf, start
        rule.most = rule.least = len(ANY_NEGATION.findall(text)) + lost
        longer = _with_next_piece(rule.phrases, pieces)
        # These only begin as a negative word does, as "nodal" begins with "no".
        self.decoys.phrases |= {p for p in longer if not ANY_NEGATION.search(self._text(p))}

    def _phrases(self, content: Content) -> Iterator[PiecePhrase]:
        """Those that say it. A placeholder that training respelt ("Chinese" for China) gets the name back."""
        for spelling in dict.fromkeys([*content.spellings[:SPELLINGS], content.label]):
            pieces, fillers = self._pieces(spelling), self.item.fillers
            said = self._text(pieces).lower()
            slots = (i for i, filler in enumerate(fillers) if filler.lower() == said)
            refilled = (
                replace(self.item, fillers=[*fillers[:i], spelling, *fillers[i + 1 :]]) for i in slots
            )
            for item in (self.item, *refilled):
                if find([content], self.codec.decode(pieces, item), literal=True)[0]:
                    self.item = item
                    yield pieces
                    break

    def _pieces(self, text: str) -> PiecePhrase:
        return tuple(self.codec.encode(self.example, text).target[:-1].tolist())

    def _text(self, pieces: Sequence[int]) -> str:
        return self.codec.decode(pieces, self.item)


def generate_faithfully(
    generator: SequenceGenerator, examples: Sequence[Example], options: DecodeOptions, advance: Advance
) -> list[Output]:
    items = [generator.codec.encode(example) for example in examples]
    beam, batch_size = options.beam or 1, BATCH_SIZE * batch_multiplier(generator.models[0].device)
    task, penalty = TASKS[generator.codec.settings.task], options.length_penalty or 0
    finalists = options.n_best if options.sample else max(options.n_best, min(beam, CANDIDATES))
    found = generator.search(items, options.model_copy(update={"n_best": finalists}), advance)
    outputs = [
        _soundest(example, output, task, penalty, options.n_best) if finalists > options.n_best else output
        for example, output in zip(examples, found, strict=True)
    ]
    wider = {
        "sample": False,
        "beam": max(beam, BEAM),
        "batch_size": max((options.batch_size or batch_size) * beam // max(beam, BEAM), 1),  # the same memory
        "length_penalty": 0,  # the rules' rewards stand in for it, as it would reward padding
        "n_best": max(options.n_best, CANDIDATES),
    }

    def search(items: list[Item], rules: list[list[Rule]]) -> list[Output]:
        return generator.search(items, options.model_copy(update=wider), rules=rules)

    scores = partial(log_probabilities, generator.models)
    return repair(examples, items, outputs, generator.codec, search, scores, penalty, options.n_best)


def _soundest(example: Example, output: Output, task: Task, length_penalty: float, count: int) -> Output:
    """Of the texts that a beam ends with, the likeliest often drops a word or a clause that another has."""
    texts = output._replace(others=()), *output.others
    drafts = [RepairCandidate.of(one, example, task) for one in texts]
    first, *others = (draft.output for draft in _ranked(drafts, length_penalty)[:count])
    return first._replace(others=tuple(others))


def repair(
    examples: Sequence[Example],
    items: Sequence[Item],
    outputs: Sequence[Output],
    codec: PieceCodec,
    search: Callable[[list[Item], list[list[Rule]]], list[Output]],
    score: Callable[[list[Item]], list[float]],
    length_penalty: float,
    n_best: int = 1,
) -> list[Output]:
    """The outputs, with the faulty ones replaced. Each says what is unmet, and has the model's own score."""
    task, cases = TASKS[codec.settings.task], {}
    for i, (example, output) in enumerate(zip(examples, outputs, strict=True)):
        drafts = (RepairCandidate.of(one, example, task) for one in (output, *output.others))
        if any(draft.faulty for draft in drafts):
            cases[i] = RepairState(example, items[i], codec)

    def enter(cases: Sequence[RepairState], results: Sequence[Output]) -> dict[RepairState, RepairCandidate]:
        """Make drafts of a search's texts, and give each case's first."""
        texts = [
            (case, case.trimmed(case.respelt(one.pieces)))
            for case, result in zip(cases, results, strict=True)
            for one in (result, *result.others)
            if one.pieces or not case.drafts  # a search that cannot obey its rules finds nothing
        ]
        totals = score([replace(c.item, target=np.array([*p, END], np.int32)) for c, p in texts])
        firsts: dict[RepairState, RepairCandidate] = {}
        for (case, pieces), total in zip(texts, totals, strict=True):
            firsts.setdefault(
                case, case.add(Hypothesis(list(pieces), total / (len(pieces) + 1) ** length_penalty))
            )
        return firsts

    newest = enter(list(cases.values()), [outputs[i] for i in cases])
    for round in range(ROUNDS):
        unsolved = []
        for case, draft in newest.items():
            faulty = [one for one in case.ranked(length_penalty)[:n_best] if one.faulty]
            if faulty and (sum(map(case.learn, [draft, *faulty])) or round == 0):
                unsolved.append(case)
        if unsolved:
            logger.info("Searching again for %d of %d texts.", len(unsolved), len(outputs))
        newest = enter(unsolved, search([case.item for case in unsolved], [case.rules for case in unsolved]))

    mended = [o._replace(unmet=[], others=tuple(one._replace(unmet=[]) for one in o.others)) for o in outputs]
    for i, case in cases.items():
        first, *others = (
            output._replace(unmet=[finding.label for finding in found.unmet])
            for output, found in case.ranked(length_penalty)[:n_best]
        )
        mended[i] = first._replace(others=tuple(others))
    return mended


def _stuck_from(text: str, required: Sequence[Span]) -> int:
    """Where the required words begin that stand alone after the text's end; or else the text's length.

    >>> _stuck_from("It binds Ras. Raf", [(14, 17)]), _stuck_from("It binds Ras. Raf too.", [(14, 17)])
    (13, 22)
    """
    masked = list(without_tags(text))
    for start, end in required:
        masked[start:end] = "\0" * (end - start)
    stuck = STUCK.search("".join(masked))
    return stuck.start() if stuck else len(text)


def _nearest_place(graph: Graph, node: int, places: dict[int, int]) -> int:
    """The earliest place of the nodes that are fewest edges away. Alone, names would pile up at the start."""
    neighbours, ring, seen = graph.neighbours(), {node}, {node}
    while ring and places.keys().isdisjoint(ring):
        ring = {other for one in ring for other in neighbours[one]} - seen
        seen |= ring
    return min((places[one] for one in ring if one in places), default=0)


def _with_next_piece(phrases: set[PiecePhrase], pieces: PiecePhrase) -> Iterator[PiecePhrase]:
    for phrase in phrases:
        windows = (pieces[i : i + len(phrase) + 1] for i in range(len(pieces) - len(phrase)))
        yield from (window for window in windows if window[:-1] == phrase and window not in phrases)

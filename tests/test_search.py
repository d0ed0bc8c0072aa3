import itertools
import math
import zlib
from dataclasses import replace

import pytest
import torch
from test_backbone import EXAMPLES, make_backbone
from test_backbone import network as backbone_network
from test_model import CODEC, ITEMS, network

from graph2text.api.loading import LoadedModel
from graph2text.core.example import Example, Graph, Node
from graph2text.corpus.vocabulary import END, FIRST_SLOT, START
from graph2text.formats import read_items
from graph2text.graphs.anonymize import SLOTS
from graph2text.kinds.sequence.batch import collate
from graph2text.kinds.sequence.generation import ModelScorer, _batches, generate
from graph2text.search.beam import beam_search, likeliest
from graph2text.search.loops import LoopBreaker
from graph2text.search.sampling import Sampling, draw, sample

VOCABULARY = 4


def toy_log_probs(item, prefix):
    """A model whose every choice depends on the item and on the whole text so far."""
    generator = torch.Generator().manual_seed(zlib.crc32(repr((item, prefix)).encode()))
    logits = 2 * torch.randn(VOCABULARY, generator=generator)
    logits[END] -= 1.5
    return logits.log_softmax(dim=0)


class Uncached:
    """Scores each beam from its whole prefix, by `log_probs(item, prefix)`."""

    def __init__(self, log_probs, count):
        self.log_probs, self.rows = log_probs, [(item, ()) for item in range(count)]

    def step(self, previous):
        pieces = previous.flatten().tolist()
        self.rows = [
            (item, (*prefix, piece)) for (item, prefix), piece in zip(self.rows, pieces, strict=True)
        ]
        return torch.stack([self.log_probs(*row) for row in self.rows]).unflatten(0, previous.shape)

    def select(self, items, rows):
        self.rows = [self.rows[i] for i in rows.tolist()]


def exhaustive(item, limit, length_penalty, count=1):
    def score(text):
        total = sum(toy_log_probs(item, (START, *text[:i]))[piece] for i, piece in enumerate((*text, END)))
        return float(total) / (len(text) + 1) ** length_penalty

    pieces = [piece for piece in range(VOCABULARY) if piece != END]
    texts = (text for length in range(limit + 1) for text in itertools.product(pieces, repeat=length))
    return sorted(((score(text), list(text)) for text in texts), reverse=True)[:count]


@pytest.mark.parametrize("length_penalty", [0, 0.6, 1, 2])
def test_a_wide_beam_matches_exhaustive_search(length_penalty):
    limits = [4, 2, 3, 4, 1, 4, 3, 4]
    found = beam_search(Uncached(toy_log_probs, len(limits)), torch.tensor(limits), 400, length_penalty)
    for item, (limit, (hypothesis,)) in enumerate(zip(limits, found, strict=True)):
        ((score, text),) = exhaustive(item, limit, length_penalty)
        assert hypothesis.pieces == text
        assert hypothesis.score == pytest.approx(score, abs=1e-5)


@pytest.mark.parametrize("length_penalty", [0, 1])
def test_a_wide_beam_lists_the_best_texts(length_penalty):
    found = beam_search(Uncached(toy_log_probs, 6), torch.full((6,), 3), 400, length_penalty, n_best=5)
    for item, texts in enumerate(found):
        assert [text.pieces for text in texts] == [text for _, text in exhaustive(item, 3, length_penalty, 5)]


@pytest.mark.parametrize("vocabulary", [7, 1024, 1100])
def test_the_likeliest_moves_are_those_of_topk(vocabulary):
    generator = torch.Generator().manual_seed(0)
    log_probs, scores = (
        torch.randn(4, 5, vocabulary, generator=generator),
        torch.randn(4, 5, generator=generator),
    )
    log_probs[0, 1, -3:] += 9  # past the last whole block
    log_probs[1, 2, :5] += 9  # all in one block
    expected = (log_probs + scores[:, :, None]).flatten(1).topk(5)
    torch.testing.assert_close(likeliest(log_probs, scores, 5), tuple(expected))


def test_dropping_finished_items_late_as_on_a_gpu_changes_nothing(monkeypatch):
    def search():
        limits, keys = torch.tensor([9, 2, 12, 4, 1, 20]), [[i] for i in range(6)]
        best = beam_search(Uncached(toy_log_probs, 6), limits, 3, 1, n_best=2)
        return best, sample(Uncached(toy_log_probs, 6), limits, keys, Sampling(), 1)

    at_once = search()
    for module in ("beam", "sampling"):
        monkeypatch.setattr(f"graph2text.search.{module}.time_to_wait", lambda step, _: step % 8 == 0)
    assert search() == at_once


def test_samples_follow_the_model():
    count, whole = 2000, Sampling(top_p=1)
    scorer = Uncached(lambda item, prefix: toy_log_probs(0, prefix), count)
    drawn = sample(scorer, torch.full((count,), 2), [[i] for i in range(count)], whole, 0)
    for score, text in exhaustive(0, 1, 0, 4):
        assert sum(d.pieces == text for d in drawn) / count == pytest.approx(math.exp(score), abs=0.025)
    scores = {tuple(text): score for score, text in exhaustive(0, 2, 0, 99)}
    assert [d.score for d in drawn] == pytest.approx([scores[tuple(d.pieces)] for d in drawn], abs=1e-5)


def test_top_p_and_temperature_narrow_the_choice():
    log_probs, uniform = (
        torch.tensor([0.05, 0.5, 0.15, 0.3]).log().expand(100, 4),
        torch.linspace(0, 0.999, 100),
    )
    chosen = [
        set(draw(log_probs, uniform, Sampling(1, *way)).tolist()) for way in [(1, 1), (1, 0.7), (0.01, 1)]
    ]
    assert chosen == [{0, 1, 2, 3}, {1, 3}, {1}]


def test_a_beam_of_one_is_greedy():
    found = beam_search(Uncached(toy_log_probs, 10), torch.full((10,), 6), 1, 0)
    for item, (hypothesis,) in enumerate(found):
        text = []
        while len(text) < 6 and (piece := int(toy_log_probs(item, (START, *text)).argmax())) != END:
            text.append(piece)
        assert hypothesis.pieces == text


def test_the_loop_breaker_forbids_just_what_would_complete_a_loop():
    def ends_in_loop(text):
        tails = ((period, text[-max(3 * period, 8) :]) for period in range(1, len(text) // 3 + 1))
        return any(len(tail) >= 8 and tail[period:] == tail[:-period] for period, tail in tails)

    def looping(item, prefix):
        favourite = (0, 3, 3, 0, 0)[len(prefix) % (item + 1)]
        bonus = 9.0 * torch.eye(VOCABULARY)[favourite] - 30 * torch.eye(VOCABULARY)[END] * (len(prefix) < 30)
        return (toy_log_probs(item, prefix) + bonus).log_softmax(dim=0)

    def filtered(item, prefix):
        banned = torch.tensor([ends_in_loop((*prefix, piece)) for piece in range(VOCABULARY)])
        return looping(item, prefix).masked_fill(banned, -torch.inf)

    limits = torch.tensor([30, 20, 30, 25, 30])
    scorers = LoopBreaker(Uncached(looping, 5), 5, limits.device), Uncached(filtered, 5), Uncached(looping, 5)
    fast, slow, free = (beam_search(scorer, limits, 3, 1.0) for scorer in scorers)
    assert fast == slow != free


@torch.inference_mode()
def test_the_shared_cache_scores_each_beam_as_its_whole_text_does():
    model, limits = network(), torch.tensor([14, 3, 9, 14, 6])

    def whole_text(item, prefix):
        target = torch.tensor([*prefix[1:], END]).numpy()
        return model(model.collate([replace(ITEMS[item], target=target)]))[-1]

    class Compared:
        def __init__(self):
            self.state, self.slow = model.encode(model.collate(ITEMS)), Uncached(whole_text, len(ITEMS))

        def step(self, previous):
            found = model.step(previous, self.state)
            torch.testing.assert_close(found, self.slow.step(previous), atol=1e-4, rtol=1e-4)
            return found.index_fill_(2, torch.tensor(END), -50)

        def select(self, items, rows):
            self.state.select(items, rows)
            self.slow.select(items, rows)

    scorer = Compared()
    beam_search(scorer, limits, 3, 1)
    assert scorer.state.history.visible.shape[2] < 3 * 15  # slots were used again


class Scripted:
    """A scorer that can write only these texts of pieces, each likelier than the next."""

    texts = ()

    def __init__(self, model, vocabulary, items):
        scorer = Uncached(self.log_probs, len(items))
        self.step, self.select = scorer.step, scorer.select

    def log_probs(self, item, prefix):
        weights = torch.zeros(len(CODEC.vocabulary))
        for rank, pieces in enumerate(self.texts):
            ids = (START, *map(CODEC.vocabulary.pieces.index, pieces), END)
            if ids[: len(prefix)] == prefix and len(prefix) < len(ids):
                weights[ids[len(prefix)]] += 0.9**rank
        return (weights / weights.sum().clamp(min=1e-9)).log()


def texts_of(monkeypatch, script, item=ITEMS[0], **options):
    monkeypatch.setattr(Scripted, "texts", script)
    monkeypatch.setattr("graph2text.kinds.sequence.generation.ModelScorer", Scripted)
    (output,) = generate([network()], CODEC, [item], 2, 0, **options)
    return [one.text for one in (output, *output.others)]


A, B, HALF = ["<0x61>"], ["<0x62>"], ["<0x61>", "<0xC3>"]


@pytest.mark.parametrize("sampling", [None, Sampling(top_p=1)])
def test_texts_differ_and_have_no_broken_character(sampling, monkeypatch):
    script = [A, ["▁", *A], HALF, [*A, "▁"], B, [*HALF, "<0xA9>"]]
    assert sorted(texts_of(monkeypatch, script, n_best=3, sampling=sampling)) == ["a", "aé", "b"]
    assert texts_of(monkeypatch, [A, ["▁", *A]], n_best=3, sampling=sampling) == ["a"]
    assert texts_of(monkeypatch, [HALF], n_best=2, sampling=sampling) == ["a"]


def test_a_graphs_own_replacement_character_is_kept(monkeypatch):
    item = CODEC.encode(Example("1", Graph([Node("a\ufffd")], [])))
    assert texts_of(monkeypatch, [[*A, "<0xEF>", "<0xBF>", "<0xBD>"]], item, n_best=2) == ["a\ufffd"]


def test_a_backbone_writes_no_sentinel(tmp_path):
    codec, model = backbone_network(make_backbone(tmp_path))
    items = [codec.encode(example) for example in EXAMPLES[:2]]
    outputs = generate([model], codec, items, 1, 0, n_best=8, sampling=Sampling(temperature=100, top_p=1))
    texts = [one.text for output in outputs for one in (output, *output.others)]
    assert len(set(texts)) == 16 and not any("<" in text for text in texts)


def test_a_large_graph_is_not_batched_with_small_ones():
    assert sorted(_batches([10, 3000, 10, 12, 10], None, 1)) == [[0, 2, 4], [3, 1]]


@pytest.fixture(scope="module")
def trained(model, files):
    opened = LoadedModel.open([model], device="cpu")
    items = [opened.codec.encode(example) for example in read_items([str(files / "unseen.amr")])]
    return opened.networks[0], opened.codec, items


def test_batched_and_single_decoding_agree(trained):
    batched, single = (generate([trained[0]], *trained[1:], 4, 1.0, batch_size) for batch_size in (64, 1))
    assert [output.text for output in batched] == [output.text for output in single]
    assert [output.score for output in batched] == pytest.approx(
        [output.score for output in single], abs=1e-4
    )


@torch.inference_mode()
def test_cached_and_uncached_search_agree(trained):
    model, codec, items = trained
    items, limits = items[:4], torch.tensor([30, 5, 30, 30])
    scorer = ModelScorer(model, codec.vocabulary, items)
    banned = torch.zeros(len(items), len(codec.vocabulary), dtype=torch.bool)
    banned[:, codec.vocabulary.unwritable] = True
    for row, item in zip(banned, items, strict=True):
        row[FIRST_SLOT + len(item.fillers) : FIRST_SLOT + len(SLOTS)] = True

    def log_probs(item, prefix):
        whole = replace(items[item], target=torch.tensor([*prefix[1:], END]).numpy())
        scores = model(collate([whole], False, model.device))[-1].masked_fill(banned[item], -torch.inf)
        return scores if len(prefix) > 1 else scores.index_fill(0, torch.tensor(END), -torch.inf)

    cached, uncached = (beam_search(s, limits, 3, 1.0) for s in (scorer, Uncached(log_probs, len(items))))
    assert [h.pieces for (h,) in cached] == [h.pieces for (h,) in uncached]
    assert [h.score for (h,) in cached] == pytest.approx([h.score for (h,) in uncached], abs=1e-4)

"""Constrained search, and `decode --faithful`."""

import itertools
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import TOY, g2t
from helpers import parse
from test_backbone import QUICK, make_backbone
from test_search import VOCABULARY, Uncached, toy_log_probs

from graph2text.api.decoding import GraphInput
from graph2text.api.opening import OpenModel
from graph2text.api.reading import Reading
from graph2text.checking.content import Content
from graph2text.checking.mentions import misspellings
from graph2text.corpus.vocabulary import END, START
from graph2text.kinds.interface import Output
from graph2text.kinds.sequence.generation import log_probabilities
from graph2text.repair.repair import RepairState, _nearest_place, _soundest, _stuck_from
from graph2text.search.beam import beam_search
from graph2text.search.constraints import ENDING, OVERRUN, Constrained, Rule
from graph2text.tasks import TASKS

GRAPH = """(f / find-01 :ARG0 (p / person :name (n / name :op1 "Zoë" :op2 "Quax"))
    :ARG1 (b / boat :quant 4071) :location (c / city :name (m / name :op1 "Xyzzy")) :duration 12.5)"""
RULES = [
    [Rule({(3, 3, 0)}, forfeit=math.inf), Rule({(1,)}, reward=2, most=1, penalty=3)],
    [Rule({(0, 1), (3, 1)}, forfeit=math.inf, most=1, penalty=1)],
    [Rule({(0,)}, forfeit=math.inf), Rule({(3, 3)}, forfeit=1.5, reward=1)],
    [Rule(forfeit=math.inf)],
    [Rule({(0,), (3, 1)}, forfeit=math.inf, reward=1, least=2)],
]


def search(rules, limit, beam, n_best=1):
    scorer = Constrained(Uncached(toy_log_probs, len(rules)), rules, torch.device("cpu"))
    return beam_search(scorer, torch.full((len(rules),), limit), beam, 0, n_best, scorer.choose)


def occurrences(phrases, text):
    return sum(tuple(text[i : i + len(p)]) == p for p in phrases for i in range(len(text)))


def test_constrained_search_matches_exhaustive_search():
    def score(item, text):
        total = sum(float(toy_log_probs(item, (START, *text[:i]))[p]) for i, p in enumerate(text))
        total += ENDING * float(toy_log_probs(item, (START, *text))[END])
        for rule in (rule for rule in RULES[item] if rule.phrases):
            count = occurrences(rule.phrases, text)
            total += rule.reward * min(count, rule.least) - rule.penalty * max(count - rule.most, 0)
            if count < rule.least:
                total -= rule.forfeit
        required = [rule for rule in RULES[item] if rule.phrases and rule.forfeit == math.inf]
        for start in (text[:i] for i in range(len(text))):
            owes = any(occurrences(rule.phrases, start) < rule.least for rule in required)
            if owes and toy_log_probs(item, (START, *start))[END].exp() > 0.5:
                total -= OVERRUN
        return total

    pieces = [piece for piece in range(VOCABULARY) if piece != END]
    texts = [text for length in range(5) for text in itertools.product(pieces, repeat=length)]
    for item, found in enumerate(search(RULES, 4, 200, n_best=200)):
        expected = {text: value for text in texts if (value := score(item, text)) > -math.inf}
        assert {tuple(h.pieces): h.score for h in found} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("beam", [3, 6])
def test_a_narrow_beam_writes_what_is_required_but_not_inside_another_phrase(beam):
    rules = [Rule({(3, 3)}, forfeit=math.inf), Rule({(3, 3, 0, 1)}, forfeit=math.inf)]
    for (found,) in search([rules] * 8, 20, beam):
        assert occurrences({(3, 3)}, found.pieces) > occurrences({(3, 3, 0, 1)}, found.pieces) > 0


def test_a_phrase_that_the_model_dislikes_is_not_urged_before_its_start():
    def log_probs(item, text):
        scores = torch.zeros(VOCABULARY)
        scores[3], scores[END] = -20 - len(text) / 10, -50 if len(text) < 10 else 5
        return scores.log_softmax(dim=0)

    rules = [[Rule({(3,)}, forfeit=math.inf, start=start)] for start in (0, 4, 7)]
    scorer = Constrained(Uncached(log_probs, len(rules)), rules, torch.device("cpu"))
    found = beam_search(scorer, torch.full((len(rules),), 12), 2, 0, 1, scorer.choose)
    assert [texts[0].pieces.index(3) for texts in found] == [0, 4, 7]


def test_a_missing_name_is_placed_by_its_nearest_neighbours():
    graph = parse(GRAPH).graph
    find, person, boat, city = map(
        [node.label for node in graph.nodes].index, ("find-01", "person", "boat", "city")
    )
    assert _nearest_place(graph, person, {find: 9, boat: 2}) == 9
    assert _nearest_place(graph, person, {city: 9, boat: 2}) == 2
    assert _nearest_place(graph, person, {}) == 0


@pytest.mark.parametrize(
    "text, kept",
    [
        ("It binds Ras. Raf", "It binds Ras."),
        ("It binds Ras.</sec-title> <i>Raf</i>, Raf.", "It binds Ras."),
        ("It binds Ras. Raf does too.", "It binds Ras. Raf does too."),
        ("It binds Ras (Fig. Raf).", "It binds Ras (Fig. Raf)."),
        ("It binds Raf.", "It binds Raf."),
        ("Raf", "Raf"),
    ],
)
def test_a_name_stuck_on_after_the_last_sentence_is_cut_off(text, kept):
    assert text[: _stuck_from(text, [name.span() for name in re.finditer("Raf", text)])] == kept


def test_every_tensor_is_made_on_the_models_device():
    log_probs, limits = toy_log_probs(0, ()), torch.full((len(RULES),), 6)
    with torch.device("meta"):
        scorer = Constrained(Uncached(lambda *_: log_probs, len(RULES)), RULES, limits.device)
        assert beam_search(scorer, limits, 4, 1, 1, scorer.choose)[0][0].pieces


def test_misspellings_are_told_from_other_words():
    names = "São Paulo", "Canada", "ERK1", "Port Velm"
    contents = [Content("name", name, i, [name]) for i, name in enumerate(names)]
    text = "A Canadian left Sao Paulo, with ERK2, for Port Port Velmm."
    found = {text[start:end]: names[i] for (start, end), i in misspellings(contents, text).items()}
    assert found == {"Sao Paulo": "São Paulo", "Port Velmm": "Port Velm"}


def decode(model, *flags, graph=GRAPH):
    result = g2t("decode", model, "-", "--json", *flags, stdin=graph)
    return json.loads(result.stdout), result.stderr


def has_everything(record):
    text = "".join(record["text"].lower().split()).replace(",", "")
    lacking = {"Zoë Quax", "Xyzzy", "4071", "12.5"}.intersection(record["unmet"])  # it may add other numbers
    return all(part in text for part in ("zoëquax", "xyzzy", "12.5")) and not lacking


def barely_trained(folder, files, *flags, training=TOY):
    g2t("preprocess", "--train", files / "dev.amr", "--out", folder / "data", *flags)
    g2t("train", folder / "data", "--out", folder / "model", *training, "--steps", 1)
    return folder / "model"


def test_every_text_of_an_ensembles_list_has_the_names_and_numbers(model):
    plain, _ = decode(model)
    assert plain["unmet"] is None and {"name", "number"} & {
        f["kind"] for f in plain["faithfulness"]["missing"]
    }
    record, errors = decode(model, "--faithful", "--n-best", 3, "--ensemble", model)
    assert len({entry["text"] for entry in record["n_best"]}) == 3 and "could not" not in errors
    assert all(map(has_everything, record["n_best"]))


def test_negations_are_secured(model):
    graph = "(f / find-01 :polarity - :ARG0 (b / boy :polarity -) :ARG1 (b2 / boat :polarity -))"
    lost = [finding["kind"] for finding in decode(model, graph=graph)[0]["faithfulness"]["missing"]]
    record, _ = decode(model, "--faithful", graph=graph)
    assert "negation" in lost and record["unmet"] == []
    assert len(re.findall(r"(?i)\b(?:not|no|never|without|cannot|neither|non)\b", record["text"])) == 3


def test_sound_texts_stay_and_mended_ones_have_the_models_score(model, files):
    opened = OpenModel([model], device="cpu")
    loaded = opened.network()
    examples = [*GraphInput(files / "dev.amr", Reading()).items(opened.decoder()), parse(GRAPH)]

    def outputs(**options):
        decoded = opened.decoder(**options).decode_all(GraphInput(examples, Reading()))
        return [item.candidates[0].output for item in decoded]

    plain, singly, mended = outputs(), outputs(batch_size=1, faithful=True), outputs(faithful=True)
    assert [output.text for output in mended] == [output.text for output in singly]
    assert 10 < sum(a.text == b.text for a, b in zip(plain, mended, strict=True)) < len(examples)
    item = loaded.codec.encode(examples[-1])
    item = replace(item, target=np.array([*mended[-1].pieces, END]))
    (total,) = log_probabilities(loaded.networks, [item])
    assert mended[-1].score == pytest.approx(
        total / len(item.target) ** loaded.config.settings.length_penalty
    )


@pytest.mark.parametrize("backbone", [False, True])
def test_names_of_many_pieces_are_written_by_a_model_that_knows_nothing(backbone, files, tmp_path):
    flags = ("--backbone", make_backbone(tmp_path / "t5")) if backbone else ("--no-anonymize",)
    model = barely_trained(tmp_path, files, *flags, training=QUICK if backbone else TOY)
    assert has_everything(decode(model, "--faithful")[0])


def test_a_name_that_cannot_be_written_is_flagged(files, tmp_path):
    model = barely_trained(tmp_path, files, "--no-anonymize", "--no-subwords")
    name = " ".join(f':op{i} "w{i}x"' for i in range(1, 35))  # more unknown words than there are slots
    record, errors = decode(model, "--faithful", graph=f"(c / city :quant 7 :name (n / name {name}))")
    assert [label[:7] for label in record["unmet"]] == [
        "w1x w2x"
    ] and "-:1: this text is still wrong about `w1x" in errors


def test_what_faithful_cannot_go_with(model, files):
    assert (
        "cannot go with" in g2t("decode", model, files / "dev.amr", "--faithful", "--sample", ok=False).stderr
    )


def test_the_soundest_of_a_beams_texts_is_taken():
    example = parse("(s / sing-01 :ARG0 (b / boy :mod (t / tall)))")

    def soundest(*scored):
        first, *others = (Output(text, score, "…" in text, pieces=[5] * 5) for text, score in scored)
        return _soundest(example, first._replace(others=tuple(others)), TASKS["amr"], 1, 1)

    chosen = soundest(("The boy sang.", -0.2), ("The tall boy sang.", -0.4))
    assert (chosen.text, chosen.score, chosen.others) == ("The tall boy sang.", -0.4, ())
    assert soundest(("The boy sang.", -0.2), ("Tall boy sing.", -2.0)).text == "The boy sang."
    assert soundest(("The tall boy sang …", -0.1), ("The boy did not sing.", -2.0)).truncated is False


def test_a_verb_that_a_network_made_up_gets_its_true_form(model):
    codec = OpenModel([model], device="cpu").network().codec
    example = parse("(s / startle-01 :ARG0 (b / boy))")
    for slip, form in ("startsled", "startled"), ("startedle", "startled"), ("startsle", "startles"):
        item = codec.encode(example, f"The boy {slip}.")
        respelt = RepairState(example, item, codec).respelt(item.target[:-1].tolist())
        assert codec.decode(respelt, item) == f"The boy {form}."

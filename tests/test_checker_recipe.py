"""The recipe of en-check, on made-up stand-ins for its corpora."""

import gzip
import json
import random
import re

import pytest
from test_benchmarks import run
from test_checker import make_deberta

from graph2text.graphs.facts import Triple
from recipes.checker import drafts, generated, sources, spoiling
from recipes.checker.drafts import Draft, Told, finish
from recipes.checker.places import place_draft
from recipes.checker.sampling import Sampler
from recipes.checker.series import series_draft
from recipes.checker.voices import voice_draft
from recipes.checker.words import make_values

PEOPLE = [f"{first} Holt" for first in ("Mira", "Oren", "Ada", "Ivo", "Tam", "Bo", "Lena", "Kai")]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    def of(name):
        return [[name, "birth place", "Velm"], [name, "weight", "70 kg"]]

    def text(name):
        return f"{name} was born in Velm and weighs 70 kg."

    labelled = [
        {
            "triples": of(name),
            "text": text(name),
            "stated": [True, i % 2 == 0],
            "adds": i % 4 < 2,
            "rating": i % 3,
        }
        for i, name in enumerate(PEOPLE)
    ]
    labelled += [row | {"text": "Velm.", "stated": [False, False], "adds": True} for row in labelled]
    references = [{"in": f"<head> {name} <rel> pet <tail> Bo", "out": f"{name} keeps Bo."} for name in PEOPLE]
    rdf = [
        {"rdf": [[*of(name)[0], "yes"], [*of(name)[1], "no"]], "sen": text(name), "hal": 0} for name in PEOPLE
    ]
    files = {
        sources.REL2TEXT: "state\thead\trelation\ttail\tresponse\n"
        "ok\tAda Holt\tboss\tBo\tBo is the boss of Ada Holt.\n",
        sources.E2E: lines(
            [{"attributes": [["name", "Osk"], ["food", "Thai"]], "text": "Osk is Thai.", "sentences": []}]
        ),
        sources.VIGGO: 'mr,ref\n"inform(name[Osk], genres[sport, puzzle])",Osk is a sport and puzzle game.\n',
        sources.KNOWLEDGENET: lines([{"text": text("Ada"), "triples": of("Ada")}]),
        sources.TEKGEN: lines([{"text": text("Mirabel"), "triples": of("Mirabel"), "verified": True}]),
        sources.INFOTABS: lines(
            [{"triples": of("Ada"), "statements": [["Ada is from Velm.", "E"], ["Ada sings.", "N"]]}]
        ),
        sources.TEMPLATES: "relation\ttemplate\ttail\nboss\t[HEAD] works under [TAIL].\tBo\n",
        sources.WIKIDATA: lines(
            [{"label": "motto", "aliases": ["slogan"], "datatype": "String", "count": 999}]
        ),
        "kg/rel2text/dev.json.gz": json.dumps({"data": references}),
        "kg/chimera-labels/all.json.gz": json.dumps(rdf),
    }
    for name in ("quintd", "d2t-eval", "rel2text", "axelsson", "webnlg17", "wdv"):
        files[f"kg/errors-{name}/dev.jsonl.gz"] = lines(labelled)
    folder = tmp_path_factory.mktemp("corpora")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(content.encode()))
    return folder


def test_tags_give_the_labels_of_characters_and_the_places_of_values():
    facts = [Told(Triple("Ada", "born in", "Velm")), Told(None, mark=drafts.ADDED)]
    sample = finish(Draft("‹p Famous› Ada ‹k0 is of ‹v0 Velm›› and ‹k1 is ‹v1 30››.", facts))
    assert sample.text == "Famous Ada is of Velm and is 30." and sample.places == [[(17, 21)]]
    marks = [sample.marks[sample.text.index(word)] for word in ("Famous", "Velm", "is 30", "30")]
    assert marks == [drafts.PRAISE, drafts.SUPPORTED, drafts.ANY_MARK, drafts.ADDED]


def test_a_spoilt_fact_is_never_one_that_the_text_states():
    values = make_values(random.Random(1), [])
    true = [Triple("Ada", "boss", "Bo"), Triple("Ada", "age", "30"), Triple("Bo", "age", "41")]
    seen = set()
    for _ in range(300):
        facts = [Told(triple, other_properties=["floor"]) for triple in true]
        draft = Draft(
            "Ada, ‹v1 30›, works under ‹v0 Bo›, who is ‹v2 41›.", facts, unsaid=[Triple("Bo", "pet", "Rex")]
        )
        spoiling.spoil(draft, values)
        for fact in (fact for fact in draft.facts if fact.triple):
            assert (fact.status == drafts.STATED) == (fact.triple in true)
            seen.add(fact.status)
    assert seen == {drafts.STATED, drafts.OMITTED, drafts.CONTRADICTED, drafts.NOT_STATED}


def test_a_models_text_is_labelled_only_where_a_rule_is_sure(tmp_path):
    triples = [["Ada", "employer", "Osk"], ["Ada", "birth place", "Velm"], ["Ada", "pet", "Rex"]]
    row = {"triples": triples, "text": "Ada has the employer Osk, and is of Velm in Norland."}
    (tmp_path / "g.jsonl.gz").write_bytes(gzip.compress(lines([row]).encode()))
    (draft,) = generated.labelled(tmp_path / "g.jsonl.gz")
    assert [fact.status for fact in draft.facts] == [drafts.STATED, drafts.ANY_STATUS, drafts.NOT_STATED]
    assert "‹x Norland›" in draft.text


def test_a_voice_is_true_only_where_the_same_one_acts():
    values, seen = make_values(random.Random(1), []), set()
    for draft in (voice_draft(values) for _ in range(300)):
        (fact,) = draft.facts
        subject, property, _ = fact.triple
        if property.endswith(" by"):
            acts = draft.text.startswith(subject) != (" by " in draft.text)
            assert (fact.status == drafts.STATED) == (not acts)
            seen.add(fact.status)
    assert seen == {drafts.STATED, drafts.CONTRADICTED}


def test_a_place_is_only_ever_within_one_that_is_named_after_it():
    values, seen = make_values(random.Random(1), [], "values.txt"), set()
    for draft in (place_draft(values) for _ in range(300)):
        for fact in draft.facts[1:]:
            inner, outer = (draft.text.index(f" {place}›") for place in fact.triple[::2])
            assert (fact.status == drafts.STATED) == (inner < outer)
            seen.add(fact.status)
    assert seen == {drafts.STATED, drafts.CONTRADICTED}


def test_each_value_of_a_series_stands_beside_its_own_year_or_grade():
    values = make_values(random.Random(1), [])
    for sample in (finish(series_draft(values)) for _ in range(200)):
        for triple, [(start, end)] in zip(sample.triples, sample.places, strict=True):
            assert sample.text[start:end].replace(",", "") == triple.object.replace(",", "")
            if triple.object.isdigit():
                assert re.search(r"Q?\d[\d-]*", sample.text[end:])[0] == triple.property.split()[-1]


def test_every_sample_is_whole(corpora):
    sampler = Sampler(corpora, None, seed=1)
    for sample in (sampler.sample() for _ in range(400)):
        assert len(sample.marks) == len(sample.text) and not set(sample.text) & set("‹›\0")
        assert len(sample.triples) == len(sample.statuses) > 0


@pytest.mark.slow
def test_the_scripts_run_and_training_goes_on_from_its_last_save(corpora, toy, tmp_path):
    def script(name, *arguments):
        return run(tmp_path, f"recipes.checker.{name}", corpora, *arguments)

    script("generated", "g.jsonl.gz", "--model", toy / "t5", "--texts", 4, "--batch", 8)
    assert script("sampling", "--generations", "g.jsonl.gz")
    sizes = "--backbone", make_deberta(tmp_path / "deberta"), "--rank", 2, "--pieces", 800, "--workers", 0
    assert "trained for 2 steps" in script("train", "run", *sizes, "--steps", 2)
    assert script("train", "run", *sizes, "--steps", 3, "--log", 1).startswith("step 3")
    assert "trained for 1 steps" in script("train", "more", *sizes, "--steps", 1, "--start", "run/model")
    script("judgements", "run/model", "stored.pkl")
    assert "status_shifts" in script("calibrate", "run/model", "stored.pkl")
    printed = script(
        "scores", "--checker", "run/model", "--parts", "triples", "texts", "references", "ratings"
    )
    assert printed.count("balanced accuracy") == 7
    assert "1.00 times" in run(tmp_path, "checker_speed", corpora, "run/model")

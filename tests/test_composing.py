"""Composed text: its wording, its spans, a user's templates, and the construction that keeps it right."""

import json
import pickle
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from conftest import g2t

import graph2text
from graph2text.composing import composer as composer_module
from graph2text.composing import lexicon
from graph2text.composing.composer import Composer
from graph2text.composing.templates import read_templates
from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Graph, Node
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import analyses
from graph2text.english.values import spell
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import typed_facts
from graph2text.values.keys import key_words
from graph2text.values.reading import read_text
from graph2text.values.value import Property, Value, nameless

ROOT = Path(__file__).parent.parent


def graph(lines):
    """From `subject | property | object; ...`, in which a subject that is left out is the last one."""
    triples = []
    for line in lines.split(";"):
        parts = [part.strip() for part in line.split("|")]
        triples.append((*([triples[-1][0]] if len(parts) == 2 else []), *parts))
    return graph_of(triples)


def with_templates(tmp_path, text):
    (tmp_path / "t.toml").write_text(text, encoding="utf-8")
    return Composer(read_templates(tmp_path / "t.toml"))


TEXTS = [
    (
        "Low Tide | instance of | film; director | Ada Holt; release year | 1994; genre | drama film",
        "Low Tide is a 1994 drama film directed by Ada Holt.",
    ),
    (
        "Mira Holt | deathDate | 2001-05-03; occupation | Ferry_pilot; "
        "birthDate | 1930-06-02; birthYear | 1930",
        "Mira Holt was a ferry pilot born on 2 June 1930. Holt died on 3 May 2001.",
    ),
    (
        "Osk Air | headquarters | Leeds; Leeds | country | United_Kingdom",
        "Osk Air is headquartered in Leeds, United Kingdom.",
    ),
    (
        "Low Tide | author | Ada Holt; Ada Holt | birthPlace | Netherlands",
        "Low Tide was written by Ada Holt, who was born in the Netherlands.",
    ),
    (
        "Lamp 7 | waterproof | false; wireless | false; price | $1200.50; weight_kg | 1",
        "Lamp 7 weighs 1 kg, costs $1,200.50, and is not waterproof or wireless.",
    ),
    (
        "Ada | memberOf | UNESCO; Bo | memberOf | UNESCO; Cy | memberOf | UNESCO",
        "Ada, Bo and Cy are members of UNESCO.",
    ),
    (
        "Ada | birthPlace | Velm; Bo | birthPlace | Velm; Cy | deathPlace | Velm",
        "Ada and Bo were born in Velm, and Cy died there.",
    ),
    (
        "Zorvia | official language | Zorvian; official language | French",
        "The official languages of Zorvia are Zorvian and French.",
    ),
    (
        "Q3 results | audited | false; publishedOn | 2024-10-28",
        "The Q3 results were published on 28 October 2024 and have not been audited.",
    ),
    (
        "Velm | population 2010 | 900; population 2020 | 1950",
        "Velm had a population of 900 in 2010 and 1,950 in 2020.",
    ),
    (
        "The Wren | instance of | pub; family friendly | yes; near | Velm Bridge",
        "The Wren is a family-friendly pub near Velm Bridge.",
    ),
    ("Ada Holt | spouse | Bo Lind; Bo Lind | spouse | Ada Holt", "Ada Holt is married to Bo Lind."),
    ("Osk Air | p_val2 | 0.03; xq | 2005", "The p_val2 of Osk Air is listed as 0.03 and its xq as 2005."),
    ("Osk Air | station | 72295", "The station of Osk Air is 72295."),
    ("Osk Air | owner | Acme Inc.", "Osk Air is owned by Acme Inc."),
    ("青禾书局 | owner | <b>{0}</b> =1", "青禾书局 is owned by <b>{0}</b> =1."),
]


@pytest.mark.parametrize("facts, text", TEXTS)
def test_texts(facts, text):
    assert Composer().text(graph(facts)) == text


LIFE = """Mira Holt | birthPlace | Velm; works for | Osk Air; email | m@osk.example; skill | Welding;
    salary | $5000; hobby | chess"""


def test_he_and_she_are_said_only_when_the_data_does():
    pronoun = r"(?i)\b(he|his|she|her|it|its|they|their)\b"
    assert not re.search(pronoun, Composer().text(graph(LIFE)))
    said = re.findall(pronoun, Composer().text(graph(f"{LIFE}; gender | female")))
    assert said and {word.lower() for word in said} <= {"she", "her"}


def test_a_surname_stands_only_for_the_one_person_who_has_it():
    assert ". Holt" in Composer().text(graph(LIFE))
    assert not re.search(r"(?<!Mira )(?<!Jon )Holt", Composer().text(graph(f"{LIFE}; father | Jon Holt")))


def test_no_pronoun_follows_a_clause_about_something_else():
    facts = "Velm | capital of | Zorvia; population | 8140; mayor | Bo; Zorvia | currency | Zorv"
    for variant in range(20):
        text = Composer().text(graph(facts), variant)
        assert not re.search(r"Zorv\. Its?\b", text), text


def test_a_long_text_has_paragraphs_which_begin_with_a_name():
    facts = "; ".join(f"Town{i // 15} | trait{i % 15} | Value{i}" for i in range(45))
    composed = Composer().compose(graph(facts))
    assert len(composed.paragraphs) == 3 and composed.text == " ".join(composed.paragraphs)
    assert all(f"Town{i}" in paragraph.split(".")[0] for i, paragraph in enumerate(composed.paragraphs))


def test_nameless_entities_are_told_apart():
    values = [
        Value("name", "Ada", "Ada"),
        nameless("dog"),
        nameless("dog"),
        read_text("black"),
        read_text("white"),
    ]
    edges = [Edge(0, "owns", 1), Edge(0, "owns", 2), Edge(1, "color", 3), Edge(2, "color", 4)]
    text = Composer().text(Graph([Node(value.text, {}, value) for value in values], edges))
    assert re.search(r"owns a dog that is black\b.* a second dog that is white", text)


@pytest.mark.parametrize(
    "property, text",
    [
        (Property("owns", "owns", negated=True), "Osk Air does not own Velm Ltd."),
        (
            Property("owns", "owns", undirected=True),
            'Osk Air is linked with Velm Ltd by the relation "owns".',
        ),
        (
            Property(
                "owns",
                "owns",
                qualifiers=(("from", read_text("2001", "year")), ("until", read_text("2005", "year"))),
            ),
            "Osk Air owned Velm Ltd (from 2001 to 2005).",
        ),
        (Property("d", "Osk {Air} bought it.", is_sentence=True), "Osk {Air} bought it."),
    ],
)
def test_what_a_reader_knows_of_a_property_is_said(property, text):
    nodes = [Node("Osk Air"), Node("Velm Ltd")]
    assert (
        Composer().text(Graph(nodes, [Edge(0, property.label, 1)], properties={property.label: property}))
        == text
    )


NAMES = re.split(
    r";\s+",
    """Velm; Mira Holt; Jon Holt; Osk Air; United States; 青禾书局; iMoney; Acme Inc.; Paris, Texas;
    Salt and Pepper; {0}; Danish; film; drama film""",
)
OTHERS = re.split(
    r";\s+",
    """1; 0; 4; 1994; 2130; -3.50; 00731; 12 kg; $4.50; 13%; 1974-06-02; 1994-05-01T09:30:00Z; 09:30;
    PT90M; true; false; http://a.example/b; It is shut for now.""",
)
UNKNOWN = re.split(
    r";\s+",
    """p_val2; xq; acquired; has wifi; placedBy; is paid; likes; Daily Circulation, 2004; 重量; a {b|c}""",
)
COMMON = re.split(
    r";\s+",
    """instance of; genre; birth place; birth date; birth year; death date; country; city; director;
    author; spouse; sex; founded; founder; capital; language; weight; member of; occupation""",
)
LISTED = lexicon.properties()
FUNCTION_WORDS = """a an the and or but not no it its he his him she her they their them there this
    these one who whose which that where is are was were has have had does do did been of in on at as with
    also s true cannot for"""
STANDING_FOR = {"man", "woman", "person", "individual", "entry", "first", "second", "third", "fourth"}


def random_graph(chance):
    entities = [
        Node(name, {}, Value("name", name, name)) for name in chance.sample(NAMES, chance.randint(1, 5))
    ]
    entities += [
        Node("", {}, nameless(chance.choice(["dog", ""]))) for _ in range(chance.choice([0, 0, 0, 2]))
    ]
    keys = [*chance.sample(LISTED, 6), *chance.sample(COMMON, 6), *chance.sample(UNKNOWN, 2)]
    nodes, edges, properties = list(entities), [], {}
    for _ in range(chance.randint(1, 14)):
        key, target = chance.choice(keys), chance.randrange(len(entities))
        if chance.random() < 0.65:
            text, target = chance.choice(NAMES + OTHERS), len(nodes)
            nodes.append(Node(text, {}, read_text(text)))
        property = Property(key, key_words(key), negated=chance.random() < 0.1)
        properties[property.label] = property
        edges.append(
            Edge(chance.randrange(len(entities)) if chance.random() < 0.5 else 0, property.label, target)
        )
    return Graph(nodes, edges, properties=properties)


def lemmas(text):
    words = re.findall(r"[^\W\d_]+", text.lower())
    return {
        lemma
        for word in words
        for lemma in (word, word.removesuffix("s"), *(a.lemma for a in analyses(word)))
    }


@pytest.mark.parametrize("seed", range(4))
def test_every_value_is_in_its_span_and_no_word_is_invented(seed):
    chance, composer = random.Random(seed), Composer()
    for _ in range(150):
        facts = typed_facts(random_graph(chance))
        statements = composer.statements(facts)
        composed = composer.compose_facts(facts, chance.choice([0, 0, chance.randrange(64)]))
        text, subjects = composed.text, {fact.subject_node for fact in facts}
        subjects |= {node for node, count in Counter(fact.object_node for fact in facts).items() if count > 2}
        paragraphs, firsts = composer.order(facts)
        assert sorted(i for sentences in paragraphs for own in sentences for i in own) == sorted(set(firsts))
        for i, fact in enumerate(facts):
            assert composed.spans[i], (text, fact)
            value, said = fact.object, " ".join(text[start:end] for start, end in composed.spans[i])
            words = spell(value).lower().replace(",", "")
            is_worded = value.kind == "flag" or any(value.text.lower() in s.wording.when for s in statements)
            if fact.object_node in subjects and value.kind == "name":  # it may be a surname or a pronoun here
                assert words in text.lower().replace(",", ""), (text, fact)
            elif value.kind != "nameless" and not is_worded:
                assert words in said.lower().replace(",", ""), (text, fact)
        wordings = [
            w for s in statements for w in (*s.wording.sentences, s.wording.before, s.wording.after) if w
        ]
        values = [f"{spell(f.subject)} {spell(f.object)} {f.property.words}" for f in facts]
        values += [spelt_out(fact.property.words) for fact in facts]
        allowed = lemmas(" ".join([*wordings, *values, FUNCTION_WORDS, *STANDING_FOR]))
        assert [word for word in re.findall(r"[^\W\d_]+", text) if not lemmas(word) & allowed] == [], text
        assert not re.search(r"  | [,.;]|,,|\.\.|\b(the|a) (the|a)\b|\{(subject|object|property)", text), text


def test_a_kept_plan_gives_the_text_that_a_new_one_would(monkeypatch):
    chance = random.Random(0)
    rows = [
        [(chance.choice(NAMES), key, chance.choice(NAMES + OTHERS)) for key in COMMON[:2]] for _ in range(300)
    ]
    kept = [Composer().text(graph_of(row)) for row in rows]
    assert composer_module._kept_plan.cache_info().hits
    monkeypatch.setattr(composer_module, "LARGEST_KEPT", 0)
    assert kept == [Composer().text(graph_of(row)) for row in rows]


def test_a_long_chain_and_a_wide_star_are_told_whole():
    chain = [(f"N{i}", "part of", f"N{(i + 1) % 400}") for i in range(400)]
    star = [(f"Ada Holt{i}", "birth place", "N0") for i in range(400)]
    assert all(Composer().compose(graph_of(chain + star)).spans)


CAR = "Tourer | stock | 0; weight_lbs | 2130; city | Velm; state | Osk; doors | 1"


@pytest.mark.parametrize(
    "templates, text",
    [
        ('stock.when.0 = "{subject} is out of stock."', "is out of stock"),
        ('doors = "{subject} opens by {object} {door|doors}."', "opens by 1 door"),
        ('"Weight_lbs" = "{subject} tips the scales at {object} pounds."', "at 2,130 pounds"),
        ('weight = "{subject} tips the scales at {object}."', "at 2,130 lb"),
        ('city = "{subject} is built in {object} ({state})."', "is built in Velm (Osk)"),
        ('city = ["{subject} sits in {object}, {land}.", "{subject} sits near {object}."]', "sits near Velm"),
        ('city = "In {object}, everyone wants the {subject}!"', "In Velm, everyone wants the Tourer!"),
        ('city = "The {subject} hails from {object}."', "The Tourer has"),
        ('[text]\nsubject = "car"', "The Tourer is a car in Velm"),
        ('[text]\norder = ["doors", "weight"]\narticle = "the"', "The Tourer has 1 door"),
        ('[text]\npronoun = "they"', "They have"),
        ('[columns.stock]\nunit = "kg"', "Tourer"),
    ],
)
def test_templates(tmp_path, templates, text):
    assert text in with_templates(tmp_path, templates).text(graph(CAR))


def test_with_no_pronoun_the_whole_name_is_kept(tmp_path):
    text = with_templates(tmp_path, 'text.pronoun = "none"').text(graph(f"{LIFE}; gender | female"))
    assert text.count("Mira Holt") == text.count("Holt") > 1 and not re.search(r"(?i)\b(she|her)\b", text)


def test_a_released_file_of_templates_keeps_working(tmp_path):
    lines = (
        'worksFor = "{subject} is on the staff of {object}."\nwaterproof.false = "{subject} must be kept dry"'
    )
    composer = with_templates(tmp_path, lines)
    assert composer.text(graph("Ada | works_for | Osk Air")) == "Ada is on the staff of Osk Air."
    assert composer.compose(graph("Lamp | waterproof | false")).text == "Lamp must be kept dry."
    assert composer.compose(graph("Lamp | waterproof | true")).sources == ["lexicon"]


@pytest.mark.parametrize(
    "line, message",
    [
        ('a = "{subject} is"', "lacks `{object}`"),
        ('a = "{subject} {object} {"', "brace"),
        ('a = {say = "{subject} {object}", after = "in {city}"}', "`{object}` alone"),
        ("a = 3", "must be a string"),
        ('a.b = "{subject}"', "has the key `b`"),
        ('a = {say = "{subject} {object}", topic = [1]}', "topic"),
        ("a = {subject}", "not valid TOML"),
        ('B = "{object} {subject}"', "another spelling"),
        ('text.pronoun = "hee"', "did you mean `he`"),
    ],
)
def test_a_bad_template_is_refused(line, message, tmp_path):
    with pytest.raises(UserError, match=rf"t\.toml:2: .*{re.escape(message)}"):
        with_templates(tmp_path, f'b = "{{subject}} {{object}}"\n{line}\n')


@pytest.fixture
def table(tmp_path):
    rows = [f"Lamp {i},{i}.50,{i + 2},Velm,Osk Air,yes" for i in range(20)]
    (tmp_path / "lamps.csv").write_text(
        "\n".join(["name,price ($),weight_kg,made in,maker,waterproof", *rows])
    )
    return tmp_path / "lamps.csv"


def test_spans_lead_from_the_words_to_the_cell(table):
    record = json.loads(g2t("decode", "en-kg", table, "--json").stdout.splitlines()[3])
    said = {f["column"]: [record["text"][slice(*span)] for span in f["spans"]] for f in record["facts"]}
    assert said["price ($)"] == ["costs $3.50"] and said["weight_kg"] == ["weighs 5 kg"]
    assert {(f["row"], f["status"]) for f in record["facts"]} == {(3, "stated")}
    assert {f["source"] for f in record["facts"]} == {"lexicon"}
    assert record["faithful"] and record["added_spans"] == []


def test_a_table_tells_what_its_rows_are(tmp_path):
    def first_text(*lines):
        (tmp_path / "t.csv").write_text("\n".join(lines))
        return graph2text.load("en-kg").generate(graph2text.read(tmp_path / "t.csv"))[0]

    assert first_text("planet,moons", "Mars,2", "Earth,1") == "Mars is a planet with 2 moons."
    assert first_text("package,stars", "requests,50", "click,9") == "requests has 50 stars."
    others = [f"Velm Field {i},A{i},Osk,5.{i},2.{i}" for i in range(9)]
    text = first_text("name,IATA,city,latitude,longitude", "Pierre Regional,PIR,Pierre,44.3,1.2", *others)
    assert text.count("Regional") == 1 and "is in Pierre" in text


def test_a_key_that_matches_no_property_is_reported_with_the_nearest(table, tmp_path):
    (tmp_path / "t.toml").write_text('makr = "{subject} is by {object}."\nprice = "{subject} is {object}."')
    warnings = g2t("decode", "en-kg", table, "--templates", tmp_path / "t.toml").stderr
    assert (
        "`makr` matches no property of the input; the nearest is `maker`" in warnings
        and "price" not in warnings
    )


def test_samples_vary_by_row_and_by_seed_and_an_n_best_list_has_different_texts(table):
    model = pickle.loads(pickle.dumps(graph2text.load("en-kg")))

    def shapes(**options):
        return [re.sub(r"\d+", "", text) for text in model.generate(table, **options)]

    assert len(set(shapes())) == 1 and len(set(shapes(sample=True))) > 3
    assert shapes(sample=True) == shapes(sample=True) != shapes(sample=True, seed=2)
    best = model.decode(table, n_best=4)[0]
    assert len({one.text for one in best.n_best}) == 4 and best.n_best[0].text == best.text


def test_it_needs_neither_torch_nor_the_models_package(table):
    script = (
        "import sys; sys.modules['torch'] = sys.modules['graph2text_models'] = None\n"
        "from graph2text.cli import main\n"
        f"main(['decode', 'en-kg', {str(table)!r}, '--no-verify', '--precision', 'int8'])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 20, done.stderr


def test_the_readme_shows_the_real_output_and_the_guides_templates_work(tmp_path):
    cars = ROOT / "data" / "cars.csv"
    shown = f"{cars.read_text()}$ g2t decode en-kg data/cars.csv\n{g2t('decode', 'en-kg', cars).stdout}```"
    assert shown in (ROOT / "README.md").read_text("utf-8")
    guide = (ROOT / "docs" / "describing.md").read_text("utf-8")
    composer = with_templates(tmp_path, re.search(r"(?s)```toml\n(worksFor.*?)```", guide)[1])
    text = composer.text(graph_of([("Tourer", "horsepower", "88"), ("Tourer", "cylinders", "4")]))
    assert text == "The Tourer is a car that gets 88 horsepower from 4 cylinders."

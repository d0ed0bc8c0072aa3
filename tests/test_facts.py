"""The check of facts: what code and the network each decide. A rule stands in for the network."""

import re

import pytest
from checkers import credulous, judgement, read

from graph2text.checking import passages
from graph2text.checking.facts import check_texts
from graph2text.composing.composer import Composer
from graph2text.composing.templates import read_templates
from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import Triple, read_triples
from graph2text.tasks import TASKS

KG = TASKS["kg"]
MIRA = [("Mira_Holt", "birthPlace", "Velm"), ("Mira_Holt", "deathPlace", "Osk")]


def example(triples):
    return Example("1", graph_of(triples))


def verdict(triples, text, judge=read, **options):
    return check_texts([example(triples)], [text], KG, judge, **options)[0]


def doubting(batch):
    return [judgement([0.01] * len(passage.triples)) for passage in batch]


def said(found, spans):
    return [found.text[start:end] for start, end in spans]


@pytest.mark.parametrize("judge", [credulous, None])
@pytest.mark.parametrize(
    "value, words",
    [
        ("4500 g", "4.5 kg"),
        ("4500 g", "4,500 grams"),
        ("4500 g", "4½ kilos"),
        ("4500 g", "about 10 pounds"),
        ("3410 lb", "1,547 kg"),
        ("3410 lb", "3410"),
        ("2192098", "about 2.2 million"),
        ("2192098", "over 2 million"),
        ("2192098", "nearly 2.2M"),
        ("2192098", "2 192 098"),
        ("2192098", "21,92,098"),
        ("2200000", "two point two million"),
        ("132", "one hundred and thirty-two"),
        ("132", "١٣٢"),
        ("132", "１３２"),
        ("132", "at least 130"),
        ("3", "3rd"),
        ("0.25", "25%"),
        ("25%", "twenty-five percent"),
        ("4e-07", "0.0000004"),
        ("-$1200", "−$1,200"),
        ("-$1200", "minus 1200 dollars"),
        ("49.99 USD", "$49.99"),
        ("$1500000", "US$1.5 million"),
        ("20 GBP", "20 pounds"),
        ("−12 °C", "-12 degrees"),
        ("20 °C", "68 °F"),
        ("90 min", "1 hour and 30 minutes"),
        ("PT1H30M", "90 minutes"),
        ("PT1H30M", "1.5 hours"),
        ("180 cm", "5 feet 11 inches"),
        ("50 km/h", "50 kilometres per hour"),
        ("50 km/h", "50 km per hour"),
        ("1990-05-03", "May 3rd, 1990"),
        ("1990-05-03", "the third of May in 1990"),
        ("1990-05-03", "03/05/1990"),
        ("1990-05-03", "5/3/90"),
        ("1990-05-03T15:30:00Z", "3 May 1990 at 3:30 pm"),
        ("213 BCE", "213 BC"),
        ("15:00", "3 p.m."),
        ("周望山", "周望山"),
    ],
)
def test_a_fair_spelling_of_a_value_is_found(value, words, judge):
    found = verdict([("Oak Stool", "figure", value)], f"Oak Stool has {words} as its figure.", judge)
    assert found.faithful and not found.findings.missing and not found.findings.invented
    assert said(found, found.facts[0].spans)[0] in words


@pytest.mark.parametrize("judge", [credulous, None])
@pytest.mark.parametrize(
    "value, words",
    [
        ("3410 lb", "3410 kg"),
        ("3410 lb", "3410 stone"),
        ("3410 lb", "3,401 lb"),
        ("3410 lb", "1,600 kg"),
        ("5 km", "5 km/h"),
        ("$49.99", "49.99 yen"),
        ("$49.99", "€49.99"),
        ("$49.99", "$49.99 million"),
        ("49.99 CAD", "49.99 USD"),
        ("-$1200", "$1200"),
        ("$1200", "-$1200"),
        ("−12 °C", "12 °C"),
        ("−12 °C", "-12 °F"),
        ("132", "over 132"),
        ("132", "fewer than 132"),
        ("132", "over 140"),
        ("132", "about 200"),
        ("132", "130"),
        ("132", "13.2"),
        ("132", "one hundred and twenty-three"),
        ("2192098", "2.2 million"),
        ("2192098", "about 2.3 million"),
        ("2192098", "about 2.2 billion"),
        ("0", "7"),
        ("PT1H30M", "1 hour and 20 minutes"),
        ("1990-05-03", "4 May 1990"),
        ("1990-05-03", "3 June 1990"),
        ("213 BCE", "213"),
        ("15:00", "3 a.m."),
        ("Apollo 12", "Apollo 11"),
        ("About 650 EUR", "around 650 yen"),
        ("6.5 inches, 101 cm2", "6.5 cm, 101 cm2"),
        ("AB-123", "AC-123"),
    ],
)
def test_a_changed_value_fails_whatever_the_network_says(value, words, judge):
    found = verdict(
        [("Oak Stool", "figure", value)], f"Oak Stool has {words} as its figure.", judge, allow_omissions=True
    )
    assert not found.faithful


def test_a_fault_has_its_status_and_its_place():
    triples = [("Lamp", "price", "$49.99"), ("Lamp", "colour", "red"), ("Lamp", "maker", "Osk")]
    found = verdict(triples, "😀 The famous Lamp has price 49.99 yen and colour red. It has 3 bulbs.")
    assert [(fact.status, said(found, fact.spans)) for fact in found.facts] == [
        ("contradicted", ["49.99 yen"]),
        ("stated", ["red"]),
        ("omitted", []),
    ]
    assert said(found, found.as_json()["added_spans"]) == found.as_json()["added"] == ["famous", "3"]


def test_another_number_where_the_network_points_contradicts_the_fact():
    def pointing(batch):
        pieces = {word.span(): 0.0 for word in re.finditer(r"\S+", batch[0].text)}
        return [judgement([0.9], pieces, places=[2])]

    found = verdict([("Velm", "population", "4071")], "Velm has 4,017 people and 9 inns.", pointing)
    assert found.faults() == ['contradicted: Velm | population | 4071 (by "4,017")', "added: 9"]


@pytest.mark.parametrize(
    "value, words", [("132", "over 20"), ("1990-05-03", "1990"), ("1990-05-03", "May 1990")]
)
def test_a_true_but_vague_value_is_omitted_and_no_addition(value, words):
    found = verdict(
        [("Velm", "figure", value)], f"Velm has the figure {words}.", credulous, allow_omissions=True
    )
    assert found.faithful and found.facts[0].status == "omitted"


def test_the_network_is_asked_about_a_value_as_the_text_spells_it():
    asked = []
    verdict(
        [("Oak_Stool", "weight_g", "4500")],
        "It weighs 4.5 kg.",
        lambda batch: asked.extend(batch) or credulous(batch),
    )
    assert asked[0].triples == [Triple("Oak Stool", "weight", "4.5 kg")]


def test_a_claim_of_fame_is_added_unless_the_graph_has_it():
    text = "The award-winning Lamp is by Osk."
    assert verdict([("Lamp", "maker", "Osk")], text, None).as_json()["added"] == ["award-winning"]
    assert not verdict([("Lamp", "maker", "Osk"), ("Lamp", "award", "Osk Prize")], text, None).added


@pytest.mark.parametrize("judge", [credulous, None])
@pytest.mark.parametrize(
    "text, status",
    [
        ("Omar has 9 goals and 14 assists.", "contradicted"),
        ("Omar's number of goals is 9, and his number of assists is 14.", "contradicted"),
        ("Omar has 14 goals and 9 assists.", "stated"),
        ("Omar's goals and assists are 14 and 9.", "stated"),
        ("Omar scored 14 times with 9 assists.", "stated"),
    ],
)
def test_numbers_beside_each_others_words_are_contradicted(text, status, judge):
    found = verdict([("Omar", "numberOfGoals", "14"), ("Omar", "assists", "9")], text, judge)
    assert [fact.status for fact in found.facts] == [status] * 2


@pytest.mark.parametrize("judge", [credulous, None])
@pytest.mark.parametrize(
    "one, other, words, first, second",
    [
        (("screen", "5.5 inches, IPS"), ("bluetooth", "4.2, LE"), "a {}-inch IPS, and {} LE", "5.5", "4.2"),
        (("camera", "12 MP"), ("memory", "64 GB"), "a {}-megapixel camera and {} GB of memory", "12", "64"),
        (("opened", "1928"), ("staff", "737"), "opened in {}, with {} staff", "1928", "737"),
    ],
)
def test_numbers_that_have_changed_places_fail(one, other, words, first, second, judge):
    graph = [("Osk", *one), ("Osk", *other)]
    assert verdict(graph, f"Osk has {words.format(first, second)}.", judge, allow_omissions=True).faithful
    assert not verdict(graph, f"Osk has {words.format(second, first)}.", judge, allow_omissions=True).faithful


@pytest.mark.parametrize(
    "text, stated",
    [
        ("It has a saturated fat content of 9 and a fat content of 31.", [True, True]),
        ("It has a saturated fat content of 31 and a salt content of 9.", [False, False]),
        ("It does not have a fat content of 31. It has 9.", [False, False]),
    ],
)
def test_a_number_beside_its_own_propertys_words_outweighs_a_mild_doubt(text, stated):
    def unsure(batch):
        return [judgement([0.2] * len(passage.triples)) for passage in batch]

    found = verdict([("Bun", "sat_fat", "9"), ("Bun", "fat", "31")], text, unsure)
    assert [fact.stated for fact in found.facts] == stated


def test_a_plain_number_may_take_the_unit_of_a_value_that_is_left_out():
    graph = [("Shelf", "weight", "5 kg"), ("Shelf", "rating", "5"), ("Shelf", "load", "20")]
    assert verdict(graph, "Shelf is rated 5, and holds 20 kg.", credulous, allow_omissions=True).faithful


@pytest.mark.parametrize("judge", [doubting, None])
@pytest.mark.parametrize(
    "value, words", [("1815-12-10", "11 December 1815"), ("1815-12-10", "June 10, 1815"), ("4071", "4,371")]
)
def test_a_slip_of_one_digit_or_one_part_of_a_date_is_a_contradiction(value, words, judge):
    found = verdict([("Ada", "figure", value)], f"Ada has {words}.", judge)
    assert found.faults() == [f'contradicted: Ada | figure | {value} (by "{words}")']


def test_a_false_bound_is_not_excused_by_a_larger_number_elsewhere():
    triples = [("Osk", "staff", "132"), ("Osk", "sales", "5000")]
    found = verdict(triples, "Osk has over 132 staff.", credulous, allow_omissions=True)
    assert [fact.status for fact in found.facts] == ["contradicted", "omitted"]


@pytest.mark.parametrize(
    "words", ["9" * 5000, "1e99 kg", "1." * 99, "a hundred " * 99, "-$", "3/0/00 25:99", "\ud800 5 in"]
)
def test_odd_numbers_get_a_verdict(words):
    triples = [
        ("Osk", "mass", "5 lb"),
        ("Osk", "founded", "1990-05-03T10:00:00"),
        ("Osk", "note", words[:900]),
    ]
    assert not verdict(triples, f"Osk has about {words}", None).faithful


def test_a_zero_may_be_said_in_words():
    assert verdict([("Lamp", "stock", "0")], "Lamp is out of stock.", credulous).faithful


def test_omissions_can_be_allowed_but_an_empty_text_never_passes():
    text = "Mira Holt has the birth place Velm."
    assert not verdict(MIRA, text).faithful and verdict(MIRA, text, allow_omissions=True).faithful
    assert not verdict(MIRA, text.replace("the", "the famous"), allow_omissions=True).faithful
    empty = verdict(MIRA, " ", allow_omissions=True)
    assert [fact.probability for fact in empty.facts] == [0, 0] and empty.faults() == ["the text is empty"]


def test_no_text_passes_because_we_wrote_it():
    text = Composer().text(graph_of(MIRA))
    assert [fact.stated for fact in verdict(MIRA, text, doubting).facts] == [False, False]


def test_a_users_template_says_how_a_property_is_worded(tmp_path):
    (tmp_path / "own.toml").write_text('p7 = "{subject} hails from {object}."')
    options, triples = {"templates": read_templates(tmp_path / "own.toml")}, [("Ada", "p7", "Velm")]
    assert verdict(triples, "Ada hails from Velm.", doubting, **options).facts[0].probability == 1
    assert not verdict(triples, "It is a lie that Ada hails from Velm.", doubting, **options).faithful
    assert verdict(triples, "She hails from Velm, Ada does.", **options).faithful
    assert not verdict(triples, "She hails from Velm, Ada does.").faithful


@pytest.mark.parametrize(
    "text, stated",
    [
        ("Cam, made by Osk, is not waterproof.", [True, True]),
        ("The Osk camera Cam isn't waterproof.", [True, True]),
        ("Cam, made by Osk, is waterproof.", [False, True]),
        ("Cam is not waterproof. It was never made by Osk.", [True, False]),
    ],
)
def test_negative_words_overrule_a_checker_that_misses_them(text, stated):
    graph = example([("Cam", "waterproof", "false"), ("Cam", "maker", "Osk")])
    (found,) = check_texts([graph], [text], KG, credulous)
    assert [fact.stated for fact in found.facts] == stated


@pytest.mark.parametrize(
    "text, stated",
    [
        ("Cam has a minimum speed of 3 and a maximum speed of 9.", [True, True]),
        ("Cam has a maximum speed of 3 and a maximum speed of 9.", [False, True]),
        ("Cam has a highest speed of 3, and a lowest of 9.", [False, False]),
        ("Cam has speeds from a minimum of 3 to a maximum of 9.", [True, True]),
    ],
)
def test_a_propertys_opposite_overrules_a_checker_that_misses_it(text, stated):
    graph = example([("Cam", "minSpeed", "3"), ("Cam", "maxSpeed", "9")])
    (found,) = check_texts([graph], [text], KG, credulous)
    assert [fact.stated for fact in found.facts] == stated


@pytest.mark.parametrize(
    "text",
    [
        "Cam has no flash, zoom or strap, and a non-removable Osk battery.",
        "Cam is zoom-free, with an Osk cell.",
    ],
)
def test_negative_words_reach_over_a_list_and_no_further(text):
    found = verdict([("Cam", "zoom", "false"), ("Cam", "battery", "Osk")], text, credulous)
    assert found.faithful


def town_facts(count):
    return [(f"Town{i // 9}", f"trait{i % 9}", f"Value{i}") for i in range(count)]


def test_a_long_text_is_read_in_passages_and_its_faults_are_placed():
    triples = town_facts(300)
    said = [f"{s} got {p} {o}." for s, p, o in triples]
    said[250] = said[250].replace("got", "got a famous")
    del said[123]
    text = " ".join(said)
    found = verdict(triples, text)
    assert [i for i, fact in enumerate(found.facts) if not fact.stated] == [123]
    assert [text[slice(*addition.span)] for addition in found.added] == ["famous"]
    windows = passages.windows(text, read_triples(graph_of(triples)))
    assert sum(len(window.triples) for window in windows) <= passages.CHOICES * len(triples)


def test_a_passage_that_opens_with_a_pronoun_has_its_antecedent():
    text = "Dr. J. Holt is a pilot. " + "She flew to one more of the islands. " * 30
    *_, last = passages.windows(text, [Triple("Holt", "flew to", "islands"), Triple("Bo", "is", "pilot")])
    assert last.context == "Dr. J. Holt is a pilot. "


def test_a_passage_about_a_wide_row_gets_a_triple_for_each_of_its_words():
    triples = [Triple("Cam", f"trait{i}", f"{100 + i} units") for i in range(40)] + [
        Triple("Cam", "zoom lens", "wide")
    ]
    text = "The wide zoom lens is good. " + "It is what it is, and so on and so forth. " * 20 + "It can zoom."
    first, *_, last = passages.windows(text, triples)
    assert 40 in first.triples and 40 in last.triples


@pytest.mark.parametrize("unsupported, status", [(0.9, "contradicted"), (0.1, "omitted")])
def test_a_fact_is_contradicted_only_by_words_that_no_fact_supports(unsupported, status):
    def judge(batch):
        return [judgement([0.01, 0.99], {(20, 23): unsupported}, contradicted=0.95, places=[0, 0])]

    assert verdict(MIRA, "Mira Holt's end was Osk.", judge).facts[0].status == status


@pytest.mark.parametrize(
    "text, is_stated",
    [
        ("It is Mira Holt, and her birth place is Velm.", True),
        ("It is Mira Holt, and her birth place is not Velm.", False),
        ("Mira Holt denies that her birth place is Velm.", False),
        ("It is Mira Holt, and her birth place is Velm's rival.", False),
    ],
)
def test_a_name_is_believed_where_the_text_says_just_what_it_is(text, is_stated):
    found = verdict(MIRA[:1], text, lambda batch: [judgement([0.2])])
    assert found.facts[0].stated == is_stated


@pytest.mark.parametrize(
    "property, value, words, status",
    [
        ("runtime", "135 min", "two and a quarter hours", "stated"),
        ("runtime", "135 min", "two and three quarters hours", "contradicted"),
        ("runtime", "30 min", "half an hour", "stated"),
        ("distance", "400 m", "about a quarter of a mile", "stated"),
        ("population", "500000", "half a million", "stated"),
        ("revenue_eur_m", "63.8", "about €64 million", "stated"),
        ("revenue (thousands)", "63.8", "63,800", "stated"),
        ("revenue_eur_m", "63.8", "€63.8 billion", "contradicted"),
        ("cases per million", "63", "63 million", "contradicted"),
        ("founded", "1987", "in the late 1980s", "omitted"),
        ("founded", "1987-05-03", "in the 1980s", "omitted"),
    ],
)
def test_parts_scales_and_decades(property, value, words, status):
    found = verdict([("Osk", property, value)], f"For Osk it is {words}.", None, allow_omissions=True)
    assert found.faithful == (status != "contradicted")
    assert found.facts[0].stated == (status == "stated")


def test_a_value_in_another_role_fails_even_where_omissions_are_allowed():
    triples = [("Osk", "parent company", "Velm Group"), ("Osk", "budget", "$850"), ("Osk", "stars", "3")]
    found = verdict(
        triples, "Osk owns Velm Group, earned $850 and has 3 cats.", doubting, allow_omissions=True
    )
    assert [fact.status for fact in found.facts] == ["contradicted", "contradicted", "omitted"]
    assert not found.faithful and found.score < 0.5


def test_the_value_of_a_stated_fact_is_no_addition():
    def judge(batch):
        return [judgement([0.99], {(16, 21): 0.9, (22, 26): 0.9})]

    found = verdict([("Ada", "birthPlace", "Velm")], "Ada was born in sunny Velm.", judge)
    assert [addition.text for addition in found.added] == ["sunny"]

"""What the ready networks write. A change to how their input is spelt, or to the search, shows here."""

import pytest

import graph2text
from graph2text.models.locate import installed

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not installed("en-kg"), reason="the ready models are a distribution of their own"),
]

PILOT = [("Mira_Holt_(pilot)", "birthPlace", "Oslo"), ("Mira_Holt_(pilot)", "birthDate", "1974-06-02")]
CAMERA = [
    ("Osk Cam", "isWaterproof", "no"),
    ("Osk Cam", "weight", "24.0 (grams)"),
    ("Osk Cam", "MADE_BY", "Osk"),
]
WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :polarity - :ARG0 b))"
VISIT = """(v / visit-01 :ARG0 (p / person :name (n / name :op1 "Mira" :op2 "Holt"))
    :ARG1 (c / city :name (m / name :op1 "Oslo")) :time (d / date-entity :year 1974 :month 6 :day 2))"""


def test_the_network_of_en_kg_and_its_checker():
    model = graph2text.load("en-kg", device="cpu", precision="fp32")
    results = model.decode([PILOT, CAMERA], mode="sequence", verify=False)
    assert [result.text for result in results] == [
        "Mira Holt was born in Oslo on 2nd June 1974.",
        "Osk Cam is made by Osk and weighs 24 grams. It is not waterproof.",
    ]
    assert [result.score for result in results] == pytest.approx([-0.1394, -0.0555], abs=1e-3)
    [verified] = model.decode([PILOT], mode="sequence")
    assert verified.faithful and verified.text == results[0].text


def test_en_amr():
    results = graph2text.load("en-amr", device="cpu", precision="fp32").decode([WANT, VISIT])
    texts = ["The boy wanted not to go.", "Mira Holt visited Oslo on June 2, 1974."]
    assert [result.text for result in results] == texts
    assert [result.score for result in results] == pytest.approx([-0.0274, -0.0073], abs=1e-3)

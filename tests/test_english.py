"""English word forms and articles."""

import re

import pytest

from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import analyses, inflect, is_countable, listed_form, parts_of_speech

FORMS = {
    "VBD": "drink drank, sink sank, borrow borrowed, bite bit, hang hung, co-write co-wrote, vlog vlogged, "
    "Google Googled, Go Went, clothe clothed, appall appalled, zorbify zorbified, rewind rewound",
    "VBN": "swim swum, eat eaten, bless blessed, wake woken, ghostwrite ghostwritten, upvote upvoted",
    "VBG": "lie lying, run running, see seeing, unfriend unfriending, vape vaping",
    "VBZ": "have has, be is, veto vetoes, try tries, spell spells",
    "NNS": "goose geese, sheep sheep, schoolchild schoolchildren, CD CDs, OS OSs, water waters, "
    "superhuman superhumans, prosthesis prostheses, Englishman Englishmen, selfie selfies",
    "JJR": "good better, big bigger, happy happier, well better",
}


@pytest.mark.parametrize("tag", FORMS)
def test_forms(tag):
    right = dict(pair.split() for pair in FORMS[tag].split(","))
    assert {lemma: inflect(lemma, tag) for lemma in right} == right


def test_the_lexicon_says_what_it_has():
    assert listed_form("zorbify", "VBD") is None
    assert parts_of_speech("Drink") == {"N", "V"} and not parts_of_speech("zorbify")
    assert set(analyses("leaves")) == {("leaf", "NNS"), ("leave", "VBZ"), ("leave", "NNS")}
    assert is_countable("goose") and not is_countable("furniture")


AN = """hour, honest man, heir, MRI, FBI agent, SUV, X-ray, 8, 80s song, 11-year plan, 18%, 1800s house,
    umbrella, unimportant, uninformed, urgent, onerous, "apple", $8 fee, éclair, LED, HTML page, mRNA, iPhone,
    11000, NGO, F, upper, usher, APPLE, unusual, e-mail"""
A = """European, university, unit, user, utility, one-off, once-great, ewe, UFO, U.S. state, NASA probe, FIFA,
    house, hotel, 1, 110, 1,100, 180, year, (big), HOUSE, Ukrainian, unanimous, URL, Mr. Smith, RAM chip, ?"""


def test_an_article_goes_by_the_next_sound():
    right = {
        text.strip(): article for article, texts in (("an", AN), ("a", A)) for text in re.split(r",\s", texts)
    }
    assert {text: indefinite_article(text) for text in right} == right

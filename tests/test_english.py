"""English word forms and articles."""

import re

import pytest

from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import (
    DICTIONARY,
    analyses,
    base_form,
    inflect,
    is_mass_noun,
    is_plural,
    listed_form,
    parts_of_speech,
    plural,
    singular,
)

FORMS = {
    "VBD": "drink drank, sink sank, borrow borrowed, bite bit, hang hung, co-write co-wrote, vlog vlogged, "
    "Google Googled, Go Went, clothe clothed, appall appalled, zorbify zorbified, rewind rewound",
    "VBN": "spring sprung, tar tarred, mimic mimicked, "
    "swim swum, eat eaten, bless blessed, wake woken, ghostwrite ghostwritten, upvote upvoted",
    "VBG": "lie lying, run running, see seeing, unfriend unfriending, vape vaping",
    "VBZ": "have has, be is, veto vetoes, try tries, spell spells",
    "NNS": "ox oxen, mother-in-law mothers-in-law, passer-by passers-by, "
    "goose geese, sheep sheep, schoolchild schoolchildren, CD CDs, OS OSs, water waters, "
    "superhuman superhumans, prosthesis prostheses, Englishman Englishmen, selfie selfies",
    "JJR": "good better, big bigger, happy happier, well better",
}


@pytest.mark.parametrize("tag", FORMS)
def test_forms(tag):
    right = dict(pair.split() for pair in FORMS[tag].split(","))
    assert {lemma: inflect(lemma, tag) for lemma in right} == right


def test_the_dictionary_says_what_it_has():
    assert listed_form("zorbify", "VBD") is None
    assert parts_of_speech("Drink") == {"N", "V"} and not parts_of_speech("zorbify")
    assert [found[:2] for found in analyses("leaves")] == [
        ("leave", "VBZ"),
        ("leaf", "NNS"),
        ("leave", "NNS"),
    ]
    assert is_mass_noun("garden furniture") and not is_mass_noun("goose")


def test_bisection_finds_what_a_scan_does():
    lines = [line.split("\t") for line in DICTIONARY.read_text().partition("\n\n")[2].splitlines()]
    for word, part, *_ in [*lines[::97], lines[-1]]:
        assert part in parts_of_speech(word) if part != "see" else analyses(word)


@pytest.mark.parametrize(
    ("one", "many"),
    [("place of birth", "places of birth"), ("co-founder", "co-founders"), ("Child", "Children")]
    + [("alias", "aliases"), ("key person", "key people"), ("zorb", "zorbs"), ("analysis", "analyses")],
)
def test_a_phrase_has_the_number_of_its_head(one, many):
    assert (plural(one), plural(many), singular(many), singular(one)) == (many, many, one, one)
    assert is_plural(many) and not is_plural(one)


def test_finite_verbs():
    assert [base_form(verb) for verb in ("has", "found", "lies", "zorb")] == ["have", "find", "lie", "zorb"]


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

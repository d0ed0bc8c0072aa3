"""What must hold of every entry of the lexicon."""

import re
from dataclasses import replace

import pytest
import tomli

from graph2text.composing.composer import Composer
from graph2text.composing.lexicon import FILES, entries, hints, kinds_of, properties
from graph2text.composing.lexicon.kinds import BROADER, with_broader
from graph2text.composing.templates import Templates, other_properties
from graph2text.composing.wording import SLOT, VALUE_TYPES, read_slot
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import analyses, is_common_word
from graph2text.graphs.facts import TypedFact
from graph2text.values.reading import read_text
from graph2text.values.value import Property, Value, flag

ENTRIES = [(property, entry) for property in properties() for entry in entries(property)]
NO_KIND = frozenset()
# The sets of types that one value can have.
VALUES = [
    *({type} for type in VALUE_TYPES if type not in ("adjective", "count", "year")),
    {"name", "adjective"},
    {"number", "count"},
    {"date", "year"},
]
# The dictionary lacks these.
NEW_WORDS = """audiobook capita corequisites deadweight drivetrain ebook frugivore homeworld midfielder multi
    orthologs piscivore pre superhost turbocharged underfloor"""
GRAMMAR = """a an the its and or as is are was has had have been does not no can be never while up per that"""


def sentences(entry):
    return [*entry.say, *entry.negated, *(sentence for own in entry.when.values() for sentence in own)]


def chosen(property, types, kinds=NO_KIND):
    return next((entry for entry in entries(property) if entry.fits(frozenset(types), kinds)), None)


def test_it_is_large():
    assert len(properties()) > 6000


def test_every_entry_of_the_files_is_found_under_each_of_its_names():
    for file in FILES:
        for name, tables in tomli.loads(file.read_text("utf-8")).items():
            for table in tables:
                also = tuple(table.get("also", []))
                assert all(also in {entry.also for entry in entries(own)} for own in (name, *also)), name


def test_a_property_hints_at_the_kinds_that_it_has_entries_for():
    assert hints("mpg", frozenset({"number"})) == {"vehicle"}
    assert hints("mpg", frozenset({"name"})) == set()


def test_every_entry_names_the_types_of_value_that_it_was_read_with():
    assert [property for property, entry in ENTRIES if not entry.value] == []
    assert [p for p, entry in ENTRIES if "flag" in entry.value and entry.value != {"flag"}] == []


def test_kinds_are_known():
    used = {kind for _, entry in ENTRIES for kind in entry.subject | entry.implies | entry.object}
    assert used | {kind for _, entry in ENTRIES for kind in entry.hints} <= set(BROADER)


def test_no_entry_is_hidden_by_an_earlier_one():
    def is_reached(property, entry):
        subjects = [with_broader(frozenset({kind})) for kind in entry.subject] or [NO_KIND]
        return any(chosen(property, types, kinds) is entry for types in VALUES for kinds in subjects)

    assert [(property, entry.say) for property, entry in ENTRIES if not is_reached(property, entry)] == []


def test_sentences_are_whole_and_can_be_filled():
    for property, entry in ENTRIES:
        assert entry.say or set(entry.when) == {"true", "false"}, property
        for sentence in sentences(entry):
            assert re.fullmatch(r"[A-Z{].*\.", sentence) and "  " not in sentence, sentence
            assert not re.search("[{}]", SLOT.sub("", sentence)), sentence
            slots = [read_slot(slot) for slot in SLOT.findall(sentence) if "|" not in slot]
            names = [name for _, name in slots]
            assert names.count("subject") == 1 and names.count("object") <= 1, sentence
            assert ("on", "object") not in slots or entry.value <= {"date", "year", "time"}, sentence


def test_words_are_spelt_right_and_articles_agree():
    unknown = set()
    for property, entry in ENTRIES:
        for sentence in sentences(entry):
            text = SLOT.sub(lambda slot: slot[1].replace("|", " ") if "|" in slot[1] else "{}", sentence)
            words = re.findall(r"\b[a-z]{2,}\b", text)
            unknown |= {word for word in words if not is_common_word(word) and word not in property.lower()}
            if property.islower() and len(property) > 4 and not re.match(r"[a-z]{2,4} ", property):
                text = sentence.replace("{property}", property)
            for article, following in re.findall(r"(?<!{)\b(an?) ([^{].*)", text):
                assert article == indefinite_article(following), (property, sentence)
    assert unknown - {*GRAMMAR.split(), *NEW_WORDS.split()} == set()


@pytest.mark.parametrize(
    "header",
    """year date origin source position value type class group level status state region role title code
    score size order family range total amount field category unit place office model rate time""".split(),
)
def test_a_vague_header_gains_no_sense(header):
    """With a subject of no known kind, its wording has its own word and no other noun or verb."""
    for types in (types for types in VALUES if "noun" not in types):  # a noun says what its subject is
        entry = chosen(header, types)
        for sentence in sentences(entry) if entry else []:
            words = set(re.findall("[a-z]+", SLOT.sub("", sentence.replace("{property}", header)).lower()))
            assert words - {*GRAMMAR.split(), "of", "in"} == {header}, sentence
        assert not (entry and (entry.implies or entry.tense))


def test_a_flag_is_no_question_and_has_a_verb():
    for property, entry in ENTRIES:
        for sentence in sentences(entry) if "flag" in entry.value else []:
            verb = sentence.removeprefix("{subject} ").split()[0].rstrip(".")
            assert verb == "can" or {"VBZ", "VBD"} & {analysis.tag for analysis in analyses(verb)}, property


def test_the_type_of_value_and_the_kind_of_subject_choose_the_entry():
    assert chosen("likes", {"name"}).say[0] == "{subject} likes {object}."
    assert chosen("likes", {"number", "count"}).say[0] == "{subject} has {object} {like|likes}."
    assert "directed" in chosen("director", {"name"}, kinds_of("film")).say[0]
    assert "directed" not in chosen("director", {"name"}, kinds_of("university")).say[0]
    assert entries("birthplace")[0].say == entries("place of birth")[0].say


@pytest.mark.parametrize(
    ("property", "types", "noun", "right", "wrong"),
    [
        ("arrival time", "number count year", "flight", "The arrival time of", "arrives"),
        ("gender", "name", "shirt", "is for men", "is male"),
        ("passengers", "number count", "car", "passenger count", "{passenger|"),
        ("servings", "number count", "country", "has {object}", "makes"),
        ("created at", "date", "customer", "The record of", "{subject} was created on"),
        ("major", "name", "student", "has a major in", "majored"),
        ("capital", "name", "city", "The capital status", "primary as"),
        ("position", "name", "footballer", "plays as a guard", "{subject} is {a object}"),
        ("species", "name", "product", "The species of", "is a dog"),
    ],
)
def test_a_header_with_a_second_sense_is_not_misread(property, types, noun, right, wrong):
    said = " ".join(sentences(chosen(property, types.split(), kinds_of(noun))))
    assert right in said and wrong not in said


@pytest.mark.parametrize(
    ("noun", "kinds"),
    [
        ("association football player", "athlete person"),
        ("Municipalities of Spain", "place settlement"),
        ("international airport", "airport building place"),
        ("package manager", ""),
        ("star", ""),
    ],
)
def test_kinds_of_a_noun(noun, kinds):
    assert sorted(kinds_of(noun)) == kinds.split()


SAMPLES = {
    **dict.fromkeys(["name", "noun", "adjective", "country", "label", "text", "code"], read_text("Velm")),
    **dict.fromkeys(["date", "year", "time"], read_text("1974-06-02")),
    **dict.fromkeys(["number", "count"], read_text("12")),
    "money": read_text("$12"),
    "quantity": read_text("12 kg"),
    "percentage": read_text("12%"),
    "duration": read_text("PT12H"),
    "url": read_text("https://example.org/a"),
    "flag": flag("no", False),
}


def composed(property, entry):
    """By its last sentence, which needs the fewest other properties."""
    own = replace(entry, value=entry.value & {"flag"}, subject=NO_KIND, say=entry.say[-1:])
    others = [name for sentence in own.say for name in other_properties(sentence)]
    facts = [
        TypedFact(Value("name", "X1", "X1"), Property(name, name), SAMPLES[min(entry.value)], 0, node)
        for node, name in enumerate([property, *others], 1)
    ]
    return Composer(Templates(repr((property, own)), {property: (own,)})).compose_facts(facts).text


def test_every_entry_makes_a_sentence_and_a_flag_can_be_denied():
    for property, entry in {entry.sentences[0]: (property, entry) for property, entry in ENTRIES}.values():
        text = composed(property, entry)
        assert "X1" in text and not re.search(r"[{}|]|\b(\w+) \1\b|It is not true", text), text
        assert not re.search(r"does not have (been|met|\w+ed (its|the|a))\b", text), text
        assert entry.when or "flag" not in entry.value or re.search(r"\b(not|cannot)\b", text), text

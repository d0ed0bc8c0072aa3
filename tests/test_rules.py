"""Wordings made from a property's own grammar."""

import random
import re

import pytest

from graph2text.composing.rules import by_rule
from graph2text.composing.wording import SLOT, read_entry
from graph2text.english.inflection import DICTIONARY, PREPOSITIONS, analyses

TYPES = {
    "name": {"name"},
    "count": {"number", "count"},
    "number": {"number"},
    "quantity": {"quantity"},
    "percentage": {"percentage"},
    "date": {"date"},
    "flag": {"flag"},
}
# By the type of value, lines of `property: sentence`. S is the subject, O the object, and ? means in doubt.
SAID = {
    "name": """
        principal investigator: The principal investigator of S is O
        sensors: The {sensor|sensors} of S is O
        last words: The last words of S are O
        has pet: The pet of S is O
        award received: The {award|awards} received by S is O
        likes: S likes O
        typically sells: S typically sells O
        reports to: S reports to O
        compete in: S competes in O
        cites work: S cites the {work|works} O
        takes place in: S takes place in O
        shares border with: S shares a border with O
        increases risk of: S increases the risk of O
        may prevent: S may prevent O
        has written for: S has written for O
        competed in: S competed in O
        employed by: S is employed by O
        officially opened by: S was officially opened by O
        voted on by: S is voted on by O
        not found in: S is not found in O
        used to diagnose: S is used to diagnose O
        located in time zone: S is located in the {time zone|time zones} O
        endemic to: S is endemic to O
        larger than: S is larger than O
        dialect of: S is a dialect of O
        modified version of: S is a modified version of O
        is part of: S is part of O
        capital of: S is the capital of O
        vaccine for: S is a vaccine for O
        lyrics by: S has lyrics by O
        in opposition to: S is in opposition to O
        what is your favourite colour?: The favourite colour of S is O
        discipline competed in: S competed in the {discipline|disciplines} O
        opposite of: S is the opposite of O
        set in period: S is set in the {period|periods} O
        suggests the existence of: S suggests the existence of O
        has works in the collection: S has works in the collection O
        open days: The open days of S are O
        sports team: The sports team of S is O
        ranks item: ?
        was given the status by: S was given the status by O
        judge(s): The judge of S is O
        taster name: The taster of S is O
        took part: ?
        grants: ?
        relegated: ?
        structure replaced by: ?
        category combines topics: ?
        comparable: ?
        via: ?
        why did you leave: ?
        {subject}: ?""",
    "count": """
        likes: S has O {like|likes}
        num children: S has O {child|children}
        units sold: S has O {unit|units} sold
        visitors per year: S has O {visitor per year|visitors per year}
        platelet count: S has a platelet count of O
        circulation, 2004: S had a circulation of O in 2004
        maximum users: S has a maximum of O {user|users}
        engine power: S has an engine power of O
        sales: The sales of S are O
        years: The years of S are O
        floor: The floor of S is O
        supplier: ?
        protein: ?
        points for: ?
        ratings 1: ?
        parch: ?
        ncyl: ?""",
    "quantity": "sodium: S has O of sodium \n ship draft: S has a ship draft of O",
    "percentage": "international students: S has O international students",
    "date": """
        audited: S was audited {on object}
        last reviewed at: S was last reviewed {on object}
        date added: S was added {on object}
        scheduled on: S is scheduled {on object}
        expires: S expires {on object}
        valid until: S is valid until O
        customer since: S has been a customer since O
        warranty expires: The warranty of S expires {on object}
        signed contract: ?
        estimated arrival: The estimated arrival of S is O
        year: The year of S is O""",
    "flag": """
        is active: S is active / S is not active
        is gift: S is a gift / S is not a gift
        has heated seats: S has heated seats / S does not have heated seats
        has completed training: S has completed training / S has not completed training
        has pool: S has a pool / S does not have a pool
        can fly: S can fly / S cannot fly
        requires subscription: S requires a subscription / S does not require a subscription
        pets allowed: S allows pets / S does not allow pets
        gluten free: S is gluten free / S is not gluten free
        email verified: The email of S is verified / The email of S is not verified
        survived: S survived / S did not survive
        smoker: S is a smoker / S is not a smoker
        do you smoke?: S smokes / S does not smoke
        bar: ?
        not active: ?""",
}
CASES = [
    (kind, *line.strip().rsplit(": ", 1))
    for kind, lines in SAID.items()
    for line in lines.strip().splitlines()
]
FUNCTION_WORDS = "a an the is are was has have had been does did not cannot or of for by".split()


def sentences(property, kind):
    wording = by_rule(property, frozenset(TYPES[kind]))
    if wording is None:
        return []
    return [*wording.when["true"], *wording.when["false"]] if kind == "flag" else list(wording.say)


@pytest.mark.parametrize(("kind", "property", "right"), CASES)
def test_a_property_gets_the_frame_of_its_grammar(kind, property, right):
    said = " / ".join(sentences(property, kind)[: 2 if kind == "flag" else 1]) or "?"
    assert said.replace("{subject}", "S").replace("{object}", "O").replace(".", "") == right


def lemmas(word):
    return {word, word.removesuffix("s"), *(analysis.lemma for analysis in analyses(word))}


def test_a_rule_keeps_the_words_of_any_property_and_adds_only_function_words():
    lines = [line.split("\t") for line in DICTIONARY.read_text().partition("\n\n")[2].splitlines()]
    common = [fields[0] for fields in lines if fields[1] != "see" and int(fields[2]) > 20]
    common = [
        word for word in common if word not in ("date", "year", "time", "name", "be", "do", "have", "ever")
    ]
    pools = [common, [word + "s" for word in common], [word + "ed" for word in common], sorted(PREPOSITIONS)]
    pools += [["is", "has", "can", "does", "not", "a", "the"]]
    draw, worded = random.Random(1), 0
    for _ in range(3000):
        words = [draw.choice(pool) for pool in draw.choices(pools, [5, 2, 2, 2, 1], k=draw.randint(1, 4))]
        kind = draw.choice(list(TYPES))
        for sentence in sentences(" ".join(words), kind):
            read_entry({"say": sentence, "value": "flag"} if kind == "flag" else sentence, "rule")
            plain = SLOT.sub(lambda slot: slot[1] if "|" in slot[1] else "", sentence)
            said = re.findall("[a-z-]+", plain.lower())
            for have, want in ((words, said), (said, words)):
                known = {lemma for word in have for lemma in lemmas(word)} | {
                    *FUNCTION_WORDS,
                    "can",
                    "at",
                    "in",
                    "on",
                }
                assert all(lemmas(word) & known for word in want), (words, sentence)
            assert "not" in said or "not" not in words, (words, sentence)
            worded += 1
    assert worded > 500

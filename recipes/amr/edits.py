"""Pairs of graphs that differ in one edit, and a judge of whether a text follows its graph.

The pairs are synthetic and model-written. They share no verb, noun, name or shape with the training
templates, although the corpora have many of the words and all of the roles.
"""

import re
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from graph2text.core.example import Example
from recipes.amr.grammar import with_s
from recipes.amr.templates import Noun, Scene, Verb, edited, parse

VERBS = """admire-01 rescue-01 praise-01 insult-01 photograph-01 tickle-01 punish-01 greet-01 deceive-01
comfort-01 interrupt-01 imitate-01 startle-01 forgive-01:forgave:forgiven scratch-02 capture-01 defend-01
abandon-01 applaud-01 confront-01 mock-01 bribe-01 kidnap-01:kidnapped recruit-01 wake-01:woke:woken"""
NOUNS = """dentist poet beggar sheriff burglar toddler nun wizard pirate penguin leopard zebra beetle parrot
donkey kitten eagle squirrel butler mayor widow chef architect surgeon"""
NAMES = (
    "Ingrid,Tobias,Marisol,Kwame,Yuki,Dmitri,Leila Farouk,Oskar Lindqvist,Nadia Okafor,Rafael,Thandiwe,Bruno"
)
KINDS = ("negation", "swap", "name", "tense")
NEGATION = re.compile(r"\b(?:not|never|no|cannot|nobody|without|fail\w*)\b|n't\b")
CLAUSE_BREAK = re.compile(r"[,;]|\b(?:but|if|when|while|although|though|despite|however)\b")
BE = {"is", "are", "was", "were", "be", "been", "being", "isn't", "wasn't", "aren't", "weren't"}


def _shaped(scene: Scene, shape: int) -> tuple[str, list[str]]:
    """A graph, and how the words begin that its text needs besides those of the main event."""
    verb = scene.pick("sing-01 laugh-01 smile-01 dance-01 shout-01")
    side = f"(s / {verb} :ARG0 {scene.third.amr})"
    needed = [scene.third.word, "s[aiu]ng" if verb == "sing-01" else verb[:4]]
    if shape == 0:
        manner = scene.pick("secret quick sudden slow")
        return scene.event(more=f":manner (m / {manner})"), [manner]
    if shape == 1:
        occasion = scene.pick("storm wedding concert festival")
        return scene.event(more=f":time (t / after :op1 (w / {occasion}))"), [occasion]
    if shape == 2:
        return f"(c / contrast-01 :ARG1 {side} :ARG2 {scene.event()})", needed
    return scene.event(more=f":{'condition' if shape == 3 else 'concession'} {side}"), needed


def edit_pairs(random: Random, each: int = 50) -> Iterator[Example]:
    for kind in KINDS:
        for number in range(each):
            verb, names = Verb.parse(random.choice(VERBS.split())), random.sample(NAMES.split(","), 3)
            words = random.sample(NOUNS.split(), 3)
            if kind == "name" or random.random() < 0.2:
                words[:2] = names[:2]
            scene = Scene(
                verb,
                verb,
                *map(Noun, "xyz", words),
                negated=False,
                outer_negated=False,
                tense="past",
                tense_stated=False,
                choice=random.randrange(10**6),
            )
            pair = edited(scene, kind, random, names[2])
            for side, version in zip("ab", pair, strict=True):
                penman, needed = _shaped(version, number % 5)
                if kind == "swap" and side == "b" and number % 2:  # the labels trade places, not the nouns
                    first, second = scene.agent.amr, scene.patient.amr
                    penman = penman.replace(f":ARG0 {second} :ARG1 {first}", f":ARG1 {first} :ARG0 {second}")
                facts = {
                    "kind": kind,
                    "penman": " ".join(penman.split()),
                    "verb": [verb.base, verb.past, verb.participle],
                    "agent": version.agent.word,
                    "patient": version.patient.word,
                    "negated": version.negated,
                    "tense": version.tense if version.tense_stated else None,
                    "needed": needed,
                }
                yield Example(f"{kind}.{number}{side}", parse(penman), [], facts)


def fault(facts: Mapping[str, Any], text: str) -> str | None:
    """What is wrong with the text, or None. Roles and negation are judged whatever the pair's edit is."""
    base, past, participle = facts["verb"]
    text = text.lower().replace("’", "'")
    if not all(re.search(rf"\b{word}", text) for word in facts["needed"]):
        return "a word is missing"
    progressive = (past[:-2] if past.endswith("ed") else base.removesuffix("e")) + "ing"
    verb = re.compile(rf"\b(?:{base}|{with_s(base)}|{past}|{participle}|{progressive})\b")
    found = [match for clause in CLAUSE_BREAK.split(text) for match in verb.finditer(clause)]
    if len(found) != 1:
        return "the verb is missing or repeated"
    form, clause = found[0][0], found[0].string
    before, after = clause[: found[0].start()], clause[found[0].end() :]
    agent, patient = (rf"\b{re.escape(facts[role].lower())}(?:e?s)?\b(?!')" for role in ("agent", "patient"))
    if len(re.findall(agent, text)) != 1 or len(re.findall(patient, text)) != 1:
        return "a participant is missing or repeated"
    if form == participle and BE.intersection(before.split()):
        right = re.search(patient, before) and re.search(rf"\bby (?:the |an? )?{agent}", after)
    else:
        right = re.search(agent, before) and re.match(rf" (?:up )?(?:the |an? )?{patient}", after)
    if not right:
        return "the roles are wrong"
    if not len(NEGATION.findall(text)) == len(NEGATION.findall(before)) == facts["negated"]:
        return "the negation is wrong"
    if facts["tense"] and facts["tense"] != _tense(before, form, base, past):
        return "the tense is wrong"
    return None


def _tense(before: str, form: str, base: str, past: str) -> str | None:
    if re.search(r"\b(?:will|shall|won't|(?:is|are) going to)\b|'ll\b", before):
        return "future"
    if re.search(r"\b(?:would|could|should|might|may|can|must|has|have|to)\b", before):
        return None
    if re.search(r"\b(?:did|was|were|had)(?:n't)?\b", before):
        return "past"
    if re.search(r"\b(?:do|does|is|are)(?:n't)?\b", before) or form in (base, with_s(base)):
        return "present"
    return "past" if form == past else None

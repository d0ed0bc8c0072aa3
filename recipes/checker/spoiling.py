"""Errors made by rule. Most change only the graph, so a false text reads as well as a true one.

Each takes a fact that the text states, and returns whether it could be spoilt in that way.
"""

import re
from collections.abc import Callable

from graph2text.graphs.facts import Triple
from recipes.checker.drafts import (
    ADDED,
    ANY_MARK,
    CONTRADICTED,
    NOT_STATED,
    OMITTED,
    STATED,
    UNSUPPORTED,
    WRONG,
    Draft,
    Told,
    tag,
)
from recipes.checker.words import NEAR_PROPERTIES, may_mean_alike, nearly, stems
from recipes.kg.values import Values

SYMMETRIC = re.compile(
    r"with$|spouse|husband|wife|married|engaged|sibling|relat|border|twin|same as|similar|differ"
    r"|distinct|opposite"
    r"|friend|colleague|partner|also|alias|aka|altern|synonym|equival|associat"
    r"|adjacent|connect|near|neighbo|rival"
    r"|name$|sister|brother|variation|affiliat|see "
)
PLACES = NEAR_PROPERTIES[0]
FLAGS = {"true", "false", "yes", "no", "1", "0"}
Spoiler = Callable[[Draft, Told, Triple, Values], bool]


def drop(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """The text then adds it."""
    others = _others(draft, fact)
    is_implied = any(
        other.object == triple.object and may_mean_alike(other.property, triple.property) for other in others
    )
    if is_implied or not any(triple.subject in (other.subject, other.object) for other in others):
        return False
    if not _is_tagged(draft, fact):
        return False
    fact.triple, fact.mark = None, ADDED
    if "‹k" not in draft.text:
        draft.untagged = ANY_MARK
    return True


def change_value(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    is_near = triple.object.lower() not in FLAGS and (not fact.other_values or values.rng.random() < 0.4)
    value = (
        nearly(triple.object, values) if is_near else values.rng.choice(fact.other_values or [triple.object])
    )
    old, new = triple.object.lower(), value.lower()
    if old in new or new in old or (new not in FLAGS and new in draft.text.lower()):
        return False
    return _make(draft, fact, triple._replace(object=value), NOT_STATED if fact.several else CONTRADICTED)


def exchange_values(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    for other in values.rng.sample(draft.facts, len(draft.facts)):
        second = other.triple
        if not second or other.status != STATED or _shape(second.object) != _shape(triple.object):
            continue
        swapped = triple._replace(object=second.object), second._replace(object=triple.object)
        is_alike = may_mean_alike(triple.property, second.property) and _shape(triple.object) == "name"
        is_linked = (
            triple.subject == second.subject
            or triple.object == second.subject
            or second.object == triple.subject
        )
        if (is_alike and is_linked) or any(
            _holds(draft, one) or one.subject == one.object for one in swapped
        ):
            continue
        status = NOT_STATED if fact.several or other.several else CONTRADICTED
        return _make(draft, fact, swapped[0], status) and _make(draft, other, swapped[1], status)
    return False


def reverse(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    if SYMMETRIC.search(triple.property) or _shape(triple.object) != "name":
        return False
    if triple.object.islower() and not triple.subject.islower():
        return False
    return _make(draft, fact, Triple(triple.object, triple.property, triple.subject), CONTRADICTED)


def move(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """Give the fact to another entity of the graph."""
    others = _others(draft, fact)
    entities = sorted(
        {e for t in [triple, *others] for e in (t.subject, t.object) if _is_entity(e)} - set(triple)
    )
    if not entities:
        return False
    subjects = [entity for entity in entities if any(entity == other.subject for other in others)]
    subject = values.rng.choice(subjects if subjects and values.rng.random() < 0.7 else entities)
    is_place = PLACES.search(triple.property) and any(
        PLACES.search(other.property) and subject in (other.subject, other.object) for other in others
    )
    return not is_place and _make(draft, fact, triple._replace(subject=subject), NOT_STATED)


def change_property(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    if not fact.other_properties:
        return False
    changed = triple._replace(property=values.rng.choice(fact.other_properties))
    if triple.object.lower() in FLAGS or _holds(draft, changed):
        return False
    _make(draft, fact, changed, NOT_STATED)
    fact.mark = UNSUPPORTED
    return True


def rename(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """The text is then about someone else."""
    name = values.other_name(triple.subject)
    if (
        name == triple.subject
        or triple.subject not in draft.text
        or len({t.subject for t in _others(draft, None)}) > 1
    ):
        return False
    for other in draft.facts:
        if other.triple:
            other.triple, other.status, other.mark = other.triple._replace(subject=name), NOT_STATED, ANY_MARK
    draft.untagged, draft.adds = ANY_MARK, True
    return True


def omit(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """Give the graph a fact that the text lacks."""
    if not draft.unsaid or _holds(draft, unsaid := draft.unsaid.pop()):
        return False
    is_mentioned = not stems(unsaid.object).isdisjoint(stems(draft.text)) and unsaid.object not in FLAGS
    has_rival = any(
        t.subject == unsaid.subject and may_mean_alike(t.property, unsaid.property)
        for t in _others(draft, None)
    )
    draft.facts.append(Told(unsaid, NOT_STATED if is_mentioned or has_rival else OMITTED))
    return True


def negate(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """In a text of one fact."""
    verb = re.search(r" (is|was|are|were) ", draft.text)
    if (
        len(draft.facts) > 1
        or not verb
        or re.search(r"\b(not?|who|which|that)\b", draft.text)
        or triple.object in FLAGS
    ):
        return False
    denial = values.rng.choice(["not", "not", "never", "not at all", "wrongly said to be"])
    draft.text = f"{draft.text[: verb.end()]}{tag('u', denial)} {draft.text[verb.end() :]}"
    return _make(draft, fact, triple, CONTRADICTED)


def negate_property(draft: Draft, fact: Told, triple: Triple, values: Values) -> bool:
    """As a reader does for a negative statement."""
    if triple.object.lower() in FLAGS or re.search(r"\b(no|not|never|without|free|out)\b", draft.text):
        return False
    return _make(draft, fact, triple._replace(property=f"not {triple.property}"), CONTRADICTED)


SPOILERS: dict[Spoiler, float] = {
    drop: 17,
    omit: 22,
    change_value: 13,
    exchange_values: 13,
    reverse: 9,
    move: 16,
    change_property: 12,
    rename: 1.5,
    negate: 3,
    negate_property: 0.7,
}


def spoil(draft: Draft, values: Values) -> None:
    """Make up to three errors, or none."""
    rng = values.rng
    wanted = min(rng.choice([0, 0, 0, 1, 1, 1, 1, 2, 2, 3]), len(draft.facts))
    for _ in range(6 * wanted):
        stated = [(fact, fact.triple) for fact in draft.facts if fact.triple and fact.status == STATED]
        if wanted and stated:
            spoiler = rng.choices(list(SPOILERS), list(SPOILERS.values()))[0]
            wanted -= spoiler(draft, *rng.choice(stated), values)


def roughen(draft: Draft, values: Values) -> None:
    """Write the text as older systems and hurried people do. Its meaning stays."""
    rng = values.rng
    if rng.random() < 0.06:
        draft.text = draft.text.lower()
    if rng.random() < 0.05:
        draft.text = re.sub(r"(?<!\d)([,.()])(?= |$)|(?<=›)([,.])", r" \1\2", draft.text).replace("'s", " 's")
    if rng.random() < 0.04:
        draft.text = draft.text.removesuffix(".")
    if rng.random() < 0.05 and (words := list(re.finditer(r"(?<=[a-z]{3})[a-z](?=[a-z]{3})", draft.text))):
        at = rng.choice(words).start()
        draft.text = draft.text[:at] + draft.text[at + 1 :]
    if rng.random() < 0.1:
        draft.text = re.sub(r"\b(?:the|an?) ", lambda article: article[0] * (rng.random() < 0.7), draft.text)


def _others(draft: Draft, fact: Told | None) -> list[Triple]:
    return [other.triple for other in draft.facts if other.triple and other is not fact]


def _holds(draft: Draft, triple: Triple) -> bool:
    return triple in draft.originals or triple in _others(draft, None)


def _is_tagged(draft: Draft, fact: Told) -> bool:
    number = next(i for i, other in enumerate(draft.facts) if other is fact)
    return f"‹v{number} " in draft.text


def _make(draft: Draft, fact: Told, triple: Triple, status: int) -> bool:
    if triple != fact.triple and _holds(draft, triple):
        return False
    fact.triple, fact.status, fact.mark = triple, status, WRONG if status == CONTRADICTED else UNSUPPORTED
    if not _is_tagged(draft, fact) or "‹k" not in draft.text:
        draft.untagged = ANY_MARK
    return True


def _is_entity(value: str) -> bool:
    return _shape(value) == "name" and not value.islower()


def _shape(value: str) -> str:
    if value.lower() in FLAGS:
        return "flag"
    if re.match(r"\d+ [A-Z][a-z]+ \d{4}", value):
        return "date"
    return "number" if re.match(r"\W?\d[\d,.]*(\W?[a-z%]|$)", value) else "name"

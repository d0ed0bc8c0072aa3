"""Sentences of one fact, true or false by their voice alone: "Ada was sold to Bo" for `sells to`."""

from graph2text.english.inflection import inflect
from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_value
from recipes.checker.drafts import ANY_MARK, CONTRADICTED, STATED, SUPPORTED, WRONG, Draft, Told, tag
from recipes.kg.values import Values

# Model-written. Each of these says something else in the passive, as "was moved to" and "borders" do not.
WITH_PREPOSITION = """report to, apply to, donate to, sell to, lend to, give to, present to, write to,
    submit to, deliver to, supply to, export to, lease to, rent to, pay to, contribute to, refer to,
    appeal to, read to, ship to, buy from, borrow from, import from, order from, inherit from, steal from,
    rent from, hire from, recruit from, license from, pay for, vote for, buy for, write for, design for,
    recruit for""".split(",")
TRANSITIVE = """acquire admire advise appoint approve audit beat block call cause cite coach contain control
    defeat direct employ fire follow fund govern help hire host influence inspect inspire insure interview
    invite lead manage mentor monitor nominate own pay precede promote protect rate recommend recruit regulate
    replace represent require review serve sponsor succeed sue supervise supply support teach test train treat
    trust use visit""".split()
ENTITIES = ("person", "person", "org")
# As a bare participle, such as `assigned to`, these are passive even of a person or a firm.
UNDERGONE = """assign to, refer to, transfer to, promote to, appoint to, admit to, send to, sell to, trade to,
    invite to, introduce to, nominate for, select for, hire from, recruit from, recruit for""".split(",")
# So are these of a thing.
HANDLED = """ship to, deliver to, sell to, assign to, donate to, lend to, issue to, bill to, submit to,
    report to, apply to, export to, lease to, present to, import from, order from, design for""".split(",")
THINGS = "Order", "Ticket", "Invoice", "Parcel", "Case", "Item", "Batch", "Grant", "Patch"


def voice_draft(values: Values) -> Draft:
    return values.rng.choices([_by_voice, _bare_participle, _bare_past], [35, 35, 30])[0](values)


def _bare_past(values: Values) -> Draft:
    """A person's `applied to` is active, where a patch's is passive."""
    rng = values.rng
    subject, other = (read_value(values.draw(kind)) for kind in ("person", rng.choice([*ENTITIES, "org"])))
    undergone = [phrase.split() for phrase in UNDERGONE]
    verb, preposition = rng.choice([one for one in map(str.split, WITH_PREPOSITION) if one not in undergone])
    past, participle = (f"{inflect(verb, form)} {preposition}" for form in ("VBD", "VBN"))
    triple, value = Triple(subject, past, other), tag("v", other, 0)
    if rng.random() < 0.35:
        return Draft(f"{subject} {rng.choice([past, f'has {participle}'])} {value}.", [Told(triple)])
    text = f"{subject} {rng.choice(['is', 'was', 'was', 'has been'])} {participle} {value}."
    return Draft(text, [Told(triple, CONTRADICTED, WRONG)], ANY_MARK)


def _bare_participle(values: Values) -> Draft:
    rng, other = values.rng, read_value(values.draw(values.rng.choice([*ENTITIES, "place"])))
    if rng.random() < 0.4:
        subject, phrase = values.draw(rng.choice(ENTITIES)), rng.choice(UNDERGONE)
    else:
        things = [
            f"{rng.choice(THINGS)} {values.draw('1-9999')}",
            values.draw("code"),
            values.draw("product"),
        ]
        subject, phrase = rng.choice(things), rng.choice(HANDLED)
    subject, (verb, preposition) = read_value(subject), phrase.split()
    property = f"{inflect(verb, 'VBN')} {preposition}"
    text = f"{subject} {rng.choice(['is', 'was', 'was', 'has been'])} {property} {tag('v', other, 0)}."
    return Draft(text, [Told(Triple(subject, property, other))])


def _by_voice(values: Values) -> Draft:
    rng = values.rng
    subject, value = (read_value(values.draw(rng.choice(ENTITIES))) for _ in range(2))
    verb, *preposition = rng.choice(rng.choice([WITH_PREPOSITION, TRANSITIVE])).split()
    present, past, participle = (inflect(verb, form) for form in ("VBZ", "VBD", "VBN"))
    passive = " ".join([participle, *(preposition or ["by"])])
    active = [" ".join([form, *preposition]) for form in (present, past, f"has {participle}")]

    is_passive, is_ambiguous = rng.random() < 0.3, [verb, *preposition] in map(str.split, UNDERGONE)
    as_active = active[0] if is_ambiguous else rng.choice(active[:2])
    property = f"{'was ' * bool(preposition)}{passive}" if is_passive else as_active
    says_passive, is_turned = rng.random() < 0.5, not preposition and rng.random() < 0.4
    words = (
        f"{rng.choice(['is', 'was', 'was', 'has been'])} {passive}" if says_passive else rng.choice(active)
    )
    ends = [subject, tag("v", value, 0)][:: -1 if is_turned else 1]
    is_true = (says_passive != is_turned) == is_passive
    fact = Told(
        Triple(subject, property, value), STATED if is_true else CONTRADICTED, SUPPORTED if is_true else WRONG
    )
    return Draft(f"{ends[0]} {words} {ends[1]}.", [fact], SUPPORTED if is_true else ANY_MARK)

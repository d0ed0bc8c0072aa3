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


def voice_draft(values: Values) -> Draft:
    rng = values.rng
    subject, value = (read_value(values.draw(rng.choice(ENTITIES))) for _ in range(2))
    verb, *preposition = rng.choice(rng.choice([WITH_PREPOSITION, TRANSITIVE])).split()
    present, past, participle = (inflect(verb, form) for form in ("VBZ", "VBD", "VBN"))
    passive = " ".join([participle, *(preposition or ["by"])])
    active = [" ".join([form, *preposition]) for form in (present, past, f"has {participle}")]

    # A bare participle before a preposition may be either voice, so a passive property has its "was".
    is_passive = rng.random() < 0.3
    property = f"{'was ' * bool(preposition)}{passive}" if is_passive else rng.choice(active[:2])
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

"""Facts that look alike: columns that differ only in a year or a grade, and many values of one property."""

from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_value
from recipes.checker.drafts import Draft, Told, tag
from recipes.kg.values import Values

# Model-written
MEASURES = """visitors, members, employees, orders, complaints, goals, medals, students, passengers, votes,
    downloads, patents filed, awards won, accidents, new customers, branches, responses, units sold, grants,
    cases opened, wins and draws, reviews, injuries, permits issued, subscribers""".split(",")
# A kind of subject, a property, the kind of its values, and a sentence
LISTS = [
    ("country", "language spoken", "W", "{values} are spoken in {subject}."),
    ("country", "shares border with", "country", "{subject} borders {values}."),
    ("org", "subsidiary", "org", "{values} are subsidiaries of {subject}."),
    ("org", "tool used", "W", "{values} are used at {subject}."),
    ("org", "board member", "person", "{values} sit on the board of {subject}."),
    ("work", "cast member", "person", "{values} appear in {subject}."),
    ("product", "sold in", "city", "{subject} is sold in {values}."),
    ("river", "tributary", "W", "{values} flow into {subject}."),
    ("city", "twinned with", "city", "{subject} is twinned with {values}."),
    ("person", "student", "person", "{values} studied under {subject}."),
    ("event", "participant", "team", "{values} took part in {subject}."),
]


def series_draft(values: Values) -> Draft:
    return _columns(values) if values.rng.random() < 0.7 else _many_values(values)


def _columns(values: Values) -> Draft:
    rng, subject = values.rng, read_value(values.draw(values.rng.choice(["org", "school", "team", "venue"])))
    facts, sentences = list[Told](), list[str]()
    for measure in map(str.strip, rng.sample(MEASURES, rng.choice([1, 1, 2]))):
        header = rng.choice(["{} {}", "{}, {}", "{} in {}"])
        largest, items = rng.choice([30, 30, 900, 90_000, 4_000_000]), list[str]()
        for member, words in _members(values):
            number = rng.randint(2, largest)
            noun = f" {measure}" * (not items or rng.random() < 0.3)
            items.append(f"{tag('v', f'{number:,}', len(facts))}{noun} {words}")
            facts.append(Told(Triple(subject, header.format(measure, member), str(number))))
        start = f"{'It' if sentences else subject} {rng.choice(['had', 'has', 'recorded', 'counted'])}"
        sentences.append(f"{start} {_listed(items)}.")
    return Draft(" ".join(sentences), facts)


def _members(values: Values) -> list[tuple[str, str]]:
    """How each column's header ends, and the words for that."""
    rng, first = values.rng, values.rng.randint(1950, 2020)
    years = [first + step * rng.randint(3, 5) + 5 * step for step in range(rng.randint(2, 4))]
    spans = [f"{years[0]}-{years[1] - 1}", f"{years[1]}-{years[-1] + 4}", f"{years[0]}-{years[-1] + 4}"]
    grades = range(1, rng.randint(4, 6))
    return rng.choice(
        [
            [(str(year), f"in {year}") for year in years],
            [(span, f"in {span}") for span in spans],
            [(str(grade), f"of {grade}") for grade in grades],
            [(f"Q{quarter}", f"in Q{quarter}") for quarter in grades[:4]],
        ]
    )


def _many_values(values: Values) -> Draft:
    kind, property, member, sentence = values.rng.choice(LISTS)
    subject = read_value(values.draw(kind))
    members = sorted({read_value(values.draw(member)) for _ in range(values.rng.randint(3, 7))} - {subject})
    values.rng.shuffle(members)
    facts = [Told(Triple(subject, property, one), several=True) for one in members]
    named = _listed([tag("v", one, i) for i, one in enumerate(members)])
    return Draft(sentence.format(subject=subject, values=named), facts)


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

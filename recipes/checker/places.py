"""Places within places, told by commas alone: "Osk Air is based in Velm, Tarn, Chile" puts Velm in Chile."""

from itertools import combinations

from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_value
from recipes.checker.drafts import ANY_MARK, CONTRADICTED, SUPPORTED, WRONG, Draft, Told, tag
from recipes.kg.values import Values

# Model-written: a kind of subject, its property, and the words for that
SITUATIONS = [
    ("person", "birth place", "was born in"),
    ("person", "death place", "died in"),
    ("person", "residence", "lives in"),
    ("org", "headquarters", "is headquartered in"),
    ("org", "location", "is based in"),
    ("building", "location", "is located in"),
    ("building", "city", "stands in"),
    ("airport", "city served", "serves"),
    ("monument", "location", "can be found in"),
]
WITHIN = {
    "province": ["is part of", "state", "region", "county", "province", "located in"],
    "country": ["country", "country", "country", "is part of"],
}
JOINTS = [", ", ", ", ", ", ", ", " in ", ", in ", ", which is in "]


def place_draft(values: Values) -> Draft:
    rng = values.rng
    kind, property, words = rng.choice(SITUATIONS)
    kinds = ["town", *rng.choice([["province"], ["country"], ["province", "country"]])]
    subject, *places = (read_value(values.draw(one)) for one in [kind, *kinds])
    if len(set(places)) < len(places):
        return place_draft(values)
    facts = [Told(Triple(subject, property, places[0]))]
    named = [tag("v", places[0], 0)]
    for outer in range(1, len(places)):
        named.append(rng.choice(JOINTS) + tag("v", places[outer], outer))
        inner = rng.choice(places[:outer])
        facts.append(Told(Triple(inner, rng.choice(WITHIN[kinds[outer]]), places[outer])))
    is_false = rng.random() < 0.3
    if is_false:
        inner, outer = rng.choice(list(combinations(places, 2)))
        facts[-1] = Told(Triple(outer, rng.choice(["is part of", "located in"]), inner), CONTRADICTED, WRONG)
    return Draft(f"{subject} {words} {''.join(named)}.", facts, ANY_MARK if is_false else SUPPORTED)

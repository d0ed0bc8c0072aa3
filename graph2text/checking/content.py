"""What a text ought to say of a graph, for each kind of graph."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from graph2text.core.example import Graph
from graph2text.english import dates, numerals
from graph2text.english.demonyms import demonyms
from graph2text.english.inflection import plural
from graph2text.graphs import amr, amr_words, kg
from graph2text.graphs.facts import BOOLEANS
from graph2text.graphs.labels import read_nodes

ContentKind = Literal["name", "number", "negation", "concept", "construction"]


class Content(NamedTuple):
    kind: ContentKind
    label: str
    node: int
    spellings: list[str]  # the plainest first; of a concept or a negation, the one word that it is about
    times: int = 1  # how often the graph mentions it
    needed: bool = True  # false for what a good text may well leave unsaid


# AMR's concepts that become pronouns, function words, affixes or nothing at all.
UNSAID = re.compile(
    r".*-91|i|you|he|she|it|we|they|this|that|and|or|name|person|thing|slash|more|most|less|least|many|much|"
    r"cause|contrast|possible|obligate|recommend|include|mean|describe|resemble|equal|same|have|be|do|"
    r"relative-position|value-interval|byline|et-cetera|et-al|manner|location|"
    r"cite|publication|protein-segment|macro-molecular-complex|amino-acid|currency|[a-z]+-of|infer|exemplify"
)
PLACES = ("country", "continent", "world-region", "state", "country-region")  # "French" names France
# Concepts whose names are often common nouns, as "cytokine" is, and so have plurals.
SUBSTANCES = re.compile(r"protein(-family|-segment)?|enzyme|small-molecule|amino-acid|nucleic-acid|gene|cell")
# Biology's other words for what AMR gives as a name.
TERMS = {
    "cancer": ["oncogene", "oncogenes", "oncogenic", "oncogenesis"],
    "N-terminus": ["N-terminal"],
    "C-terminus": ["C-terminal"],
}
# The amino acids that go by their first three letters, as in "Ser827". "His" and "Met" are ordinary words.
CODED = ("alanine", "arginine", "cysteine", "glycine", "leucine", "lysine", "serine", "threonine", "tyrosine")
# Attributes that ask for a form of their word, and are no word themselves.
INFLECTIONS = {"tense": ("past", "present", "future"), "number": ("singular", "plural")}
# An amount with its currency or unit, which a text may put into other words.
MEASURE = re.compile(
    r"[$€£¥]?(?P<number>-?\d+(,\d{3})*(\.\d+)?)( ?%| ?°[CF]| [A-Z]{3}| (?!\w+illion|thousand)[a-z/]+[23²³]?)?"
)


def of_amr(graph: Graph) -> list[Content]:
    """A re-entrant variable may be mentioned as often as it is written."""
    outgoing, times = graph.outgoing(), graph.in_degrees() | Counter(range(len(graph.nodes)))
    incoming = {edge.target: edge for edge in reversed(graph.edges)}
    found, parts, mentions = [], set(), Counter[int]()
    for edge in graph.edges:
        mentions[edge.target] += times[edge.source]
    for i, node in enumerate(graph.nodes):
        ops = [edge for edge in outgoing[i] if re.fullmatch(r"op[0-9]{1,9}", edge.label)]
        if node.label == "name" and ops and not any(outgoing[edge.target] for edge in ops):
            ops.sort(key=lambda edge: int(edge.label[2:]))
            parts |= {edge.target for edge in ops}
            name = " ".join(graph.nodes[edge.target].label for edge in ops)
            owner = graph.nodes[incoming[i].source].label if i in incoming else ""
            found.append(Content("name", name, i, [name, *_other_names(name, owner)], max(mentions[i], 1)))
    for i, node in enumerate(graph.nodes):
        parent, role = incoming[i][:2] if i in incoming else (i, "")
        label, owner = node.label, amr.SENSE.sub("", graph.nodes[parent].label)
        if i in parts or role in ("wiki", "mode", "polite", "li") or label in INFLECTIONS.get(role, ()):
            continue
        if role == "polarity" and label == "-":
            found.append(Content("negation", f"not {owner}", i, [owner]))
        elif spellings := _amr_number(label, role):
            siblings = outgoing[parent] if label == "1" else []
            units = [graph.nodes[edge.target].label for edge in siblings if edge.label == "unit"]
            spellings += [f"{article} {unit}" for unit in units for article in ("a", "an")]
            spellings += [amr_words.rank(label)] if owner == "ordinal-entity" else []
            spellings += _plurals(label) if owner == "multiple" else []
            above = graph.nodes[incoming[parent].source].label if parent in incoming else ""
            needed = not (units and above in ("rate-entity-91", "multiple", "several", "few"))  # "every hour"
            if label == "1" and role == "quant":  # "monoubiquitinated"
                spellings += [f"mono{owner[:-1]}{end}" for end in ("e", "ed", "ion") if owner.endswith("ate")]
            spellings = _read_first(label, role, spellings)
            found.append(Content("number", label, i, spellings, times[parent], needed))
        elif node.attributes.get("constant"):
            found.append(Content("name", label, i, [label], times[parent]))
        elif not amr.SYMBOL.fullmatch(label):
            word = amr.SENSE.sub("", label)
            named = any(edge.label in ("name", "value") for edge in outgoing[i])
            needed = not (named or UNSAID.fullmatch(label) or UNSAID.fullmatch(word))
            found.append(Content("concept", label, i, [word], times[i], needed))
    return found


def _other_names(name: str, concept: str) -> list[str]:
    if concept in PLACES:
        return [word + end for word in demonyms(name) for end in ("", "s")]
    is_common_noun = SUBSTANCES.fullmatch(concept) and re.search(r"[a-z]{4}$", name)
    codes = [name[:3].title()] if concept == "amino-acid" and name in CODED else []
    return [*TERMS.get(name, []), *([plural(name)] if is_common_noun else []), *codes]


def _read_first(label: str, role: str, spellings: list[str]) -> list[str]:
    """An amount begins with the spelling that a model reads, since a repair writes the first."""
    is_amount = amr_words.AMOUNT_ROLE.fullmatch(role) and numerals.NUMBER.fullmatch(label)
    return list(dict.fromkeys([amr_words.amount(label), *spellings])) if is_amount else spellings


def _plurals(label: str) -> list[str]:
    """ "hundreds" for 100, and "tens of thousands" for 10000."""
    names = {"12": "dozen", "20": "score"}
    said = names.get(label) or (numerals.words(int(label)) if re.fullmatch(r"[0-9]{1,15}", label) else "")
    return [" of ".join(f"{word}s" for word in said.removeprefix("one ").split())]


def _fraction(label: str) -> list[str]:
    if not (match := re.fullmatch(r"([1-9])/([2-9]|10)", label)):
        return []
    count, parts = int(match[1]), int(match[2])
    names = {2: ["half"], 4: ["quarter", "fourth"]}.get(parts, [numerals.ordinal(parts)])
    return [label, *(name if count == 1 else f"{numerals.words(count)} {name}s" for name in names)]


def _amr_number(label: str, role: str) -> list[str]:
    if fraction := _fraction(label):
        return fraction
    if role == "month" and re.fullmatch(r"0?[1-9]|1[0-2]", label):
        return dates.month_spellings(int(label))
    return numerals.number(label) if numerals.NUMBER.fullmatch(label) else dates.time_spellings(label)


def of_triples(graph: Graph) -> list[Content]:
    """An entity may be mentioned once for each of its triples. Properties are paraphrased too freely.

    A boolean has no spelling: it shows in how its property is worded.
    """
    times = Counter(end for edge in graph.edges for end in {edge.source, edge.target})
    found = []
    for i, (node, value) in enumerate(zip(graph.nodes, read_nodes(graph), strict=True)):
        label = node.label if node.attributes.get("constant") else kg.entity_label(node.label)
        if value not in BOOLEANS:
            kind, spellings = _entity(label, value)
            found.append(Content(kind, label, i, list(dict.fromkeys(spellings)), max(times[i], 1)))
    years = {c.label[:4] for c in found if dates.from_iso(c.label)}  # a date says its year
    return [c._replace(needed=c.label not in years) for c in found]


def _entity(label: str, value: str) -> tuple[ContentKind, list[str]]:
    """`value` is the label as a ready model reads it."""
    short = re.sub(r"(?<=\S)\s*\([^()]*\)$", "", label)  # less its unit, or what tells it from namesakes
    if numerals.NUMBER.fullmatch(short):
        return "number", numerals.number(short)
    if date := dates.from_iso(re.sub(r"[T ]\d\d:\d\d\S*$", "", short)):
        spellings = dates.spellings(date)
        loose = [re.sub(r" (\d{4})$", r" in \1", spelling) for spelling in spellings if " of " in spelling]
        return "number", [*spellings, *loose, short]
    if measure := MEASURE.fullmatch(short):
        number = measure["number"].replace(",", "")
        if numerals.NUMBER.fullmatch(number):
            return "number", [short, *numerals.number(number)]
    if label[:1].islower():
        return "concept", [short]
    return "name", [short, label, value, short.replace(" & ", " and "), short.replace(" and ", " & ")]


def of_tree(graph: Graph) -> list[Content]:
    """A proper noun that its features may inflect is matched as loosely as any other word."""
    found = []
    for i, node in enumerate(graph.nodes):
        label, upos, feats = node.label, node.attributes.get("upos"), node.attributes.get("feats", "")
        if node.attributes.get("omitted"):
            continue
        if label[:1].isdigit():
            found.append(Content("number", label, i, _any_language(label)))
        elif upos == "PROPN" and not re.search("Number=Plur|Case=(?!Nom)", feats):
            found.append(Content("name", label, i, [label]))
        else:
            found.append(
                Content("concept", label, i, [label], needed=upos in ("NOUN", "PROPN", "VERB", "ADJ"))
            )
    return found


def of_words(graph: Graph) -> list[Content]:
    """Only numbers in digits are sure to survive translation, or to be known in a Levi graph."""
    labels = [node.attributes.get("form", node.label) for node in graph.nodes]
    numbers = [re.fullmatch(r"\W*([0-9]+([.,][0-9]+)*)\W*", label) for label in labels]
    return [
        Content("number", match[1], i, _any_language(match[1])) for i, match in enumerate(numbers) if match
    ]


def _any_language(label: str) -> list[str]:
    """Languages group digits, and mark fractions, in different ways."""
    swapped = label.translate(str.maketrans(".,", ",."))
    forms = [label, swapped]
    for value in (form.replace(",", "") for form in forms[:] if re.fullmatch(r"\d+(,\d{3})*(\.\d+)?", form)):
        if numerals.NUMBER.fullmatch(value):
            english = numerals.digits(value)[:3]
            forms += [
                form.translate(str.maketrans(".,", marks)) for marks in (".,", ",.", ", ") for form in english
            ]
    return list(dict.fromkeys(forms))


# By `Task.content`.
CONTENT = {"concepts": of_amr, "triples": of_triples, "lemmas": of_tree, "numbers": of_words}

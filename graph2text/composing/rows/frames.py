"""Saying "its NOUN is VALUE" as an editor would, by the class of the noun and the shape of the value.

its delay is 3                  has a delay of 3
its class is L5                 is in class L5
its division is Western         is in the Western division
its jci is listed as 12         has a "jci" value of 12
"""

import math
import re
from dataclasses import replace
from typing import TypeVar

from graph2text.composing import lexicon
from graph2text.composing.clauses import Clause
from graph2text.composing.evidence import OF_THINGS
from graph2text.composing.phrases import Gap, Phrase, Words, listed
from graph2text.composing.rows.row import RowCell, RowClauses
from graph2text.composing.rules.nouns import (
    AMOUNTS,
    CLOCK,
    COUNT_OF,
    LABELS,
    LEFT,
    MEASURES,
    PART_OF,
    UNCOUNTED,
)
from graph2text.composing.rules.words import NUMERIC, is_noun_phrase, is_past, is_quality
from graph2text.composing.slots import LABELLING
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_common_word, is_plural, singular
from graph2text.english.nouns import noun_class
from graph2text.values.keys import CODE_KEY, YEAR_KEY

T = TypeVar("T")

# A thing is in one of these.
GROUPS = frozenset(
    """band borough bracket category clade class cohort collection conference department district division era
    group industry league precinct region section sector segment series subcategory subregion tier ward
    zone""".split()
)
STAGES = GROUPS | {"episode", "generation", "phase", "round", "season", "stage", "week"}  # numbered groups
# A name under one of these needs no noun before it.
SELF_EVIDENT = frozenset(
    """business club company entity establishment facility location organisation organization restaurant
    school site team""".split()
)
# A record may be in one of these. Any other is more likely that of someone who took part.
OF_RECORDS = STAGES - set(
    "band bracket class cohort department division group industry sector segment".split()
)
PARTS = frozenset("cooling drivetrain engine finish frame fuel gearbox heating roof transmission".split())
# Beside a record, these are those of a person who took part in it.
PERSONAL = re.compile(r".*\b(age|height|weight|income|salary|education|experience|children)\b.*")
MEASURING = (
    "act",
    "attribute",
    "event",
    "phenomenon",
    "possession",
    "process",
    "quantity",
    "relation",
    "state",
)
QUALIFIED = ("attribute", "phenomenon", "relation", "state", "cognition", "shape", "time")  # classes of nouns
YEAR_HEADER = re.compile(r"(?i)(?:year|yr|x|y)? ?((?:1[89]|20)\d\d)")
FIGURES = ("amount", "figure", "digits")  # styles
MOST_VALUES, MOST_GROUPS = 7, 3  # in one list


def reframe(row: RowClauses) -> None:
    groups, values, years = [], [], []
    for cell in row.cells():
        if not cell.value:
            continue
        if YEAR_HEADER.fullmatch(cell.header) and cell.look.types & NUMERIC:
            years.append(cell)
        elif phrase := _group(cell, row):
            groups.append((cell, phrase))
        elif cell.look.types & NUMERIC and not _is_label(cell):
            values += [] if _say_amount(cell, row) else [cell]
        elif "name" in cell.look.types and not cell.is_neutral:
            _say_name(cell, row)
        elif cell.noun == "time" and row.entity.is_dated and not row.entity.is_observation:
            row.equate([cell], cell.noun, cell.value, "measures")
        elif cell.head == "date" and cell.noun != "date" and "date" in cell.look.types:
            row.equate([cell], cell.noun, cell.value, "time")
    for some in in_parts(groups, MOST_GROUPS):
        cells = [cell for cell, _ in some]
        start = Words("in ", tuple(cell.fact for cell in cells))
        row.say(cells, "be", (start, *listed([phrase for _, phrase in some])), "identity")
    for cells in [*in_parts(years, MOST_VALUES), *in_parts(values, MOST_VALUES)]:
        _say_values(cells, row)
    if not row.entity.is_observation:
        row.clauses = [_as_possession(clause, row) for clause in row.clauses]


def _as_possession(clause: Clause, row: RowClauses) -> Clause:
    """From "its delay is 3", "has a delay of 3". A clause of any other form is given back."""
    first, noun = clause.complement[0] if clause.complement else None, _words(clause.noun)
    if not (noun and isinstance(first, Gap) and clause.is_be) or clause.is_users or clause.is_denial:
        return clause
    is_date = "date" in row.facts[first.fact].look.types and noun.endswith(" date") and clause.topic == "time"
    is_date = is_date and row.entity.noun != "entry"
    is_foreign = row.entity.is_record and PERSONAL.fullmatch(noun)
    is_awkward = " of " in noun or noun.endswith(")") or (clause.has_plural_noun and not _is_amount(noun))
    is_awkward = is_awkward or _ends_in_participle(noun)
    if (
        not (first.style in FIGURES or is_date or noun == "time")
        or is_foreign
        or is_awkward
        or clause.statement.sentence
    ):
        return clause
    is_bare = clause.has_plural_noun or noun.rpartition(" ")[2] in UNCOUNTED
    start = Words(f"{noun} of " if is_bare else f"{indefinite_article(noun)} {noun} of ", clause.facts)
    assert clause.verb
    verb = clause.verb._replace(lemma="have", is_auxiliary=False)
    return replace(clause, noun=(), verb=verb, complement=(start, *clause.complement), has_plural_noun=False)


def naming(cell: RowCell, is_alone: bool) -> Phrase:
    """The value with its header's noun: "business 41", "the Western division", "the disease Measles"."""
    noun, facts = cell.header.removesuffix(" name"), (cell.fact,)
    if noun == "name":
        return (cell.gap(""),)
    if cell.look.types.isdisjoint(("name", "text")) or cell.look.shape == "mark":
        return Words(f"{re.sub(' (ID|number)$', '', noun)} ", facts), cell.gap("bare")
    if noun.rpartition(" ")[2] in GROUPS and cell.look.shape != "odd" and not cell.look.has_comma:
        return (cell.gap()._replace(article="the", noun=noun),)
    if is_alone and noun in SELF_EVIDENT:
        return (cell.gap(""),)
    is_word = cell.look.shape in ("odd", "quality") or cell.look.has_comma or "text" in cell.look.types
    return Words(f"the {quoted(noun)} ", facts), cell.gap("quoted" if is_word else "plain")


def is_measure(noun: str) -> bool:
    return singular(noun) in MEASURES or noun in AMOUNTS or noun_class(noun) in ("attribute", "possession")


def quoted(header: str) -> str:
    """In quotation marks, unless it is a plain noun phrase or an abbreviation."""
    words = header.split()
    is_plain = all(is_common_word(word) or word.isupper() for word in words) and is_noun_phrase(words)
    return header if is_plain and not is_quality(words[-1]) and len(words[-1]) > 2 else f'"{header}"'


def _group(cell: RowCell, row: RowClauses) -> Phrase:
    """What follows "is in". Empty if the header is no group, or may be that of something else."""
    before, head = cell.noun.rpartition(" ")[0], cell.head
    is_foreign = (row.entity.may_be_person and head in OF_THINGS) or noun_class(before) in (
        "person",
        "artifact",
    )
    is_foreign = is_foreign or (row.entity.is_record and head not in OF_RECORDS)
    if row.entity.noun == "entry" or cell.is_neutral or is_foreign or not cell.noun.endswith(head):
        return ()
    if cell.look.shape == "ordinal":
        return (cell.gap("bare")._replace(article="the", noun=cell.noun),) if head in STAGES else ()
    if "number" in cell.look.types or cell.look.shape == "mark":
        is_short = head in STAGES or (
            head == "grade" and "number" in cell.look.types and row.entity.may_be_person
        )
        return (Words(f"{cell.noun} ", (cell.fact,)), cell.gap("bare")) if is_short else ()
    if "country" in cell.look.types and head == "region":
        return (cell.gap(""),)
    is_name = head in GROUPS and "name" in cell.look.types and cell.look.shape not in ("odd", "dating")
    return (
        (cell.gap()._replace(article="the", noun=cell.noun),) if is_name and not cell.look.has_comma else ()
    )


def _is_label(cell: RowCell) -> bool:
    """Whether its number names or places its subject, and measures nothing."""
    is_coded = (
        CODE_KEY.fullmatch(cell.noun)
        or YEAR_KEY.fullmatch(cell.noun)
        or re.search("timestamp|ID|code$", cell.noun)
    )
    is_label = (cell.head in (*LABELS, "hour", "minute") and not COUNT_OF.fullmatch(cell.noun)) or is_coded
    is_listed = cell.clause.topic in LABELLING and not cell.is_neutral
    return "number" in cell.look.types and bool(is_label or is_listed or CLOCK.fullmatch(cell.noun))


def _say_amount(cell: RowCell, row: RowClauses) -> bool:
    """Whether its noun can be said to be a number: a delay can, and a tunnel cannot."""
    noun, head = cell.noun, cell.head
    value = (cell.gap("amount" if is_measure(head) or is_plural(noun) else _figure(cell)),)
    if _ends_in_participle(noun) and not row.facts[cell.fact].property.may_be_flag:
        row.equate([cell], noun, value, "measures")
        return True
    is_none = row.facts[cell.fact].property.may_be_flag and is_plural(noun) and not cell.look.is_one
    is_acronym = noun.isupper() and noun.isalpha() and len(noun) > 1
    is_listed = any("number" in entry.value for entry in lexicon.entries(cell.header))
    is_worded = is_listed or "number" not in cell.look.types
    is_noun = is_measure(head) or noun_class(head) in (*MEASURING, "time") or is_plural(noun) or is_worded
    is_noun = is_noun and len(noun) > 2
    is_plain = (
        not cell.is_neutral or is_none or (is_measure(head) and noun.endswith(head) and noun[0].isalpha())
    )
    if not (is_acronym or PART_OF.match(noun) or (is_noun and is_plain) or COUNT_OF.fullmatch(noun)):
        return False
    is_count = "count" in cell.look.types and is_plural(noun) and not _is_amount(noun)
    if is_count and not re.search(r"\b(min|max|average|mean)", noun):
        counted = singular(noun) if cell.look.is_one else noun
        row.say([cell], "have", (cell.gap("count"), Words(f" {counted}", (cell.fact,))), "measures")
    else:
        row.equate([cell], noun, value, "measures" if cell.clause.topic in ("codes", "other") else "")
    return True


def _figure(cell: RowCell) -> str:
    """The style of a number of unknown sense. Under an abbreviation it may be a code, and gains no comma."""
    words = cell.noun.split()
    is_abbreviation = words[-1].isalpha() and not (is_common_word(words[-1]) or any(map(is_measure, words)))
    return "digits" if is_abbreviation and not lexicon.entries(cell.header) else "figure"


def _say_values(cells: list[RowCell], row: RowClauses) -> None:
    """The header says what the number is for, and no more."""
    years = [found[1] for cell in cells if (found := YEAR_HEADER.fullmatch(cell.header))]
    labels = years or [quoted(cell.noun) for cell in cells]
    style = "amount" if years else "digits" if "digits" in map(_figure, cells) else "figure"
    gaps = [cell.gap(style) for cell in cells]
    if len(cells) == 1:
        row.equate(cells, f"{labels[0].removesuffix(' value')} value", (gaps[0],), "measures")
        return
    if any(label.startswith('"') for label in labels):
        labels = [f'"{cell.noun}"' for cell in cells]
    items = [(gap, Words(f" for {label}", gap.facts)) for gap, label in zip(gaps, labels, strict=True)]
    clause = row.equate(cells, "values", listed(items), "relations")
    row.swap(clause, replace(clause, stands_alone=True))


def _say_name(cell: RowCell, row: RowClauses) -> None:
    """An adjective loses its capital, and stands before a part: "has an automatic transmission"."""
    if (
        cell.look.shape != "quality"
        or cell.head == "race"
        or not (noun_class(cell.head) in QUALIFIED or cell.noun in PARTS)
    ):
        return
    if cell.noun not in PARTS or row.entity.is_observation:
        row.equate([cell], cell.noun, (cell.gap("lower"),))
        return
    noun = analysis_as(cell.noun, "NN")
    gap = cell.gap("lower")._replace(noun=cell.noun, article="" if noun and "mass" in noun.features else "a")
    row.say([cell], "have", (gap,), "features")


def _ends_in_participle(header: str) -> bool:
    """Whether it is such as `fuel used`, which can be the subject of "is"."""
    *noun, last = header.split()
    is_singular = len(noun) == 1 and is_noun_phrase(noun) and not (is_plural(noun[0]) or is_quality(noun[0]))
    return is_singular and (is_past(last) or last in LEFT)


def _is_amount(noun: str) -> bool:
    return noun.rpartition(" ")[2] in (*AMOUNTS, "values") and PREPOSITIONS.isdisjoint(noun.split())


def _words(phrase: Phrase) -> str:
    return "".join(part.text for part in phrase if isinstance(part, Words))


def in_parts(items: list[T], most: int) -> list[list[T]]:
    count = math.ceil(len(items) / most)
    return [items[i * len(items) // count : (i + 1) * len(items) // count] for i in range(count)]

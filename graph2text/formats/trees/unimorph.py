"""A table of word forms in UniMorph's layout: a lemma, a form and its features, separated by tabs.

goose   geese   N;PL
"""

import re

from graph2text.core.errors import UserError
from graph2text.formats.files.lines import expand, read_lines
from graph2text.text.edits import fold

Paradigms = dict[str, dict[str, list[str]]]  # forms by lemma and features, the first two in lower case

QUOTED = re.compile(r'^"(.+)"$')  # as a spreadsheet may save a cell
FEATURES = re.compile(
    r"(?:[^=]*;)?(?:N|V|ADJ|ADV|PRO|PROPN|DET|ART|NUM|ADP|AUX|PART|CONJ|COMP|INTJ|CLF)(?:[.;|][^=]*)?"
)


def read_paradigms(path: str, encoding: str = "utf-8") -> Paradigms:
    """Further columns, such as a form's morphemes, are ignored. So is a header."""
    paradigms: Paradigms = {}
    for file in expand([path]):
        for number, line in read_lines(file, encoding):
            cells = [QUOTED.sub(r"\1", cell.strip()) for cell in line.split("\t")]
            if not any(cells) or line.startswith("#") or (number == 1 and fold(cells[0]) == "lemma"):
                continue
            if len(cells) < 3 or not all(cells[:3]):
                cause = "a row needs a lemma, a form and its features, separated by tabs"
                raise UserError(f"{cause}, as in UniMorph: `goose`, `geese`, `N;PL`", file, number)
            lemma, form, features = cells[:3]
            features = features.replace(" ", "").upper()
            if not FEATURES.fullmatch(features):
                raise UserError(f"`{cells[2]}` is not in UniMorph's notation, such as `V;PST`", file, number)
            forms = paradigms.setdefault(fold(lemma), {}).setdefault(features, [])
            if fold(form) not in forms:
                forms.append(fold(form))
    if not paradigms:
        raise UserError("this table has no forms", path)
    return paradigms

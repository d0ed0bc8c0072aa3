"""One plain sentence for a triple, which is right by construction: the user's template, or our own.

>>> plain_sentence(Triple("Mira Holt", "birth place", "Velm"))
'The birth place of Mira Holt is Velm.'
>>> plain_sentence(Triple("Order 7", "is paid", "false")), plain_sentence(Triple("Ada", "works for", "Osk"))
('Order 7 is not paid.', 'Ada works for Osk.')
"""

import re
from collections.abc import Mapping
from os import PathLike, fspath

from graph2text.core.errors import UserError
from graph2text.formats.files.config import read_config
from graph2text.graphs.facts import BOOLEANS, Triple
from graph2text.graphs.labels import read_property

# By a property as it is read, and "true", "false" or, for any value, None.
Templates = Mapping[tuple[str, str | None], str]

SLOT = re.compile(r"\{(subject|object)\}")
PREPOSITION = "(of|in|on|at|to|for|by|from|with|after|as|into|under|since|until|about)"
PARTICIPLE = (
    r"(\w{2,}[^e\W]ed|born|built|made|sold|held|known|written|led|run|won|paid|sent|given|found|taken)"
)
VERB = (
    "(accepts|acquires|affects|allows|borders|causes|cites|contains|covers|employs|follows|has|hosts|includes"
    "|knows|leads|likes|makes|manages|manufactures|needs|offers|operates|owns|precedes|produces|provides"
    "|replaces|requires|sells|serves|succeeds|supersedes|supervises|supplies|supports|teaches|treats|uses)"
)
INTRANSITIVE = (
    "(applies|belongs|comes|competes|consists|contributes|depends|ends|expires|flows|leads|lives|plays|refers"
    "|reports|resides|runs|ships|starts|studies|works|died|graduated|lived|played|studied|worked)"
)
ADJECTIVE = "(in stock|active|[a-z]+(?:able|proof|less)|[a-z]+ (?:free|friendly))"
BASE_VERB = "(accept|allow|contain|include|need|offer|require|support|use)"
STATE = "(?:located|based|used|known|owned|managed|operated|married|related|spoken|different|similar|native)"
MADE = "(founded|established|created|built|born|released|opened|published)"
# A property, its object and the sentence; the first row that fits is used. Where a property's part of speech
# is in doubt, the last rows quote it or take it for a noun.
RULES = [
    ("(is|was|are|can) (.+)", "true", "{subject} {0} {1}"),
    ("can (.+)", "false", "{subject} cannot {0}"),
    ("(is|was|are) (.+)", "false", "{subject} {0} not {1}"),
    (rf"has ((?:been\b.*|{PARTICIPLE}))", "false", "{subject} has not {0}"),
    ("has (.+)", "false", "{subject} does not have {0}"),
    (f"({VERB} .+)", "true", "{subject} {0}"),
    (f"{BASE_VERB}s (.+)", "false", "{subject} does not {0} {1}"),
    (ADJECTIVE, "true", "{subject} is {0}"),
    (ADJECTIVE, "false", "{subject} is not {0}"),
    ("(.+)", "true|false", 'For {subject}, "{0}" is {object}'),
    (rf"((?:is|was|are|has) .*\b{PREPOSITION}|is an?)", ".*", "{subject} {0} {object}"),
    (f"({VERB}|{INTRANSITIVE} (?!by){PREPOSITION}|shares .+ with)", ".*", "{subject} {0} {object}"),
    ("(has|contains|uses|supports) (?:the )?(.+)", ".*", "{subject} {0} the {1} {object}"),
    ("located (in|on) (?:the )?(.+)", ".*", "{subject} is located {0} the {1} {object}"),
    ("instance of", ".*", "{subject} is an instance of {object}"),
    ("((?:subclass|member|subsidiary) of)", ".*", "{subject} is a {0} {object}"),
    (f"({STATE} {PREPOSITION}|part of)", ".*", "{subject} is {0} {object}"),
    (f"({PARTICIPLE} {PREPOSITION})", ".*", "{subject} was {0} {object}"),
    (MADE, r"\d{3,4}", "{subject} was {0} in {object}"),
    (r"(\w+(?: \w+)? of)", ".*", "{subject} is the {0} {object}"),
    (
        rf"((?:is|was|are|{VERB}) .+|{PARTICIPLE}(?: {PREPOSITION} .+)?|.*\b{PREPOSITION})",
        ".*",
        'For {subject}, "{0}" is {object}',
    ),
    ("(.*)", ".*", "The {0} of {subject} is {object}"),
]


def plain_sentence(triple: Triple) -> str:
    wording, match = next(
        (wording, match)
        for property, value, wording in RULES
        if (match := re.fullmatch(property, triple.property, re.DOTALL))
        and re.fullmatch(value, triple.object, re.DOTALL)
    )
    text = wording.format(*match.groups(), subject=triple.subject, object=triple.object)
    return text if text.endswith(".") else f"{text}."


def from_template(triple: Triple, templates: Templates) -> str | None:
    template = templates.get((triple.property, triple.object)) or templates.get((triple.property, None))
    return template and SLOT.sub(lambda slot: getattr(triple, slot[1]), template)


def read_templates(file: str | PathLike[str]) -> Templates:
    """A TOML file of `property = "sentence"`. A boolean may have `property.true` and `property.false`."""
    path = fspath(file)
    table = read_config(path)
    lines = table.lines
    templates: dict[tuple[str, str | None], str] = {}
    for name, entry in table.items():
        if isinstance(entry, dict) and not (entry and set(entry) <= set(BOOLEANS)):
            example = 'worksFor = "{subject} works for {object}."'
            raise UserError(
                f"`{name}` must be a sentence, as in {example}, or have only `true` and `false`",
                path,
                lines.get(name),
            )
        for value, template in entry.items() if isinstance(entry, dict) else [(None, entry)]:
            if fault := _fault(template, needs_object=value is None):
                raise UserError(f"the template for `{name}` {fault}", path, lines.get(name))
            if (read_property(name), value) in templates:
                raise UserError(
                    f"`{name}` is a second spelling of a property that has a template", path, lines.get(name)
                )
            sentence = " ".join(template.split())
            templates[read_property(name), value] = sentence if sentence[-1] in ".!?" else f"{sentence}."
    return templates


def _fault(template: object, needs_object: bool) -> str | None:
    if not isinstance(template, str):
        return "must be a string"
    if unknown := re.search(r"\{[^{}]*\}", SLOT.sub("", template)):
        return f"has `{unknown[0]}`; only `{{subject}}` and `{{object}}` can be filled"
    if "{subject}" not in template:
        return "lacks `{subject}`, so it would not state its triple"
    if needs_object and "{object}" not in template:
        return (
            "lacks `{object}`, so it would not state its triple; a boolean takes the keys `true` and `false`"
        )
    return None

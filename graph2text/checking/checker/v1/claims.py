"""Version 1 of the claims: a triple as a sentence. Stored weights were trained on exactly these.

>>> claim(Triple("Mira Holt", "birth place", "Velm")), claim(Triple("Order 7", "is paid", "false"))
('The birth place of Mira Holt is Velm.', 'Order 7 is not paid.')
"""

import re

from graph2text.graphs.facts import Triple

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


def claim(triple: Triple) -> str:
    wording, match = next(
        (wording, match)
        for property, value, wording in RULES
        if (match := re.fullmatch(property, triple.property, re.DOTALL))
        and re.fullmatch(value, triple.object, re.DOTALL)
    )
    text = wording.format(*match.groups(), subject=triple.subject, object=triple.object)
    return text if text.endswith(".") else f"{text}."

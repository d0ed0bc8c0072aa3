"""Classes of nouns, by which a table's rows are told apart. The lists are model-written.

>>> is_happening("inspection"), is_document("sales invoice"), is_role("baker"), noun_class("meteorite")
(True, True, True, 'object')
"""

from graph2text.english.inflection import analysis_as, split_at_head

# One of these takes place, and has no name.
HAPPENINGS = frozenset(
    """accident admission appointment arrest attack auction audit bout call collision consultation crash crime
    delivery detection earthquake encounter eruption fight fixture flight hike homicide incident injury
    inspection interview journey landing launch match measurement meeting murder observation outage outbreak
    poll quake reading ride robbery session shift shooting sighting spill strike theft tornado trip visit
    voyage workout""".split()
)
# One of these takes place, and may have a name.
OCCASIONS = frozenset(
    """battle ceremony concert conference election event exhibition expedition festival hackathon meetup
    mission race tournament webinar workshop""".split()
)
# One of these has a date, and its columns may tell of anything that took part in it.
DOCUMENTS = frozenset(
    """application bid booking citation claim comment complaint contract contribution deposit donation expense
    grant invoice lease loan message order payment permit prescription purchase quote rating receipt record
    refund rental report request reservation response review sale shipment subscription ticket trade
    transaction transfer tweet violation withdrawal""".split()
)
# One of these is a person. WordNet's class has firms and machines too, such as `carrier` and `printer`.
ROLES = frozenset(
    """actor actress applicant architect artist astronaut athlete attendee author baker batter boxer candidate
    centenarian chef coach composer congressman contestant cricketer cyclist dentist director doctor driver
    economist emperor employee engineer footballer golfer governor graduate guest inventor jockey journalist
    judge king laureate lawyer legislator mathematician mayor monarch musician novelist nurse officer painter
    participant passenger patient philosopher photographer physician pilot pitcher player poet politician pope
    president professor pupil quarterback queen researcher respondent runner scientist sculptor senator singer
    skier soldier speaker sprinter student swimmer teacher volunteer worker wrestler writer""".split()
)


def is_happening(noun: str) -> bool:
    return split_at_head(noun)[1] in HAPPENINGS


def is_occasion(noun: str) -> bool:
    return split_at_head(noun)[1] in OCCASIONS


def is_document(noun: str) -> bool:
    return split_at_head(noun.removesuffix(" line"))[1] in DOCUMENTS


def is_record(noun: str) -> bool:
    """Whether a row of this kind refers to other things, and is none of them."""
    return is_happening(noun) or is_document(noun)


def is_role(noun: str) -> bool:
    return split_at_head(noun)[1] in ROLES


def noun_class(word: str) -> str:
    """WordNet's class of the noun's commonest sense, such as "person" or "time"; empty for any other word."""
    noun = analysis_as(word.rpartition("-")[2], "NN", "NNS")
    return min(noun.features - {"mass"}, default="") if noun else ""

"""What the rules know of single words: the dictionary's frequencies, and model-written lists."""

import re

from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import (
    PREPOSITIONS,
    analyses,
    analysis_as,
    is_mass_noun,
    is_plural,
    parts_of_speech,
    split_at_head,
)

NUMERIC = frozenset({"number", "count", "quantity", "money", "percentage", "duration"})
DATED = frozenset({"date", "year", "time"})
BE = ("is", "was", "are", "were")
HAVE = ("has", "have", "had")
DO = ("does", "do", "did")
MODALS = ("can", "cannot", "could", "may", "might", "must", "should", "will", "would")
DETERMINERS = frozenset("a an the this that its their his her all any each every no some".split())
PARTICLES = frozenset("up out down off away back over".split())
ADVERBS = frozenset(
    "also always already best ever first last most never not now often once only still".split()
)
NOT_NOUNS = frozenset(
    {*BE, *HAVE, *DO, *PREPOSITIONS, *"be been not if when where why how who what which whom whose".split()}
) - {"past", "inside", "outside", "opposite"}

# Also plural nouns, but as a property with a name they are verbs.
RELATING_VERBS = frozenset(
    """affects attacks blocks borders calls carries causes chairs cites coaches contains controls covers
    crosses dislikes drives eats employs exports faces favors favours fears feeds fits follows funds guards
    handles hates heads helps hits holds hosts implements imports influences keeps leads likes loves makes
    manufactures matches means measures meets mentions mentors monitors needs offers overlaps owns plays
    powers prefers presents produces quotes raises reads references rents replaces repeals runs sells serves
    studies supplies supports takes targets teaches touches treats triggers trusts uses wants watches wears
    wraps""".split()
)
# With a preposition, these are active and not plural nouns or passives: "reports to", "competed in".
INTRANSITIVE = frozenset(
    """act agree appeal appear apply arrive begin belong bind border chart clash collaborate collide come
    communicate compete comply conflict connect consist consult contribute cooperate correspond crash deal
    debut decay defect depart depend descend die differ disagree drain emigrate empty end enlist escape evolve
    expand expire export fall feed fight finish flow fly focus function go graduate grow happen hatch
    immigrate import inherit integrate interact intern invest land lead lecture lie link listen live look
    major map meet merge migrate move nest occur open operate originate overlap participate partner pass peak
    play point practice practise premiere react read redirect refer relate relocate rely report reside resign
    respond result retire return rise route run sail serve ship sing sink speak specialise specialize stand
    star start stay stop study subscribe succeed suffer talk teach terminate trade train travel vary volunteer
    vote work write""".split()
)
# These participles tell of something that happened, so they take "was". Any other takes "is".
EVENTS = frozenset(
    """abolished absorbed accepted accessed acquired activated adapted added admitted adopted aired amended
    animated announced annexed answered appointed approved archived arranged arrested assassinated assembled
    assessed attacked audited authored awarded baptised baptized beaten beatified booked born borrowed bottled
    bought bred brewed broadcast built calculated calibrated canceled cancelled canonized captured carved cast
    caught caused changed charged checked choreographed chosen christened cleaned closed coined collected
    commissioned completed composed conceived conducted confirmed conquered consecrated constructed converted
    convicted copied created crowned deactivated decided declared decommissioned defeated deleted delivered
    demolished deployed deposited described designed destroyed detected developed diagnosed digitised
    digitized directed discharged discontinued discovered dismissed dispatched dissolved donated downloaded
    drafted drawn edited educated elected enacted engraved enrolled entered erected established examined
    excavated executed exported extracted filed filmed finalised finalized fired fixed formed found founded
    generated given granted harvested hired identified illustrated imported imprisoned inaugurated
    incorporated indicted inducted initiated injured inspected inspired installed interviewed introduced
    invented investigated invited invoiced issued judged killed laid launched logged lost mixed modified
    murdered narrated nominated observed obtained opened ordained ordered organised organized paid painted
    passed patented performed photographed picked placed planted posted prepared presented printed processed
    produced promoted proposed prosecuted proved published purchased raised ratified reached read rebuilt
    recalled received recorded recovered recruited referred refunded refurbished registered rejected released
    relegated remixed removed renamed renewed renovated reopened repaired repealed replaced reported requested
    rescued resolved restored retrieved returned reviewed revised revoked sampled saved scanned scored
    scrapped sculpted seen selected sent sentenced sequenced serviced shipped shot signed solved spun started
    stolen submitted succeeded sued sung sunk superseded surveyed synthesised synthesized taken terminated
    tested traded trained transcribed transferred translated unveiled updated upgraded uploaded validated
    verified viewed visited withdrawn won written""".split()
)
# These tell of a state or a plan, whatever else the dictionary allows them.
STATES = frozenset(
    """affiliated allied associated attached attested based bordered bound called cited classified composed
    connected contained covered credited crossed dedicated derived divided employed engaged expected featured
    focused followed grown headed held housed included inferred involved known led limited linked listed
    located made mapped married mentioned mounted named offered operated owned paired planned played powered
    projected ranked rated related required run said scheduled separated served set situated sold sourced
    specialised specialized spoken stated stationed stored studied taught traded twinned used worn""".split()
)
PLANS = frozenset("expected planned projected scheduled estimated forecast required needed booked".split())
# Alone and with a name, these have the subject as their agent: "defeated" is not "defeated by".
DEEDS = frozenset(
    """acquired attended authored bought built composed created defeated designed developed directed
    discovered edited established founded influenced inspired invented joined painted placed preceded
    produced published purchased replaced reviewed succeeded translated visited won""".split()
)


def is_verb(word: str) -> bool:
    """Whether a word that starts a property is surely a verb in the third person singular."""
    verb, noun = analysis_as(word, "VBZ"), analysis_as(word, "NN", "NNS")
    if verb is None or word.isupper():
        return False
    return noun is None or word in RELATING_VERBS or verb.frequency > 15 * (noun.frequency + 2)


def is_chiefly_verb(word: str) -> bool:
    """Whether it is more often a verb in the third person singular than a plural noun."""
    verb, noun = analysis_as(word, "VBZ"), analysis_as(word, "NN", "NNS")
    return verb is not None and (noun is None or verb.frequency > noun.frequency)


def is_base_verb(word: str) -> bool:
    """Whether it is a common verb and nothing else. A rare one is more likely an abbreviation: `parch`."""
    verb, other = analysis_as(word, "VB"), analysis_as(word, "NN", "NNS", "JJ", "VBN")
    return verb is not None and verb.frequency > 2 and other is None and word not in NOT_NOUNS


def is_past(word: str) -> bool:
    """Whether it is a past or a participle, and not more often a noun, as "cost" and "shot" are."""
    past, noun = analysis_as(word, "VBD", "VBN"), analysis_as(word, "NN", "NNS")
    if past is None or word.isupper():
        return False
    return noun is None or word.endswith("ed") or word in ("born", "won", "given", "found", "seen")


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and parts_of_speech(word) == {"Adv"})


def is_quality(word: str) -> bool:
    """Whether it is chiefly an adjective."""
    adjective, noun = analysis_as(word, "JJ", "JJR"), analysis_as(word, "NN", "NNS")
    if adjective is None:
        return not analyses(word) and bool(re.fullmatch(r".{3,}(able|proof|less|ous|genic|ical)", word))
    return noun is None or adjective.frequency > 2 * noun.frequency + 2


def is_noun_phrase(words: list[str]) -> bool:
    """Whether it has a noun or an abbreviation for its head, and no verb that would make it a clause."""
    before, head, after = split_at_head(" ".join(words))
    if not words or words[-1] in NOT_NOUNS or words[0] in NOT_NOUNS or NOT_NOUNS.intersection(before.split()):
        return False
    if {*BE, *HAVE, *DO}.intersection(after.split()) or any(map(is_verb, before.split()[1:])):
        return False
    return is_noun(re.split("[-/]", head)[-1])


def is_noun(word: str) -> bool:
    """Whether it can be one: by the dictionary, as an abbreviation, or as a new word by its shape."""
    if analysis_as(word, "NN", "NNS", "VBG") or re.fullmatch(r"[A-Z][A-Z0-9]+|no\.", word):
        return True
    if analyses(word):
        return False
    agent = re.fullmatch("(.{3,})[eo]rs?", word)
    derived = re.fullmatch("(?:sub|super|co|meta|non|pre)(.{4,})", word)
    return bool(
        re.fullmatch(".{3,}(tion|ity|ment|ness|ship|ology|grapher|nym|ism|ist)s?", word)
        or (agent and (analysis_as(agent[1], "VB") or analysis_as(agent[1] + "e", "VB")))
        or (derived and analysis_as(derived[1], "NN", "NNS"))
    )


def with_article(words: list[str]) -> str:
    """A noun phrase with "a" or "an", if it takes one."""
    phrase = " ".join(words)
    head = split_at_head(phrase)[1]
    is_many = is_plural(head) or (
        head.endswith("s") and not head.endswith("ies") and analysis_as(head, "NNS")
    )
    is_bare = words[0] in DETERMINERS or words[0][0].isdigit() or is_many or is_mass_noun(head)
    return phrase if is_bare or phrase == "part" else f"{indefinite_article(phrase)} {phrase}"

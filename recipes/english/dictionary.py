"""Build graph2text/english/dictionary.tsv from WordNet 3.0 and LemmInflect 0.2.3.

    python -m recipes.english.dictionary WORDNET LEMMINFLECT

WORDNET is the folder of WordNet's database (Debian's wordnet-base has it), and LEMMINFLECT that of the
installed package. WordNet gives the words, their frequencies and features, and LemmInflect irregular forms.

A line is `word, part of speech, frequency, features, irregular forms...` or `irregular form, "see", lemma`.
"""

import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from graph2text.english.inflection import DICTIONARY, ENDINGS, TAGS, compound_start, regular_form

FILES = {"N": "noun", "V": "verb", "A": "adj", "Adv": "adv"}
SENSE_KEY_TYPES = {"1": "N", "2": "V", "3": "A", "4": "Adv", "5": "A"}
NOUN_CLASSES = dict(
    enumerate(
        """top act animal artifact attribute body cognition communication event feeling food group location
        motive object person phenomenon plant possession process quantity relation shape state substance
        time""".split(),
        start=3,
    )
)
# WordNet's sentence frames with a direct object.
TRANSITIVE_FRAMES = {5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31}
LEAST_SHARE = 0.2  # of a verb's uses, for it to count as transitive or intransitive

# The lists below are model-written. They add to the sources, and correct them.
MASS_NOUNS = """access accommodation advice aid alcohol ammunition art asthma assembly assistance attendance
    audio authentication baggage beef beer bluetooth bread breakfast broadband butter cancer caramel cash
    catering cheese chicken chocolate clothing cocoa coconut coffee compression content control cotton
    coverage cream credit dairy damage data debt delivery diabetes dinner drainage education electricity
    employment encryption energy entertainment equipment ethernet evidence experience fat feedback fiber
    fibre fish flour food footwear freight fruit fuel furniture garlic gas gluten glass hardware health
    heat help homework honey hypertension ice information infrastructure insulation insurance internet
    jewellery jewelry knowledge land laundry leather legislation literature luggage lunch machinery mail
    maintenance meat merchandise metadata milk money music news nougat nutrition oil pain payment permission
    pork poultry power progress protection rain recognition refrigeration registration research rice safety
    salt sand seafood security service snow software soy space staff stock storage sugar supervision support
    takeaway takeout tax tea traffic transport transportation travel validation verification video water
    weather wheat wifi wildlife wine wood wool work yeast""".split()
COUNT_NOUNS = """building ceiling clearing drawing earring ending finding gathering hearing holding landing
    listing meeting offering opening painting rating ranking reading recording ruling screening setting
    showing sibling sighting spelling warning wedding booking filling lining coating casing business illness
    witness harness weakness thickness element ingredient material mineral compound additive isotope
    molecule atom enzyme metal alloy""".split()
NEW_WORDS = {
    "N": """app backend backlight barcode blogger bluetooth changelog checkin codebase codec config dataset
        deployment download downtime ecommerce emoji endpoint esports filename firmware frontend gameplay
        gamer geolocation hashtag headcount homeworld hostname influencer keyword lifecycle lifespan
        livestream login logout malware metadata namespace plugin podcast podcaster prequel repo retweet
        runtime screenshot smartphone smartwatch spinoff startup subcategory subclass subdomain subgenre
        subreddit subtask subtype ticker timeframe timeline timeout timestamp timezone touchscreen
        tracklist upload upvote downvote uptime username videogame viewport webhook wifi wiki workflow""",
    "V": """blog co-found co-write co-produce cofound digitise downvote ghostwrite livestream onboard
        rebrand reboot refactor remaster remix retweet triage unfollow unsubscribe upvote whitelist""",
    "A": """configurable customizable downloadable editable eco-friendly foldable multiplayer nullable offline
        online recyclable refundable resizable reusable scalable searchable shippable stackable""",
}
CORRECTIONS = """
    be VBZ is, be VBD was were, be VBN been, be VBG being, run VBN run, get VBN got gotten,
    learn VBN learned learnt, burn VBN burned burnt, fit VBN fitted fit, lie VBD lay lied,
    person NNS people persons, fish NNS fish fishes, staff NNS staff, bus NNS buses, go NNS goes,
    come VBN come, become VBN become, overcome VBN overcome, prove VBN proved proven, quit VBD quit,
    broadcast VBD broadcast, broadcast VBN broadcast, forecast VBD forecast, forecast VBN forecast,
    wake VBN woken, clothe VBD clothed, clothe VBN clothed clad, overspend VBD overspent, die NNS dice dies,
    aircraft NNS aircraft, spacecraft NNS spacecraft, sheep NNS sheep, deer NNS deer, series NNS series,
    species NNS species, offspring NNS offspring, headquarters NNS headquarters, alumnus NNS alumni,
    criterion NNS criteria, phenomenon NNS phenomena, taxon NNS taxa,
    shave VBN shaved shaven, bid VBD bid, weave VBD wove weaved, lemma NNS lemmas lemmata,
    medium NNS media mediums, babysit VBD babysat, babysit VBN babysat, overspend VBN overspent,
    thrive VBN thrived, program VBD programmed, program VBN programmed, program VBG programming,
    corpus NNS corpora, chassis NNS chassis, salmon NNS salmon, moose NNS moose, trout NNS trout,
    bear VBD bore, bear VBN born borne, bestride VBD bestrode, bestride VBN bestridden, betake VBD betook,
    betake VBN betaken, bethink VBD bethought, bethink VBN bethought, bide VBD bided, bide VBN bided,
    crossbreed VBD crossbred, crossbreed VBN crossbred, interweave VBD interwove,
    interweave VBN interwoven, overeat VBD overate, overeat VBN overeaten, overshoot VBD overshot,
    overshoot VBN overshot, rebind VBD rebound, rebind VBN rebound, redo VBD redid, redo VBN redone,
    spring VBD sprang, spring VBN sprung, swell VBD swelled, swell VBN swollen swelled, shoe VBD shod,
    shoe VBN shod, mow VBD mowed, mow VBN mown mowed, torpedo VBD torpedoed, torpedo VBN torpedoed,
    hyphen VBD hyphened, hyphen VBN hyphened, mimic VBD mimicked, mimic VBN mimicked, mimic VBG mimicking,
    ox NNS oxen, swine NNS swine, hoof NNS hooves hoofs, brainchild NNS brainchildren,
    woodlouse NNS woodlice, locus NNS loci, cactus NNS cacti cactuses, vertebra NNS vertebrae,
    vertex NNS vertices, cortex NNS cortices, spectrum NNS spectra, millennium NNS millennia,
    consortium NNS consortia, symposium NNS symposia, kibbutz NNS kibbutzim, krona NNS kronor,
    caiman NNS caimans, ottoman NNS ottomans, loch NNS lochs, tech NNS techs, why NNS whys,
    diptych NNS diptychs, tuba NNS tubas, persona NNS personas, crux NNS cruxes, discus NNS discuses,
    rectum NNS rectums, cranium NNS crania craniums, passer-by NNS passers-by, runner-up NNS runners-up,
    hanger-on NNS hangers-on, looker-on NNS lookers-on, court-martial NNS courts-martial,
    aide-de-camp NNS aides-de-camp, man-of-war NNS men-of-war, lady-in-waiting NNS ladies-in-waiting,
    brother-in-law NNS brothers-in-law, daughter-in-law NNS daughters-in-law,
    father-in-law NNS fathers-in-law, mother-in-law NNS mothers-in-law, sister-in-law NNS sisters-in-law,
    son-in-law NNS sons-in-law"""
DOUBLING = """ad-lib blackleg bullshit confab counterplot enwrap featherbed hobnob horsewhip humbug sideslip
    tar transship trepan""".split()
NOT_SINGULAR = {"people", "men", "teeth"}  # WordNet has them as nouns of their own

NOTICE = """\
# Built by recipes/english/dictionary.py, which explains the fields.
#
# The irregular forms are from LemmInflect, Copyright (C) 2019 Brad Jascob, under the MIT License, which
# derives them from the SPECIALIST Lexicon of the US National Library of Medicine.
#
# The rest is from WordNet:
"""


@click.command()
@click.argument("wordnet", type=click.Path(exists=True, path_type=Path))
@click.argument("lemminflect", type=click.Path(exists=True, path_type=Path))
def main(wordnet: Path, lemminflect: Path) -> None:
    frequencies, forms = read_frequencies(wordnet), read_forms(lemminflect)
    lines = set()
    for part in FILES:
        new = {word: [] for word in NEW_WORDS.get(part, "").split()}
        for lemma, senses in (new | read_senses(wordnet, part)).items():
            if part == "N" and lemma in NOT_SINGULAR:
                continue
            counts = frequencies[lemma, part]
            fields = [lemma, part, str(counts.total()), " ".join(features(lemma, part, senses, counts))]
            for tag in TAGS[part]:
                start = "" if (lemma, tag) in forms else compound_start(lemma, tag)
                spellings = [start + form for form in forms.get((lemma.removeprefix(start), tag), [])]
                if spellings and (part == "A" or spellings != [regular_form(lemma, tag)]):
                    fields.append(" ".join([tag, *spellings]))
                    lines |= {f"{form}\tsee\t{lemma}" for form in spellings if form != lemma}
            lines.add("\t".join(fields))
    licence = re.findall(r"(?m)^  \d+ (.*?) *$", (wordnet / "index.adv").read_text())
    notice = NOTICE + "".join(f"# {line}".strip() + "\n" for line in licence)
    DICTIONARY.write_text(notice + "\n" + "".join(f"{line}\n" for line in sorted(lines)), "ascii")


def read_frequencies(wordnet: Path) -> dict[tuple[str, str], Counter[int]]:
    """For a lemma and a part of speech, how often each sense was tagged, by its number."""
    frequencies: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for key, sense, count in map(str.split, (wordnet / "cntlist.rev").read_text().splitlines()):
        lemma, _, rest = key.partition("%")
        frequencies[lemma, SENSE_KEY_TYPES[rest[0]]][int(sense)] += int(count)
    return frequencies


def read_senses(wordnet: Path, part: str) -> dict[str, list[list[str]]]:
    """Each lower-case word's synsets, commonest first, as the fields of their lines."""
    synsets = {fields[0]: fields for fields in _records(wordnet / f"data.{FILES[part]}")}
    senses = {}
    for lemma, _, count, *rest in _records(wordnet / f"index.{FILES[part]}"):
        own = [synsets[offset] for offset in rest[-int(count) :]]
        own = [synset for synset in own if lemma in _words(synset)]
        if own and re.fullmatch("[a-z]{2,}(-[a-z]+)*", lemma):
            senses[lemma] = own
    return senses


def features(lemma: str, part: str, senses: list[list[str]], counts: Counter[int]) -> list[str]:
    if part == "N":
        found = [NOUN_CLASSES[int(senses[0][1])]] if senses else []
        looks_mass = found == ["substance"] or re.search("[aeiouy].*(ing|ness|ics|ism|ology)$", lemma)
        is_mass = lemma in MASS_NOUNS or (looks_mass and lemma not in COUNT_NOUNS)
        return [*found, "mass"] if is_mass else found
    if part != "V":
        return []
    uses: Counter[str] = Counter() if senses else Counter(transitive=1)
    for number, synset in enumerate(senses, start=1):
        kinds = {
            "transitive" if frame in TRANSITIVE_FRAMES else "intransitive" for frame in _frames(synset, lemma)
        }
        uses.update(dict.fromkeys(kinds, counts[number] + 1))
    return sorted(kind for kind, count in uses.items() if count >= LEAST_SHARE * uses.total())


def read_forms(lemminflect: Path) -> dict[tuple[str, str], list[str]]:
    """For a lemma and a tag, its spellings."""
    columns = {"noun": ["NNS"], "verb": ["VBD", "VBN", "VBG", "VBZ"], "adj": ["JJR", "JJS"], "adv": []}
    forms = {}
    with gzip.open(lemminflect / "resources" / "infl_lu.csv.gz", "rt", encoding="utf-8") as file:
        for lemma, part, *cells in csv.reader(file):
            for tag, cell in zip(columns[part], cells, strict=False):
                spellings = [form for form in cell.split("/") if re.fullmatch("[a-z-]+", form)]
                if tag == "NNS":  # it lists the singular for a noun that can be a mass or a group
                    spellings = [form for form in spellings if form != lemma]
                if tag == "VBN" and set(spellings) <= set(forms[lemma, "VBD"]):  # it lists only some of those
                    spellings = forms[lemma, "VBD"]
                forms[lemma, tag] = spellings
    for lemma, tag, *spellings in map(str.split, CORRECTIONS.split(",")):
        forms[lemma, tag] = spellings
    for lemma in DOUBLING:
        forms |= {(lemma, tag): [lemma + lemma[-1] + ENDINGS[tag]] for tag in ("VBD", "VBN", "VBG")}
    return forms


def _records(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def _words(synset: list[str]) -> list[str]:
    return [word.partition("(")[0] for word in synset[4 : 4 + 2 * int(synset[3], 16) : 2]]


def _frames(synset: list[str], lemma: str) -> list[int]:
    pointers_at = 4 + 2 * int(synset[3], 16)
    frames = synset[pointers_at + 2 + 4 * int(synset[pointers_at]) :]
    own = (0, _words(synset).index(lemma) + 1)  # 0 stands for every word of the synset
    return [
        int(frame) for frame, word in zip(frames[1::3], frames[2::3], strict=True) if int(word, 16) in own
    ]


if __name__ == "__main__":
    main()

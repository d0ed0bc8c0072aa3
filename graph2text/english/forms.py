"""The forms that a word or a name may take. These are rules of thumb, made for English.

>>> alike("inhibit", "inhibition"), alike("think", "thought"), alike("cell", "cellar")
(True, True, False)
>>> "Canadian" in variants("Canada"), "Abilene" in variants("Abilene, Texas"), initials("United States")
(True, True, 'US')
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from os.path import commonprefix

import regex

WORD = regex.compile(r"[\p{L}\p{M}]+")
FAMILIES = """be/is/are/was/were/been/being/am have/has/had/having do/does/doing/did/done
    go/goes/going/went/gone say/said
    see/saw make/made take/took give/gave come/came know/knew think/thought find/found tell/told get/got
    feel/felt keep/kept leave/left bring/brought buy/bought catch/caught teach/taught seek/sought fight/fought
    hold/held lead/led lose/lost/loss mean/meant meet/met pay/paid run/ran sit/sat speak/spoke/spoken
    stand/stood understand/understood write/wrote/written bind/bound grow/grew draw/drew fall/fell fly/flew
    eat/ate drink/drank sleep/slept send/sent spend/spent build/built begin/began/begun become/became
    break/broke/broken choose/chose/chosen/choice drive/drove rise/rose sell/sold sing/sang/sung/song
    throw/threw wake/woke wear/wore win/won forget/forgot/forgotten hide/hid bear/born/birth
    die/dying/dead/death lie/lay/lying live/life/alive affect/effect/effects good/well/better/best
    bad/worse/worst person/people man/men woman/women child/children mouse/mice foot/feet tooth/teeth
    figure/fig/figs minute/min hour/h/hr/hrs capable/able/ability other/another"""
IRREGULAR = {form: family for family in FAMILIES.split() for form in family.split("/")}
FUNCTION_WORDS = frozenset(
    WORD.findall(
        "a an the of in on at to for and is are was were be been has have had it its he his she her they "
        "their with as by from that which who where also one s"
    )
)
ENDING = regex.compile(
    r"e?[sdnr]|e?rs|e?st|ings?|i?ly|ie[sdr]|iest|y|th|al|ful|ness|age|able|ic|ive|(at|it)?ion(s|al)?|ular|ous"
)


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


@lru_cache(maxsize=2**16)
def alike(lemma: str, word: str) -> bool:
    """Whether a word looks like a form of a lemma, or derived from it. Both are in lower case."""
    if IRREGULAR.get(word, word) == IRREGULAR.get(lemma, lemma):
        return True
    shared = len(commonprefix([lemma, word]))
    if len(lemma) > 4 and shared >= max(4 + (len(lemma) > 6), len(lemma) - 3):
        return True
    if len(lemma) > 5 and lemma.removesuffix("e") in word:  # independent, monoubiquitination
        return True
    stems = (lemma, lemma + lemma[-1:], regex.sub("[ey]$", "", lemma)) if len(lemma) > 2 else ()
    return any(word.startswith(stem) and ENDING.fullmatch(word[len(stem) :]) for stem in stems)


def alike_pairs(lemmas: Iterable[str], forms: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each lemma and word that are `alike`, without comparing all: the word must hold the lemma's start."""
    by_key = defaultdict(list)
    for lemma in set(lemmas):
        by_key[IRREGULAR.get(lemma, lemma)].append(lemma)
        by_key[lemma[:-1][:4]].append(lemma)
    for word in set(forms):
        keys = {
            IRREGULAR.get(word, word),
            word[:2],
            word[:3],
            *(word[i : i + 4] for i in range(len(word) - 3)),
        }
        near = {lemma for key in keys for lemma in by_key.get(key, ())}
        yield from ((lemma, word) for lemma in near if alike(lemma, word))


@lru_cache(maxsize=2**12)
def variants(name: str) -> tuple[str, ...]:
    """A name less what qualifies it ("English language"), its singular, and adjectives made from it.

    A list or a range may have a word for its last comma or its dash.
    """
    forms = [regex.sub(r"(?<=\p{Lu}\w+)( \p{Ll}+)+$", "", name)]
    if name.count(", ") == 1:
        forms.append(name.partition(", ")[0])
    if joined := regex.fullmatch(r"(.*\S)(?:, | ?[–—/] ?| - |(?<=\d)-(?=\d))(\S.*)", name):
        forms += [f"{joined[1]} {word} {joined[2]}" for word in ("and", "or", "to")]
    if regex.search(r"\p{Ll}{4}$", name):
        stem = regex.sub("([aeoy]|us)$", "", name)
        forms += [
            name.removesuffix("s"),
            *(stem + ending for ending in ("an", "ian", "ese", "ish", "i", "al")),
        ]
    return tuple(forms)


@lru_cache(maxsize=2**12)
def initials(name: str) -> str:
    """None where they spell a common word, as those of Tomas Okafor do."""
    capitals = "".join(regex.findall(r"(?<!\S)\p{Lu}(?=\p{Ll})", name))
    if len(capitals) < 2 or capitals.lower() in FUNCTION_WORDS or regex.search(r"[\d,]", name):
        return ""
    return capitals

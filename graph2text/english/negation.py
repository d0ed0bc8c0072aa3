"""The negative words of English: one table, and the patterns that are made from it.

>>> bool(CLAUSE_NEGATION.search("it isn't red")), bool(CLAUSE_NEGATION.search("it is no. 5"))
(True, False)
>>> ANY_NEGATION.findall("Nobody thought it impossible")
['Nobody', 'impossible']
"""

import regex

# Each entry is a pattern for whole words.
NEGATIVE_WORDS = {
    "clause": ["not", "never", "cannot", "neither", "nor", "without", "non"],  # they negate their clause
    "pronoun": ["none", "nothing", "nobody", "nowhere"],
    "contraction": ["dont", "cant", "wont", "doesnt", "didnt", "isnt"],  # as typed without the apostrophe
    "implied": ["un(?:able|less)", "hardly", r"(?:lack|fail|absen)\w*", r"(?:un|in|im|ir)\w{3,}[ai]ble"],
}
AUXILIARIES = "do", "does", "did", "is", "are", "was", "were", "could"

# A word that surely negates its clause, in lower-case text. "no. 5" and "no 5" are numbers.
CLAUSE_NEGATION = regex.compile(
    rf"\b(?:{'|'.join(NEGATIVE_WORDS['clause'])}|lacks?|no(?!\.| ?\d))\b|n['’]t\b"
)
# Any word that may express a graph's negation.
ANY_NEGATION = regex.compile(
    rf"\b(?:no|{'|'.join(word for group in NEGATIVE_WORDS.values() for word in group)})\b|n['’]t\b",
    regex.IGNORECASE,
)
# A word with a negative affix. Its stem is group 1 or group 2.
NEGATIVE_AFFIX = regex.compile(r"(?:un|in|im|il|ir|non|dis|ab|a)(\w{3,})|(\w{3,})less\w*")
# A label that a text may rightly express with a negative word.
NEGATIVE_LABEL = regex.compile(
    r"(?i)\b(?:not?|non\w*|never|without|0|zero|n/a|un\w+|\w+less|free|\w+n['’]t)\b"
)
# Phrases that a search may write to negate. Those with an auxiliary can precede a verb: "does not inhibit".
NEGATING_PHRASES = ["no", "No", "Neither", "but not", *(f"{verb} not" for verb in AUXILIARIES)]
NEGATING_PHRASES += [word for word in NEGATIVE_WORDS["clause"] if word != "nor"]

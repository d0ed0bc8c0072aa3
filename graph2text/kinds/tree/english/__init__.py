"""English rules around the tree model, for a corpus that was prepared with the language `en`.

Before the network, a tree is completed and put into the tags of UD English EWT:

    tokens.py     the tree as linked words that can be changed
    nominals.py   pronouns, determiners, nouns and adjectives, and what a verb agrees with
    clauses.py    negation, tense, mood, voice, and the form of each verb

After the network has ordered it:

    commas.py     which of its orders have a stray comma
    forms.py      each word's form, from the dictionary
    writing.py    "a" or "an", clitics and capitals
"""

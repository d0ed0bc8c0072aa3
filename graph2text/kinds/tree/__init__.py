"""The `tree` kind of model, which orders a dependency tree's words and inflects them.

Du and Black 2019 is in two files: du_black.py has its networks, and treesort.py its algorithm 1.
The rest is ours. network.py joins all stages, and generation.py runs them in turn:

    language.py, english/      the words and tags that a tree implies, and English forms
    backoff.py, tagger.py      tags that the model knows, for those that it does not
    lifting.py                 non-projective orders
    pointer.py, ordering.py    our terms in the paper's decoder, and a beam over TreeSort
    placing.py                 where marks may stand
    filler.py                  the deep track's function words
    context.py, inflection.py  forms, case and spacing
    stems.py, paradigms.py     what a new form must keep, and the user's table of forms
    pretrained.py              word vectors, BERT, and a language model to choose among orders
"""

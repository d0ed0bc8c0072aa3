"""Where an output and its reference differ, word by word.

>>> mark("The otter slept today.", "Today the otter sang.", lowercase=True)[0]
[('', 'The otter '), ('other', 'slept'), ('', ' '), ('moved', 'today'), ('', '.')]
"""

from collections import Counter
from collections.abc import Sequence

import regex
from rapidfuzz.distance import LCSseq

from graph2text.core.sentence import UNSPACED

TOKEN = regex.compile(rf"(?:(?!{UNSPACED.pattern})\w)+|\S")

# Stretches of a text, each with its kind: "" (shared), "moved", or "other" (on this side only).
Marked = list[tuple[str, str]]


def closest(output: str, references: Sequence[str]) -> str:
    words = TOKEN.findall(output.lower())
    return max(references, key=lambda text: LCSseq.normalized_similarity(words, TOKEN.findall(text.lower())))


def mark(output: str, reference: str, lowercase: bool) -> tuple[Marked, Marked]:
    tokens = [list(TOKEN.finditer(text)) for text in (output, reference)]
    words = [[token[0].lower() if lowercase else token[0] for token in side] for side in tokens]
    edits = LCSseq.editops(*words)
    ours = [edit.src_pos for edit in edits if edit.tag == "delete"]
    theirs = [edit.dest_pos for edit in edits if edit.tag == "insert"]
    moved = Counter(words[0][i] for i in ours) & Counter(words[1][i] for i in theirs)

    def stretches(text: str, side: int, places: list[int]) -> Marked:
        left, position = moved.copy(), 0
        marked: Marked = []
        for i in places:
            token, kind = tokens[side][i], "moved" if left[words[side][i]] > 0 else "other"
            left[words[side][i]] -= 1
            between, position = text[position : token.start()], token.end()
            if marked and marked[-1][0] == kind and not between.strip():
                marked[-1] = kind, marked[-1][1] + between + token[0]
            else:
                marked += [("", between), (kind, token[0])]
        return [stretch for stretch in (*marked, ("", text[position:])) if stretch[1]]

    return stretches(output, 0, ours), stretches(reference, 1, theirs)

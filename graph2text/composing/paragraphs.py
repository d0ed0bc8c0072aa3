"""Where the paragraphs of a long text begin."""

from collections.abc import Sequence

from graph2text.composing.telling import PlannedSentence

# A paragraph ends after so many words at a new entity, at a new band of topics, and anywhere.
AT_ENTITY, AT_BAND, ANYWHERE = 45, 70, 120
SHORTEST_LAST = 25


def paragraphs(sentences: Sequence[PlannedSentence]) -> list[list[PlannedSentence]]:
    found: list[list[PlannedSentence]] = []
    size, left = 0, sum(sentence.size for sentence in sentences)
    for sentence in sentences:
        if not found or (left >= SHORTEST_LAST and size >= _least(found[-1][-1], sentence)):
            found.append([])
            size = 0
        found[-1].append(sentence)
        size, left = size + sentence.size, left - sentence.size
    return found


def _least(before: PlannedSentence, after: PlannedSentence) -> int:
    if before.section[0] != after.section[0] or (before.subject is not None and after.subject is None):
        return AT_ENTITY
    return AT_BAND if before.section != after.section else ANYWHERE

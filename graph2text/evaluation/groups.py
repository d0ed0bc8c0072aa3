"""Sorting items into groups by what their graphs are like."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from graph2text.core.example import Example
from graph2text.core.shape import GraphShape, shape

RANGES = 6  # the most ranges into which one measure is cut

Groups = dict[str, dict[str, list[int]]]  # for each field, the items of each of its values


def of_graphs(examples: Sequence[Example | None]) -> Groups:
    metadata = by_metadata([example and example.metadata for example in examples]) if examples else {}
    return metadata | by_shape(examples)


def by_metadata(metadata: Sequence[Any]) -> Groups:
    """WebNLG's category and number of triples, if every item has them."""
    if not all(
        isinstance(said, Mapping) and type(said.get("category")) is str and type(said.get("triples")) is int
        for said in metadata
    ):
        return {}
    return {
        field: {
            str(value): [i for i, said in enumerate(metadata) if said[field] == value]
            for value in sorted({said[field] for said in metadata})
        }
        for field in ("category", "triples")
    }


def by_shape(examples: Sequence[Example | None]) -> Groups:
    """A measure that is the same for all graphs is left out, and so is an item that has no graph."""
    shapes = {i: shape(example.graph) for i, example in enumerate(examples) if example}
    groups: Groups = {}
    for field in GraphShape._fields:
        sizes = {i: getattr(measures, field) for i, measures in shapes.items()}
        found = ranges(list(sizes.values()))
        if len(found) > 1:
            groups[field] = {
                f"{low}-{high}" if low < high else str(low): [
                    i for i, size in sizes.items() if low <= size <= high
                ]
                for low, high in found
            }
    return groups


def ranges(values: Sequence[int]) -> list[tuple[int, int]]:
    """Ranges that hold about as many values each.

    >>> ranges([0] * 20 + [1] * 5 + [2, 2, 3, 4, 5, 7, 8, 9, 9, 30])
    [(0, 0), (1, 1), (2, 3), (4, 7), (8, 9), (30, 30)]
    """
    found: list[tuple[int, int]] = []
    left, held, low = len(values), 0, 0
    for value, count in sorted(Counter(values).items()):
        if not held:
            low = value
        held += count
        if held >= left / (RANGES - len(found)):
            found.append((low, value))
            left, held = left - held, 0
    return found

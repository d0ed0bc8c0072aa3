"""Working on many items when not all of them, or not every one, may fit in memory."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from graph2text import formats
from graph2text.core.errors import option
from graph2text.core.example import Example
from graph2text.core.memory import is_out_of_memory

T = TypeVar("T")


def within_memory(
    work: Callable[[Sequence[Example]], Sequence[T]],
    examples: Sequence[Example],
    skip_invalid: bool,
    advice: str,
) -> list[T | None]:
    """Call `work` on the examples. If memory runs out, split them in two by size and try each half.

    An example that does not fit alone is a bad item. If it is skipped, its result is None.
    """
    try:
        return list(work(examples)) if examples else []
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
    # Only here, past the handler, has the failed work let go of its tensors.
    if len(examples) == 1:
        size = f"this graph (id {examples[0].id}, {len(examples[0].graph.nodes):,} nodes)"
        remedy = "" if skip_invalid else f"; {advice}, or pass over it with {option('skip_invalid', True)}"
        formats.reject(examples[0].error(f"there is not enough memory for {size}{remedy}"), skip_invalid)
        return [None]
    order = sorted(range(len(examples)), key=lambda i: _characters(examples[i]))
    results: dict[int, T | None] = {}
    for half in (order[: len(order) // 2], order[len(order) // 2 :]):
        found = within_memory(work, [examples[i] for i in half], skip_invalid, advice)
        results.update(zip(half, found, strict=True))
    return [results[i] for i in range(len(examples))]


def _characters(example: Example) -> int:
    graph = example.graph
    return sum(len(node.label) for node in graph.nodes) + sum(len(edge.label) for edge in graph.edges)

"""Where relations are a closed set, many unknown ones mean another track, parser or kind of graph."""

from collections.abc import Callable, Iterable

from graph2text.core.example import Graph

STRANGE = 0.2  # the share of unknown relations that gets a warning


def relations_warning(graphs: Iterable[Graph], is_unknown: Callable[[str], bool]) -> str | None:
    labels = [edge.label for graph in graphs for edge in graph.edges if edge.label]
    unknown = [label for label in labels if is_unknown(label)]
    if len(unknown) <= STRANGE * len(labels):
        return None
    cause = f"the model never saw {len(unknown) / len(labels):.0%} of these relations, such as `{unknown[0]}`"
    return f"{cause}; it may be for another track, parser or kind of graph"

"""What the tools that write graph files add to them: drawings, kinds, and records of extraction.

GraphRAG, LightRAG and nano-graphrag have a language model find the entities of a text. An edge's fact is its
`description`, a name may be in capitals and quotes, and descriptions from several passages are joined.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats import terms
from graph2text.formats.files.selection import Selection
from graph2text.formats.networks import property_graphs
from graph2text.formats.networks.property_graphs import Link, Vertex
from graph2text.formats.terms import Term, spell, words_of

Attributes = Mapping[str, Any]

BOOKKEEPING = {"id", "key", "networkx_key", "viz", "pos", "shape_type", "SUID", "selected"}
# Ignored if a node has x and y.
DRAWING = {"x", "y", "z", "r", "g", "b", "size", "vx", "vy", "index", "color"}
EXTRACTION = {"source_id", "entity_id", "human_readable_id", "text_unit_ids", "file_path", "created_at"}
EXTRACTION |= {"truncate", "clusters", "cluster", "community", "level", "degree", "rank", "order", "weight"}
EXTRACTION |= {"keywords", "frequency", "combined_degree"}
KIND = "instance of"
SEPARATOR = re.compile(r"<SEP>|\n")


def read(
    nodes: Mapping[Hashable, Attributes], links: list[Link], path: str, selection: Selection
) -> Iterator[Example | UserError]:
    if _is_extracted(nodes, links):
        links, sentences = [each for link in links for each in _descriptions(link)], defaultdict(list)
        for link in links:
            sentences[link.source].append(link.label)
            sentences[link.target].append(link.label)
        vertices = {id: _entity(id, attributes, sentences[id]) for id, attributes in nodes.items()}
    else:
        vertices = {id: _vertex(id, attributes) for id, attributes in nodes.items()}
        links = [link._replace(attributes=_without(link.attributes, BOOKKEEPING)) for link in links]
    return property_graphs.read(vertices, links, path, selection)


def _without(attributes: Attributes, keys: set[str]) -> dict[str, Any]:
    ignored = keys | DRAWING if {"x", "y"} <= attributes.keys() else keys
    return {key: value for key, value in attributes.items() if key not in ignored}


def _vertex(id: Hashable, attributes: Attributes) -> Vertex:
    """Gremlin keeps a node's kind in `labelV`, and Neo4j in `labels`, as `:Person`."""
    kept = _without(attributes, BOOKKEEPING)
    kind = spell(kept.pop("labels", "")).strip(":").partition(":")[0]
    if spell(kept.get("label")).startswith(":"):
        del kept["label"]
    if (label := spell(kept.pop("labelV", ""))) not in ("", "vertex"):
        kind = label
        if any(spell(kept.get(key)) for key in property_graphs.NAME_KEYS) and "type" not in kept:
            kept[KIND] = words_of(label)
    return Vertex(kept, terms.term_of(id) or Term(str(id)), kind)


def _is_extracted(nodes: Mapping[Hashable, Attributes], links: list[Link]) -> bool:
    records = [*nodes.values(), *(link.attributes for link in links)]
    has_sources = any(attributes.keys() & {"source_id", "text_unit_ids"} for attributes in records)
    return has_sources and any("description" in link.attributes for link in links)


def _texts(value: Any) -> list[str]:
    texts = (text.strip().removeprefix('"').removesuffix('"') for text in SEPARATOR.split(str(value or "")))
    return list(dict.fromkeys(text for text in texts if text and text != "UNKNOWN"))


def _entity(id: Hashable, attributes: Attributes, sentences: list[str]) -> Vertex:
    """A name in capitals takes the case that it has in a description, or in the `sentences` of its edges."""
    kept = _without(attributes, BOOKKEEPING | EXTRACTION)
    kept["description"] = descriptions = _texts(kept.get("description"))
    kinds = _texts(kept.pop("entity_type", None) or kept.pop("type", None))
    kept[KIND] = [{"geo": "place"}.get(kind.lower(), kind.lower()) for kind in kinds]
    name = spell(kept.pop("title", None) or kept.pop("name", None) or id).strip('"')
    if name.isupper() and (
        found := re.search(rf"(?i)\b{re.escape(name)}\b", " ".join(descriptions + sentences))
    ):
        name = found[0]
    return Vertex({"name": name} | kept, Term(str(id)))


def _descriptions(link: Link) -> Iterator[Link]:
    attributes = _without(link.attributes, BOOKKEEPING | EXTRACTION)
    for description in _texts(attributes.pop("description", None)) or [""]:
        yield link._replace(attributes=attributes, label=description)

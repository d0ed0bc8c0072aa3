"""Writing the file in which a user reviews each property's wording."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graph2text.api.arguments import File, Items
from graph2text.api.compose_decoder import ComposeDecoder
from graph2text.api.decoding import GraphInput
from graph2text.api.opening import OpenModel
from graph2text.api.reading import Reading
from graph2text.composing import review
from graph2text.composing.review import Usage
from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.english.values import spell
from graph2text.formats.files.config import read_config
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import TypedFact
from graph2text.settings import DecodeOptions
from graph2text.streaming.portions import Portion

PROPOSALS = 4  # texts that the network writes for a property


def templates(
    graphs: Items,
    out: File | None = None,
    *,
    templates: File | None = None,
    propose: bool = False,
    **reading: Any,
) -> str:
    """Each property's wording, its source and an example, as the TOML that `g2t templates` writes.

    `templates` is an earlier file to start from. With `propose`, en-kg's network adds alternatives to the
    doubtful wordings, as comments. The other keywords are those of `read`.
    """
    decoder = ComposeDecoder(DecodeOptions(), templates)
    items = GraphInput(graphs, Reading.of(reading).with_templates(templates)).items(decoder)
    found = review.usages((item.graph for item in items if item), decoder.composer)
    if propose:
        _add_proposals(usage for own in found.values() for usage in own)
    earlier = read_config(str(templates)) if templates else {}
    settings = {key: earlier[key] for key in review.RESERVED if _is_settings(earlier.get(key))}
    text = review.as_toml(found, settings)
    if out is not None:
        _write_new(Path(out), text.encode(errors="backslashreplace"))
    return text


def _is_settings(table: object) -> bool:
    return isinstance(table, dict) and not table.keys() & {"say", "when", "true", "false"}


def _write_new(out: Path, content: bytes) -> None:
    """A file that is there may hold the user's own wordings."""
    if out.exists() and not (out.is_file() and out.read_bytes() in (b"", content)):
        raise UserError(
            f"this exists, and may hold your edits; remove it, or give {option('out')} another", out
        )
    storage.write_bytes(out, content)


def _add_proposals(usages: Iterable[Usage]) -> None:
    """The network words each one's example, and the two names in its text become slots."""
    doubtful = [u for u in usages if u.wording.source in ("neutral", "rule") and "flag" not in u.types]
    triples = [(_subject(u.facts[0]), u.property.words, spell(u.facts[0].object)) for u in doubtful]
    examples = [Example(str(number), graph_of([triple])) for number, triple in enumerate(triples, 1)]
    network = OpenModel(["en-kg"]).decoder(mode="sequence", verify=False, n_best=PROPOSALS, beam=PROPOSALS)
    decoded = network.decode(Portion(0, list(network.prepare(examples))))
    for usage, (subject, _, value), item in zip(doubtful, triples, decoded, strict=True):
        sentences = (as_template(candidate.output.text, subject, value) for candidate in item.candidates)
        usage.proposals = [s for s in dict.fromkeys(sentences) if s and s not in usage.wording.say]


def _subject(fact: TypedFact) -> str:
    return "Item 1" if fact.subject.kind == "nameless" else fact.subject.text


def as_template(text: str, subject: str, value: str) -> str | None:
    """None unless the text has each of the two just once.

    >>> as_template("The Velm 4 has 4 cylinders.", "Velm 4", "4"), as_template("Velm has four.", "Velm", "4")
    ('{subject} has {object} cylinders.', None)
    """
    if re.search("[{}]", text):
        return None
    for slot, words in sorted([("subject", subject), ("object", value)], key=lambda pair: -len(pair[1])):
        article = "(?:[Tt]he )?" if slot == "subject" else ""
        text, count = re.subn(rf"(?<![\w{{]){article}{re.escape(words)}(?![\w}}])", f"{{{slot}}}", text)
        if count != 1:
            return None
    return text

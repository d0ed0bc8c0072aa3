"""An argument is a file's name, a list of paths, or the items themselves."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats import objects
from graph2text.formats.files import limits
from graph2text.formats.networks import node_link

File = str | os.PathLike[str]
Items = File | Iterable[object]

DEVICES = ("auto", "cpu", "cuda")


def choice(name: str, value: str | None, valid: Iterable[str]) -> None:
    if value is not None and value not in (choices := list(valid)):
        raise UserError(f"{option(name)} cannot be `{value}`; {suggest(str(value), choices)}")


def stringify_paths(settings: Mapping[str, object]) -> dict[str, Any]:
    """A setting that names a folder is a string."""
    return {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in settings.items()}


def sort_out(given: Items | None, name: str) -> tuple[list[str], list[object]]:
    """Return (paths, items), of which one is empty. A lone string is a path; one in a list is an item."""
    if given is None:
        return [], []
    if isinstance(given, str | os.PathLike):
        if isinstance(given, str) and not _leads_to_file(given):
            limits.require_characters([given], name)
            start = " ".join(given.split())[:80]
            raise UserError(f"there is no file `{start}`; if this is itself an item, put it in a list", name)
        return [os.fspath(given)], []
    if objects.is_frame(given):
        return [], list(objects.records_of_frame(given))
    if node_link.is_graph(given):
        return [], [given]
    if (
        isinstance(given, Mapping)
        and given
        and all(hasattr(split, "column_names") for split in given.values())
    ):
        raise UserError(f"this data set has the splits {', '.join(given)}; give one of them", name)
    given = getattr(given, "sentences", given)  # Stanza's document
    is_one_graph = isinstance(given, Mapping) or hasattr(given, "serialize") or hasattr(given, "sents")
    if is_one_graph or not isinstance(given, Iterable):
        raise UserError(f"expected a list or a file's name; put this {type(given).__name__} in a list", name)
    items = list(given)
    if items and all(isinstance(item, str) and os.path.isfile(item) for item in items):  # noqa: PTH113
        raise UserError("strings in a list are read as items; give several files as `pathlib.Path`s", name)
    paths = [os.fspath(item) for item in items if isinstance(item, os.PathLike)]
    return (paths, []) if len(paths) == len(items) else ([], items)


def _leads_to_file(path: str) -> bool:
    """Return whether the path exists or leads into an archive. os.path takes a name of any length."""
    return os.path.exists(path) or any(map(os.path.isfile, Path(path).parents))  # noqa: PTH110


def with_texts(
    examples: Sequence[Example | None], texts: Sequence[object], name: str, other: str
) -> list[Example | None]:
    """`name` is the argument that gave the texts, and `other` the one that gave the graphs."""
    if len(texts) != len(examples):
        counts = f"this has {len(texts)} items but {other} has {len(examples)}"
        raise UserError(f"{counts}; they must match item for item", name)
    return [e and replace(e, texts=texts_of(texts[i], f"{name}[{i}]")) for i, e in enumerate(examples)]


def texts_of(item: object, place: str) -> list[str]:
    """An item's references, of which a blank one is none."""
    texts: Sequence[Any] = item if isinstance(item, list | tuple) else [item]
    if not all(isinstance(text, str) for text in texts):
        raise UserError(f"expected a string or a list of strings, not {item!r}", place)
    limits.require_characters(texts, place)
    return [" ".join(text.split()) for text in texts if text.strip()]

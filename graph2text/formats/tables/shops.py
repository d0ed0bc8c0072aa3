"""Shopify's export, which has a product's cells once, then a row for each further variant or picture."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graph2text.formats.tables.record import Record, find_key
from graph2text.formats.tables.rules import ColumnRule

OPTION_NAME = re.compile(r"(?i)Option[0-9] Name")
RULES = {
    "body (html)": ColumnRule(rename="description"),
    "variant grams": ColumnRule(rename="weight", unit="g"),
    "weight value (grams)": ColumnRule(rename="weight", unit="g"),
    "image src": ColumnRule(rename="image"),
    # These only say how the shop displays other columns.
    "image position": ColumnRule(skip=True),
    "variant weight unit": ColumnRule(skip=True),
    "weight unit for display": ColumnRule(skip=True),
}


def handle_of(names: Sequence[str]) -> str | None:
    """Return the column that says which product a row belongs to, if this is a shop's export."""
    has_variants = any(OPTION_NAME.fullmatch(name) or name.startswith("Variant ") for name in names)
    return find_key(("Handle", "URL handle"), names) if has_variants else None


def rules_of(names: Sequence[str]) -> dict[str, ColumnRule]:
    variants = {
        name: ColumnRule(rename=name.removeprefix("Variant ")) for name in names if is_of_variant(name)
    }
    return variants | {name: RULES[name.lower()] for name in names if name.lower() in RULES}


def is_of_variant(name: str) -> bool:
    return name.lower().startswith(("variant ", "compare-at price", "sku", "barcode"))


def is_of_picture(name: str) -> bool:
    return name.lower().startswith(("image ", "product image"))


def with_option_names(records: Iterable[Record], handle: str) -> Iterator[Record]:
    """Copy the names of a product's options from its first row to the others."""
    product, names = None, {}
    for record in records:
        if record.fields.get(handle) != product:
            product = record.fields.get(handle)
            names = {key: name for key, name in record.fields.items() if OPTION_NAME.fullmatch(key)}
        blank = {key: name for key, name in names.items() if not record.fields.get(key)}
        yield record._replace(fields={**record.fields, **blank})

"""The columns that are parts of an address."""

import re

from graph2text.composing.outline import OutlineFact
from graph2text.english.headers import spelt_out
from graph2text.english.nouns import is_happening

# From the narrowest to the widest.
PARTS = {
    "number": "(street|house) number",
    "address": r"(street |full )?address( ?(line ?)?1)?|street( name)?",
    "suffix": "street (suffix|type)",
    "line": r"address ?(line ?)?2",
    "suburb": "neighbou?rhood|suburb",
    "borough": "borough",
    "city": "(city|town|village|municipality|locality)( name)?",
    "county": "county( name)?",
    "state": "(state|province|state province|prefecture|canton)( name)?",
    "region": "region",
    "postcode": "(zip|post|postal) ?code|zip",
    "country": "country( name)?",
    "continent": "continent",
    "latitude": "latitude",
    "longitude": "longitude|long|lng",
}
HEADER = re.compile(
    rf"(?i)(?:(?P<owner>\w+) )??(?:{'|'.join(f'(?P<{part}>{words})' for part, words in PARTS.items())})"
)
NO_OWNERS = (
    "delta",
    "maximum",
    "minimum",
    "email",
    "ip",
    "mac",
    "web",
    "wallet",
    "birth",
    "death",
    "home",
    "capital",
    "largest",
)
SAME_OWNERS = ("address", "location", "site", "street")


def part_of_address(fact: OutlineFact) -> tuple[str, str] | None:
    """Whose address it is part of, such as `billing`, and which part it is."""
    found, look = HEADER.fullmatch(spelt_out(fact.property.words)), fact.look
    if not found or "url" in look.types or (owner := found["owner"] or "").lower() in NO_OWNERS:
        return None
    part = next(part for part in PARTS if found[part])
    if part in ("latitude", "longitude"):
        fits = "number" in look.types
    elif part == "number":
        fits = bool(look.types & {"number", "code"})
    elif part in ("address", "suffix", "line", "postcode"):
        fits = bool(look.types & {"name", "code"}) and look.shape != "odd"
    else:  # a `state` may be open, and `CA` may be Canada or California
        doubtful = {
            "state": ("plain", "quality"),
            "region": ("plain", "quality"),
            "country": ("mark",),
            "continent": ("mark",),
        }.get(part, ())
        fits = "name" in look.types and ("country" in look.types or look.shape not in ("odd", *doubtful))
    return ("" if owner in SAME_OWNERS or is_happening(owner) else owner, part) if fits else None

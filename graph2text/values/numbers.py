"""Numbers as files write them, with or without a unit.

>>> [read_amount(text)[2:4] for text in ("-$1,200.50", "83.2 (minutes)", "+13%", "4e-07")]
[('-1200.50', '$'), ('83.2', 'min'), ('13', '%'), ('0.0000004', '')]
>>> read_amount("1.234,5", decimal_comma=True).text, read_amount("00731"), read_amount("4 Privet Drive")
('1234.5', None, None)
"""

import re
from decimal import Decimal

from graph2text.values.units import CURRENCIES, find_unit
from graph2text.values.value import Value, ValueKind

PLAIN = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_DIGITS = r"(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:(?:GROUP[0-9]{2})*GROUP[0-9]{3})+)?(?:POINT[0-9]+)?"
_EXPONENT = r"(?:[eE][-+]?[0-9]{1,2})?"
WITH_POINT = re.compile(_DIGITS.replace("GROUP", "[,'’ ]").replace("POINT", r"\.") + _EXPONENT)
WITH_COMMA = re.compile(_DIGITS.replace("GROUP", "[.'’ ]").replace("POINT", ",") + _EXPONENT)
AMOUNT = re.compile(
    r"(?P<sign>[-+−–]?)(?P<currency>[A-Z]{3} |[A-Z]{0,2}[$€£¥₹₩₽₺₪₴₦₱฿₫] ?|)(?P<inner_sign>[-−]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]{0,40}[0-9])?(?:[eE][-+]?[0-9]{1,2})?)"
    r"(?P<space> ?)(?:\((?P<bracketed>[^()]{1,50})\)|(?P<unit>[^()]{0,50}))"
)
FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％＄￥", "0123456789.,-+%$¥")
# Set close to a number, these make a name or a code more often than a quantity: `1990s`, `12A`, `4K`.
NEED_SPACE = {"s", "A", "K", "J", "t", "in", "h", "l"}


def read_digits(digits: str, decimal_comma: bool = False) -> str | None:
    """Return the plain decimal that an unsigned numeral spells.

    A leading zero marks a code, and gives None.
    """
    if not digits or not (WITH_COMMA if decimal_comma else WITH_POINT).fullmatch(digits):
        return None
    plain = re.sub("[.'’ ]", "", digits).replace(",", ".") if decimal_comma else re.sub("[,'’ ]", "", digits)
    return format(Decimal(plain), "f")


def read_amount(text: str, decimal_comma: bool = False) -> Value | None:
    """Return a number, a quantity, money or a percentage; None if the text is anything else."""
    if not decimal_comma and PLAIN.fullmatch(text):
        return Value("number", text, text)
    parts = AMOUNT.fullmatch(text if text.isascii() else text.translate(FULL_WIDTH))
    digits = parts and read_digits(parts["digits"], decimal_comma)
    if not parts or not digits:
        return None
    is_negative = (parts["sign"] or parts["inner_sign"]) not in ("", "+")
    number = Value("number", text, f"-{digits}" if is_negative else digits)
    currency, suffix = parts["currency"].strip(), parts["bracketed"] or parts["unit"] or ""
    if not currency and not suffix:
        return number
    unit = find_unit(suffix or currency)
    if unit is None or (currency and unit.id not in CURRENCIES):
        return None
    if parts["unit"] in NEED_SPACE and not parts["space"]:
        return None
    return with_unit(number, unit.id)


def with_unit(number: Value, unit: str) -> Value:
    """`unit` is a unit's id, or else the file's words."""
    return Value(kind_of(unit), number.written, number.text, unit)


def kind_of(unit: str) -> ValueKind:
    """Return the kind of an amount in this unit."""
    if unit in CURRENCIES:
        return "money"
    return "percentage" if unit == "%" else "quantity" if unit else "number"

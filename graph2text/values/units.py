"""Units and currencies: their names, the ways that files spell them, and how they convert.

>>> find_unit("lbs").plural, find_unit("squareKilometres").id, find_unit("€").id
('pounds', 'km2', 'EUR')
>>> convert(Decimal(4500), "g", "kg"), convert(Decimal(1), "kg", "m")
(Decimal('4.5'), None)
"""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    id: str
    symbol: str  # empty if a text would write the name
    singular: str
    plural: str
    dimension: str  # units convert within one; a currency's is its id
    factor: Fraction = Fraction(1)  # an amount in the dimension's base is (amount + offset) * factor
    offset: Fraction = Fraction(0)

    @property
    def label(self) -> str:
        """The symbol, or the plural if there is none."""
        return self.symbol or self.plural


# id | symbol | singular | plural, unless it adds `s` | factor | other spellings
_TABLES = {
    "length": """
        nm|nm|nanometre||1e-9|
        um|µm|micrometre||1e-6|μm,micron,microns
        mm|mm|millimetre||1e-3|
        cm|cm|centimetre||1e-2|cms
        m|m|metre||1|
        km|km|kilometre||1000|kms
        in|in|inch|inches|0.0254|
        ft|ft|foot|feet|0.3048|
        yd|yd|yard||0.9144|yds
        mi||mile||1609.344|
        nmi||nautical mile||1852|
        au|AU|astronomical unit||149597870700|
        ly||light year||9460730472580800|light-year,light-years""",
    "area": """
        mm2|mm²|square millimetre||1e-6|
        cm2|cm²|square centimetre||1e-4|
        m2|m²|square metre||1|sq m,sqm
        km2|km²|square kilometre||1e6|sq km,sqkm,square km
        ha|ha|hectare||1e4|
        ft2|sq ft|square foot|square feet|0.09290304|sqft,ft²
        mi2|sq mi|square mile||2589988.110336|sqmi,mi²,sq miles
        acre||acre||4046.8564224|""",
    "volume": """
        ml|ml|millilitre||1e-3|mL
        cl|cl|centilitre||1e-2|cL
        l|L|litre||1|ltr
        cm3|cm³|cubic centimetre||1e-3|cc
        m3|m³|cubic metre||1000|
        in3|cu in|cubic inch|cubic inches|0.016387064|
        ft3|cu ft|cubic foot|cubic feet|28.316846592|""",
    "mass": """
        ug|µg|microgram||1e-9|μg,mcg
        mg|mg|milligram||1e-6|
        g|g|gram||1e-3|gramme,grammes
        kg|kg|kilogram||1|kgs,kilo,kilos
        t||tonne||1000|metric ton,metric tons
        oz|oz|ounce||0.028349523125|
        lb|lb|pound||0.45359237|lbs""",
    "time": """
        ms|ms|millisecond||1e-3|
        s||second||1|sec,secs
        min||minute||60|mins
        h||hour||3600|hr,hrs
        day||day||86400|
        week||week||604800|wk,wks""",
    "calendar time": """
        month||month||1|
        year||year||12|yr,yrs""",
    "speed": """
        m/s|m/s|metre per second|metres per second|1|
        km/s|km/s|kilometre per second|kilometres per second|1000|kilometre per seconds
        km/h|km/h|kilometre per hour|kilometres per hour|5/18|kph,kmh,kmph
        mph|mph|mile per hour|miles per hour|0.44704|
        kn||knot||463/900|kts""",
    "temperature": """
        K|K|kelvin||1|
        degC|°C|degree Celsius|degrees Celsius|1|celsius,℃,° C,ºC,deg C,degrees C
        degF|°F|degree Fahrenheit|degrees Fahrenheit|5/9|fahrenheit,℉,° F,ºF,deg F,degrees F""",
    "energy": """
        J|J|joule||1|
        kJ|kJ|kilojoule||1000|
        kcal|kcal|kilocalorie||4184|
        Wh|Wh|watt-hour||3600|
        kWh|kWh|kilowatt-hour||3.6e6|kilowatt hours
        MWh|MWh|megawatt-hour||3.6e9|
        GWh|GWh|gigawatt-hour||3.6e12|
        TWh|TWh|terawatt-hour||3.6e15|""",
    "power": """
        W|W|watt||1|
        kW|kW|kilowatt||1000|
        MW|MW|megawatt||1e6|
        GW|GW|gigawatt||1e9|
        hp|hp|horsepower|horsepower|745.69987158227|""",
    "pressure": """
        Pa|Pa|pascal||1|
        hPa|hPa|hectopascal||100|
        kPa|kPa|kilopascal||1000|
        mbar|mbar|millibar||100|
        bar|bar|bar|bar|1e5|
        psi|psi|pound per square inch|pounds per square inch|6894.757293168|
        mmHg|mmHg|millimetre of mercury|millimetres of mercury|133.322387415|mm Hg""",
    "frequency": """
        Hz|Hz|hertz|hertz|1|
        kHz|kHz|kilohertz|kilohertz|1e3|
        MHz|MHz|megahertz|megahertz|1e6|
        GHz|GHz|gigahertz|gigahertz|1e9|""",
    "data": """
        byte||byte||1|
        kB|kB|kilobyte||1e3|
        MB|MB|megabyte||1e6|
        GB|GB|gigabyte||1e9|
        TB|TB|terabyte||1e12|
        MiB|MiB|mebibyte||1048576|
        GiB|GiB|gibibyte||1073741824|""",
    "density": """
        g/cm3|g/cm³|gram per cubic centimetre|grams per cubic centimetre|1000|gram per cubic centimetres
        kg/m3|kg/m³|kilogram per cubic metre|kilograms per cubic metre|1|""",
    "proportion": """
        %|%|per cent|per cent|1e-2|percent,pct,percentage
        permille|‰|per mille|per mille|1e-3|o/oo
        ppm|ppm|part per million|parts per million|1e-6|""",
    "voltage": "V|V|volt||1|",
    "current": "A|A|ampere||1|amp,amps",
    "charge": "mAh|mAh|milliampere-hour||1|",
    "torque": "Nm|Nm|newton-metre||1|",
    "angle": "deg|°|degree||1|",
    "loudness": "dB|dB|decibel||1|",
    "rotation": "rpm|rpm|revolution per minute|revolutions per minute|1|",
    "tempo": "bpm|bpm|beat per minute|beats per minute|1|",
    "data rate": "Mbps|Mbps|megabit per second|megabits per second|1|Mbit/s",
    "pixels": "px|px|pixel||1|",
    "megapixels": "MP|MP|megapixel||1|",
    "fuel economy": "mpg|mpg|mile per gallon|miles per gallon|1|",
    "population density": "/km2||inhabitant per square kilometre|inhabitants per square kilometre|1|",
    # The size of each of these depends on the country, so none converts.
    "gallons": "gal||gallon||1|",
    "fluid ounces": "floz|fl oz|fluid ounce||1|",
    "tons": "ton||ton||1|",
}
_OFFSETS = {"degC": Fraction("273.15"), "degF": Fraction("459.67")}

# id | symbol | singular | plural, unless it adds `s` | other spellings. `$` and `¥` name no country.
_CURRENCIES = """
    $|$|dollar||
    ¥|¥|yen or yuan|yen or yuan|
    USD|US$|US dollar||U.S. dollars,United States dollar,United States dollars,$US
    EUR|€|euro||
    GBP|£|pound sterling|pounds sterling|British pound,British pounds
    JPY||yen|yen|Japanese yen
    CNY||yuan|yuan|RMB,renminbi
    INR|₹|Indian rupee||
    KRW|₩|South Korean won|South Korean won|
    RUB|₽|Russian rouble||
    TRY|₺|Turkish lira|Turkish lira|
    ILS|₪|Israeli shekel||
    UAH|₴|Ukrainian hryvnia||
    NGN|₦|Nigerian naira|Nigerian naira|
    PHP|₱|Philippine peso||
    THB|฿|Thai baht|Thai baht|
    VND|₫|Vietnamese dong|Vietnamese dong|
    CAD|CA$|Canadian dollar||C$
    AUD|A$|Australian dollar||AU$
    NZD|NZ$|New Zealand dollar||
    HKD|HK$|Hong Kong dollar||
    SGD|S$|Singapore dollar||
    BRL|R$|Brazilian real|Brazilian reais|
    MXN|MX$|Mexican peso||
    CHF||Swiss franc||
    SEK||Swedish krona|Swedish kronor|
    NOK||Norwegian krone|Norwegian kroner|
    DKK||Danish krone|Danish kroner|
    PLN||Polish złoty||zł
    CZK||Czech koruna||Kč
    HUF||Hungarian forint||
    ZAR||South African rand|South African rand|
    AED||UAE dirham||
    SAR||Saudi riyal||
    IDR||Indonesian rupiah|Indonesian rupiah|
    MYR||Malaysian ringgit|Malaysian ringgit|"""

UNITS: dict[str, Unit] = {}  # by id, currencies too
CURRENCIES: dict[str, Unit] = {}
SPELLINGS: dict[str, Unit] = {}  # every way to write one


def _add(unit: Unit, others: str) -> Unit:
    UNITS[unit.id] = unit
    for spelling in filter(None, (unit.id, unit.symbol, unit.singular, unit.plural, *others.split(","))):
        SPELLINGS[spelling] = SPELLINGS[spelling.replace("metre", "meter").replace("litre", "liter")] = unit
    return unit


def _rows(table: str) -> list[list[str]]:
    return [line.strip().split("|") for line in table.strip().splitlines()]


def _fill_tables() -> None:
    for dimension, table in _TABLES.items():
        for id, symbol, singular, plural, factor, others in _rows(table):
            names = singular, plural or f"{singular}s"
            _add(Unit(id, symbol, *names, dimension, Fraction(factor), _OFFSETS.get(id, Fraction(0))), others)
    for id, symbol, singular, plural, others in _rows(_CURRENCIES):
        CURRENCIES[id] = _add(Unit(id, symbol, singular, plural or f"{singular}s", id), others)


_fill_tables()
# Case tells short symbols apart: `5 m` from `5M`, and `Nm` from `nm`.
_ANY_CASE = {s.lower(): unit for s, unit in SPELLINGS.items() if len(s) > 1 and s not in ("Nm", "nm", "Pa")}


@lru_cache(maxsize=4096)
def find_unit(spelling: str) -> Unit | None:
    """Return the unit with this symbol, name or code."""
    words = re.sub(r"(?<=[a-z]{3}|Per)(?=[A-Z][a-z])|_", " ", spelling).strip().rstrip(".")
    return SPELLINGS.get(words) or _ANY_CASE.get(words.lower())


def unit_of(id: str) -> Unit:
    """Return a value's unit.

    One that the table lacks is known by the file's own words, and converts to no other.
    """
    return UNITS.get(id) or Unit(id, id, id, id, id)


def convert(amount: Decimal, source: str, target: str) -> Decimal | None:
    """Return the amount in the target unit, or None if the two do not measure the same thing."""
    old, new = unit_of(source), unit_of(target)
    if old.dimension != new.dimension:
        return None
    exact = (Fraction(amount) + old.offset) * old.factor / new.factor - new.offset
    return Decimal(exact.numerator) / exact.denominator

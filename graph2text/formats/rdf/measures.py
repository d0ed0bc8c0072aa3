"""Nodes that only hold a value with its unit, as schema.org, QUDT and GoodRelations write them.

[ :value 22 ; :unitCode "KGM" ]                                     22 kg
[ :minValue 2 ; :maxValue 4 ; :unitText "days" ]                    2 to 4 days
[ :currency "EUR" ; :value [ :value 40 ; :unitText "HOUR" ] ]       40 EUR per hour
"""

from graph2text.formats.rdf.structure import Index, by_object, by_subject, parts_of
from graph2text.formats.terms import Term, literal, measure
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.units import find_unit, unit_of

VALUES = ("value", "numericValue", "hasValue", "hasValueFloat", "hasValueInteger", "hasCurrencyValue")
UNITS = ("unitText", "unit", "hasUnit", "unitCode", "hasUnitOfMeasurement")
CURRENCIES = ("currency", "priceCurrency", "hasCurrency")
PARTS = {*VALUES, *UNITS, *CURRENCIES, "minValue", "maxValue"}
# The common codes of UN/CEFACT's Recommendation 20, and QUDT's names, with our units' ids.
_CODES = """
    MMT mm  CMT cm  MTR m  KMT km  INH in  FOT ft  YRD yd  SMI mi  NMI nmi  CMK cm2  MTK m2  KMK km2  HAR ha
    FTK ft2  ACR acre  MLT ml  CLT cl  LTR l  CMQ cm3  MTQ m3  FTQ ft3  GLL gal  GLI gal  OZA floz  MC ug
    MGM mg  GRM g  KGM kg  TNE t  ONZ oz  LBR lb  C26 ms  SEC s  MIN min  HUR h  DAY day  WEE week  MON month
    ANN year  MTS m/s  KMH km/h  HM mph  KNT kn  KEL K  CEL degC  FAH degF  JOU J  KJO kJ  E14 kcal  WHR Wh
    KWH kWh  WTT W  KWT kW  MAW MW  BHP hp  PAL Pa  KPA kPa  BAR bar  HTZ Hz  KHZ kHz  MHZ MHz  A86 GHz
    AD byte  2P kB  4L MB  E34 GB  E35 TB  P1 %  VLT V  AMP A  E09 mAh  NU Nm  DD deg  2N dB  RPM rpm  E37 px
    MilliM mm  CentiM cm  M m  KiloM km  MilliGM mg  GM g  KiloGM kg  MilliL ml  DEG_C degC  DEG_F degF
    KiloW kW  KiloW-HR kWh  M-PER-SEC m/s  KiloM-PER-HR km/h
""".split()
CODES = dict(zip(_CODES[::2], _CODES[1::2], strict=True))
COUNTS = ("C62", "H87", "EA")  # one, piece and each, which a number does not need


def with_measures(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """A node with an IRI may be an entity, so it needs a unit to count as a measure."""
    leaving, measures = by_subject(triples), {}
    for node in by_object(triples).keys() & leaving.keys():
        parts = parts_of(leaving[node])
        has_unit = parts.keys() & {*UNITS, *CURRENCIES}
        if (node.kind == "blank" or (node.kind == "iri" and has_unit)) and (
            found := amount_of(parts, leaving)
        ):
            measures[node] = found
    return [t._replace(object=measures.get(t.object, t.object)) for t in triples if t.subject not in measures]


def amount_of(parts: dict[str, Term], leaving: Index) -> Term | None:
    """The one value that these parts spell, if they say nothing else."""
    if "value" in parts and (inner := parts_of(leaving[parts["value"]])):
        parts = {name: part for name, part in parts.items() if name != "value"} | inner
    if not parts.keys() <= PARTS or any(part.kind == "blank" for part in parts.values()):
        return None
    values = [parts[name] for name in VALUES if name in parts]
    unit = next((_unit(parts[name], name) for name in UNITS if name in parts), "")
    if currency := next((parts[name].label for name in CURRENCIES if name in parts), ""):
        unit = f"{currency} per {_singular(unit)}" if unit else currency
    low, high = parts.get("minValue"), parts.get("maxValue")
    if len(values) == 1 and not (low or high):
        return measure(values[0].label, unit) if unit else values[0]
    if values or not (bound := low or high):
        return None
    if low and high:
        return literal(f"{low.label} to {high.label} {unit}".strip())
    return literal(f"{'at least' if low else 'at most'} {bound.label} {unit}".strip())


def _unit(term: Term, key: str) -> str:
    """Its symbol or its name. A unit in `unitText` is written as people write it, so `M` is no code there."""
    if term.label in COUNTS:
        return ""
    if term.label in CODES and (key != "unitText" or len(term.label) > 2):
        return unit_of(CODES[term.label]).label
    return term.label


def _singular(unit: str) -> str:
    return known.singular if (known := find_unit(unit)) else unit

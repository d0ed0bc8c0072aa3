"""Single values: numbers, dates, units in headers, markup, and the typing of bare labels."""

import pickle
import random
from decimal import Decimal

import pytest

from graph2text.english.values import spell
from graph2text.formats.tables.inference import settle
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import typed_facts
from graph2text.values.dates import read_date, read_duration, read_time
from graph2text.values.keys import split_unit
from graph2text.values.markup import without_markup
from graph2text.values.numbers import read_amount
from graph2text.values.reading import read_text
from graph2text.values.units import UNITS, convert, find_unit
from graph2text.values.value import Date, Time


@pytest.mark.parametrize(
    "written, kind, text, unit",
    [
        ("1.10", "number", "1.10", ""),
        (".5", "number", "0.5", ""),
        ("12,34,567", "number", "1234567", ""),
        ("40 430", "number", "40430", ""),
        ("８９．５０", "number", "89.50", ""),
        ("−12 °C", "quantity", "-12", "degC"),
        ("24.0 (squareKilometres)", "quantity", "24.0", "km2"),
        ("-$1,200", "money", "-1200", "$"),
        ("$5 CAD", "money", "5", "CAD"),
        ("EUR 9.90", "money", "9.90", "EUR"),
        ("+13%", "percentage", "13", "%"),
    ],
)
def test_amounts(written, kind, text, unit):
    assert read_amount(written)[:4] == (kind, written, text, unit)


@pytest.mark.parametrize(
    "written", ["00731", "1990s", "12A", "$5m", "1,2,3", "1.2.3", "4 Privet Drive", "3M", ""]
)
def test_what_is_no_amount(written):
    assert read_amount(written) is None


@pytest.mark.parametrize(
    "key, written, spelt",
    [
        ("sRGB color hex triplet", "3366CC", "3366CC"),
        ("sRGB color hex triplet", "336699", "336699"),
        ("colour", "123CAD", "123CAD"),
        ("background", "3366CC", "3366CC"),
        ("background", "1234db", "1234db"),
        ("seat", "12L", "12L"),
        ("part_number", "4500GB", "4500GB"),
        ("callsign", "2190KG", "2190KG"),
        ("delivery", "1012 KM", "1012 KM"),
        ("engine", "1998cc", "1,998 cm³"),
        ("net weight", "5KG", "5 kg"),
        ("card", "64GB", "64 GB"),
        ("bottle", "2L", "2 L"),
    ],
)
def test_a_code_may_end_in_the_letters_of_a_unit(key, written, spelt):
    assert spell(read_text(written, key)) == spelt
    assert spell(settle(key, [written]).read(written)) == spelt


def test_a_code_among_numbers_is_kept_as_it_is():
    column = settle("house number", [*map(str, range(1, 30)), "12L"])
    assert (column.kind, spell(column.read("12L"))) == ("number", "12L")


def test_any_grouped_number_reads_back():
    rng = random.Random(0)
    for _ in range(300):
        number = Decimal(rng.randint(-(10**9), 10**9)).scaleb(-rng.randint(0, 4))
        english = f"{number:,f}"
        assert read_amount(english).number == number
        assert read_amount(english.translate(str.maketrans(",.", ".,")), decimal_comma=True).number == number


@pytest.mark.parametrize(
    "written, date, time",
    [
        ("1974-06-02T00:00:00Z", Date(1974, 6, 2), None),
        ("2010/1/2 09:30:07+02:00", Date(2010, 1, 2), Time(9, 30, "07", "+02:00")),
        ("+1921-00-00T00:00:00Z", Date(1921), None),
        ("-0383-03-12", Date(-384, 3, 12), None),
        ("15 March 44 BC", Date(-44, 3, 15), None),
        ("Sept. 3rd, 2001 at 12:05 am", Date(2001, 9, 3), Time(0, 5)),
        ("17-Apr-1998", Date(1998, 4, 17), None),
        ("May 1964", Date(1964, 5), None),
        ("25/12/2011", Date(2011, 12, 25), None),
    ],
)
def test_dates(written, date, time):
    assert read_date(written)[4:6] == (date, time)


@pytest.mark.parametrize(
    "written", ["3/4/1998", "25/12/11", "2023-02-29", "1900-02-29", "2011-13-01", "Room 2001"]
)
def test_what_is_no_sure_date(written):
    assert read_date(written) is None


def test_times_and_durations():
    assert read_time("12:15 PM").time == Time(12, 15) and read_time("25:00") is None
    assert [part[2:4] for part in read_duration("P0DT1H05M").parts] == [("1", "h"), ("5", "min")]
    assert read_duration("P") is None


@pytest.mark.parametrize(
    "key, words, unit",
    [
        ("body_mass_g", "body mass", "g"),
        ("elevationAboveTheSeaLevel_(in_metres)", "elevation above the sea level", "m"),
        ("Weight (kg) 2020", "weight 2020", "kg"),
        ("Employment rate, %, 2020", "employment rate, 2020", "%"),
        ("Glucose [mg/dL]", "glucose", "mg/dL"),
        ("temp_f", "temp", "degF"),
        ("priceUSD", "price", "USD"),
        ("city_mpg", "city fuel economy", "mpg"),
        ("runtime_min", "runtime", "min"),
        ("temp_min", "temp min", ""),
        ("price (min)", "price (min)", ""),
        ("Room(s)", "room(s)", ""),
        ("Revenue (m)", "revenue (m)", ""),
        ("price_per_kg", "price per kg", ""),
        ("born_in", "born in", ""),
        ("plan_b", "plan b", ""),
        ("budget_2013$", "budget 2013$", ""),
        ("Revenue ($M)", "revenue ($M)", ""),
    ],
)
def test_a_header_gives_a_unit_only_where_it_is_sure(key, words, unit):
    assert split_unit(key) == (words, unit)


def test_units_convert_within_a_dimension():
    assert convert(Decimal(212), "degF", "degC") == 100 and convert(Decimal(3), "ft", "in") == 36
    assert convert(Decimal(1), "USD", "EUR") is None and convert(Decimal(1), "ton", "t") is None
    assert all(find_unit(name) == unit for unit in UNITS.values() for name in (unit.id, unit.plural))


def test_markup_goes_and_text_stays():
    assert without_markup('<a href="x">AT&amp;T</a> m<sup>2</sup><script>x()</script>') == "AT&T m²"
    assert without_markup("1 < 2 > 0 &copy=3 <T>") == "1 < 2 > 0 &copy=3 <T>"


def test_bare_labels_are_typed_by_their_spelling_and_their_property():
    triples = [
        ("1984", "runtime", "83.2 (minutes)"),
        ("1984", "author", "Mira_Holt_(pilot)"),
        ("1984", "releaseDate", '"1949-06-08"^^xsd:date'),
        ("1984", "hasCountryCode", "NO"),
        ("1984", "isBanned", "no"),
        ("1984", "revenue", "5m"),
        ("Mercury_(god)", "namesake", "Mercury_(planet)"),
    ]
    facts = typed_facts(graph_of(triples))
    assert [(fact.object.kind, fact.object.text) for fact in facts] == [
        ("quantity", "83.2"), ("name", "Mira Holt"), ("date", "1949-06-08"), ("code", "NO"),
        ("flag", "false"), ("code", "5m"), ("name", "Mercury (planet)"),
    ]  # fmt: skip
    assert facts[0].subject.text == "1984" and facts[0].subject.kind != "number"
    assert pickle.loads(pickle.dumps(facts)) == facts

"""Tables as people have them. Each case has what its author meant."""

import csv
import io
import json
import logging
import random
import subprocess
import sys
from itertools import count, islice

import pandas
import pytest
from conftest import INPUTS, g2t
from helpers import triples
from typed import understood

import graph2text
from graph2text.api.reading import Reading
from graph2text.core.errors import UserError
from graph2text.formats import FORMATS, Selection
from graph2text.formats.files import json_text
from graph2text.formats.files.source import Source
from graph2text.formats.triples import graph_of
from graph2text.graphs import kg, labels
from graph2text.graphs.facts import typed_facts

TABLES = INPUTS / "tables"
FILES = {
    "blank-id.csv": ["Quill Press: city=Dunmere", "Osk Air: city=Velm", "Fennick Lighting: city=Tallinn"],
    "car-measures.csv": ["Velm Tourer: weight=3410 lb; acceleration=11.5; displacement=302",
                         "Osk Runabout: weight=2120 lb; acceleration=16.4; displacement=98"],
    "chinese-labels.csv": ["青禾书局: predecessor=白鹭文化; successor=南山书社"],
    "code-no-after-has.csv": ["Tromvik Ferries: has country code=code:NO",
                              "Osk Air: has country code=code:SE",
                              "Gate 4: has compass side=N", "Gate 5: has compass side=W"],
    "column-with-no-header.csv": ["Quill Press: column 2=bankrupt; city=Dunmere",
                                  "Osk Air: column 2=trading; city=Velm"],
    "currency-in-header.csv": ["Harbour Lamp: price=49.99 $; shipping=6 EUR",
                               "Oak Bench: price=240 $; shipping=35 EUR"],
    "float32.parquet": ["Barley Soup: salt=0.1", "Almond Tart: salt=2.3"],
    "html-in-a-cell.csv": ["Oak Bench: material=Oak & steel; care=Oil once a year"],
    "lists-in-a-cell.csv": [
        "Mira Holt: languages=Estonian; languages=Finnish; skills=sailing; skills=welding",
        "Ina Morrel: skills=beekeeping",
    ],
    "map-column.parquet": ["Harbour Lamp: colour=green; material=brass", "Oak Bench: colour=brown"],
    "missing-value-marks.csv": ["Quill Press: city=Dunmere", "Osk Air: owner=Ina Morrel",
                                "Fennick Lighting: employees=64"],
    "multi-line-cell.csv": [
        "Fennick Depot: city=Velm; founded=date:1998; "
        "notes=text:Opening days: Monday, Tuesday, Thursday, Friday",
        "Osk Store: city=Dunmere; founded=date:2004; notes=text:closed",
    ],
    "na-and-none-as-real-values.csv": ["Namibia: country code=code:NA",
                                       "Kenya: country code=code:KE; population=55000000",
                                       "None: country code=code:IT; population=7800"],
    "name-value-pairs.csv": ["Harbour Lamp: colour=Green; material=Brass", "Oak Bench: size=Large"],
    "namesakes.csv": ["Mira Holt: birth year=date:1961; occupation=baker",
                      "Mira Holt: birth year=date:1987; occupation=ferry pilot"],
    "negated-column.csv": ["Zorvitol: treats=migraine; not causes=drowsiness"],
    "nested-pairs.json": ["Mira Holt: jobs=nameless:job (employer=Osk Air; role=pilot); "
                          "jobs=nameless:job (employer=Quill Press; role=editor)"],
    "pandas-named-index.parquet": ["Quill Press: branch=101; city=Dunmere", "Osk Air: branch=102; city=Velm"],
    "pandas-unnamed-index.parquet": ["Quill Press: city=Dunmere", "Osk Air: city=Velm",
                                     "Fennick Lighting: city=Tallinn"],
    "record-label-column.csv": ["The Sedge Band: record=Low Tide; record label=Harbour Sounds",
                                "Ina Morrel: record=Nine Hives; record label=Quill Music"],
    "shop-variant-rows.csv": ["Harbour Lamp: vendor=Fennick; "
                              "variant=nameless:variant (colour=Green; price=89.50); "
                              "variant=nameless:variant (colour=Black; price=94.00)"],
    "three-columns-not-triples.csv": ["Harbour Lamp: price=89.50 $; colour=green",
                                      "Oak Bench: price=240.00 $; colour=brown"],
    "title-row.csv": ["Quill Press: town=Dunmere; staff=12", "Osk Air: town=Velm; staff=340"],
    "unit-column.csv": ["Oak Bench: weight=48 lb; length=55 in"],
    "units-row.csv": ["Oak Bench: length=140 cm; weight=22 kg", "Pine Stool: length=35 cm; weight=4 kg"],
    "wikidata-zero-month-and-day.csv": ["Quill Press: inception=date:1921", "Osk Air: inception=date:1964-5"],
    "workbook.xlsx": ["Quill Press: city=Dunmere; opened=date:1998-4-17",
                      "Osk Air: city=Velm; opened=date:2004-9-1"],
    "year-column.csv": ["Osk Air: year=date:2021; country=Norway",
                        "Velm Tourer: year=date:1970-1-1; country=Estonia"],
    "zero-one-flags.csv": ["Barley Soup: is vegan=true; has nuts=false; portions=1",
                           "Almond Tart: is vegan=false; has nuts=true; portions=8"],
}  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (path := tmp_path / "t").write_text(content, encoding="utf-8")
        return [understood(example) for example in graph2text.read(path, task="kg", **options)]

    return read


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("graph2text"), "propagate", True)
    caplog.set_level(logging.INFO, "graph2text")
    return caplog


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def meanings(example):
    return [fact._replace(row=None) for fact in typed_facts(example.graph)]


def test_every_file_has_its_reading():
    assert {path.name for path in TABLES.iterdir()} == FILES.keys()


@pytest.mark.parametrize("name", FILES)
def test_a_file_means_the_same_before_and_after_conversion(name):
    assert [understood(example) for example in graph2text.read(TABLES / name)] == FILES[name]
    converted = graph2text.read(graph2text.convert(TABLES / name))
    assert list(map(meanings, converted)) == list(map(meanings, graph2text.read(TABLES / name)))


@pytest.mark.parametrize(
    "header, cells, values",
    [
        ("opened", ["3/4/1998", "25/12/2011"], ["date:1998-4-3", "date:2011-12-25"]),
        ("opened", ["3/4/1998", "12/25/2011"], ["date:1998-3-4", "date:2011-12-25"]),
        ("opened", ["3/4/1998", "5/5/2011"], ["code:3/4/1998", "code:5/5/2011"]),
        ("opened", ["3/4/98", "25/12/11"], ["code:3/4/98", "code:25/12/11"]),
        ("opened (dd/mm/yyyy)", ["3/4/1998"], ["date:1998-4-3"]),
        ("date", ["20111225", "2011-12"], ["date:2011-12-25", "date:2011-12"]),
        ("season", ["2011-12", "2012-13"], ["code:2011-12", "code:2012-13"]),
        ("seen", ["2010-01-01 00:00", "2010-01-01 01:00"], ["date:2010-1-1 0:00", "date:2010-1-1 1:00"]),
        ("year", ["2008.0", "-720.0", "1999.0"], ["date:2008", "date:-720", "date:1999"]),
        ("staff", ["1998", "2004"], ["1998", "2004"]),
        ("opens", ["9:30", "5:15 pm"], ["time:9:30", "time:17:15"]),
        ("finish time", ["2:03:59"], ["duration:2 h 3 min 59 s"]),
        ("price", ["1.234", "12,5"], ["1234", "12.5"]),
        ("price", ["1,234", "12.5"], ["1234", "12.5"]),
        ("price", ["12", "ask", "None", "unknown", "7"], ["12", "text:ask", None, "missing:unknown", "7"]),
        ("profit", ["$5.00", "($1,200)"], ["5.00 $", "-1200 $"]),
        ("mass (kg)", ["3", "500 g", "about 4"], ["3 kg", "500 g", "text:about 4 kg"]),
        ("win_pct", [".625", "1.000"], ["0.625", "1.000"]),
        ("win_pct", ["62.5", "1"], ["62.5 %", "1 %"]),
        ("revenue", ["5m", "12m"], ["code:5m", "code:12m"]),
        ("district", ["00731", "10115"], ["code:00731", "code:10115"]),
        ("seat", ["101", "102A", "1E3"], ["code:101", "code:102A", "code:1E3"]),
        ("version", ["1.10", "2.0"], ["code:1.10", "code:2.0"]),
        ("country", ["NO", "NA", "SE"], ["NO", "NA", "SE"]),
        ("country", ["NO"], ["NO"]),
        ("sex", ["M", "NA", "F"], ["M", None, "F"]),
        ("sex", ["0", "1"], ["0", "1"]),
        ("children", ["0", "1"], ["0", "1"]),
        ("seats available", ["0", "1"], ["0", "1"]),
        ("insured", ["0", "1"], ["false", "true"]),
        ("parking", ["Y", "N"], ["true", "false"]),
        ("vote", ["Yes", "No"], ["Yes", "No"]),
        ("strand", ["+", "-"], ["+", "-"]),
        ("surname", ["Null", "Nan", "null"], ["Null", "Nan", None]),
        ("authors", ["Holt, Mira", "Morrel, Ina"], ["Holt, Mira", "Morrel, Ina"]),
        ("city", ["Velm, Zorvia", "Osk"], ["Velm, Zorvia", "Osk"]),
        ("party", ["Union | The Republicans"], ["Union | The Republicans"]),
        ("tags", ["Oak, Steel, Brass", "Pine"], ["Oak Steel Brass", "Pine"]),
        ("scores", ["[1.50, 2, 2, null]"], ["1.50 2 2"]),
        ("tags", ["{oak,steel}", "[pine, elm]", "{}"], ["oak steel", "pine elm", None]),
        ("skills", ["- sailing\n- welding"], ["sailing welding"]),
        ("specs", ['{"size": 1.10}', "{'size': 2}"], ["1.10", "2"]),
        ("year", ["2011-12", "2010-11"], ["code:2011-12", "code:2010-11"]),
        ("released", ["2011-12", "2010-03"], ["date:2011-12", "date:2010-3"]),
        ("hasInitial", ["Y"], ["Y"]),
        ("hasWifi", ["N"], ["false"]),
        ("in stock", ["1"], ["true"]),
        ("country", ["Nepal, China", "Korea"], ["Nepal China", "Korea"]),
        ("homes built", ["1500", "2000"], ["1500", "2000"]),
        ("price （EUR）", ["5"], ["5 EUR"]),
        ("login", ["m_holt"], ["code:m_holt"]),
    ],
)
def test_a_column_is_typed_as_a_whole(header, cells, values, read):
    items = read(as_csv([["name", header], *(["a", cell] for cell in cells)]), subject="name")
    found = [" ".join(fact.partition("=")[2] for fact in item.split("; ")) or None for item in items]
    assert found == values


def test_columns_lend_each_other_a_decimal_comma_and_flags(read):
    assert read("name;staff;price\na;3.400;1.240,25") == ["a: staff=3400; price=1240.25"]
    assert read('{"name": "a", "mass": 1.234, "price": "12,5"}') == ["a: mass=1.234; price=12.5"]
    rows = [["name", "nougat", "caramel", "wafer", "goals"]] + [["a", i % 2, 0, 1, i % 2] for i in range(20)]
    assert read(as_csv(rows))[0] == "a: nougat=false; caramel=false; wafer=true; goals=0"


@pytest.mark.parametrize(
    "content, first",
    [
        ("order_id,customer name,ships to\n7,Mira,null", "Order 7: customer name=Mira"),
        ("productID,supplier,productName\n1,Osk,Chai", "Chai: product ID=code:1; supplier=Osk"),
        ("title,first name,last name\nDr,Mira,Holt", "Mira Holt: title=Dr"),
        ("shop,item,kcal\nOsk,Soup,90\nOsk,Tart,300", "Soup: shop=Osk; kcal=90"),
        (",cyl\nVelm Tourer,6", "Velm Tourer: cyl=6"),
        (",firm,cyl\n0,Osk,6\n1,Quill,4", "Osk: cyl=6"),
        ("ticker,price\nOSK,4.5", "code:OSK: price=4.5"),
        ("id,depth\n7,4.5", "Record 7: depth=4.5"),
        ("site,depth\nOsk,4.5\nOsk,3", "nameless:: site=Osk; depth=4.5"),
        ("name,depth\n,4.5\nOsk,3", "nameless:: depth=4.5"),
        ("name,depth\nOsk,\nVelm,3", "Osk"),
        ("lat,text\n4.5,Alba Shop", "Alba Shop: lat=4.5"),
        ("stock,maker,product\n3,Osk,Lamp", "Lamp: stock=3; maker=Osk"),
        ("sku,product_name\nA-1,Lamp", "Lamp: SKU=code:A-1"),
        ("address,city,sqft\n1 Oak Lane,Velm,90", "1 Oak Lane: city=Velm; area=90 ft2"),
        ("hostname,os\nweb-01,Debian", "code:web-01: OS=Debian"),
        ("petal,species\n1.4,setosa", "nameless:: petal=1.4; species=setosa"),
        (
            "date,city,temp_max_c\n2012-01-02,Velm,9",
            "nameless:: date=date:2012-1-2; city=Velm; temperature max=9 degC",
        ),
        ("rank,city,Miles to London\n1,Velm,9", "Velm: rank=1; miles to London=9"),
        ("from,to,type,amount\nMira,Ina,refund,5", "nameless:: from=Mira; to=Ina; type=refund; amount=5"),
        ("Property,Value\nColour,red\nName,Lamp\nMass,2 kg", "Lamp: colour=red; mass=2 kg"),
        ('name,zip\na,="00731"', "a: zip=code:00731"),
        ('{"name": "a", "route": [[1, 2], [3, 4]]}', "a: route=(1, 2); route=(3, 4)"),
        (
            '{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]},'
            '"properties": {"a": 3}}',
            "nameless:: a=3; longitude=1; latitude=2",
        ),
        ("name,source,rank\nOsk,survey,1", "Osk: source=survey; rank=1"),
        ("animal,sound,habitat\ndog,bark,house\nowl,hoot,wood", "dog: sound=bark; habitat=house"),
        ("Maker,Brand,Shade\nOsk,Fennick,Green", "nameless:: maker=Osk; brand=Fennick; shade=Green"),
        ("aspirin,treats,headache\nsmoking,causes,cancer", "aspirin: treats=headache"),
        ('name,"Price\n(USD)"\na,5', "a: price=5 USD"),
        ("Region,2019,2020\nVelm,5,6", "Velm: 2019=5; 2020=6"),
        ("Report\nExported,2025-01-01\n\nfirm,town,staff\nOsk,Velm,3", "Osk: town=Velm; staff=3"),
        ("firm,town,\nOsk,Velm,shut\nQuill,Osk,open", "Osk: town=Velm; column 3=shut"),
        (
            "firm,Sales,,Costs,\n,Q1,Q2,Q1,Q2\nOsk,1,2,3,4",
            "Osk: sales Q1=1; sales Q2=2; costs Q1=3; costs Q2=4",
        ),
        (
            ",Sales,,Costs,\nfirm,Q1,Q2,Q1,Q2\nOsk,1,2,3,4",
            "Osk: sales Q1=1; sales Q2=2; costs Q1=3; costs Q2=4",
        ),
        ("name,weight,weight_unit,price,currency\na,2,lb,5,eur", "a: weight=2 lb; price=5 EUR"),
        ("name,quantity,unit\na,2,boxes", "a: quantity=2 boxes"),
        ("name,price,unit\na,2,kg", "a: price=2; unit=kg"),
        ("name,floor,unit\na,2,4B", "a: floor=2; unit=code:4B"),
        ("name,metric,value,unit\na,depth,2,m", "a: depth=2 m"),
        ("name,Handle,Title\nMira,@mh,pilot", "Mira: handle=code:@mh; title=pilot"),
        ('{"products": [{"name": "a", "size": 1.10}], "total": 1}', "a: size=1.10"),
        ('{"Osk": {"staff": 3}, "Quill": {"staff": 4}}', "Osk: staff=3"),
        ('{"firm": {"0": "Osk", "1": "Quill"}, "staff": {"0": 3, "1": 4}}', "Osk: staff=3"),
        ('{"order": 7, "items": [{"name": "Lamp", "qty": 2}]}', "Order 7: items=Lamp (qty=2)"),
        ('{"name": "a", "mass": {"value": 2, "unit": "kg"}}', "a: mass=2 kg"),
        ('{"name": "a", "mass": 2, "plot": "10115"}', "a: mass=2; plot=code:10115"),
        ('{"name": "a", "specs": [{"name": "colour", "value": "red"}]}', "a: colour=red"),
    ],
    ids=lambda value: value[:25],
)
def test_a_layout_is_found_without_a_flag(content, first, read):
    assert read(content)[0] == first


def test_rows_that_several_columns_could_name_have_no_name(read):
    content = "league,club,ground\nA,Osk,Velm\nA,Quill,Dunmere"
    assert (
        read(content)[0] == read(content, subject="none")[0] == "nameless:: league=A; club=Osk; ground=Velm"
    )


@pytest.mark.parametrize("content", ["Mira,1961,baker,Velm\nIna,1987,pilot,Osk", "4.5,3.1\n4.7,3.2"])
def test_a_table_with_no_header_is_refused(content, read):
    with pytest.raises(UserError, match=":1: this table has .* no header"):
        read(content)


def test_rows_join_by_id_wherever_they_stand(read):
    content = "id,name,year,sales\n1,Osk,2019,5\n2,Quill,2019,7\n1,Osk,2020,6\n2,Quill,2019,8"
    assert read(content) == [
        "Osk: entry=nameless:entry (year=date:2019; sales=5); entry=nameless:entry (year=date:2020; sales=6)",
        "Quill: year=date:2019; sales=7; sales=8",
    ]
    assert len(read(content, group="row")) == 4
    assert read("name,tag\na,x\nb,y\na,z", group="subject") == ["a: tag=x; tag=z", "b: tag=y"]


def test_a_shops_pictures_and_lone_variants_make_no_variants(read):
    content = """Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Compare At Price,Image Position
        a,Lamp,Colour,Green,5,7,1
        a,,,Black,5,,2
        a,,,,,,3
        b,Bench,Title,Default Title,9,,1
        b,,,,,,2"""
    assert read(content.replace(" " * 8, "")) == [
        "Lamp: price=5; variant=nameless:variant (colour=Green; compare at price=7); "
        "variant=nameless:variant (colour=Black)",
        "Bench: price=9",
    ]


def test_what_is_not_stated_is_told(read, log):
    content = ",id,firm,staff,opened,text\n0,k,Osk,3,35902,Osk has three.\n1,m,Quill,few,38231,It has few.\n"
    assert len(read(content + "Total,,,3,,\n\nSource: a survey,,,,,\n")) == 2
    parts = [
        "named by `firm`",
        "`id` (an id)",
        "`column 1` (row numbers)",
        "`text` (a text)",
        "`few`",
        "`Total`",
    ]
    for part in [*parts, "serial dates"]:
        assert part in log.text


def test_a_column_beside_a_triple_is_placed_or_refused(read):
    assert read("s,p,o,start,end,polarity\na,leads,c,2019,2021-03-04,negative") == [
        "a: not leads from date:2019 until date:2021-3-4=c"
    ]
    assert read("s,p,o\na,staff,12\na,size,3\nb,staff,NULL") == ["a: staff=12; size=3", "b"]
    with pytest.raises(UserError, match="unclear what `condition` says"):
        read("s,p,o,condition\na,causes,c,in mice")
    with pytest.raises(UserError, match=":2: `negated` must be true or false"):
        read("s,p,o,negated\na,causes,c,maybe")
    assert read("s,p,o,negation\na,b,c,negative") == ["a: not b=c"]
    with pytest.raises(UserError, match=":3: this row has a value in column 4, which has no header"):
        read("s,p,o,\na,b,c,\na,b,d,rarely")
    assert read("s,p,o,condition\na,b,c,x", columns={"condition": {"skip": True}}) == ["a: b=c"]
    (example,) = graph2text.read([[{"subject": "a", "predicate": "b", "object": "c", "negated": True}]])
    assert understood(example) == "a: not b=c"


def test_a_users_rules(read):
    content = 'id,name,wt,pay,tags,code,day,rate\n7,a,-999,5,x/y,NA,3/4/1998,"1,234"\n8,b,2,6,z,1,,'
    columns = {
        "id": {"rename": "ticket"},
        "WT": {"rename": "weight", "unit": "kilograms", "missing": [-999]},
        "pay": {"skip": True},
        "tags": {"split": "/"},
        "code": {"type": "name", "missing": []},
        "day": {"order": "month first"},
        "rate": {"decimal": ",", "type": "percentage"},
    }
    assert read(content, columns=columns) == [
        "a: ticket=7; tags=x; tags=y; code=NA; day=date:1998-3-4; rate=1.234 %",
        "b: ticket=8; weight=2 kg; tags=z; code=name:1",
    ]
    content = (
        '{"name": "a", "home": {"tel": 1}, "job": {"at": "b", "pay": 2}, "pets": [{"age": 3, "vet": "c"}]}'
    )
    skipped = {name: {"skip": True} for name in ("home", "job.pay", "pets.vet")}
    assert read(content, columns=skipped) == ["a: job at=b; pets=nameless:pet (age=3)"]


@pytest.mark.parametrize(
    "columns, cause",
    [
        ({"salery": {"skip": True}}, "did you mean `salary`"),
        ({"salary": {"skp": True}}, "did you mean `skip`"),
        ({"salary": {"type": "cash"}}, r"`type` of \[columns.salary\]"),
        ({"salary": True}, "must be a table"),
    ],
)
def test_a_bad_rule_is_refused(columns, cause, read):
    with pytest.raises(UserError, match=cause):
        read("name,salary\na,5", columns=columns)


def test_inspect_shows_each_column_and_obeys_the_templates(tmp_path):
    (templates := tmp_path / "t.toml").write_text('[columns.employees]\nunit = "people"\n')
    lines = g2t("inspect", TABLES / "missing-value-marks.csv", "--templates", templates).stdout.splitlines()
    assert lines[-2].split() == ["employees", "fact", "quantity", "people", "2", "64"]
    columns = graph2text.inspect(TABLES / "missing-value-marks.csv", columns=templates)["columns"]
    assert [(column["role"], column["missing"]) for column in columns] == [("subject", 0)] + [("fact", 2)] * 3


def test_each_fact_knows_its_row_and_column():
    path = TABLES / "shop-variant-rows.csv"
    (example,) = graph2text.read(path)
    prices = [fact for fact in typed_facts(example.graph) if fact.property.column == "Variant Price"]
    rows = list(Reading().records(str(path)))
    assert example.rows == (0, 1)
    assert [rows[fact.row].fields["Variant Price"] for fact in prices] == ["89.50", "94.00"]


def test_a_frame_is_read_as_its_parquet_is(tmp_path):
    frame = pandas.DataFrame(
        {
            "salt": pandas.array([0.1, None], "float32"),
            "staff": [64, None],
            "lap": pandas.to_timedelta(["90min", None]),
            "opened": pandas.to_datetime(["1998-04-17", None]),
            "tags": [["x", "y"], ["z"]],
        },
        index=["Osk", "Quill"],
    )
    frame.to_parquet(path := tmp_path / "t")
    expected = ["Osk: salt=0.1; staff=64; lap=duration:1 h 30 min; opened=date:1998-4-17; tags=x; tags=y"]
    for given in (frame, path):
        assert [understood(example) for example in graph2text.read(given)] == [*expected, "Quill: tags=z"]


def test_any_cell_survives_any_separator(tmp_path):
    rng = random.Random(0)
    pieces = ["oak", "é", '"', ",", ";", " ", "\n", "a, b, c, d", "'"]
    for separator in ",;\t" * 5:
        notes = ["x" + "".join(rng.choices(pieces, k=rng.randint(1, 200))) for _ in range(5)]
        rows = [["name", "notes", "size"], *([f"Firm {i}", note, i] for i, note in enumerate(notes))]
        (path := tmp_path / "t").write_text(as_csv(rows, separator), encoding="utf-8", newline="")
        found = [typed_facts(example.graph)[0].object.text for example in graph2text.read(path)]
        assert found == [" ".join(note.split()) for note in notes]


def test_a_model_of_bare_labels_reads_a_row_as_it_reads_its_triples():
    rng = random.Random(0)
    header = ["name", "mass_kg", "doors", "is_new", "maker", "sold"]
    cells = [["a", "b"], ["1", "4.0"], ["1", "4"], ["0", "1"], ["a", "Osk_Air"], ["1998-04-17", "2001-01-01"]]
    rows = [dict(zip(header, map(rng.choice, cells), strict=True)) for _ in range(40)]
    for row, example in zip(rows, graph2text.read(rows), strict=True):
        bare = graph_of((row["name"], key, row[key]) for key in header[1:])
        for simplify in (kg.simplify, labels.simplify):
            assert simplify(example.graph) == simplify(bare)


@pytest.mark.parametrize(
    "format, head, line",
    [("table", "name,size", "a{0},{0}"), ("records", "[", '{{"name": "a{0}", "size": {0}}},')],
)
def test_an_endless_table_streams_and_a_late_misfit_is_kept(format, head, line, monkeypatch):
    monkeypatch.setattr("graph2text.formats.tables.record.SAMPLE", 5)
    monkeypatch.setattr("graph2text.formats.files.limits.CHARACTERS", 10_000)
    monkeypatch.setattr(json_text, "BLOCK", 100)
    lines = (
        (n + 1, line.format(n).replace("8}", '"few"}').replace(",8", ",few") if n else head) for n in count()
    )
    items = islice(FORMATS[format].examples(Source(lines, "t")), 7, 9)
    assert [understood(item) for item in items] == ["a8: size=text:few", "a9: size=9"]


@pytest.mark.parametrize("group", [None, "subject", "row"])
def test_triples_that_wait_on_disk_make_the_same_items(group, monkeypatch):
    rng = random.Random(0)
    text = "id,s,p,o\n" + "".join(f"{rng.randrange(9)},e{rng.randrange(9)},p,{n}\n" for n in range(60))

    def items():
        found = FORMATS["table"].examples(Source.of_text(text, "t", Selection(group=group)))
        return [(item.id, item.rows, triples(item.graph)) for item in found]

    expected = items()
    for module in ("record", "rows"):
        monkeypatch.setattr(f"graph2text.formats.tables.{module}.SAMPLE", 5)
    assert items() == expected


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_read_in_blocks_is_the_array(indent, tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "BLOCK", 7)
    monkeypatch.setattr("graph2text.formats.files.limits.CHARACTERS", 200)
    monkeypatch.setattr("graph2text.formats.files.compression.STEP", 50)
    members = [{"name": f'a "}},{{ {n}', "size": [n, 1.5]} for n in range(50)]
    (path := tmp_path / "t").write_text(text := json.dumps(members, indent=indent))
    assert [record.fields for record in Reading().records(str(path))] == members
    for broken in (text[:-1], text[:-9], text.replace("},\n", "}\n").replace("}, ", "} "), text + "x"):
        path.write_text(broken)
        with pytest.raises(json.JSONDecodeError) as fault:
            json.loads(broken)
        line = min(fault.value.lineno, broken.rstrip().count("\n") + 1)
        with pytest.raises(UserError, match=f":{line}: this is not valid JSON"):
            list(Reading().records(str(path)))


def test_reading_a_csv_needs_no_heavy_library():
    script = f"""import sys, graph2text
graph2text.read({str(TABLES / "car-measures.csv")!r})
sys.exit(sorted({{"torch", "pandas", "openpyxl", "pyarrow"}} & sys.modules.keys()) or 0)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""

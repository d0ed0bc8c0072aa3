"""What a table's row is taken for, and how each kind of row is told."""

import csv
import io
import random
import re

import pytest

import graph2text
from graph2text.composing import review
from graph2text.composing.composer import Composer
from graph2text.composing.templates import read_templates
from graph2text.english.values import spell
from graph2text.graphs.facts import typed_facts


@pytest.fixture
def read(tmp_path):
    def read(name, table):
        """The table's lines are parted by semicolons."""
        (tmp_path / name).write_text(table.replace("; ", "\n"), encoding="utf-8")
        return graph2text.read(tmp_path / name)

    return read


INSPECTIONS = "business_id,score,date,type; 41,100,2012-06-02,routine; 52,96,2012-06-03,routine"
FOODS = "country,food,year,consumption; Peru,Pork,2018,10.5; Peru,Beef,2018,4.2; Chad,Pork,2018,0.3"
TEXTS = [
    # A record refers to other things, and none of them is its subject.
    (
        "inspections.csv",
        INSPECTIONS.replace("date", "inspection_date"),
        "A routine inspection of business 41 on 2 June 2012 had a score of 100.",
    ),
    (
        "inspections.csv",  # its rows may be totals
        INSPECTIONS,
        "For business 41 on 2 June 2012, the score was 100 and the type was routine.",
    ),
    (
        "grants.csv",
        "amount,club,rnd; 2840,Velm Tennis Club,1; 900,Osk Rowing Club,1",
        "This entry for Velm Tennis Club has an amount of 2,840, and the round is 1.",
    ),
    (
        "t.csv",
        "order_id,product,quantity; 7,Lamp,2; 7,Desk,1",
        "This line of order 7 is for the product Lamp and has a quantity of 2.",
    ),
    # An observation has its dimensions first.
    ("t.csv", FOODS, "For the food Pork in Peru in 2018, the consumption was 10.5."),
    (
        "t.csv",
        "year,month,day,rainfall,temp_max,temp_min; 2012,1,4,20.3,12.2,5.6; 2012,1,5,1.3,8.9,2.8",
        "On 4 January 2012, the rainfall was 20.3, the maximum temperature 12.2 "
        "and the minimum temperature 5.6.",
    ),
    (
        "t.csv",
        "date,Buses: Total Ridership,Trams: Total Ridership; 2020-03-01,9000,400; 2020-03-02,8000,300",
        "On 1 March 2020, the total ridership was 9,000 for Buses and 400 for Trams.",
    ),
    (
        "t.csv",
        "id,date,level; 3,2020-03-01,4.5; 3,2020-03-02,4.7",
        "For ID 3 on 1 March 2020, the level was 4.5.",
    ),
    (
        "sales.csv",
        "year,car,sales; 1988,Tourer,90; 1989,Tourer,95",
        "For the car Tourer in 1988, the sales were 90.",
    ),
    # A thing opens with what it is.
    (
        "t.csv",
        "LIBRARY_NAME,LAT,LON,ADDRESS,CITY; Tarnside,49.25,-123.04,4 Mill Lane,Velm",
        "Tarnside is a library at 4 Mill Lane, Velm (latitude 49.25, longitude -123.04).",
    ),
    (
        "meteorites.csv",
        'name,class,mass,lat,long,geolocation; Velm,L5,21,50.7,6.0,"(50.7, 6)"',
        "Velm is a meteorite in class L5. It has a mass of 21 and is at latitude 50.7 and longitude 6.0.",
    ),
    (
        "films.csv",
        "title,year,director; Low Tide,1994,Ada Holt",
        "Low Tide (1994) is a film directed by Ada Holt.",
    ),
    (
        "artist_data.csv",
        'name,gender,birth_year; "Holt, Mira",Female,1930',
        "Mira Holt is a female artist born in 1930.",
    ),
    (
        "t.csv",
        "name,sku,supplier_code,supplier_name; Lamp 7,A-100,41,Osk",
        "Lamp 7 (SKU A-100) is supplied by Osk, and its supplier code is 41.",
    ),
    ("t.csv", "name,year,doors; Lamp 7,1965,4", "Lamp 7 (1965) has 4 doors."),
    (
        "polls.csv",
        "start_date,end_date,sample_size; 2016-06-20,2016-06-22,1592",
        "This poll ran from 20 June 2016 to 22 June 2016 and had a sample size of 1,592.",
    ),
    (
        "t.csv",
        "name,birth_city,birth_country; Mira Holt,Velm,Peru",
        "Mira Holt was born in Velm, Peru.",
    ),
    (
        "t.csv",
        "name,year_1960,year_1970; Velm,2010,20605",
        "Velm has values of 2,010 for 1960 and 20,605 for 1970.",
    ),
    (
        "t.csv",
        "date,births,wday; 2015-01-04,1,Sun; 2015-01-05,7065,Mon",
        "On 4 January 2015, there was 1 birth and the wday is listed as Sun.",
    ),
    ("rides.csv", "name,speed; Velm Fury,120", "Velm Fury has a speed of 120."),
    ("t.csv", "name,jci,tmis; Lamp 7,12,20", 'Lamp 7 has values of 12 for "jci" and 20 for "tmis".'),
    ("t.csv", "name,type1,type2; Lamp 7,Grass,Poison", "The types of Lamp 7 are Grass and Poison."),
    ("t.csv", "name,Valuation ($B); Osk Air,95", "Osk Air has a valuation of 95 billion dollars."),
]


@pytest.mark.parametrize("name, table, text", TEXTS)
def test_the_first_row(read, name, table, text):
    assert Composer().text(read(name, table)[0].graph) == text


@pytest.mark.parametrize("name, table, text", TEXTS)
def test_an_unedited_file_of_templates_changes_no_text(read, tmp_path, name, table, text):
    graphs = [item.graph for item in read(name, table)]
    (tmp_path / "t.toml").write_text(review.as_toml(review.usages(graphs, Composer()), {}), encoding="utf-8")
    assert Composer(read_templates(tmp_path / "t.toml")).text(graphs[0]) == text


@pytest.mark.parametrize(
    "name, table, wrong",
    [
        ("murders.csv", "state,population,total; Ohio,900,3; Utah,400,1", "murder"),
        ("birds.csv", "date,operator,height; 1993-10-07,Osk Air,100; 1993-10-08,Osk Air,50", "bird"),
        ("admissions.csv", "major,admitted,applicants; A,33,417; B,35,375", "admission"),
        ("passengers.csv", "month,passengers; 1949-01,112; 1949-02,118", "This passenger"),
        ("t.csv", "sha,author,date,lines; a1b2c3d,Ada Holt,2021-03-04,3", "^Ada"),
        ("t.csv", "age_group,sex,population; 0-14,Male,412; 0-14,Female,398", "individual"),
        ("games.csv", "team,opponent,points_for; Otters,Lions,27; Otters,Bears,17", "has scored"),
        ("t.csv", "name,round; Velm Cup,F; Tarn Cup,F", "marked"),
        ("hoops.csv", "points,steals; 91,23; 80,12", "hoop"),
        ("oscars.csv", "name,age; Mira Holt,63", "oscar"),
        ("t.csv", "current_name,acres; Tarn Cave,900", "a current"),
        ("t.csv", "tailnum,year,seats; N1,1999,182; N2,2004,55", "[Ii]n 1999"),
        ("t.csv", "storenum,opendate,year,floors; 1,7/1/62,1962,2; 2,8/1/64,1964,3", "([Ii]n|for) 1962"),
        ("t.csv", "breed,butterfat; Osk,3.7; Osk,4.0; Tarn,4.1; Tarn,4.4; Osk,3.9", "For the breed"),
        ("t.csv", "state,age,sex; MD,41,M; VA,30,F; DC,52,F", "^(In )?MD"),
        ("t.csv", "airline,source,destination; Osk Air,DFW,RDU; Tarn Air,RDU,DFW", "^Osk Air"),
        ("t.csv", "campaign,opened; Spring Sale,1532; Fall Sale,120; Winter Sale,4100", "in 1532"),
        ("t.csv", 'name,author; Low Tide,"Frank Holt, John Lind"', "Lind Frank"),
        ("t.csv", 'name,base; Osk Air,"Velm,TX"', "Velm and TX"),
        ("t.csv", "name,population_within_5_km; Mount Osk,3597", "3,597 km"),
        (
            "t.csv",
            "year,host,winner,teams; 1930,Peru,Chad,13; 1934,Chile,Cuba,16",
            "^(In 1930, )?(Peru|Chad)",
        ),
        ("t.csv", "name_given,name_family,height; Mira,Holt,156", "family"),
        ("ratings.csv", "movie_id,title,rating; 1,Low Tide,4.2", "This rating"),
        ("t.csv", "movie,length_hrs,length_min; Low Tide,1,55", "1 hour long"),
        ("t.csv", 'name,installs; Lamp 7,"50,000,000+"', "000 and"),
        (
            "arrests.csv",
            "arrest_id,date,age,sex; 1,2020-03-01,25,M",
            r"\b([Hh]e|[Ii]ts age|an age|years old)\b",
        ),
    ],
)
def test_a_row_is_not_taken_for_what_it_is_not(read, name, table, wrong):
    assert not re.search(wrong, Composer().text(read(name, table)[0].graph))


@pytest.mark.parametrize(
    "name, table, right, wrong",
    [
        # The row is a dealing with what it names.
        ("holdings.csv", "company,shares; Osk Air,60; Tarn Oil,25", "entry for Osk Air", "company with"),
        ("t.csv", "firm,shares,purchase_date; Osk,60,2024-10-01", "firm is Osk", "^Osk"),
        ("t.csv", "guest_name,rating; Mira Holt,5; Jon Bell,2", "guest is Mira Holt", "Holt has"),
        ("t.csv", "customer,product,color; Mira Holt,Lamp,Red", "the color is red", "Holt's|[Pp]laced"),
        ("t.csv", "film,actor,age; Low Tide,Mira Holt,30; Ebb,Jon Bell,41", "the age is 30", "^Low Tide"),
        (
            "t.csv",
            "manufacturer,carline,mpg; Osk,Tourer,25; Tarn,Coupe,31",
            "manufacturer is Osk",
            "^(The )?Osk",
        ),
        ("t.csv", "hostname,ip,os,cores; web-01,10.0.0.1,Ubuntu,8", "^web-01", "^Ubuntu"),
        ("t.csv", "name,variable,estimate; Ohio,rent,9; Ohio,income,70", "entry for Ohio", "^Ohio"),
        # The file's name is not what each row is.
        ("murders.csv", "forename,age,date; Lee,19,2006-01-02; Ann,40,2006-01-05", "forename", "^Lee"),
        ("credit_card.csv", "owner,income; yes,4.5; no,2.4", "This entry", "card"),
        ("cars.csv", "name,plate; John Smith,AB12; Mary Jones,CD34", "^John Smith", "a car"),
        ("sea_lions.csv", "name,mass; Velm,90", "^Velm has", "lion"),
        ("houses.csv", "district,price; Velm,900; Osk,700", "This entry", "house"),
        ("t.csv", "stage_name,age; Lady Velm,30", "^Lady Velm", "a stage"),
        # A year, an age or a place may be that of something else.
        (
            "t.csv",
            "name,year,price; Swift,2015,9; Swift,2017,8; Swift,2012,7; Alto,2010,6; Alto,2018,5",
            "2015",
            "In 2015",
        ),
        ("t.csv", "name,year,salary; Mira Holt,1983,900; Jon Bell,1990,700", "year is 1983", "In 1983"),
        ("t.csv", "name,award_year,age; Mira Holt,1929,22", "an age of 22", "years? old"),
        ("t.csv", "name,year,city; Mira Holt,1983,Velm; Jon Bell,1990,Osk", "city is Velm", "from|based"),
        ("t.csv", "state,city,lat,lon; Ohio,Columbus,39.9,-83.0", "city is Columbus", "in Columbus"),
        ("t.csv", "title,author,location; Low Tide,Ada Holt,Velm", "location is Velm", "located"),
        ("t.csv", "visit_id,date,status; 1,2024-03-01,Cancelled", "is dated 1 March 2024", "took place"),
        ("t.csv", "date,name,storage; 2020-06-22,Velm,9; 2020-06-22,Osk,8", "On 22 June 2020, Velm", "dated"),
        # A verb or a pronoun would say more than the header.
        ("t.csv", "arrest_id,employed; 1,yes; 2,no", 'marked as "employed"', "is employed"),
        ("riots.csv", "first_name,last_name,age; Mira,Holt,18", "^Mira Holt", "entry"),
        ("t.csv", "name,degree; Mira Holt,PhD", "degree is PhD", "holds"),
        ("t.csv", "name,award; Mira Holt,Best Actress", "award is Best Actress", "received"),
        ("t.csv", "name,age,partner; Mira Holt,30,yes", 'marked as "partner"', "a partner"),
        ("t.csv", "name,has_medical; Velm Hall,true", 'marked as "has medical"', "a medical"),
        ("t.csv", "course_id,gender; 1,female; 2,male", "gender", "is female$|[Ss]he"),
        (
            "shoes.csv",
            "name,gender,price; Air Zoom,Male,90; Ebb,Male,8; Tide,Male,7",
            "its gender",
            r"\b(He|His)\b",
        ),
        ("ais.csv", "sex,ht; f,195; m,180", "This entry", r"\bai\b"),
        # A value keeps its sense.
        ("t.csv", "name,npi,ccn; Mira Holt,1234567890,11500", "1234567890.*11500", r"\d,\d"),
        ("t.csv", "name,monday; Velm Library,08:30-12:00", "08:30-12:00", "UTC"),
        ("t.csv", "name,ozone,units,index_value; Velm,5.9,ug/m3 LC,19", "19", "19 ug"),
        ("t.csv", "name,change_1991_2020; Velm,84", "1991.2020", "in 2020|2020 change"),
    ],
)
def test_a_text_claims_only_what_is_sure(read, name, table, right, wrong):
    text = Composer().text(read(name, table)[0].graph)
    assert re.search(right, text)
    assert not re.search(wrong, text)


@pytest.mark.parametrize(
    "table, text",
    [("city; Velm; Osk", "Velm."), ("height_cm; 170; 182", "This entry has a height of 170 cm.")],
)
def test_a_table_may_have_one_column(read, table, text):
    assert Composer().text(read("t.csv", table)[0].graph) == text


def test_only_an_edited_entry_of_the_templates_is_used(read, tmp_path):
    graphs = [item.graph for item in read("t.csv", "name,hp,hp_rpm,cylinders; Tourer,647,6250,4")]
    written, path = review.as_toml(review.usages(graphs, Composer()), {}), tmp_path / "t.toml"
    path.write_text(written, encoding="utf-8")
    assert not read_templates(path).entries
    path.write_text(written.replace("{cylinder|cylinders}", "pots"), encoding="utf-8")
    assert list(read_templates(path).entries) == ["cylinders"]
    path.write_text(re.sub("(?m)^ours = .*", "", written), encoding="utf-8")
    assert len(read_templates(path).entries) == 3


def test_a_batters_triples_are_no_graph(read):
    assert "4 triples" in Composer().text(read("t.csv", "name,doubles,triples; Mira Holt,30,4")[0].graph)


def test_a_repeated_cell_has_the_span_of_the_words_that_state_it(read):
    [item] = read("t.csv", "name,date,year,month; Lamp 7,2012-06-02,2012,6")
    composed = Composer().compose(item.graph)
    assert composed.text.count("2012") == 1
    assert {composed.text[slice(*own[0])] for own in composed.value_spans} == {"2 June 2012"}


CELLS = {
    "name title customer club city state country address category type division status": (
        "Velm|Mira Holt|Peru|Other|High|B|Group B|Paris, Texas|青禾书局|=1"
    ),
    "id order_id sku supplier_id zip": "7|41|A-100|00731",
    "date ship_date": "1974-06-02|2030-01-01|1994-05-01T09:30:00Z",
    "year": "1974|2012",
    "month day hour round score jci latitude longitude age price beds cost_a cost_b": "1|6|12|31|4.5|-3|2130",
    "sex": "F|male",
    "time": "09:30",
    "paid": "yes|no",
}
FILES = ["t.csv", "inspections.csv", "orders.csv", "cars.csv", "students.csv", "events.csv"]


@pytest.mark.parametrize("seed", range(3))
def test_every_cell_of_a_random_table_is_in_its_span(read, seed):
    chance = random.Random(seed)
    choices = {header: cells.split("|") for headers, cells in CELLS.items() for header in headers.split()}
    for _ in range(60):
        headers, table = chance.sample(sorted(choices), chance.randint(2, 9)), io.StringIO()
        rows = [[chance.choice([*choices[h], *choices[h], ""]) for h in headers] for _ in range(5)]
        csv.writer(table).writerows([headers, [choices[header][0] for header in headers], *rows])
        for item in read(chance.choice(FILES), table.getvalue()):
            facts, composed = typed_facts(item.graph), Composer().compose(item.graph, chance.choice([0, 5]))
            text = composed.text.lower().replace(",", "")
            for fact, spans, own in zip(facts, composed.spans, composed.value_spans, strict=True):
                said = " ".join(composed.text[start:end] for start, end in own).lower().replace(",", "")
                assert spans and fact.subject.written.lower().replace(",", "") in text, (composed.text, fact)
                if own and fact.property.words != "month":
                    assert spell(fact.object).lower().replace(",", "") in said, (composed.text, fact)
            assert not re.search(r"  | [,.;]|,,|\b(the|a) (the|a)\b", composed.text), composed.text


@pytest.mark.parametrize(
    "table, words",
    [
        ("city,day,pop,lat; Velm,Monday,40,23.5; Osk,Tuesday,80,41.2", []),
        ("host,lat,pop; web1,23.5,0.4; web2,41.2,0.8", []),
        ("town,county,pop,lat,lon; Velm,Osk,40,23.5,4.1; Tarn,Osk,80,41.2,4.2", ["latitude", "population"]),
    ],
)
def test_an_abbreviation_with_two_senses_needs_another_column_to_show_which(read, table, words):
    text = Composer().compose(read("t.csv", table)[0].graph).text
    assert [word for word in ("latitude", "population") if word in text] == words


def test_a_nested_record_with_its_owners_name_is_not_taken_for_the_owner(read):
    hours = '"[{""name"": ""Velm Bay"", ""season"": ""summer""}]"'
    (item,) = read("t.csv", f"name,operating hours; Velm Bay,{hours}")
    text = Composer().compose(item.graph).text
    assert "has an operating hours entry whose season is summer and whose name is Velm Bay" in text

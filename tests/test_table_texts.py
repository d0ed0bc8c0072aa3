"""The composed texts of whole tables: what a row is taken for, its time, and its headers' words."""

import pytest

import graph2text

MATCHES = """date,home_team,away_team,home_score,away_score,city
1902-07-20,Zorvia,Osk,0,6,Velm
1903-10-12,Tarn,Zorvia,5,0,Lind"""
YEARS = """state,year,population,code
Zorvia,1952,900,ZV
Zorvia,1957,950,ZV"""


@pytest.fixture
def texts(tmp_path):
    def texts(table):
        (tmp_path / "table.csv").write_text(table, encoding="utf-8")
        return graph2text.load("en-kg").generate(graph2text.read(tmp_path / "table.csv"))

    return texts


@pytest.mark.parametrize(
    "table, words",
    [
        (MATCHES, "A match between the home team Zorvia and the away team Osk"),
        (MATCHES, "ended 0–6"),
        (MATCHES, "in Velm on 20 July 1902"),
        ("country,year,population\nWorld,1952,900\nChad,1952,9", "In 1952, World had a population of 900."),
        ("name,danceability\nLamp 7,0.4", "danceability"),
        ("home_team,away_team,city\nZorvia,Osk,Velm\nTarn,Zorvia,Lind", "Osk in Velm"),
        ("winner,loser,city\nAda Holt,Bo Lind,Velm\nCy Marr,Ada Holt,Tarn", "won by Ada Holt"),
        (
            "Position,Appointee,Days\nChief Clerk,Ada Holt,4\nHead Cook,Bo Lind,9",
            "The position is Chief Clerk and the appointee is Ada Holt",
        ),
        (YEARS, "In 1952, Zorvia (code ZV) had a population of 900."),
        (YEARS.replace("195", "205"), "has a population of 900"),
        ("name,year,students\nOsk College,1952,900\nVelm College,1957,950", "has 900 students"),
        ("name,party\nOskin,Democratic\nLind,Democratic", "Oskin's party is Democratic."),
        ("name,party\nMira Holt,D\nJohn Lind,R", "party is D."),
        ("title,director,site\nLow Tide,Ada Holt,http://a.example", "Low Tide was directed by Ada Holt"),
        ("name,bodywt,avg_price\nLamp 7,4,9", "a body weight of 4"),
        ("name,enginepower\nLamp 7,4", "has an engine power of 4"),
        ("name,ShareWomen,count_teams\nLamp 7,0.25,16", "share of women is 0.25"),
        ("name,align\nLamp 7,Good", "is listed as Good"),
        ("name,reason\nLamp 7,Took a fall", 'is "Took a fall"'),
        ("make,model,doors\nOsk,Tourer,4\nOsk,Osk Coupe,2", "Osk Tourer has 4 doors."),
        (
            "key_id,tournament_name,year,winner\n1,Velm Cup,1934,Osk\n2,Tarn Cup,1938,Lind",
            "took place in 1934",
        ),
        ("year,country,spending_usd\n1970,Peru,25\n1971,Peru,29", "In 1970, Peru had spending of 25 USD."),
        ("name,exports per head\nLamp 7,1234567", "1,234,567"),
        ("name,day\nLamp 7,Sun\nLamp 8,Sat", 'is "Sun"'),
        ("name,conservation\nLamp 7,lc\nLamp 8,nt", 'is "lc"'),
        ('name,"say ""so"""\nLamp 7,4', 'say "so"'),
        (
            "name,product_id,supplier_id,category_id,doors\nLamp 7,11,12,13,4",
            "Lamp 7 (product ID 11) has 4 doors. Its supplier ID is 12 and its category ID is 13.",
        ),
    ],
)
def test_the_first_row(texts, table, words):
    assert words in texts(table)[0]


BUYER = "name,gender,age,occupation,product_category\nMira Holt,F,28,Healthcare,Auto"
COSTS = "name,cost,currency,real_cost,cost_km_millions\nLine 7,28,CAD,23,4"


@pytest.mark.parametrize(
    "table, right, wrong",
    [
        ("tag_id,animal_id,age\nT1,Tom,4\nT2,Lola,9", "Animal Tom", "Tag T1"),
        ("customerID,companyName,contactName\nOSK,Osk Foods,Ada Holt", "Osk Foods", "is with"),
        ("customerID,companyName,age\nC1,Osk Foods,40", "Customer C1", "Osk Foods is"),
        ("stations,reference\n4,https://a.example/1\n5,https://a.example/2", "4 stations", "Record http"),
        ("name,location\nVelm,VLM", "is VLM", "in VLM"),
        ("title,location\nSpring Meetup,online", "online", "in online"),
        ("name,location\nOsk Mill,UK", "in the UK", "location"),
        (BUYER, "occupation is Healthcare", "healthcare"),
        (BUYER, "product category is listed as Auto", "in the Auto"),
        (BUYER.replace("Healthcare", "Lawyer"), "28-year-old lawyer", " F "),
        (COSTS, "28 CAD", "23 CAD"),
        (COSTS, "28 CAD", "4 CAD"),
        (COSTS, "of 4 million", "4 cost"),
        ("athlete,year,time\nMira Holt,1983,02:09:43", "In 1983, Mira Holt had a time of", "record"),
        ("case,jurisdiction\nHolt v. Osk LLC,Velm", "jurisdiction of", "has jurisdiction"),
        ("name,quarter_finals\nVelm Cup,1\nTarn Cup,0", "value of 1", "1 quarter"),
        ("name,quarter_finals\nVelm Cup,1\nTarn Cup,4", "1 quarter final", "listed"),
        ("name,number_of_doors\nLamp 7,1\nLamp 8,0", "1 door", "listed"),
        ("name,age,gender,city\nMira Holt,53,F,Velm", "is from Velm", "based"),
        ("name,stack\nLamp 7,PHP 8.1", "PHP 8.1", "8.1 PHP"),
        ("name,price\nLamp 7,PHP 80", "costs", "listed"),
        ("name,sRGB coverage\nLamp 7,99%", "sRGB coverage", "s RGB"),
    ],
)
def test_a_header_is_not_misread(texts, table, right, wrong):
    text = texts(table)[0]
    assert right in text
    assert wrong not in text


def test_rows_with_no_name_have_one_noun(texts):
    assert all(
        text.startswith("This") and "individual" in text for text in texts("age,sex\n3,male\n4,\n4,female")
    )


def test_a_text_does_not_open_with_a_denial(texts):
    flags = ["suv", "wagon", "minivan", "pickup", "hatchback", "sedan", "coupe", "truck", "van"]
    text = texts(f"name,{','.join(flags)},price\nTourer 7,{'false,' * len(flags)}$900")[0]
    assert "costs $900" in text.partition(" not ")[0]


PURCHASES = """user_id,customer,product_id,gender,age,occupation
11,Mira Holt,P7,F,35,Lawyer
12,Jon Bell,P9,M,41,Teacher"""
SHOWS = "date,guest,viewers\n1999-01-11,Mira Holt,7.5\n1999-01-12,Jon Bell,8.5"
SUMS = "name,price,currency,price_usd,tax\nKettle,20,EUR,22,3\nLamp,30,GBP,38,4"


@pytest.mark.parametrize(
    "table, right, wrong",
    [
        (PURCHASES, "record for the customer Mira Holt", "is a lawyer"),
        (PURCHASES, "gender is F", "is female"),
        (SHOWS, "For the guest Mira Holt", "Mira Holt has"),
        (SHOWS, "viewers were 7.5", "viewers was"),
        ("bill,sex,smoker\n10.5,Male,No\n12.5,Female,Yes", 'not marked as "smoker"', "individual"),
        ("order_id,manufacturer\n7,Osk\n8,Tarn", "manufacturer of Order 7 is Osk", "made by"),
        ("name,age,category\nMira Holt,35,Toys", "category is Toys", "is in the"),
        ("name,age,camera\nMira Holt,35,true", 'marked as "camera"', "has a camera"),
        ("name,final\nOsk Cup,true", 'marked as "final"', "is final"),
        ("name,food_other\nOsk,false", 'not marked as "food other"', "is not other"),
        (SUMS, "€20", "€3"),
    ],
)
def test_a_text_says_more_than_a_header_only_on_evidence(texts, table, right, wrong):
    text = texts(table)[0]
    assert right in text
    assert wrong not in text


@pytest.mark.parametrize("header", ["origin", "Country of origin", "destination", "nationality"])
def test_where_a_row_is_from_does_not_name_it(header, texts):
    [text, _] = texts(f"{header},cylinders,horsepower\nJapan,4,88\nFrance,6,95")
    assert text.startswith("This entry") and "Japan" in text

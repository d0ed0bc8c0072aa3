import json
import random
import shutil

import pytest
from browsers import DESKTOP, PHONE, chromium_page, off_the_edge, said
from checkers import checker, no_checker  # noqa: F401
from conftest import INPUTS, g2t

from graph2text import evaluate
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.evaluation.differences import closest, mark

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
ITEMS = [  # a graph, its reference, and two outputs
    (["sleep-01", "otter"], "The otter sleeps.", "The otter sleeps.", "The gate sleeps."),
    (
        ["sing-01", "heron", "night"],
        "At night the heron sings.",
        "The heron sings.",
        "The heron sings at night.",
    ),
    (["<script>", "</svg><b>"], MARKUP, f"{MARKUP} </p>", ""),
]
SEARCHED = [  # a triple, and its text
    (("Adam_West", "birthPlace", "Walla_Walla"), "He was born in Walla Walla."),
    (("Adam_Holt", "region", "West_Prussia"), "Adam Holt lives in West Prussia."),
    (("Zoë_Løvø", "citizenOf", "Russia"), "Zoe\u0308 is a Russian citizen (since 1990)."),
    (("Batman", "starring", "The_very_long_name_of_a_cast_that_ends_in_Robin"), "ADAM  WEST plays 蝙蝠侠."),
]
# For a phrase, the items that it finds, and the hits in their outputs and drawings.
SEARCHES = {
    "Adam West": [[1, 4], ["ADAM WEST"], ["Adam_West"]],
    "adam_w": [[1, 4], ["ADAM W"], ["Adam_West"]],
    "West Adam": [[], [], []],
    "Russia": [[3], ["Russia"], ["Russia"]],
    "zoe lovo": [[3], [], ["Zoë_Løvø"]],
    "ZOË": [[3], ["Zoe\u0308"], ["Zoë_Løvø"]],
    "(since": [[3], ["(since"], []],
    ".*": [[], [], []],
    "蝠侠": [[4], ["蝠侠"], []],
    "robin": [[4], [], ["The_very_long_name_of_a_cast_that_e…"]],
    "Film": [[], [], []],
    "Film/2": [[2], [], []],
}
SEARCH = """(phrase) => {
    const search = document.getElementById("search");
    search.value = phrase;
    search.dispatchEvent(new Event("input"));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent);
    return [texts("article h3 a").map(Number), texts(".output mark"), texts(".hit")];
}"""


@pytest.fixture(scope="module")
def visit():
    with chromium_page() as page:

        def go(path, view="", size=DESKTOP):
            page.set_viewport_size(size)
            page.goto("about:blank")
            page.goto(path.as_uri() + view)
            page.wait_for_selector("article")
            return page

        yield go


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    path = tmp_path_factory.mktemp("searched") / "r.html"
    graphs = [
        Example(f"Film/{i}", Graph([Node(subject), Node(value)], [Edge(0, label, 1)]))
        for i, ((subject, label, value), _) in enumerate(SEARCHED, 1)
    ]
    evaluate([text for _, text in SEARCHED], graphs=graphs, report=path)
    return path


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    graphs = [
        {
            "id": f"<u>{i}",
            "nodes": nodes,
            "edges": [[0, "<i>", j] for j in range(1, len(nodes))],
            "text": text,
        }
        for i, (nodes, text, _, _) in enumerate(ITEMS)
    ]
    files = {
        "g": map(json.dumps, graphs),
        "<b>a": (item[2] for item in ITEMS),
        "b": (item[3] for item in ITEMS),
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    flags = "--compare", folder / "b", "--input", folder / "g", "--lowercase", "--report", folder / "r.html"
    return folder / "r.html", json.loads(g2t("evaluate", folder / "<b>a", *flags, "--json").stdout)


def numbers(page):
    return [int(number) for number in said(page, "article h3 a")]


def test_scores_differences_and_faults(visit, report):
    page, bleu = visit(report[0]), report[1]["bleu"]
    assert said(page, ".cards b")[:2] == [f"{bleu['score']:.2f}", f"{bleu['compare']['score']:.2f}"]
    first, second = page.locator("article").all()[:2]
    assert (said(first, "ins"), said(first, "del")) == (["gate"], ["otter"])
    assert said(first, "svg .missing > text") == ["otter"] and said(first, "svg .node .badge") == ["B"]
    assert said(second, ".moved") == ["at night", "At night"] and said(second, "svg .node .badge") == ["A"]
    assert said(second.locator(".system").first, ".missing .fault") == ["night"]


def test_users_text_stays_text(visit, report):
    page = visit(report[0])
    last = page.locator("article").last
    assert said(last, ".output p") == [f"{MARKUP} </p>", ""] and "<u>2" in said(last, "h3")[0]
    assert said(last, "svg .node > text") == ["<script>", "</svg><b>"] and said(last, ".role") == ["<i>"]
    assert "<b>a" in said(page, "h1")[0] and not page.locator("img, u, h1 b, article script").count()


def test_sorting_searching_and_charts(visit, report):
    page = visit(report[0])
    page.select_option("#sort", label="B furthest ahead first")
    assert numbers(page) == [2, 1, 3]
    page.fill("#search", "SLEEP-01")
    assert numbers(page) == [1]
    page.fill("#search", "")
    page.select_option("#metric", "chrf++")
    bar, by = page.locator(".charts:visible [data-value='3']"), report[1]["chrf++"]["by"]
    assert said(bar, ".bar.A") == [f"{by['nodes']['3']['score']:.1f}"]
    bar.click()
    assert numbers(page) == [2] and page.evaluate("document.activeElement.id") == "heading"
    page.click("#group")
    page.select_option("#show", label="With repeated content")
    assert said(page, "#status") == ["No example matches"]


def test_the_search(visit, searched):
    page = visit(searched)
    assert {phrase: page.evaluate(SEARCH, phrase) for phrase in SEARCHES} == SEARCHES


@pytest.mark.filterwarnings("ignore:.telnetlib")
@pytest.mark.slow
def test_the_search_in_firefox(searched):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("there is no `firefox-esr` on the PATH")
    from marionette_driver import Wait
    from marionette_driver.marionette import Marionette

    firefox = Marionette(bin=program, headless=True, port=0, gecko_log=str(searched.with_name("log")))
    try:
        firefox.start_session()
        firefox.navigate(searched.as_uri())
        Wait(firefox, timeout=30).until(lambda _: firefox.find_elements("css selector", "article"))
        script = f"return ({SEARCH})(arguments[0])"
        assert {phrase: firefox.execute_script(script, [phrase]) for phrase in SEARCHES} == SEARCHES
    finally:
        firefox.cleanup()


def test_a_hit_may_cross_marked_words(visit, report):
    page = visit(report[0], "#search=the+gate+sl")
    assert said(page, "mark") == ["The ", "gate", " sl"] and said(page, ".output p")[1] == "The gate sleeps."


def test_each_rate_shows_its_counts(visit, report):
    page, rate = visit(report[0]), report[1]["missing_concepts"]
    card = page.locator("#rates .card", has_text="Missing concepts")
    assert said(card, ".count") == [f"{e['count']} of {e['total']}" for e in (rate, rate["compare"])]
    assert said(page, "[data-metric=missing_concepts] [data-value='3'] .bar.A") == ["33.3 (1 of 3)"]


def test_filters_by_system_and_the_view_in_the_address(visit, report):
    page = visit(report[0])
    for label, expected in {
        "B is worse: lower chrF++": [1, 3],
        "A is worse: lower chrF++": [2],
        "B has missing content": [1],
        "A is worse: more faults": [2, 3],
    }.items():
        page.select_option("#show", label=label)
        assert numbers(page) == expected, label
    page.fill("#search", "heron")
    page.select_option("#metric", "chrf++")
    page.locator(".charts:visible [data-value='3']").click()
    page = visit(report[0], "#" + page.url.partition("#")[2])
    assert [page.input_value(f"#{name}") for name in ("search", "show", "metric")] == [
        "heron",
        "faultier-A",
        "chrf++",
    ]
    assert numbers(page) == [2] and said(page, "#group") == ["nodes: 3 ×"]
    page.click("#group")
    page.go_back()
    page.wait_for_selector("#group:visible")
    assert numbers(visit(report[0], "#item=3")) == [3]
    assert numbers(visit(report[0], "#field=constructor&value=x&page=9&show=no&item=x")) == [1, 2, 3]


@pytest.mark.usefixtures("checker")
def test_each_edge_is_marked_as_stated_or_not(visit, tmp_path):
    graphs = [[("Mira", "likes", "Velm"), ("Mira", "visits", "Osk")], [("Oren", "likes", "Osk")]]
    ours, theirs = ["Mira likes Velm. Mira visits Osk.", "Oren likes famous Osk."], ["Mira likes Velm.", ""]
    evaluate(ours, graphs=graphs, compare=theirs, report=tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    first = page.locator("article").first
    assert said(first, "svg .stated .role") == ["likes"] and said(first, "svg .unstated .role") == ["visits"]
    assert said(first, "svg .unstated .badge") == ["B"]
    assert said(first, ".row.unstated .fault") == ["Mira · visits · Osk"]
    page.select_option("#show", label="A has additions")
    assert numbers(page) == [2] and said(page, ".added .fault") == ["famous"]
    page.select_option("#show", label="A has omitted facts")
    assert numbers(page) == []


def test_three_systems_on_a_phone(visit, tmp_path):
    names = [
        "Mira Holt",
        "Velm on the far side of the long river Osk",
        "Oren Dask of the Northern Isles",
        "Quill",
    ]
    graph = [(names[i], "standsNextTo", names[i + 1]) for i in range(3)]
    whole, short = ", ".join(names), ", ".join(names[:3])
    rivals = {"whole": [whole], "a_system_with_a_name_that_is_far_too_long_for_one_line_of_a_phone": [short]}
    evaluate([short], [whole], graphs=[graph], compare=rivals, report=tmp_path / "r.html")
    page = visit(tmp_path / "r.html", size=PHONE)
    assert said(page, "svg .missing .badge") == ["A", "C"] and said(page, "figcaption p") == [names[1]]
    assert not off_the_edge(page)
    page.get_by_role("button", name="Enlarge").click()
    box = page.locator("svg .missing").bounding_box()
    assert box["height"] > 20 and 0 < box["x"] < PHONE["width"] - box["width"]


@pytest.mark.slow
def test_of_3000_examples_only_a_page_is_built(visit, tmp_path):
    graphs = [Example(f"item-{i}.", Graph([Node("otter")], [])) for i in range(3000)]
    evaluate(["Otter."] * 2999 + ["No."], graphs=graphs, report=tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.click("#next")
    assert numbers(page) == list(range(21, 41)) and said(page, "#status") == ["21–40 of 3,000"]
    page.reload()
    page.wait_for_selector("article")
    assert numbers(page)[0] == 21
    page.select_option("#sort", label="Most faults first")
    assert numbers(page)[0] == 3000


def test_a_report_without_graphs(visit, tmp_path):
    hyp, ref = (INPUTS / "text" / name for name in ("hyp-empty-line.txt", "ref.txt"))
    g2t("evaluate", hyp, "--rerun", ref, "--ref", ref, "--ref", ref, "--report", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert numbers(page) == [1, 2, 3] and not page.locator("svg").count()
    assert "mean of 2 seeds" in said(page, "h1")[0] and len(said(page, "details p")) == 6


def test_marks_keep_the_text_and_leave_the_same_words_unmarked():
    rng = random.Random(0)
    for _ in range(200):
        texts = ["".join(rng.choices(["a ", "b ", "c,", " ", "水"], k=rng.randint(0, 9))) for _ in range(2)]
        sides = mark(*texts, lowercase=False)
        assert ["".join(text for _, text in side) for side in sides] == texts
        shared, moved = (
            ["".join(text for k, text in side if k == kind).replace(" ", "") for side in sides]
            for kind in ("", "moved")
        )
        assert shared[0] == shared[1] and sorted(moved[0]) == sorted(moved[1])
    assert closest("a b c", ["x y", "A b d", "a"]) == "A b d"

import json
import random
import shutil

import pytest
from conftest import INPUTS, g2t
from playwright.sync_api import sync_playwright

from graph2text.core.example import Example, Graph, Node
from graph2text.evaluation.differences import closest, mark
from graph2text.evaluation.scoring import evaluate

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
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


@pytest.fixture(scope="module")
def visit():
    """Opens a page, which must raise no error or dialog and ask for no other file."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on the PATH")
    troubles = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        for event in ("console", "dialog", "pageerror"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))

        def go(path):
            page.goto(path.as_uri())
            page.wait_for_selector("article")
            return page

        yield go
    assert not troubles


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


def said(place, selector):
    return place.locator(selector).all_text_contents()


def numbers(page):
    return [int(number) for number in said(page, "article h3 b")]


def test_scores_differences_and_faults(visit, report):
    page, bleu = visit(report[0]), report[1]["bleu"]
    assert said(page, ".cards b")[:2] == [f"{bleu['score']:.2f}", f"{bleu['compare']['score']:.2f}"]
    first, second = page.locator("article").all()[:2]
    assert (said(first, "ins"), said(first, "del")) == (["gate"], ["otter"])
    assert said(first, "svg .missing > text") == ["otter"] and said(first, "svg .badge") == ["B"]
    assert said(second, ".moved") == ["at night", "At night"] and said(second, "svg .badge") == ["A"]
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
    page.fill("#search", "SLEEP-01 gate")
    assert numbers(page) == [1]
    page.fill("#search", "")
    page.select_option("#metric", "chrf++")
    bar, by = page.locator(".charts:visible [data-value='3']"), report[1]["chrf++"]["by"]
    assert said(bar, ".bar.A") == [f"{by['nodes']['3']['score']:.1f}"]
    bar.click()
    assert numbers(page) == [2]
    page.click("#group")
    page.select_option("#show", label="With repeated content")
    assert said(page, "#status") == ["No example matches"]


def test_of_3000_examples_only_a_page_is_built(visit, tmp_path):
    graphs = [Example(f"item-{i}.", Graph([Node("otter")], [])) for i in range(3000)]
    evaluate(["Otter."] * 2999 + ["No."], graphs=graphs, report=tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.click("#next")
    assert numbers(page) == list(range(21, 41)) and said(page, "#status") == ["21–40 of 3,000"]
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

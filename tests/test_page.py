"""The server's page, in Chromium."""

# ruff: noqa: F811

import json
import shlex
from random import Random

import openpyxl
import pytest
from browsers import DESKTOP, PHONE, chromium_page, off_the_edge, said
from checkers import checker, no_checker  # noqa: F401
from conftest import g2t
from servers import folders, gate, models, serving, until  # noqa: F401

import graph2text

pytestmark = pytest.mark.usefixtures("checker")

TABLE = "name\twt\tzq_2\tfoldable\tsalary\nHeron 🚲\t10.9\t17\tyes\t5\nTarn\t9.6\t4\tno\t6\n"
TRIPLES = "subject,predicate,object\nMira,likes,Velm\nMira,visits,Osk\nMira,age,41\n"
AMR = "(f / find-01 :ARG0 (o / otter) :ARG1 (g / gate))"


@pytest.fixture(scope="module")
def tab(models):
    with serving(models) as port, chromium_page(address := f"http://127.0.0.1:{port}/") as page:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.on("filechooser", lambda chooser: None)  # from now on, so that none opens before it is awaited
        page.goto(address)
        yield page


@pytest.fixture
def page(tab):
    tab.set_viewport_size(DESKTOP)
    tab.evaluate("sessionStorage.clear()")
    reload(tab)
    return tab


def settle(page):
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")


def reload(page):
    page.reload()
    page.wait_for_selector("#inputs [label=Examples] option", state="attached")
    settle(page)


def describe(page, graph):
    page.fill("#graph", graph)
    page.click("#describe")
    settle(page)


def check(page, text):
    page.click("#check-tab")
    page.fill("#text", text)
    page.click("#check")
    settle(page)


def open_file(page, path):
    page.set_input_files("#file", path)
    page.wait_for_function("() => !document.getElementById('file').value")
    settle(page)


def field(page, column, name):
    editor = page.locator(f".column[data-name='{column}']")
    editor.evaluate("(editor) => { editor.open = true }")
    return editor.locator(f"[name='{name}']")


def texts(page):
    settle(page)
    return said(page, ".text")


def is_focused(page, selector):
    return page.evaluate("(selector) => document.activeElement.matches(selector)", selector)


def tab_to(page, selector, key="Tab"):
    for _ in range(40):
        page.keyboard.press(key)
        if is_focused(page, selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def write_sheet(path, length):
    book, chance = openpyxl.Workbook(write_only=True), Random(1)
    rows = [["name", "colour", "zq_2", "salary"]]
    for number in range(length):
        rows.append([f"Lamp {number}", chance.choice(["red", "green"]), chance.randrange(2, 99), 987654])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)
    return rows


def read_sheet(path):
    return [list(row) for row in openpyxl.load_workbook(path, read_only=True).active.values]


def require_reworded(page, rows, download, folder, monkeypatch):
    """Every row is as it was and has the new wording, and the shown command writes the same table."""
    names = [download(kind, folder) for kind in ("xlsx", "templates")]
    assert names == ["lamps-texts.xlsx", "lamps.toml"]
    header, *written = read_sheet(folder / names[0])
    assert header == [*rows[0], "text"] and [row[:-1] for row in written] == rows[1:]
    assert all(f"draws {row[2]} W" in row[-1] and "987654" not in row[-1].replace(",", "") for row in written)
    assert [row[-1] for row in written[:20]] == texts(page)
    (folder / names[0]).unlink()
    monkeypatch.chdir(folder)
    g2t(*shlex.split(page.inner_text("#command"))[1:])
    assert read_sheet(folder / names[0]) == [header, *written]


def saved(page, press, folder):
    with page.expect_download(timeout=120_000) as download:
        press()
    download.value.save_as(folder / download.value.suggested_filename)
    return download.value.suggested_filename


@pytest.mark.parametrize("length", [30, pytest.param(5000, marks=pytest.mark.slow)])
def test_a_spreadsheet_is_reworded_with_the_mouse(page, length, tmp_path, monkeypatch):
    rows = write_sheet(tmp_path / "lamps.xlsx", length)
    open_file(page, tmp_path / "lamps.xlsx")
    assert said(page, "#range") == [f"1–20 of {length:,}"] and said(page, ".column b")[0] == "zq_2"
    field(page, "zq_2", "say").fill("{subject} draws {object}.")
    field(page, "zq_2", "unit").fill("W")
    field(page, "salary", "skip").check()
    page.click("#next")
    assert texts(page)[0].startswith("Lamp 20 ") and " W" in texts(page)[0]
    page.click("#previous")

    def download(kind, folder):
        return saved(page, lambda: page.click(f"#download-{kind}"), folder)

    require_reworded(page, rows, download, tmp_path, monkeypatch)


@pytest.mark.slow
def test_5000_rows_are_reworded_by_keyboard_on_a_phone(page, tmp_path, monkeypatch):
    rows = write_sheet(tmp_path / "lamps.xlsx", 5000)
    page.set_viewport_size(PHONE)
    tab_to(page, "#open")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chooser.value.set_files(tmp_path / "lamps.xlsx")
    page.wait_for_selector(".column", timeout=120_000)
    tab_to(page, "[data-name=zq_2] [name=say]")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("{subject} draws {object}.")
    tab_to(page, "[data-name=zq_2] [name=unit]")
    page.keyboard.type("W")
    tab_to(page, "[data-name=salary] summary")
    page.keyboard.press("Enter")
    tab_to(page, "[data-name=salary] [name=skip]")
    page.keyboard.press("Space")
    assert " W" in texts(page)[0] and is_focused(page, "[name=skip]") and not off_the_edge(page)

    def download(kind, folder):
        tab_to(page, f"#download-{kind}", "Shift+Tab" if kind == "xlsx" else "Tab")
        return saved(page, lambda: page.keyboard.press("Enter"), folder)

    require_reworded(page, rows, download, tmp_path, monkeypatch)


def test_pasting_pointing_and_copying(page):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", TABLE)
    page.press("#graph", "ControlOrMeta+v")
    first = texts(page)[0]
    page.hover(".value:text-is('10.9')")
    assert said(page, ".cells .pointed") == ["wt10.9"] and said(page, ".column.pointed b") == ["wt"]
    page.hover(".cells li:has-text('zq_217')")
    assert said(page, ".value.pointed") == ["17"]
    page.mouse.move(0, 0)
    page.locator(".cells li").first.focus()
    assert set(said(page, ".value.pointed")) == {"Heron 🚲"}
    page.keyboard.press("ArrowRight")
    assert said(page, ".value.pointed") == ["10.9"]
    page.click("#texts button:text('Copy')")
    page.wait_for_selector("button:text('Copied')")
    assert page.evaluate("navigator.clipboard.readText()") == first


def test_each_kind_of_change_and_its_undoing(page):
    describe(page, TABLE)
    before = texts(page)
    field(page, "zq_2", "type").select_option("percentage")
    field(page, "wt", "rename").fill("height")
    field(page, "foldable", "true").fill("{subject} folds up.")
    field(page, "foldable", "false").fill("")
    page.fill("#noun", "bicycle")
    first, second = texts(page)
    assert all(part in first for part in ("17%", "height", "folds up", "is a bicycle"))
    assert "does not fold up" in second

    field(page, "salary", "say").fill("{subject} costs")
    assert texts(page) == [first, second]
    assert said(page, ".problem")[0].startswith("This lacks “{object}”, so it would not state its fact. The")
    for column in ("zq_2", "wt", "foldable", "salary"):
        field(page, column, "reset").click()
    page.fill("#noun", "")
    assert texts(page) == before and not said(page, ".problem")
    assert "{object}" in field(page, "salary", "say").input_value()


def test_another_name_column_is_in_the_command(page):
    describe(page, TABLE)
    page.get_by_text("How it is read", exact=True).click()
    page.get_by_label("Name column").select_option("none")
    assert not texts(page)[0].startswith("Heron") and "--subject=none" in page.inner_text("#command")


def test_a_dropped_table_and_its_templates(page):
    files = {"bikes.tsv": TABLE, "bikes.toml": 'wt = "{subject} hauls {object}."'}
    page.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        files,
    )
    page.wait_for_selector(".text:has-text('hauls 10.9')")
    assert said(page, "[data-name=wt] .badge") == ["yours"]


def test_the_four_verdicts_are_told_apart_in_words_and_marked(page, monkeypatch):
    monkeypatch.setattr("graph2text.checking.facts.checker_available", lambda: False)
    page.click("#check-tab")
    page.fill("#graph", TRIPLES)
    check(page, "🚲 Mira likes Velm and Oslo. The age of Mira is 14.")
    assert said(page, ".facts b") == ["✗ contradicted", "+ added", "– omitted", "✓ stated"]
    marks = page.eval_on_selector_all("mark", "(marks) => marks.map((m) => [m.textContent, m.dataset.tag])")
    assert marks == [["Velm", "✓"], ["Oslo", "+ added"], ["14", "✗ contradicted"]]
    counts = "1 of 3 facts stated, 1 contradicted, 1 omitted, 1 added."
    assert said(page, ".summary") == [
        f"{counts} Only names and values were compared, not how they are related."
    ]
    assert said(page, "svg .omitted .role") == ["visits"] and not said(page, "#texts li")


def test_a_verdict_is_of_the_graph_and_the_text_as_they_are_now(page):
    describe(page, "subject,predicate,object\nMira,likes,Velm\n")
    page.click("#texts button:text('Edit and check')")
    page.keyboard.press("ControlOrMeta+Enter")
    page.wait_for_selector(".summary.good")
    page.press("#text", "Space")
    assert not said(page, ".summary") and said(page, "#check-status") == [""]
    page.click("#check")
    page.wait_for_selector(".summary.good")
    page.fill("#graph", "subject,predicate,object\nMira,likes,Osk\n")
    assert not said(page, ".summary") and not said(page, ".text")
    page.click("#check")
    page.wait_for_selector(".summary.bad")
    assert "Mira · likes · Osk" in said(page, ".facts p")[0] + said(page, ".facts p")[-1]


def test_a_check_leaves_the_writing_running_and_no_answer_takes_the_focus(page, gate):
    page.fill("#graph", AMR)
    page.click("#describe")
    until(lambda: gate.batches)
    page.click("#check-tab")
    page.fill("#text", "The otter found the gate.")
    page.keyboard.press("ControlOrMeta+Enter")
    page.wait_for_selector("#verdict .summary")
    assert is_focused(page, "#text")
    page.click("#describe-tab")
    page.focus("#graph")
    gate.open.set()
    page.wait_for_selector("#texts .marked")
    assert gate.batches == [1] and is_focused(page, "#graph")


def test_amr_has_its_drawing_and_checked_alternatives(page, folders):
    describe(page, AMR)
    [expected] = graph2text.load(folders["amr"]).decode([AMR], n_best=4)
    others = [*dict.fromkeys(one["text"] for one in expected["n_best"])]
    assert said(page, ".marked") == others[:1] and "otter" in said(page, "svg .node > text")
    verdicts = said(page, ".alternatives small")
    assert said(page, ".alternatives button") == [a + b for a, b in zip(others, verdicts, strict=True)]
    for text, verdict in zip(others, verdicts, strict=True):
        assert ("none is missing or added" in verdict) == graph2text.check([AMR], [text])[0]["faithful"]
    page.locator(".alternatives button").last.click()
    assert said(page, ".marked") == others[-1:] and said(page, ".summary") == verdicts[-1:]


def test_a_comparison_of_words_does_not_pass_for_a_check_of_facts(page):
    page.fill("#graph", AMR)
    check(page, "The gate found the otter.")
    assert said(page, ".summary") == [
        "Only words were compared, not their meaning: none is missing or added."
    ]
    assert not said(page, ".good")


def test_an_example_or_a_reload_loses_nothing(page):
    describe(page, TABLE)
    field(page, "wt", "say").fill("{subject} hauls {object}.")
    reworded = texts(page)
    page.select_option("#inputs", "Turtle")
    assert "Danube" in texts(page)[0]
    page.fill("#graph", TRIPLES)
    check(page, "Mira likes Velm.")
    reload(page)
    assert [page.input_value(place) for place in ("#graph", "#text")] == [TRIPLES, "Mira likes Velm."]
    page.click("#describe-tab")
    page.select_option("#inputs", "Your input 1")
    assert page.input_value("#graph") == TABLE and texts(page) == reworded and "hauls" in reworded[0]
    page.select_option("#inputs", "Turtle")
    assert "Danube" in texts(page)[0]


def test_an_error_is_on_a_phones_screen_and_names_the_pages_field(page, tmp_path):
    page.set_viewport_size(PHONE)
    describe(page, "(a / otter\n :mod")
    assert said(page, "#error")[0].startswith("Line ")
    (path := tmp_path / "old.csv").write_bytes("name,town\nMira,Besançon\nOsk,Velm\n".encode("cp1252"))
    open_file(page, path)
    page.evaluate("scrollTo(0, 1000)")
    box, [error] = page.locator("#error").bounding_box(), said(page, "#error")
    assert 0 <= box["y"] < box["y"] + box["height"] <= PHONE["height"] and not off_the_edge(page)
    assert error.startswith("Line 2: ") and "with “Encoding”" in error and "`" not in error
    page.get_by_label("Encoding").fill("windows-1252")
    page.keyboard.press("Enter")
    assert "Besançon" in texts(page)[0] and page.is_hidden("#error")
    assert "--encoding=windows-1252" in page.inner_text("#command")


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    describe(page, json.dumps({"nodes": [markup, "Velm"], "edges": [[0, "<img src=y>", 1]]}))
    assert markup in texts(page)[0] and said(page, ".column b") == ["<img src=y>"]
    check(page, f"{markup} likes famous Velm.")
    assert said(page, ".marked") == [f"{markup} likes famous Velm."] and not page.locator("img").count()


def test_a_token_and_what_asks_first(models, tab):
    with serving({"en-kg": models["en-kg"]}, token="secret") as port:
        page = tab.context.browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/")
        page.fill("#token", "wrong")
        page.keyboard.press("Enter")
        page.wait_for_selector("#error:has-text('not this server’s token')")
        page.fill("#token", "secret")
        page.keyboard.press("Enter")
        page.wait_for_selector("#login", state="hidden")
        describe(page, TABLE)
        before = texts(page)
        field(page, "salary", "skip").check()
        assert texts(page) != before
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("#undo")
        assert texts(page) == before and not field(page, "salary", "skip").is_checked()
        page.click("#close")
        assert not page.input_value("#graph") and "Heron" not in page.evaluate(
            "JSON.stringify(sessionStorage)"
        )
        page.close()

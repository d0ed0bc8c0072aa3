"""Excel's and OpenDocument's workbooks."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from conftest import g2t
from typed import understood

import graph2text
from graph2text.core.errors import UserError

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)
EXPECTED = [
    "Osk: share=12.5 %; price=89.50 EUR; plot=code:00731; opened=date:1998-4-17; listed=true",
    "Osk: share=7 %; plot=code:10115",
]
HEADER = ["name", "share", "price", "plot", "opened", "listed"]


def xlsx():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Cover", "Our suppliers"
    sheet = book.create_sheet("Firms")
    first = ["Osk", 0.125, 89.5, 731, datetime.date(1998, 4, 17), True]
    for row in (["Suppliers 2025"], [], HEADER, first, [None, 0.07, "#N/A", 10115]):
        sheet.append([None, *row])
    sheet.merge_cells("B4:B5")
    for column, notation in zip("CDE", ("0%", "#,##0.00\\ [$€-407]", "00000"), strict=True):
        sheet[f"{column}4"].number_format = sheet[f"{column}5"].number_format = notation
    for row in (["name", "size"], ["Velm", 0.1 + 0.2]):
        (book["Towns"] if "Towns" in book else book.create_sheet("Towns")).append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(prologue=""):
    def cell(shown, kind="string", more=""):
        return (
            f'<table:table-cell office:value-type="{kind}" {more}><text:p>{shown}</text:p></table:table-cell>'
        )

    def table(name, *rows):
        padding = '<table:table-cell table:number-columns-repeated="16000"/>'
        written = "".join(f"<table:table-row>{''.join(row)}{padding}</table:table-row>" for row in rows)
        empty = f'<table:table-row table:number-rows-repeated="1000">{padding}</table:table-row>'
        return f'<table:table table:name="{name}">{written}{empty}</table:table>'

    first = [
        cell("<text:span>Os</text:span>k", more='table:number-rows-spanned="2"'),
        cell("13%", "percentage", 'office:value="0.125"'),
        cell("89,50 €", "currency", 'office:currency="EUR" office:value="89.5"'),
        cell("00731", "float", 'office:value="731"'),
        cell("04/17/98", "date", 'office:date-value="1998-04-17"'),
        cell("WAHR", "boolean", 'office:boolean-value="true"'),
    ]
    second = ["<table:covered-table-cell/>", cell("7%", "percentage", 'office:value="0.07"'), cell("#N/A")]
    tables = [
        table("Cover", [cell("Our suppliers")]),
        table("Firms", map(cell, HEADER), first, [*second, cell("10115", "float", 'office:value="10115"')]),
        table(
            "Towns", map(cell, ["name", "size"]), [cell("Velm"), cell("0.3", "float", 'office:value="0.3"')]
        ),
    ]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        zipped.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        zipped.writestr("content.xml", f"{prologue}<office:body {NAMESPACES}>{''.join(tables)}</office:body>")
    return file.getvalue()


@pytest.mark.parametrize("content", [xlsx, ods])
def test_a_sheet_is_read_as_it_is_shown_with_all_its_digits(content, tmp_path):
    (path := tmp_path / "book").write_bytes(content())
    assert [understood(example) for example in graph2text.read(path)] == EXPECTED
    for sheet in ("towns", 3):
        assert [understood(example) for example in graph2text.read(path, sheet=sheet)] == ["Velm: size=0.3"]
    assert "`Firms` is read, and not `Towns`; choose with --sheet" in g2t("inspect", tmp_path).stderr
    assert "did you mean `Towns`" in g2t("inspect", path, "--sheet", "Town", ok=False).stderr


@pytest.mark.parametrize(
    "content", [xlsx()[:-100], ods('<!DOCTYPE a [<!ENTITY e "x">]>')], ids=["cut", "entity"]
)
def test_a_bad_workbook_gets_one_message(content, tmp_path):
    (path := tmp_path / "book").write_bytes(content)
    with pytest.raises(UserError, match="damaged or cut off"):
        graph2text.read(path)


def test_a_date_has_the_precision_that_its_format_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "opened", "closed"], ["Osk", datetime.date(1964, 5, 1), datetime.date(1970, 1, 1)]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["C2"].number_format = "mmm-yy", "yyyy"
    book.save(path := tmp_path / "book.xlsx")
    assert understood(graph2text.read(path)[0]) == "Osk: opened=date:1964-5; closed=date:1970"


def test_a_formula_with_no_result_is_reported(tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "size", "double"], ["Osk", 2, "=B2*2"]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert "formulas with no stored result" in g2t("inspect", path).stderr

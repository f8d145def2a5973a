"""Files as people save them give the same payouts as a clean one, or a message that names the cause."""

import io
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook, load_workbook

from approvals.pay_runs.reading import read_file
from approvals.pay_runs.template import template
from merchants.errors import Invalid
from merchants.models import Payee

PAYEES = [
    Payee(pk=number, name=name, address=f"{address}@example.com")
    for number, (name, address) in enumerate(
        [("Café Müller", "a"), ("شركة الأمل", "a"), ("Twin", "t1"), ("Twin", "t2"), ("Total", "oil")], start=1
    )
]
CLEAN = [
    {"recipient": "a@example.com", "amount": "1250.50", "invoice_ref": "0042"},
    {"recipient": "b@example.com", "amount": "7.00"},
]
HEADER = ["Payee", "Amount", "Invoice"]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_file(content, **{"currency": "USD", "payees": PAYEES} | options)


def outcome(content):
    reading = read(content)
    return [row.problems or row.item for row in reading.rows], reading.currency


def problems(content):
    return {row.line: " ".join(row.problems) for row in read(content).rows if row.problems}


def workbook(*rows, formats=None, change=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for place, shape in (formats or {}).items():
        book.active[place].number_format = shape
    change(book.active)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def repacked(content, change, **more):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new:
        for name, part in ({name: change(old.read(name)) for name in old.namelist()} | more).items():
            new.writestr(name, part)
    return saved.getvalue()


def test_csv_files_of_every_locale_give_the_same_payouts():
    english = 'Payee,Amount,Invoice\r\na@example.com,"1,250.50",0042\r\nb@example.com,7,\r\n'
    german = "Löhne;;\r\n;;\r\nEmpfänger;Betrag;Rechnung\r\nCafé Müller;1.250,5 €;0042\r\n\r\nb@example.com;7,- €;\r\n"
    arabic = "رقم الفاتورة;المبلغ;اسم المستفيد\n0042;1250.5;شركه الامل\n;7;b@example.com\n;1257.50;المجموع"
    files = {
        "USD": [
            *(english.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
            english.replace("\r\n", "\r") + ",1257.5,",
            arabic.encode("cp1256"),
            arabic.replace("1250.5", "\u200f١٬٢٥٠٫٥٠ دولار").replace(";", "؛"),
            'sep=!\nE-mail!AMOUNT!Invoice #\nA@Example.com!$1250.50!="0042"\nBo <b@example.com>! 7.00 USD',
            "Email\tAmount\tRef\tTeam\na@example.com\t1'250.50\t0042\tx\nb@example.com\t7\t\ty\nTotal:\t1257.5\nBy Sam",
        ],
        "EUR": [
            german.encode("cp1252"),
            "Email|Amount (EUR)|Ref\na@example.com|1\u202f250,50|0042\nb@example.com|7,00|",
            "Email,Currency,Amount,Ref\na@example.com,eur,1250.5,0042\nb@example.com,EUR,7,",
        ],
    }

    for currency, contents in files.items():
        for content in contents:
            assert outcome(content) == (CLEAN, currency), content


def test_a_workbook_is_read_as_it_shows():
    rows = [["Wages"], [], HEADER, ["a@example.com", 1250.4 + 0.1, 42], ["b@example.com", "=3+4"]]
    euros = {"B4": "#,##0.00\\ [$€-407]", "B5": '_-* #,##0.00\\ "€"_-;\\-0', "C4": "0000"}
    unsaved = workbook(*rows, ["Sum", "=SUM(B4:B5)"], formats=euros)

    assert "no saved result" in problems(unsaved)[5]
    saved = repacked(
        unsaved,
        lambda part: part.replace(b"<f>3+4</f><v></v>", b"<f>3+4</f><v>7</v>").replace(
            b"<f>3+4</f><v />", b"<f>3+4</f><v>7</v>"
        ),
    )
    assert outcome(saved) == (CLEAN, "EUR")
    assert read(workbook(HEADER, ["a@example.com", 1.25, 1042.0])).rows[0].item["invoice_ref"] == "1042"


def test_each_bad_row_is_named_with_its_line():
    rows = [
        ('a@example.com,"1,250",', "as 1250 or as 1.25"),
        ("a@example.com,1.250,", "as 1250 or as 1.25"),
        ("a@example.com,12,50,7", "more cells"),
        ("a@example.com,1,250.00,", "more cells"),
        *((f"a@example.com,{amount},", "above zero") for amount in ("-5", "(5)", "5-", "0", "1e3", "1 2", "soon")),
        ("a@example.com,0.125,", "more decimals"),
        ("a@example.com,,", "no amount"),
        ("a@example.com,50 ر.س,", "not a currency"),
        ("a@example.com,5k,", "not a currency"),
        ("a@example.com,€5,", "one currency"),
        ("a@example.com,#REF!,", "shows the error"),
        ("a@example.com,5,1.23457E+11", "Format the column as text"),
        ("a@example.com,5,11-Jan", "Format the column as text"),
        ("a@example.com,5," + "x" * 128, "too long"),
        ("a@example,5,", "email address"),
        ("а@example.com,5,", "Latin letters"),
        ("Nobody,5,", "nor a name on the payee list"),
        ("Twin,5,", "Several payees"),
        ("???? ???,5,", "were lost"),
        ("a@example.com,5,\x1b[32m7", "not text"),
        (",5,", "names no payee"),
    ]

    found = problems("Title\n\nPayee,Amount,Invoice\n" + "\n".join(row for row, _ in rows))

    assert [row for line, (row, said) in enumerate(rows, start=4) if said not in found.get(line, "")] == []


def test_what_a_workbook_hides_or_has_changed_is_named():
    rows = [[5, 1], [5, date(2027, 1, 11)], [5, 12345678901234567], [date(2027, 5, 12)], [1 / 3], [0.5], [True]]

    def hide(sheet):
        sheet.row_dimensions[2].hidden = True

    content = workbook(HEADER, *(["a@example.com", *row] for row in rows), formats={"B7": "0%"}, change=hide)

    said = ["hidden", "as text", "as text", "into a date", "more decimals", "not a currency", "above zero"]
    assert [words in problem for words, problem in zip(said, problems(content).values(), strict=True)] == [True] * 7


def test_a_total_must_add_up_and_a_payee_called_total_is_paid():
    table = "Payee,Amount\na@example.com,5\nb@example.com,6\n"

    assert "which is 11" in problems(table + "Grand total,12")[4]
    assert read(table + "Total,11").rows[-1].item["recipient"] == "oil@example.com"


def test_of_several_sheets_one_is_chosen():
    def add_sheets(sheet):
        sheet.parent.create_sheet("Notes").append(["Pay on Friday"])
        for name, state in (("February", "visible"), ("Old", "hidden")):
            other = sheet.parent.create_sheet(name)
            other.sheet_state = state
            for row in (HEADER, ["b@example.com", 2]):
                other.append(row)

    content = workbook(HEADER, ["a@example.com", 1], change=add_sheets)

    with pytest.raises(Invalid) as refusal:
        read(content)
    assert refusal.value.details["sheets"] == ["Sheet", "February"]
    chosen = read(content, sheet_name="February")
    assert ([row.item["amount"] for row in chosen.rows], "Notes" in chosen.remarks[0]) == (["2.00"], True)


def test_a_file_that_cannot_be_read_is_told_why():
    good, row = workbook(HEADER, ["a@example.com", 1]), "a@example.com,5\n"
    files = [
        (b"", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        *((start, "neither a CSV") for start in (b"%PDF-1.7", b"\x89PNG\r\n\x1a\n\0\0", b"<html><table>")),
        (good[:-40], "damaged"),
        (good.replace(b"xl/workbook.xml", b"ab/contents.xml"), ".ods"),
        (repacked(good, bytes, padding=bytes(10_000_000)), "holds too much"),
        (b"x" * 2_000_001, "over 2 MB"),
        ("Payee,Amount\n" + row * 1001, "up to 1,000"),
        (row, "No header"),
        ("Payee,Amount\n", "no payouts"),
        (row + "Payee,Amount\n" + row, "Line 1 is a payout above"),
        ("Payee,Amount,Total\n" + row, "mean the same"),
        ('Payee,Amount,Note\na@example.com,5,"Jars\n' + row, "Line 2 has a quotation mark"),
    ]

    for content, cause in files:
        with pytest.raises(Invalid) as refusal:
            read(content)
        assert cause in refusal.value.message


@pytest.mark.parametrize("language", ["en", "ar"])
def test_the_template_is_read_once_it_is_filled_in(language):
    header = next(load_workbook(io.BytesIO(template(language, right_to_left=language == "ar"))).active.values)

    (row,) = read(workbook(header, ["a@example.com", 5, "1/11", "👩\u200d🔧", "نعم"])).rows

    assert list(row.item.values()) == ["a@example.com", "5.00", "1/11", "👩\u200d🔧", True]

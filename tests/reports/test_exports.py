import shutil
import subprocess
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from merchants.roles import Role
from tests.back_office.payouts import ANYTHING_GOES, COURIER, item, page, pay, with_payees
from tests.reports.books import catch_up, change, download, net, rows_of, statement, synced, table
from tests.workers import work

NAMES = ["=1+1", "+SUM(1;2)", "@cmd", "-2+3", "ليلى حداد", 'O"Neil, "Bob"', "two\nlines", "12345678901234567890"]
FILES = ("movements.csv", "movements.xlsx", "bookkeeping.csv")
_TABLE, _OFFICE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{one}:1.0}}" for one in ("table", "office", "text"))


def opened_by_libreoffice(folder, contents):
    """Each file's rows as LibreOffice understood them, with each cell as its type and its value."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on PATH. Install it, as with `sudo apt-get install libreoffice-calc`.")
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    # With no dialog it must be told that a CSV has commas, quotes and UTF-8.
    command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76", "--convert-to", "fods", *contents]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=180)
    return [_sheet((folder / name).with_suffix(".fods")) for name in contents]


def _sheet(path):
    rows = []
    for row in ElementTree.parse(path).iter(f"{_TABLE}table-row"):
        cells = []
        for cell in row:
            assert f"{_TABLE}formula" not in cell.attrib
            text = "\n".join("".join(part.itertext()) for part in cell.iter(f"{_TEXT}p"))
            value = cell.get(f"{_OFFICE}value") or cell.get(f"{_OFFICE}date-value") or text
            cells += [(cell.get(f"{_OFFICE}value-type"), value)] * int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        rows.append(cells)
    titles = [title for kind, title in rows[0] if kind]
    return [dict(zip(titles, cells, strict=False)) for cells in rows[1:] if cells[0][0]]


def total(rows, column):
    assert {row[column][0] for row in rows} == {"float"}
    return sum(Decimal(row[column][1]) for row in rows)


def test_libreoffice_reads_the_right_values_and_totals_from_files_with_hostile_names(candles, clock, tmp_path):
    orders = [f"00{number}2345678901234567" for number in range(len(NAMES))]
    sales = [
        candles.sale("1234.56", payer_name=name, invoice_id=order) for name, order in zip(NAMES, orders, strict=True)
    ]
    candles.clerk.refund(sales[0], "12.34", reason='=HYPERLINK("x")')
    candles.paypal.sell("5000", "JPY")
    synced(candles, clock)
    paths = {"text.csv": "movements.csv", "book.xlsx": "movements.xlsx", "plain.csv": "bookkeeping.csv?currency=USD"}
    text, book, plain = opened_by_libreoffice(tmp_path, {n: download(candles.owner, p) for n, p in paths.items()})

    expected = change(statement(candles))
    assert expected == {"JPY": 4776, "USD": 8 * Decimal("1190.98") - Decimal("12.34")}
    for rows in (text, book):
        assert {code: total([r for r in rows if r["currency"][1] == code], "net") for code in expected} == expected
        assert total(rows, "gross") + total(rows, "fee") == total(rows, "net")
    assert total(plain, "Amount") == expected["USD"]

    def sold(rows, column):
        by_id = {row["paypal_id"][1].removeprefix("'"): row[column] for row in rows}
        return [by_id[sale] for sale in sales]

    assert sold(book, "counterparty") == [("string", name) for name in NAMES]
    assert sold(book, "order_number") == [("string", order) for order in orders]
    assert {(kind, value[:16]) for kind, value in sold(book, "date")} == {("date", "2027-01-12T12:00")}
    # A CSV has only the apostrophe to keep text from being read as something else.
    assert [(kind, name.removeprefix("'")) for kind, name in sold(text, "counterparty")] == sold(book, "counterparty")
    assert sold(text, "order_number") == [("string", f"'{order}") for order in orders]
    assert [row["reason"][1] for row in book if row["type"][1] == "refund"] == ['=HYPERLINK("x")']
    assert {row["Date"] for row in plain} == {("date", "2027-01-12")}
    booked = {row["Description"][1]: row["Amount"][1] for row in plain}
    assert [booked[f"{kind} - two lines - {orders[6]} - {sales[6]}"] for kind in ("Sale", "PayPal fee")] == [
        "1234.56",
        "-43.58",
    ]


def test_a_row_says_who_asked_who_approved_and_why_however_the_batches_fall(candles, clock, monkeypatch):
    with_payees(candles)
    sale = candles.sale("500.00", payer_name="Layla Haddad", invoice_id="WC-1042")
    agent = candles.enlist("Helper bot")
    for asker, amount in ((candles.clerk, "120.00"), (agent, "3.00")):
        asked = asker.refund(sale, amount, reason="Arrived broken")
        candles.manager.does("approve", asked)
        work()
    candles.owner.set_policy(ANYTHING_GOES)
    pay(candles.owner, *(item(COURIER, f"1{n}.00", f"INV-{n}", purpose=f"Parcel {n}") for n in range(3)))
    synced(candles, clock)

    with CaptureQueriesContext(connection) as few:
        rows = table(candles)
    queries = len(few)
    _, by_clerk, by_agent, *payouts = rows
    columns = ("type", "net", "counterparty", "order_number", "reason", "asked_by", "asked_as", "approved_by")
    clerk, manager = candles.clerk.member.name, candles.manager.member.name
    assert [[row[name] for name in columns] for row in (by_clerk, by_agent)] == [
        ["refund", "-120.00", "Layla Haddad", "WC-1042", "Arrived broken", clerk, "person", manager],
        ["refund", "-3.00", "Layla Haddad", "WC-1042", "Arrived broken", "Helper bot", "agent", manager],
    ]
    columns = ("gross", "fee", "counterparty", "invoice_reference", "category", "reason", "rule")
    assert sorted([row[name] for name in columns] for row in payouts) == [
        [f"-1{n}.00", "-0.25", f"Courier ({COURIER})", f"INV-{n}", "courier", f"Parcel {n}", "all"] for n in range(3)
    ]
    with monkeypatch.context() as patch:
        patch.setattr("approvals.reports.movements.BATCH_SIZE", 2)
        assert table(candles) == rows

    pay(candles.owner, *(item(COURIER, f"2{n}.00", f"NEXT-{n}") for n in range(5)))
    candles.clerk.refund(candles.sale(), "1.00")
    catch_up(clock)
    with CaptureQueriesContext(connection) as many:
        more = table(candles)
    assert len(more) == len(rows) + 7
    assert len(many) <= queries
    assert net(more) == change(statement(candles))


def test_owners_and_accountants_export_each_export_is_logged_and_bad_input_is_explained(candles, souq, clock):
    for currency in ("USD", "EUR"):
        candles.paypal.sell("10.00", currency)
    synced(candles, clock)
    accountant, agent = candles.hire(Role.ACCOUNTANT), candles.enlist()
    for person in (candles.clerk, candles.manager):
        assert {person.get(f"exports/{name}").status_code for name in FILES} == {403}
        pages = ("exports", *(f"exports/{name}" for name in FILES))
        assert {person.browser().get(f"/s/candles/{path}").status_code for path in pages} == {403}
    assert {agent.get(path).status_code for path in ("statement", *(f"exports/{name}" for name in FILES))} == {403}
    assert {
        souq.owner.browser().get(f"/s/candles/{path}").status_code for path in (*pages, "statement", "overview")
    } == {404}
    assert souq.owner.get(f"statement?account={statement(candles)['account']}").status_code == 404

    for path, status in {
        "exports/bookkeeping.csv": 400,
        "exports/movements.csv?currency=%00": 400,
        "exports/movements.xlsx?from=2027-02-30": 400,
        "exports/movements.csv?from=2027-01-02&to=2027-01-01": 400,
        "exports/movements.csv?account=nobody": 404,
        **{f"statement?month={month}": 400 for month in ("2027-02", "0001-01", "9999-12", "2026-W10", "%00")},
    }.items():
        assert (path, accountant.get(path).status_code) == (path, status)
        assert (path, accountant.browser().get(f"/s/candles/{path}").status_code) == (path, status)
    mistaken = accountant.browser().get("/s/candles/exports?from=2027-01-09&to=2027-01-01")
    assert (mistaken.status_code, b'value="2027-01-09"' in mistaken.content) == (400, True)
    assert not candles.log("movements.exported")

    days = "from=2027-01-01&to=2027-01-31"
    offered = page(accountant, f"exports?{days}")
    assert all(part in offered for part in ("currency=EUR", "currency=USD", "audit/checkpoint", "can take 3 hours"))
    response = accountant.browser().get(f"/s/candles/exports/bookkeeping.csv?{days}&currency=EUR")
    assert [row["Amount"] for row in rows_of(b"".join(response.streaming_content))] == ["10.00", "-0.84"]
    (entry,) = candles.log("movements.exported")
    assert entry.actor["role"] == "accountant"
    assert entry.data.items() >= {"from": "2027-01-01", "to": "2027-01-31", "currency": "EUR"}.items()

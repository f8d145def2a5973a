import csv
import io
import random
import shutil
import subprocess
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import count, islice
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from django.utils import translation

from audit.sheets import Column, Kind, attachment, stream_csv, stream_xlsx

ZONE = ZoneInfo("Asia/Riyadh")
COLUMNS = [Column(kind.name, kind) for kind in Kind]
NAMES = ["=1+1", '=HYPERLINK("x")', "-2+3", "@A1", "سارة <&>", 'a;=1+1,"b"', "_x0041_"]
IDS = ["1234E567890123456", "12345678901234567", "00123", "12-05", "2GG279541U471931P", "MAR", "PP-D-1"]
ROWS = [
    [name, paypal_id, 7, Decimal("-12.50"), date(2027, 1, 12), datetime(2027, 1, 12, 22, 30, tzinfo=UTC)]
    for name, paypal_id in zip(NAMES, IDS, strict=True)
]


def workbook(rows, **options):
    return b"".join(stream_xlsx(COLUMNS, rows, zone=ZONE, title="A/B", **options))


def test_libreoffice_reads_both_with_the_right_values_and_no_formula(tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on PATH. Install it, as with `sudo apt-get install libreoffice-calc`.")
    (tmp_path / "a.csv").write_bytes(b"".join(stream_csv(COLUMNS, ROWS, zone=ZONE)))
    (tmp_path / "b.xlsx").write_bytes(workbook(ROWS))
    convert = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "xlsx"]
    # With no dialog it takes no notice of the byte-order mark, so it is told: commas, quotes, UTF-8.
    for source in (["--infilter=CSV:44,34,76", "a.csv"], ["b.xlsx"]):
        subprocess.run([*convert, "--outdir", "out", *source], cwd=tmp_path, check=True, capture_output=True)

    for name in ("a", "b"):
        _, *rows = openpyxl.load_workbook(tmp_path / "out" / f"{name}.xlsx").active.rows
        assert {tuple(cell.data_type for cell in row[:5]) for row in rows} == {("s", "s", "n", "n", "d")}
        assert sum(row[3].value for row in rows) == -87.5
        assert [row[1].value.removeprefix("'") for row in rows] == IDS
        assert rows[4][0].value == NAMES[4]
        assert str(rows[0][5].value) == "2027-01-13 01:30:00"
    assert [row[0].value for row in rows][:-1] == NAMES[:-1]


def test_no_cell_is_a_formula_where_a_csv_is_split_on_semicolons():
    text = b"".join(stream_csv(COLUMNS, ROWS, zone=ZONE)).decode("utf-8-sig")

    for delimiter in ",;\t":
        cells = {cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row}
        assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} <= {"-12.50"}


def test_a_workbook_takes_any_text_and_any_number_of_rows():
    odd = [[text, *[None] * 5] for text in ("a\x00\x1b\ud800\uffff\r\nb", "😀" * 20_000, "third")]
    with translation.override("ar"):
        response = attachment(stream_xlsx(COLUMNS, odd, zone=ZONE, title="A/B", rows_a_sheet=2), name="a.xlsx")
    first, second = openpyxl.load_workbook(io.BytesIO(response.getvalue()))

    assert (first["A2"].value, first["A3"].value) == ("a\ufffd\ufffd\ufffd\ufffd\r\nb", "😀" * 16_383 + "…")
    assert (second.title, second["A1"].value, second["A2"].value) == ("A B 2", "TEXT", "third")
    assert second.sheet_view.rightToLeft
    assert not openpyxl.load_workbook(io.BytesIO(workbook([]))).active.sheet_view.rightToLeft


def test_both_are_sent_before_the_rows_end():
    chance = random.Random(1)
    endless = ([chance.randbytes(100).hex(), *[None] * 5] for _ in count())

    for chunks in (stream_csv(COLUMNS, endless, zone=ZONE), stream_xlsx(COLUMNS, endless, zone=ZONE, title="")):
        assert 0 < max(map(len, islice(chunks, 5))) < 100_000


def test_text_that_excel_would_take_for_another_value_is_marked():
    others = ["DEC-2026", "Oct 12", "1-mar", "SEPT2", "12 May 2026", "TRUE", "50%", "(123)", "$5", ".5", "3 PM"]
    plain = ["MAR", "May Chen", "INV-12", "#1001", "1042", "MARKET-1", "Truest"]
    text = b"".join(stream_csv([Column("id", Kind.ID)], ([one] for one in others + plain), zone=ZONE)).decode()

    assert [cell for (cell,) in csv.reader(text.splitlines()[1:])] == [f"'{one}" for one in others] + plain

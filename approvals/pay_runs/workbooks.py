"""The visible sheets of an XLSX file."""

import io
import re
import warnings
from contextlib import closing
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _
from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple

from approvals.pay_runs.sheets import MOST_COLUMNS, MOST_LINES, Cell, Line, Sheet, too_many_lines, unreadable
from merchants.errors import Invalid
from merchants.text import storable, without_marks

MOST_UNPACKED_BYTES = 10_000_000
MOST_SHEETS = 40
_CURRENCY_IN_FORMAT = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
_NOT_SHOWN = re.compile(r"\[[^\]]*\]|[_*].|General|E[+-]|[\\\"#0?,.()@\s-]", re.IGNORECASE)


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        with ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            return _sheets(archive, content)
    except Invalid:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise unreadable(_("This workbook is damaged. Open it in Excel, and save it again as .xlsx.")) from None


def _sheets(archive: ZipFile, content: bytes) -> list[Sheet]:
    if "xl/workbook.xml" not in archive.namelist():
        raise unreadable(_("This is another kind of file, such as .ods, .numbers or .zip. Save it as .xlsx or CSV."))
    too_large = unreadable(_("This workbook holds too much. Copy the payouts alone into a new file."))
    # zipfile never unpacks more than an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise too_large
    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as workbook:
        visible: list[Any] = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if len(visible) > MOST_SHEETS:
            raise too_large
        return [Sheet(_lines(sheet, archive.open(sheet._worksheet_path)), storable(sheet.title)) for sheet in visible]


def _lines(sheet: Any, source: IO[bytes]) -> list[Line]:
    hidden, without_results = _unseen(source)
    sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
    lines = []
    for number, row in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS), start=1):
        if number > MOST_LINES:
            raise too_many_lines()
        if number in without_results or any(cell.value is not None for cell in row):
            lacking = without_results.get(number, ())
            cells = [Cell(lacks_result=True) if column in lacking else _cell(one) for column, one in enumerate(row, 1)]
            if any(cells):
                lines.append(Line(number, cells, is_hidden=number in hidden))
    return lines


def _unseen(source: IO[bytes]) -> tuple[set[int], dict[int, set[int]]]:
    """Hidden rows, and formulas with no stored result. The streaming reader tells of neither."""
    hidden, without_results = set[int](), dict[int, set[int]]()
    number = 0
    for _event, element in iterparse(source):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in {"1", "true"} or float(element.get("ht", 1)) == 0:
                hidden.add(number)
            for position, cell in enumerate(element, start=1):
                if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
                    column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else position
                    without_results.setdefault(number, set()).add(column)
            element.clear()
    return hidden, without_results


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return Cell()
    if isinstance(value, date | time | timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), is_date=True)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(" ".join(without_marks(storable(str(value))).split()))
    # Binary fractions leave dust, as in 0.1 + 0.2. Anything larger is a real decimal, and is never rounded away.
    number = Decimal(repr(round(value, 8))).normalize()
    shape = (cell.number_format or "").partition(";")[0]
    unit = _NOT_SHOWN.sub("", without_marks(_CURRENCY_IN_FORMAT.sub(r"\1", shape)))
    return Cell(_as_shown(number, shape), number=number, unit=unit)


def _as_shown(number: Decimal, shape: str) -> str:
    """With the zeros that a format such as 0000 or 0.00 adds, and the words that one such as "INV-"000 does."""
    plain = re.fullmatch(r'(?:"(?P<prefix>[^"]*)")?(?P<whole>0+)(?:\.(?P<fraction>0+))?', shape)
    whole, _point, fraction = f"{number:f}".partition(".")
    if plain:
        whole = (plain["prefix"] or "") + whole.zfill(len(plain["whole"]))
        fraction = fraction.ljust(len(plain["fraction"] or ""), "0")
    return f"{whole}.{fraction}" if fraction else whole

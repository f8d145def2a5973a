"""The visible sheets of an XLSX file."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple

from approvals.pay_runs.sheets import MOST_COLUMNS, MOST_LINES, Cell, Line, Sheet, too_many_lines, unreadable
from merchants.errors import Invalid
from merchants.text import storable, without_marks

MOST_UNPACKED_BYTES = 10_000_000
MOST_SHEETS = 40
_LONGEST_FORMAT = 255  # Excel's own limit.
_CURRENCY_IN_FORMAT = re.compile(r"\[\$([^\[\]-]*+)[^\[\]]*+\]")
_NOT_SHOWN = re.compile(r"\[[^\[\]]*+\]|[_*].|General|E[+-]|[\\\"#0?,.()@\s-]", re.IGNORECASE)


class _Archive(ZipFile):
    """Any number of sheets can name one part, and of cells one text, so what counts is each use and not the size."""

    _left = 5 * MOST_UNPACKED_BYTES  # A sheet is opened three times, and then its cells are read.

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise _too_large()

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        self.spend((name if isinstance(name, ZipInfo) else self.getinfo(name)).file_size)
        return super().open(name, *args, **options)


def _too_large() -> Invalid:
    return unreadable(_("This workbook holds too much. Copy the payouts alone into a new file."))


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        with _Archive(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            return _sheets(archive, content)
    except Invalid:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise unreadable(_("This workbook is damaged. Open it in Excel, and save it again as .xlsx.")) from None


def _sheets(archive: _Archive, content: bytes) -> list[Sheet]:
    if "xl/workbook.xml" not in archive.namelist():
        raise unreadable(_("This is another kind of file, such as .ods, .numbers or .zip. Save it as .xlsx or CSV."))
    # zipfile never unpacks more than an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise _too_large()
    if any(len(shape) > _LONGEST_FORMAT for shape in _formats(archive)):
        raise _too_large()
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read()
    with closing(reader.wb) as workbook:
        visible: list[Any] = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if len(visible) > MOST_SHEETS:
            raise _too_large()
        return [Sheet(_lines(sheet, archive), storable(sheet.title)) for sheet in visible]


def _formats(archive: _Archive) -> Iterator[str]:
    """Read before openpyxl does, whose time grows as the square of a format's length."""
    if "xl/styles.xml" in archive.namelist():
        yield from (element.get("formatCode", "") for _event, element in iterparse(archive.open("xl/styles.xml")))


def _lines(sheet: Any, archive: _Archive) -> list[Line]:
    hidden, without_results = _unseen(archive.open(sheet._worksheet_path))
    sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
    lines = []
    for number, row in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS), start=1):
        if number > MOST_LINES:
            raise too_many_lines()
        if number in without_results or any(cell.value is not None for cell in row):
            archive.spend(sum(len(cell.value) for cell in row if isinstance(cell.value, str)))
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

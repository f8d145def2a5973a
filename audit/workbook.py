"""A table as an XLSX file, sent row by row.

openpyxl and XlsxWriter both finish the file on disk before its first byte can leave, so the few parts that a plain
table needs are written here. Text is always an inline string, which no program evaluates.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from itertools import chain, islice
from typing import Any
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import translation
from django_stubs_ext import StrOrPromise

from audit.columns import Column, Kind, Row, wall_clock

ROWS_A_SHEET = 1_048_576 - 1  # Excel's limit, less the titles.
_BYTES_A_SHEET = 2_000_000_000  # Any more would need ZIP64, which not every spreadsheet reads.
_UNITS_A_CELL = 32_767  # Excel counts UTF-16 code units.
_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_WIDTHS = {Kind.TEXT: 28, Kind.ID: 22, Kind.INTEGER: 10, Kind.AMOUNT: 14, Kind.DATE: 12, Kind.DATETIME: 20}
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_FORMATS = ("@", "0", "yyyy\\-mm\\-dd", "yyyy\\-mm\\-dd\\ hh:mm:ss", "#,##0", "#,##0.0", "#,##0.00", "#,##0.000")
_TITLE, _TEXT, _INTEGER, _DATE, _DATETIME, _AMOUNT = range(1, 7)  # Styles: bold, then one for each format.

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"


class _Pipe(io.RawIOBase):
    """Holds what ZipFile writes until it is sent."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, content: Any) -> int:
        self.held += content
        return len(content)

    def drain(self) -> bytes:
        content, self.held = bytes(self.held), bytearray()
        return content


def stream_xlsx(
    columns: Sequence[Column],
    rows: Iterable[Row],
    *,
    zone: tzinfo,
    title: StrOrPromise,
    rows_a_sheet: int = ROWS_A_SHEET,
) -> Iterator[bytes]:
    """Rows that do not fit go on in further sheets. Sheets run in the direction of the active language."""
    pipe, left, sheets = _Pipe(), iter(rows), 0
    with ZipFile(pipe, "w", ZIP_DEFLATED) as archive:
        while (first := list(islice(left, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                for part in _sheet(columns, islice(chain(first, left), rows_a_sheet), zone):
                    sheet.write(part)
                    if pipe.held:
                        yield pipe.drain()
        for name, content in _other_parts(str(title), sheets).items():
            archive.writestr(name, _XML + content)
    yield pipe.drain()


def _sheet(columns: Sequence[Column], rows: Iterable[Row], zone: tzinfo) -> Iterator[bytes]:
    letters = [_letters(index) for index in range(len(columns))]
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{column.width or _WIDTHS[column.kind]}" customWidth="1"/>'
        for n, column in enumerate(columns, 1)
    )
    titles = "".join(_text(f"{at}1", column.title, _TITLE) for at, column in zip(letters, columns, strict=True))
    yield (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView rightToLeft="{translation.get_language_bidi():d}" '
        'workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
        f'</sheetViews><cols>{widths}</cols><sheetData><row r="1">{titles}</row>'
    ).encode()
    kinds, number, size = [column.kind for column in columns], 1, 0
    for number, row in enumerate(rows, 2):
        cells = (_cell(f"{at}{number}", kind, value, zone) for at, kind, value in zip(letters, kinds, row, strict=True))
        yield (line := f'<row r="{number}">{"".join(cells)}</row>'.encode())
        if (size := size + len(line)) > _BYTES_A_SHEET:
            break
    yield f'</sheetData><autoFilter ref="A1:{letters[-1]}{number}"/></worksheet>'.encode()


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _cell(at: str, kind: Kind, value: Any, zone: tzinfo) -> str:
    if value is None or value == "":
        return ""
    match kind:
        case Kind.INTEGER:
            style, number = _INTEGER, f"{value:d}"
        case Kind.AMOUNT:
            number = f"{value:f}"
            style = _AMOUNT + min(len(number.partition(".")[2]), 3)
        case Kind.DATE:
            style, number = _DATE, str((wall_clock(value, zone) - _DAY_ZERO).days)
        case Kind.DATETIME:
            style, number = _DATETIME, str((wall_clock(value, zone) - _DAY_ZERO) / timedelta(days=1))
        case _:
            return _text(at, value, _TEXT)
    return f'<c r="{at}" s="{style}"><v>{number}</v></c>'


def _text(at: str, value: object, style: int) -> str:
    text = _UNWRITABLE.sub("\ufffd", str(value))
    if len(units := text.encode("utf-16-le")) > 2 * _UNITS_A_CELL:
        text = units[: 2 * (_UNITS_A_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    text = escape(_LOOKS_ESCAPED.sub("_x005F_", text), {"\r": "&#13;"})
    return f'<c r="{at}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _other_parts(title: str, count: int) -> dict[str, str]:
    name = re.sub(r"[\x00-\x1f\\/?*:'\[\]]", " ", title)[:27].strip() or "1"
    numbers = range(1, count + 1)
    sheets = "".join(
        f'<sheet name={quoteattr(f"{name} {n}" if n > 1 else name)} sheetId="{n}" r:id="rId{n}"/>' for n in numbers
    )
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    return {
        "xl/styles.xml": _styles(),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
    }


def _relations(parts: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for n, (path, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _styles() -> str:
    codes = dict(enumerate(_FORMATS, 164))  # Lower numbers are the built-in formats.
    formats = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in codes.items())
    styles = "".join(
        f'<xf numFmtId="{n}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for n, font in [(0, 0), (0, 1), *((n, 0) for n in codes)]
    )
    face = '<sz val="11"/><name val="Calibri"/>'
    return (
        f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts><fonts><font>{face}</font><font><b/>{face}</font></fonts>"
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs>{styles}</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )

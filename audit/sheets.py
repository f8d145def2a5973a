"""Tables as CSV and XLSX files, made while they are sent, in which no cell is ever a formula."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from itertools import islice
from typing import Any

from django.http import StreamingHttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header

from audit.columns import Column, Kind, Row, wall_clock
from audit.workbook import stream_xlsx

__all__ = ["XLSX", "Column", "Kind", "Row", "attachment", "stream_csv", "stream_xlsx"]

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
    "xlsx": XLSX,
}
_BYTE_ORDER_MARK = "\ufeff"  # Without it Excel reads UTF-8 as the local code page.
_ROWS_A_CHUNK = 200
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
# Where a spreadsheet splits on semicolons or tabs, it takes no notice of the quotes around a later cell.
_FORMULA_AFTER_A_SPLIT = re.compile(r'(?<=[;\t\r\n])(?=[ "]*(?:=|[+@-]\S))')
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_READ_AS_ANOTHER_VALUE = re.compile(
    rf"""\s*(?: \d+(?:\.\d*)?E[+-]?\d+  # 1234E567, a power of ten
    | 0\d+ | \d{{12,}}                  # loses its first or its last digits
    | \d+(?:[-/.:,]\d+)+               # 12-05, a date
    | \d+[-/ ]?{_MONTH}(?:[-/ ]?\d+)? | {_MONTH}[-/ ]?\d+(?:,?[-/ ]\d+)?
    | \d+(?::\d+)*\ ?[ap]m | true | false
    | [$€£]?\d*\.\d+%? | [$€£][\d,.]+ | \d+% | \([\d,.]+\)
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)


def stream_csv(columns: Sequence[Column], rows: Iterable[Row], *, zone: tzinfo) -> Iterator[bytes]:
    """None is an empty cell. Times are written as the clock in `zone` showed them."""
    yield (_BYTE_ORDER_MARK + ",".join(_quoted(str(column.title)) for column in columns) + "\r\n").encode()
    kinds = [column.kind for column in columns]
    lines = (",".join(_cell(*pair, zone) for pair in zip(kinds, row, strict=True)) + "\r\n" for row in rows)
    while chunk := "".join(islice(lines, _ROWS_A_CHUNK)):
        yield chunk.encode()


def attachment(content: Iterable[bytes], *, name: str) -> StreamingHttpResponse:
    """A download, typed by the end of its name. It is made after the view returns, but in the view's language."""
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return StreamingHttpResponse(
        _in_language(iter(content), translation.get_language()),
        content_type=_MEDIA_TYPES[name.rpartition(".")[2]],
        headers={"Content-Disposition": disposition, "Cache-Control": "no-store"},
    )


def _in_language(chunks: Iterator[bytes], language: str) -> Iterator[bytes]:
    while True:
        with translation.override(language):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk


def _cell(kind: Kind, value: Any, zone: tzinfo) -> str:
    if value is None or value == "":
        return ""
    match kind:
        case Kind.INTEGER:
            return f"{value:d}"
        case Kind.AMOUNT:
            return f"{value:f}"
        case Kind.DATE:
            return wall_clock(value, zone).date().isoformat()
        case Kind.DATETIME:
            return wall_clock(value, zone).isoformat(sep=" ", timespec="seconds")
        case Kind.ID if _READ_AS_ANOTHER_VALUE.fullmatch(str(value)):
            return _quoted(f"'{value}")
    return _quoted(str(value))


def _quoted(text: str) -> str:
    at = next((at for at, c in enumerate(text) if not c.isspace() and unicodedata.category(c)[0] != "C"), len(text))
    mark = "'" if unicodedata.normalize("NFKC", text[at : at + 1]) in {"=", "+", "-", "@"} else ""
    text = _UNWRITABLE.sub("\ufffd", mark + text[:at] + _FORMULA_AFTER_A_SPLIT.sub("'", text[at:]))
    return '"' + text.replace('"', '""') + '"'

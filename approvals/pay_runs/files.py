"""Bytes as sheets. What a file is comes from its content, never from its name."""

import codecs
import csv
import io
import re

from django.utils.translation import gettext as _

from approvals.pay_runs.columns import header_of
from approvals.pay_runs.sheets import MOST_COLUMNS, MOST_LINES, Cell, Line, Sheet, too_many_lines, unreadable
from merchants.text import without_marks

MOST_BYTES = 2_000_000
_SEPARATORS = ",;\t|؛،:^~"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_FORCED_TEXT = re.compile(r'="(.*)"')
_NOT_TEXT = re.compile(r"\A(%PDF|\{\\rtf|\s*<[?!a-z])|[\x00-\x08\x0e-\x19]", re.IGNORECASE)
# As Windows-1256, a European word is Latin letters with a stray Arabic one.
_ARABIC_WORD = re.compile(r"(?<![A-Za-z])[ء-ي]{3,}(?![A-Za-z])|ر\.س|د\.إ")


def sheets_in(content: bytes) -> list[Sheet]:
    if len(content) > MOST_BYTES:
        raise unreadable(_("This file is over 2 MB. Copy the payouts alone into a new file."))
    if content.startswith(b"PK\x03\x04"):
        from approvals.pay_runs.workbooks import read_workbook  # Every process would load openpyxl.

        return read_workbook(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise unreadable(_("This is an old .xls workbook, or has a password. Save it as .xlsx with no password."))
    text = _decoded(content).rstrip("\x1a")
    if _NOT_TEXT.search(text):
        raise unreadable(_("This is neither a CSV file nor an .xlsx workbook. Save the table as one of these."))
    return [_table(text)]


def _decoded(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif content.startswith(codecs.BOM_UTF8):
        encodings = ["utf-8"]
    else:
        encodings = ["utf-8", "cp1256" if _ARABIC_WORD.search(content.decode("cp1256")) else "cp1252"]
    for encoding in encodings:
        try:
            return content.decode(encoding).lstrip("\ufeff")
        except UnicodeError:
            continue
    raise unreadable(_("This is neither a CSV file nor an .xlsx workbook. Save the table as one of these."))


def _table(text: str) -> Sheet:
    """The separator is the one that makes a header appear, so that decimal commas cannot mislead."""
    declared = _DECLARED_SEPARATOR.match(text)
    if declared:
        text = text[declared.end() :]
    problem = None
    for separator in declared[1] if declared and declared[1] != '"' else _SEPARATORS:
        lines, broken_at = _split(text, separator)
        if header_of(lines):
            if broken_at is None:
                return Sheet(lines)
            problem = problem or _("Line {number} has a quotation mark that is not closed.").format(number=broken_at)
    if problem:
        raise unreadable(problem)
    return Sheet(_split(text, ",")[0])


def _split(text: str, separator: str) -> tuple[list[Line], int | None]:
    """Numbered as a spreadsheet numbers them, with the line at which reading had to stop."""
    lines: list[Line] = []
    number = 0
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, values in enumerate(rows, start=1):
            # A quotation mark that is never closed swallows the rows after it.
            if any("@" in part and separator in part for value in values for part in value.splitlines()[1:]):
                return lines, number
            cells = [_cell(value) for value in values[:MOST_COLUMNS]] if "".join(values).strip() else []
            if any(cells):
                lines.append(Line(number, cells))
            if len(lines) > MOST_LINES:
                raise too_many_lines()
    except csv.Error:
        return lines, number + 1
    return lines, None


def _cell(value: str) -> Cell:
    text = " ".join((value if value.isascii() else without_marks(value)).split())
    forced = _FORCED_TEXT.fullmatch(text)
    return Cell(forced[1] if forced else text)

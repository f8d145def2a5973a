"""An empty workbook to fill in."""

import io

from approvals.pay_runs.columns import NAMES

# Text stays text, so Excel cannot turn an invoice reference into a number or a date.
_FORMATS = {"recipient": "@", "amount": "0.00", "invoice_ref": "@", "purpose": "@", "part_payment": "@"}


def template(language: str, *, right_to_left: bool) -> bytes:
    # Every process loads this module, and few need openpyxl.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.sheet_view.rightToLeft = right_to_left
    sheet.freeze_panes = "A2"
    for number, (meaning, shape) in enumerate(_FORMATS.items(), start=1):
        sheet.cell(1, number, NAMES[meaning][language].partition(",")[0]).font = Font(bold=True)
        column = sheet.column_dimensions[get_column_letter(number)]
        column.number_format, column.width = shape, 28
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()

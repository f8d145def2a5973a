"""A table as either kind of file gives it."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from merchants.errors import Invalid

MOST_LINES = 20_000  # A workbook's empty ones count too.
MOST_COLUMNS = 64


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    number: Decimal | None = None  # Only a workbook knows that a cell is one.
    unit: str = ""  # What its format shows beside that number.
    is_date: bool = False
    lacks_result: bool = False  # A formula that was never worked out.

    def __bool__(self) -> bool:
        return bool(self.text) or self.lacks_result


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[Cell]
    is_hidden: bool = False


@dataclass(frozen=True)
class Sheet:
    lines: list[Line]  # Without the empty ones.
    name: str = ""  # A CSV file has none.


def unreadable(problem: str, **details: object) -> Invalid:
    return Invalid("unreadable_file", problem, fields={"file": problem}, **details)


def too_many_lines() -> Invalid:
    return unreadable(_("This file has too many lines. A pay run takes up to 1,000 payouts, so split it."))

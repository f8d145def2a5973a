"""What a column of an exported table holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from enum import Enum, auto

from django_stubs_ext import StrOrPromise

Row = Sequence[StrOrPromise | int | Decimal | date | datetime | None]


class Kind(Enum):
    TEXT = auto()
    ID = auto()  # Text that must not be taken for a number or a date.
    INTEGER = auto()
    AMOUNT = auto()  # A Decimal, shown with as many places as it has.
    DATE = auto()
    DATETIME = auto()


@dataclass(frozen=True)
class Column:
    title: StrOrPromise
    kind: Kind = Kind.TEXT
    width: int | None = None  # In characters. Each kind has a default.


def wall_clock(value: date, zone: tzinfo) -> datetime:
    """Spreadsheets know nothing of time zones."""
    if isinstance(value, datetime):
        return value.astimezone(zone).replace(tzinfo=None, microsecond=0)
    return datetime.combine(value, time())

"""Pages of a list that grows for as long as the shop trades."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

COUNTED_AHEAD = 1000
_MOST_DIGITS = 9


class _CountedAhead(Paginator):  # type: ignore[type-arg]
    def __init__(self, rows: QuerySet[Any], size: int, *, reach: int) -> None:
        super().__init__(rows, size)
        self.count = rows.order_by().values("pk")[:reach].count()
        self.is_open_ended = self.count == reach


def page_of(rows: QuerySet[Any], *, size: int, number: str | None) -> "Page[Any]":
    """Only so many rows past the page are counted. Where there are more, the pager gives no total."""
    wanted = max(1, int(number)) if number and number.isdecimal() and len(number) <= _MOST_DIGITS else 1
    return _CountedAhead(rows, size, reach=wanted * size + COUNTED_AHEAD).get_page(wanted)

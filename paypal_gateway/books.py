"""Which book a shop reads, and for what stretches of time PayPal's rows are in it."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from paypal_gateway.models import Book, BookSource, Connection, Cursor, Feed

LAG = timedelta(hours=3)  # A row or a balance can come this late, even behind the time that PayPal has refreshed to.
SECOND = timedelta(seconds=1)


class Stretch(NamedTuple):
    start: datetime
    end: datetime  # Left out.


def book_of(connection: Connection | None) -> Book | None:
    """None until Transaction Search has answered this connection."""
    source = BookSource.objects.filter(connection=connection).select_related("book").first()
    return source.book if source else None


def connections_of(book: Book | None) -> list[int]:
    return list(BookSource.objects.filter(book=book).values_list("connection", flat=True))


def stretches(book: Book | None) -> list[Stretch]:
    """Oldest first. There is a gap only where the shop was not connected for longer than a back-fill reaches."""
    connections = connections_of(book)
    cursors = Cursor.objects.filter(connection__in=connections)
    read_to = {(cursor.connection_id, cursor.feed): cursor.read_to for cursor in cursors}
    merged: list[Stretch] = []
    for start, last in sorted((read_to[one, Feed.HISTORY], read_to[one, Feed.TRANSACTIONS]) for one in connections):
        if merged and start <= merged[-1].end:
            merged[-1] = Stretch(merged[-1].start, max(merged[-1].end, last + SECOND))
        elif start < last:
            merged.append(Stretch(start, last + SECOND))
    return merged


def month_after(month: date) -> date:
    return (month.replace(day=1) + timedelta(days=31)).replace(day=1)


def month_starts(stretch: Stretch, zone: tzinfo) -> Iterator[datetime]:
    """Those after the stretch's own start."""
    month = month_after(stretch.start.astimezone(zone).date())
    while (start := datetime.combine(month, time(), zone)) <= stretch.end:
        yield start
        month = month_after(month)

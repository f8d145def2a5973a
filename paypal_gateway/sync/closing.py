"""What a statement needs besides the rows: PayPal's balance at each month's edge, and the end of what was pending."""

import logging
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, TryLater, is_scheduled, schedule
from merchants.models import Shop
from paypal_gateway import wire
from paypal_gateway.books import LAG, SECOND, book_of, month_starts, stretches
from paypal_gateway.client import PayPal
from paypal_gateway.errors import PayPalError
from paypal_gateway.models import BalanceReading, Book, Connection, Cursor, Feed, Transaction
from paypal_gateway.sync.bookkeeping import enter, strike_out
from paypal_gateway.sync.freshness import feed_state
from paypal_gateway.sync.paging import readable
from paypal_gateway.sync.scheduling import POLLS_AN_HOUR, poll_interval
from paypal_gateway.sync.statement import SEARCH, Window

logger = logging.getLogger(__name__)

CLOSE_BOOK = JobType("paypal_gateway.sync.closing.close_book", Queue.EXECUTOR, in_background=True)
_READS_AT_A_TIME = 10


def close_if_due(connection: Connection) -> None:
    if any(_due(connection)) and not is_scheduled(CLOSE_BOOK, str(connection.pk)):
        schedule(CLOSE_BOOK, shop_id=connection.shop_id, subject=str(connection.pk))


def close_book(shop: Shop, subject: str) -> timedelta | None:
    """What is left over is due again at the next poll, and what PayPal refuses in an hour."""
    connection = Connection.objects.get(pk=subject)
    paypal, wait = PayPal(connection), None
    for read in islice(_due(connection), _READS_AT_A_TIME):
        try:
            read(paypal)
        except PayPalError as error:
            if isinstance(error, TryLater):
                raise
            logger.warning("PayPal refused a read for the statement of %s: %s", shop.pk, type(error).__name__)
            wait = poll_interval(connection) * POLLS_AN_HOUR
    return wait


def _due(connection: Connection) -> Iterator[Callable[[PayPal], None]]:
    """Rows come before balances, since a row that changes puts the later balances in doubt."""
    searches = Cursor.objects.filter(connection=connection, feed__in=[Feed.HISTORY, Feed.TRANSACTIONS])
    if not connection.is_active or searches.filter(has_caught_up=False) or not (book := book_of(connection)):
        return
    an_hour_ago = timezone.now() - poll_interval(connection) * POLLS_AN_HOUR
    pending = Transaction.objects.filter(book=book, status=Transaction.PENDING, read_at__lt=an_hour_ago)
    for at in sorted(set(pending.values_list("at", flat=True)))[: _READS_AT_A_TIME // 2]:
        yield partial(_read_again, book, at)
    if feed_state(connection, Feed.BALANCES).problem or not (covered := stretches(book)):
        return

    end, readings = covered[-1].end, list(BalanceReading.objects.filter(book=book))
    latest = next((one for one in readings if one.is_latest), None)
    is_behind = latest is not None and Transaction.objects.filter(book=book, at__gte=latest.at).exists()
    if latest is None or is_behind or latest.is_in_doubt or latest.read_at < an_hour_ago:
        yield partial(_read_balance, book, end, is_latest=True)

    sure = {
        one.at.timestamp()
        for one in readings
        if not (one.is_latest or one.is_in_doubt or one.read_at < one.at + LAG <= end)
    }
    zone = connection.shop.zone
    edges = [edge for stretch in covered for edge in (stretch.start, *month_starts(stretch, zone))]
    for edge in reversed(edges):
        if edge.timestamp() not in sure:
            yield partial(_read_balance, book, edge, is_latest=False)


def _read_balance(book: Book, at: datetime, paypal: PayPal, *, is_latest: bool) -> None:
    """PayPal's moment takes in its own second, so the one before is asked for."""
    read_at, asked = timezone.now(), at.astimezone(UTC) - SECOND
    answer = wire.Balances.read(paypal.get("/v1/reporting/balances", {"as_of_time": wire.in_utc(asked)}))
    given = answer.as_of(asked)
    if given < asked and not is_latest:
        return
    amounts = {
        one.total_balance.currency: _amounts(one) for one in readable(wire.Balance, answer.balances, book.shop_id)
    }
    with chain.locked(book.shop_id):
        earlier = BalanceReading.objects.filter(book=book, is_latest=is_latest)
        (earlier if is_latest else earlier.filter(at=at)).delete()
        BalanceReading.objects.create(
            shop_id=book.shop_id, book=book, at=given + SECOND, amounts=amounts, read_at=read_at, is_latest=is_latest
        )


def _amounts(balance: wire.Balance) -> dict[str, int]:
    total, available = balance.total_balance, balance.available_balance
    withheld = wire.minor_in(total.currency, balance.withheld_balance)
    return {"total": total.minor, "available": available.minor if available else total.minor - withheld}


def _read_again(book: Book, at: datetime, paypal: PayPal) -> None:
    """Polling goes back only hours, and a row can be pending for weeks. One that was denied is no longer listed."""
    read_at, window = timezone.now(), Window(at, at + SECOND)
    number, pages, listed = 1, 1, set()
    while number <= pages:
        page = wire.SearchPage.read(paypal.get(SEARCH, window.query(number)))
        if page.last_refreshed_datetime and page.last_refreshed_datetime < at:
            return
        rows = list(readable(wire.SearchRow, page.transaction_details, book.shop_id))
        enter(book, rows, read_at=read_at)
        listed |= {(row.info.transaction_id, row.info.transaction_event_code) for row in rows}
        number, pages = number + 1, page.total_pages
    with chain.locked(book.shop_id):
        pending = Transaction.objects.filter(book=book, at=at, status=Transaction.PENDING)
        pending.update(read_at=read_at)
        strike_out(book, [row for row in pending if (row.paypal_id, row.code) not in listed])

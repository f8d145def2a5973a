"""The job that reads one list for a moment, and saves its place after each page."""

import time
from datetime import timedelta

from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import TryLater
from merchants.models import Shop
from paypal_gateway.errors import PayPalError
from paypal_gateway.models import Cursor, Feed
from paypal_gateway.sync.hints import DisputeList, EventList
from paypal_gateway.sync.listings import BalanceList, InvoiceList, PlanList, ProductList
from paypal_gateway.sync.paging import FeedReader
from paypal_gateway.sync.scheduling import poll_interval
from paypal_gateway.sync.transactions import History, RecentTransactions

_SLICE_SECONDS = 1
_READERS: dict[str, type[FeedReader]] = {
    Feed.HISTORY: History,
    Feed.TRANSACTIONS: RecentTransactions,
    Feed.DISPUTES: DisputeList,
    Feed.EVENTS: EventList,
    Feed.INVOICES: InvoiceList,
    Feed.PRODUCTS: ProductList,
    Feed.PLANS: PlanList,
    Feed.BALANCES: BalanceList,
}


def read_feed(shop: Shop, subject: str) -> timedelta | None:
    cursor = Cursor.objects.select_related("connection").get(pk=subject)
    reader = _READERS[cursor.feed](cursor)
    if not cursor.connection.is_active or (cursor.has_caught_up and not reader.repeats):
        return None
    deadline = time.monotonic() + _SLICE_SECONDS
    _read_page(reader)
    while cursor.next_query and time.monotonic() < deadline:
        _read_page(reader)
    return timedelta(0) if cursor.next_query else poll_interval(cursor.connection) * reader.polls_apart


def _read_page(reader: FeedReader) -> None:
    cursor = reader.cursor
    if not cursor.next_query:
        cursor.pass_began_at = timezone.now().replace(microsecond=0)
    try:
        step = reader.read_page(cursor.next_query or reader.first_query())
    except PayPalError as error:
        cursor.problem = reader.explain(error)
        if isinstance(error, TryLater):
            _save(cursor)
            raise
        # PayPal may have forgotten the page's token, so the pass starts again.
        cursor.next_query = {}
    else:
        cursor.problem, cursor.next_query = None, step.next_query
        cursor.read_to = step.read_to or cursor.read_to
        cursor.has_caught_up |= not step.next_query
    _save(cursor)


def _save(cursor: Cursor) -> None:
    with chain.locked(cursor.shop_id):
        cursor.save()

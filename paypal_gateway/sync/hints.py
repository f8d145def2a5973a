"""The lists that only say what to read: disputes, and events."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.utils import timezone

from paypal_gateway import reads, wire
from paypal_gateway.errors import Forbidden, Unknown
from paypal_gateway.models import Dispute
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.paging import FeedReader, Query, Step
from paypal_gateway.webhooks.events import Envelope, take_listed


class _Disputes(wire.Linked):
    items: list[Any] = []


class _Events(wire.Linked):
    events: list[Any] = []


class DisputeList(FeedReader):
    _READ_AGAIN = timedelta(hours=1)  # The list lags a new dispute.
    _FURTHEST_BACK = timedelta(days=179)  # PayPal refuses a time over 180 days old by its own clock.
    _PAGE_SIZE = 10  # Each may take a request of its own, and a job must be short.

    def first_query(self) -> Query:
        since = max(self.cursor.read_to - self._READ_AGAIN, timezone.now() - self._FURTHEST_BACK)
        return {"update_time_after": wire.in_utc(since, "milliseconds"), "page_size": str(self._PAGE_SIZE)}

    def read_page(self, query: Query) -> Step:
        try:
            page = _Disputes.read(self.paypal.get("/v1/customer/disputes", query))
        except Forbidden:
            reads.note_dispute_access(self.connection, allowed=False)
            raise
        reads.note_dispute_access(self.connection, allowed=True)
        for listed in self.readable(wire.ListedDispute, page.items):
            known = mirrored(Dispute, self.connection, listed.dispute_id)
            # The list may be behind, and leaves out which payment is disputed.
            if reads.is_behind(known, listed):
                with suppress(Unknown):
                    reads.read_if_possible(self.paypal, Dispute, listed.dispute_id)
        return self.step_after(page)


class EventList(FeedReader):
    _READ_AGAIN = timedelta(minutes=10)
    _FURTHEST_BACK = timedelta(days=29)
    _PAGE_SIZE = 100

    def first_query(self) -> Query:
        since = max(
            self.cursor.read_to - self._READ_AGAIN, timezone.now() - self._FURTHEST_BACK, self.connection.created_at
        )
        return {"start_time": wire.in_utc(since), "page_size": str(self._PAGE_SIZE)}

    def read_page(self, query: Query) -> Step:
        page = _Events.read(self.paypal.get("/v1/notifications/webhooks-events", query))
        take_listed(self.connection, list(self.readable(Envelope, page.events)))
        return self.step_after(page)

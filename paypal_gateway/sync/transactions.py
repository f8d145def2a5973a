"""Reading Transaction Search in windows and pages that stay within its limits."""

from abc import abstractmethod
from datetime import datetime, timedelta

from django.utils import timezone

from merchants.wording import Message
from paypal_gateway import phrases, wire
from paypal_gateway.errors import Forbidden, PayPalError, Rejected, Unknown
from paypal_gateway.sync.bookkeeping import enter, open_book
from paypal_gateway.sync.closing import close_if_due
from paypal_gateway.sync.paging import FeedReader, Query, Step
from paypal_gateway.sync.scheduling import history_start
from paypal_gateway.sync.statement import SEARCH, Window, take_in

_WIDEST = timedelta(days=31)
_NARROWEST = timedelta(seconds=1)
# Rows arrive up to 3 hours late, even behind the time that PayPal says it has refreshed to.
_READ_AGAIN = timedelta(hours=6)


class _Search(FeedReader):
    def read_page(self, query: Query) -> Step:
        window = Window(datetime.fromisoformat(query["start_date"]), datetime.fromisoformat(query["end_date"]))
        read_at = timezone.now()
        try:
            page = wire.SearchPage.read(self.paypal.get(SEARCH, query))
        except Unknown:
            # The window starts after PayPal's last refresh.
            return self.after(window, covered_to=None)
        except Rejected as error:
            if error.issue != "RESULTSET_TOO_LARGE" or window.end - window.start <= _NARROWEST:
                raise
            return Step(next_query=self.first_half(window).query())
        rows = list(self.readable(wire.SearchRow, page.transaction_details))
        take_in(self.connection, rows, read_at=read_at)
        enter(open_book(self.connection, page.account_number), rows, read_at=read_at)
        if (number := int(query["page"])) < page.total_pages:
            return Step(next_query=window.query(number + 1))
        return self.after(window, covered_to=min(window.end, page.last_refreshed_datetime or window.end))

    def explain(self, error: PayPalError) -> Message:
        return phrases.SEARCH_FORBIDDEN() if isinstance(error, Forbidden) else error.hint

    @abstractmethod
    def first_half(self, window: Window) -> Window: ...

    @abstractmethod
    def after(self, window: Window, *, covered_to: datetime | None) -> Step: ...


class History(_Search):
    """Backwards, once."""

    repeats = False

    def first_query(self) -> Query:
        return self._ending_at(self.cursor.read_to)

    def first_half(self, window: Window) -> Window:
        return Window(window.middle, window.end)

    def after(self, window: Window, *, covered_to: datetime | None) -> Step:
        has_more = window.start > history_start(self.connection)
        return Step(next_query=self._ending_at(window.start) if has_more else {}, read_to=window.start)

    def _ending_at(self, end: datetime) -> Query:
        return Window(max(end - _WIDEST, history_start(self.connection)), end).query()


class RecentTransactions(_Search):
    """Forwards, from a few hours before where the last pass ended."""

    def first_query(self) -> Query:
        return self._starting_at(min(self.cursor.read_to, self.cursor.pass_began_at) - _READ_AGAIN)

    def first_half(self, window: Window) -> Window:
        return Window(window.start, window.middle)

    def after(self, window: Window, *, covered_to: datetime | None) -> Step:
        if covered_to == window.end < self.cursor.pass_began_at:
            return Step(next_query=self._starting_at(window.end), read_to=max(window.end, self.cursor.read_to))
        if self.cursor.has_caught_up:
            close_if_due(self.connection)
        return Step(read_to=covered_to)

    def _starting_at(self, start: datetime) -> Query:
        return Window(start, min(start + _WIDEST, self.cursor.pass_began_at)).query()

"""Whose figures a report shows: one PayPal account in one environment, and how far they can be relied on."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max
from django.utils.translation import gettext as _

from merchants.errors import NotFound
from merchants.wording import render, show_time
from paypal_gateway import books
from paypal_gateway.books import Stretch
from paypal_gateway.models import Book, BookSource, Connection
from paypal_gateway.sync.freshness import progress


@dataclass(frozen=True, kw_only=True)
class Account:
    book: Book | None  # None until Transaction Search has answered.
    environment: str
    connections: list[int]
    covered: list[Stretch]
    problem: str = ""  # Why PayPal's rows are not coming in.
    is_filling: bool = False

    def within(self, period: Stretch) -> list[Stretch]:
        parts = (Stretch(max(one.start, period.start), min(one.end, period.end)) for one in self.covered)
        return [part for part in parts if part.start < part.end]

    def gaps(self, start: datetime | None, end: datetime | None) -> list[str]:
        """What a report on this period may lack, as sentences. There are none once PayPal's data covers it."""
        if not self.covered:
            return [self.problem or _("PayPal's list of transactions has not been read yet.")]
        first, last = self.covered[0].start, self.covered[-1].end
        gaps = []
        if start is None or start < first:
            filling = _("Past transactions are still being read from PayPal, so far back to {at}.")
            too_old = _("Tillguard has PayPal's transactions only from {at}. Get earlier ones from PayPal itself.")
            gaps.append((filling if self.is_filling else too_old).format(at=show_time(first)))
        for earlier, later in zip(self.covered, self.covered[1:], strict=False):
            if (start is None or start < later.start) and (end is None or earlier.end < end):
                missing = _("The shop was not connected, so transactions from {start} to {end} are missing.")
                gaps.append(missing.format(start=show_time(earlier.end), end=show_time(later.start)))
        if end is None or last - books.LAG < end:
            recent = _(
                "PayPal's list is read up to {at}, and a transaction can take 3 hours to appear in it. "
                "Until it does, it is left out, even if it was sent from here."
            )
            gaps.append(recent.format(at=show_time(last - books.SECOND)))
        return [*gaps, self.problem] if gaps and self.problem else gaps


def account_for(number: str = "") -> Account:
    """With no number, the one that the shop connected last."""
    connection = Connection.objects.order_by("-is_active", "-pk").first()
    book = own = books.book_of(connection)
    if number and not (book := next((one for one in every_book() if one.account == number), None)):
        raise NotFound("not_found", _("This shop was never connected to that PayPal account."))
    problem, is_filling = "", False
    if book == own and connection and connection.is_active:
        state = progress(connection)
        problem, is_filling = render(state.problem) if state.problem else "", not state.is_done
    elif book is None:
        problem = _("This shop is not connected to PayPal yet. An owner can connect it.")
    return Account(
        book=book,
        environment=book.environment if book else connection.environment if connection else "",
        connections=books.connections_of(book) or ([connection.pk] if connection else []),
        covered=books.stretches(book),
        problem=problem,
        is_filling=is_filling,
    )


def every_book() -> list[Book]:
    """The one that was connected last comes first."""
    latest = BookSource.objects.values("book").annotate(last=Max("connection")).order_by("-last")
    by_id = Book.objects.in_bulk()
    return [by_id[one["book"]] for one in latest]

"""How much was sold, refunded or paid out."""

from datetime import date, timedelta
from typing import Any, Literal, Self

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import Field, model_validator

from approvals.catalogue import figures
from approvals.catalogue.arguments import Arguments, Day
from approvals.catalogue.base import ReadTool
from approvals.catalogue.questions import counting
from merchants.schemas import FieldProblem
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Feed
from paypal_gateway.sync.freshness import progress
from paypal_gateway.sync.scheduling import history_start

_COUNTERS = {"refunds": counting.refunds, "sales": counting.sales, "payouts": counting.payouts}
# PayPal lists no payouts, so one that was made elsewhere is known by its events.
_FEEDS = {"refunds": Feed.TRANSACTIONS, "sales": Feed.TRANSACTIONS, "payouts": Feed.EVENTS}
_TOTALS = {
    "refunds": phrase("get_totals.refunds", _("Refunded {period}: {amounts}.")),
    "sales": phrase("get_totals.sales", _("Sales {period}, before fees and refunds: {amounts}.")),
    "payouts": phrase("get_totals.payouts", _("Paid out {period}: {amounts}.")),
}
_ONE_DAY = phrase("get_totals.day", _("on {day}"))
_DAYS = phrase("get_totals.days", _("from {start} to {end}"))
_NOTHING = phrase("get_totals.nothing", _("nothing"))
_PENDING = phrase("get_totals.pending", _("Still pending, and not in that sum: {amounts}."))
_UNCONFIRMED = phrase("get_totals.unconfirmed", _("Sent, but not yet confirmed by PayPal: {amounts}."))
_AS_OF = phrase(
    "get_totals.as_of", _("PayPal's records are read up to {at}; what was done elsewhere can take 3 hours to appear.")
)
_NOT_READ = phrase("get_totals.not_read", _("PayPal has not given all of its records yet, so the sum may be higher."))
_BEGINS = phrase("get_totals.begins", _("What was done before {day} may be missing."))


class TotalsArguments(Arguments):
    kind: Literal["refunds", "sales", "payouts"]
    start_date: Day | None = Field(None, description="The first day, in the shop's time zone.")
    end_date: Day | None = Field(None, description="The last day. Today, if left out.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start_date and self.end_date and self.end_date < self.start_date:
            raise FieldProblem("end_date", str(_("The last day is before the first.")))
        return self


class GetTotals(ReadTool[TotalsArguments]):
    name = "get_totals"
    description = _("Add up the refunds, sales or payouts of a period.")
    arguments = TotalsArguments

    def run(self, connection: Connection, arguments: TotalsArguments) -> dict[str, Any]:
        is_listed = _FEEDS[arguments.kind] == Feed.TRANSACTIONS
        known_from = timezone.localdate(history_start(connection) if is_listed else connection.created_at)
        first, last = _period(arguments, known_from=known_from)
        span = counting.Span(connection, figures.midnight(first), figures.midnight(last + timedelta(days=1)))
        tally = _COUNTERS[arguments.kind](span)
        freshness = figures.freshness(connection, _FEEDS[arguments.kind])
        if is_listed and not progress(connection).is_done:
            freshness["as_of"] = None
        return {
            "kind": arguments.kind,
            "start_date": first.isoformat(),
            "end_date": last.isoformat(),
            "completed": figures.per_currency(tally.completed),
            "pending": figures.per_currency(tally.pending),
            "unconfirmed": figures.per_currency(tally.unconfirmed),
            "known_from": known_from.isoformat(),
            **freshness,
        }

    def sentence(self, result: dict[str, Any]) -> Message:
        start, end, known_from = (date.fromisoformat(result[name]) for name in ("start_date", "end_date", "known_from"))
        return figures.paragraph(
            _TOTALS[result["kind"]](
                period=_ONE_DAY(day=start) if start == end else _DAYS(start=start, end=end),
                amounts=figures.in_words(result["completed"]) or _NOTHING(),
            ),
            figures.if_any(_PENDING, result["pending"]),
            figures.if_any(_UNCONFIRMED, result["unconfirmed"]),
            figures.how_fresh(result, _FEEDS[result["kind"]], read=_AS_OF, unread=_NOT_READ),
            _BEGINS(day=known_from) if start < known_from else None,
        )


def _period(arguments: TotalsArguments, *, known_from: date) -> tuple[date, date]:
    first = date.fromisoformat(arguments.start_date) if arguments.start_date else None
    today = timezone.localdate()
    last = date.fromisoformat(arguments.end_date) if arguments.end_date else max(today, first or today)
    return first or min(known_from, last), last

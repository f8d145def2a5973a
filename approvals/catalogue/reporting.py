"""Lists of what came in and went out."""

from datetime import date, timedelta
from typing import Any

from django.utils.translation import gettext_lazy as _
from pydantic import Field

from approvals.catalogue import documents, figures
from approvals.catalogue.arguments import Arguments, Day, Paged, personal
from approvals.catalogue.base import ReadTool
from audit.format import timestamp
from merchants.wording import Message, phrase, render
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection, Payment, Refund
from paypal_gateway.search import find_payments
from paypal_gateway.sync.freshness import nothing_found, progress

_LISTED = phrase("list_transactions", _("Payments and refunds: {count}, newest first."))
_NEWEST = phrase("list_transactions.more", _("The newest payments and refunds: {count}. There are more."))
_NONE = phrase("list_transactions.none", _("There are no payments or refunds in that period."))
_FOUND = phrase("find_payments", _("Payments that fit: {count}, best first."))


class Period(Paged):
    start_date: Day | None = Field(None, description="The first day, in the shop's time zone.")
    end_date: Day | None = Field(None, description="The last day.")


class ListTransactions(ReadTool[Period]):
    name = "list_transactions"
    description = _("List payments and refunds, newest first.")
    arguments = Period

    def run(self, connection: Connection, arguments: Period) -> dict[str, Any]:
        wanted: dict[str, Any] = {"connection": connection}
        if arguments.start_date:
            wanted["created_at__gte"] = figures.midnight(date.fromisoformat(arguments.start_date))
        if arguments.end_date:
            wanted["created_at__lt"] = figures.midnight(date.fromisoformat(arguments.end_date) + timedelta(days=1))
        end = arguments.page * arguments.page_size
        newest = ("-created_at", "-paypal_id")
        rows: list[Payment | Refund] = [
            *Payment.objects.filter(**wanted).order_by(*newest)[: end + 1],
            *Refund.objects.filter(**wanted).order_by(*newest)[: end + 1],
        ]
        rows.sort(key=lambda row: (row.created_at, row.paypal_id), reverse=True)
        following = arguments.model_copy(update={"page": arguments.page + 1}) if len(rows) > end else None
        return documents.listing([_document(row) for row in rows[end - arguments.page_size : end]], following=following)

    def sentence(self, result: dict[str, Any]) -> Message:
        if not result["results"]:
            return _NONE()
        return (_NEWEST if result["next"] else _LISTED)(count=len(result["results"]))


class Query(Arguments):
    query: str = personal("Any of a buyer's name, address or phone, an order number, an amount, a day.", max_length=200)


class FindPayments(ReadTool[Query]):
    name = "find_payments"
    description = _("Find payments by name, address, phone, order number, amount or day.")
    arguments = Query

    def run(self, connection: Connection, arguments: Query) -> dict[str, Any]:
        found = [documents.payment_summary(payment) for payment in find_payments(connection, arguments.query)]
        state = progress(connection)
        answer = documents.listing(found, as_of=state.as_of and timestamp(state.as_of), is_complete=state.is_done)
        return answer if found else answer | {"hint": render(nothing_found(connection))}

    def sentence(self, result: dict[str, Any]) -> Message:
        return _FOUND(count=len(result["results"])) if result["results"] else nothing_found(active_connection())


def _document(row: Payment | Refund) -> dict[str, Any]:
    if isinstance(row, Payment):
        return {"kind": "capture"} | documents.payment_summary(row)
    return {"kind": "refund"} | documents.refund_summary(row)


TOOLS = (ListTransactions(), FindPayments())

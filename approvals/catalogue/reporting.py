"""Lists of what came in and went out."""

from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import AfterValidator, Field

from approvals.catalogue import documents
from approvals.catalogue.arguments import Arguments
from approvals.catalogue.base import ReadTool
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Payment, Refund

_LISTED = phrase("list_transactions", _("Payments and refunds, newest first: {count}."))
_NEWEST = phrase("list_transactions.more", _("The newest payments and refunds: {count}. There are more."))
_NONE = phrase("list_transactions.none", _("There are no payments or refunds in that period."))


def _is_a_day(text: str) -> str:
    date.fromisoformat(text)
    return text


Day = Annotated[str, Field(pattern=r"^2[0-9]{3}-[0-9]{2}-[0-9]{2}$"), AfterValidator(_is_a_day)]


class Period(Arguments):
    start_date: Day | None = Field(None, description="The first day, in the shop's time zone.")
    end_date: Day | None = Field(None, description="The last day.")
    page: int = Field(1, ge=1, le=1000)
    page_size: int = Field(100, ge=1, le=500)


class ListTransactions(ReadTool[Period]):
    name = "list_transactions"
    description = _("List payments and refunds, newest first.")
    arguments = Period

    def run(self, connection: Connection, arguments: Period) -> dict[str, Any]:
        wanted: dict[str, Any] = {"connection": connection}
        if arguments.start_date:
            wanted["created_at__gte"] = _midnight(date.fromisoformat(arguments.start_date))
        if arguments.end_date:
            wanted["created_at__lt"] = _midnight(date.fromisoformat(arguments.end_date) + timedelta(days=1))
        end = arguments.page * arguments.page_size
        newest = ("-created_at", "-paypal_id")
        rows: list[Payment | Refund] = [
            *Payment.objects.filter(**wanted).order_by(*newest)[: end + 1],
            *Refund.objects.filter(**wanted).order_by(*newest)[: end + 1],
        ]
        rows.sort(key=lambda row: (row.created_at, row.paypal_id), reverse=True)
        return documents.listing(
            [_document(row) for row in rows[end - arguments.page_size : end]], more=len(rows) > end
        )

    def sentence(self, result: dict[str, Any]) -> Message:
        if not result["results"]:
            return _NONE()
        return (_NEWEST if result["more"] else _LISTED)(count=len(result["results"]))


def _document(row: Payment | Refund) -> dict[str, Any]:
    if isinstance(row, Payment):
        return {"kind": "capture"} | documents.payment_summary(row)
    return {"kind": "refund"} | documents.refund_summary(row)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())

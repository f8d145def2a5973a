"""Invoices: drafted, sent, and paid or cancelled. None of these calls has a key."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from pydantic import Field

from ..call import Call
from ..errors import unprocessable
from ..inputs import Email, Input, read_body, read_query
from ..messages import Response, json_response
from ..routing import Routes
from ..timers import set_timer, timed
from .invoice_request import LongText, Number, read_invoice
from .invoice_state import PATH, PAYABLE, Invoice, payer_link, record, render, status
from .paging import PageQuery, numbered

routes = Routes()

_CANNOT_CANCEL = {
    "DRAFT": "CANNOT_CANCEL_DRAFT_INVOICE",
    "SCHEDULED": "CANNOT_CANCEL_SCHEDULED_INVOICE",
    "CANCELLED": "INVOICE_CANCELED_ALREADY",
    **dict.fromkeys(["PAID", "PARTIALLY_PAID", "PAYMENT_PENDING"], "CANNOT_CANCEL_PAID_INVOICE"),
    **dict.fromkeys(["REFUNDED", "PARTIALLY_REFUNDED"], "CANNOT_CANCEL_REFUNDED_INVOICE"),
}


class Notification(Input):
    subject: LongText | None = None
    note: LongText | None = None
    send_to_invoicer: bool = False
    send_to_recipient: bool = True
    additional_recipients: Annotated[list[Email], Field(max_length=100)] | None = None


class InvoiceQuery(PageQuery):
    page_size: Annotated[int, Field(ge=1, le=100)] = 20
    fields: str = "all"


class DateRange(Input):
    start: date
    end: date

    def holds(self, day: date | None) -> bool:
        return day is not None and self.start <= day <= self.end


class Search(Input):
    invoice_number: Number | None = None
    recipient_email: str | None = None
    reference: str | None = None
    currency_code: str | None = None
    status: Annotated[list[str], Field(max_length=5)] | None = None
    invoice_date_range: DateRange | None = None
    due_date_range: DateRange | None = None

    def matches(self, call: Call, invoice: Invoice) -> bool:
        return (
            (self.invoice_number or "") in invoice.number
            and (self.recipient_email or "").casefold() in (invoice.recipient_email or "").casefold()
            and self.reference in (None, invoice.detail.get("reference"))
            and self.currency_code in (None, invoice.amount.currency)
            and (not self.status or status(call, invoice) in self.status)
            and (not self.invoice_date_range or self.invoice_date_range.holds(invoice.issued_on))
            and (not self.due_date_range or self.due_date_range.holds(invoice.due_on))
        )


@routes.api(f"POST {PATH}", "create_invoice")
def create_invoice(call: Call) -> Response:
    invoice = read_invoice(call)
    record(call, invoice, "CREATED")
    call.took_effect(invoice.id)
    shown = render(call, invoice)
    return json_response(shown if call.wants_representation else shown["links"][0], 201)


@routes.api(f"GET {PATH}", "list_invoices")
def list_invoices(call: Call) -> Response:
    return _listing(call, Search())


@routes.api("POST /v2/invoicing/search-invoices", "search_invoices")
def search_invoices(call: Call) -> Response:
    return _listing(call, read_body(call.request, Search))


@routes.api(f"GET {PATH}/{{invoice_id}}", "get_invoice")
def get_invoice(call: Call, invoice_id: str) -> Response:
    return json_response(render(call, call.fetch(Invoice, invoice_id)))


@routes.api(f"POST {PATH}/{{invoice_id}}/send", "send_invoice")
def send_invoice(call: Call, invoice_id: str) -> Response:
    """Only a draft is sent. For any other invoice this succeeds and does nothing."""
    asked = read_body(call.request, Notification)
    invoice = call.fetch(Invoice, invoice_id)
    if invoice.stage == "DRAFT":
        if asked.send_to_recipient and not invoice.recipient_email:
            raise unprocessable("CANT_SEND_INVOICE_WITHOUT_EMAIL", "The invoice has nobody to go to.")
        if invoice.issued_on > call.now.date():
            invoice.stage = "SCHEDULED"
            record(call, invoice, "SCHEDULED")
            set_timer(call, _send_scheduled, invoice.id, due=datetime.combine(invoice.issued_on, time(), UTC))
        else:
            _send(call, invoice, by_email=asked.send_to_recipient)
        call.took_effect(invoice.id)
    link = payer_link(call, invoice)
    return json_response({"links": [link]}, 202) if invoice.stage == "SCHEDULED" else json_response(link)


@routes.api(f"POST {PATH}/{{invoice_id}}/remind", "remind_invoice")
def remind_invoice(call: Call, invoice_id: str) -> Response:
    read_body(call.request, Notification)
    invoice = call.fetch(Invoice, invoice_id)
    if status(call, invoice) not in PAYABLE:
        raise unprocessable("CANNOT_REMIND_INVOICE", "Only an invoice that was sent and is unpaid has reminders.")
    invoice.last_sent_at = call.now
    call.store.save(invoice)
    call.took_effect(invoice.id)
    return Response(204)


@routes.api(f"POST {PATH}/{{invoice_id}}/cancel", "cancel_invoice")
def cancel_invoice(call: Call, invoice_id: str) -> Response:
    read_body(call.request, Notification)
    invoice = call.fetch(Invoice, invoice_id)
    current = status(call, invoice)
    if current in _CANNOT_CANCEL:
        raise unprocessable(_CANNOT_CANCEL[current], f"The invoice is {current}.")
    invoice.stage, invoice.cancelled_at = "CANCELLED", call.now
    record(call, invoice, "CANCELLED")
    call.took_effect(invoice.id)
    return Response(204)


@timed
def _send_scheduled(call: Call, invoice_id: str) -> None:
    _send(call, call.fetch(Invoice, invoice_id), by_email=True)


def _send(call: Call, invoice: Invoice, *, by_email: bool) -> None:
    invoice.stage = "SENT" if by_email else "UNPAID"
    invoice.first_sent_at = invoice.last_sent_at = call.now
    record(call, invoice, "UPDATED")


def _listing(call: Call, search: Search) -> Response:
    query = read_query(call.request, InvoiceQuery)
    found = [each for each in reversed(call.store.find(Invoice, call.account.id)) if search.matches(call, each)]
    page, paging = numbered(call, found, query)
    return json_response({"items": [render(call, invoice) for invoice in page]} | paging)

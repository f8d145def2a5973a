"""Listing and showing invoices."""

from datetime import date
from typing import Any, Literal

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals.catalogue import documents, figures
from approvals.catalogue.arguments import Arguments, HyphenatedId, Paged
from approvals.catalogue.base import ReadTool
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Feed, Invoice
from paypal_gateway.sync.scheduling import read_now

_INVOICE = phrase("get_invoice", _("Invoice {id} for {amount}: {status}."))
_DUE = phrase("invoices.due", _("Due: {amounts}."))
_OVERDUE_SINCE = phrase("get_invoice.overdue", _("It is overdue: its last day was {day}."))
_PENDING = phrase("invoices.pending", _("Waiting for a payment to clear: {amounts}."))
_COUNTS = {
    None: phrase("list_invoices", _("Invoices: {count}.")),
    "draft": phrase("list_invoices.draft", _("Draft invoices: {count}.")),
    "unpaid": phrase("list_invoices.unpaid", _("Unpaid invoices: {count}.")),
    "overdue": phrase("list_invoices.overdue", _("Overdue invoices: {count}.")),
    "paid": phrase("list_invoices.paid", _("Paid invoices: {count}.")),
    "cancelled": phrase("list_invoices.cancelled", _("Cancelled invoices: {count}.")),
}
_STATUSES = {
    "draft": Invoice.UNSENT,
    "unpaid": Invoice.UNPAID | {Invoice.CLEARING},
    "overdue": Invoice.UNPAID,
    "paid": Invoice.PAID,
    "cancelled": {Invoice.CANCELLED},
}


def invoice_document(invoice: Invoice) -> dict[str, Any]:
    is_payable = invoice.status in Invoice.UNPAID
    texts = ("number", "description", "recipient", "recipient_name")
    return documents.common(invoice) | {
        "invoice_id": invoice.paypal_id,
        "due_date": invoice.due_date and invoice.due_date.isoformat(),
        "is_overdue": invoice.is_overdue(timezone.localdate()),
        "due": figures.price(invoice.due) if is_payable else None,
        "paid": figures.price(invoice.paid),
        "refunded": figures.price(invoice.refunded),
        "payer_url": invoice.payer_url if is_payable and invoice.payer_url else None,
        "payments": [{"capture_id": capture_id} for capture_id in invoice.capture_ids],
        "third_party": {name: getattr(invoice, name) for name in texts},
    }


class InvoiceFilter(Paged):
    status: Literal["draft", "unpaid", "overdue", "paid", "cancelled"] | None = None


class ListInvoices(ReadTool[InvoiceFilter]):
    name = "list_invoices"
    description = _("List invoices, with the sums due.")
    arguments = InvoiceFilter

    def run(self, connection: Connection, arguments: InvoiceFilter) -> dict[str, Any]:
        read_now(connection, Feed.INVOICES)
        wanted = Q(status__in=_STATUSES[arguments.status]) if arguments.status else ~Q(status=Invoice.DELETED)
        invoices = Invoice.objects.filter(wanted, connection=connection).order_by("-created_at", "-pk")
        if arguments.status == "overdue":
            invoices = invoices.filter(due_date__lt=timezone.localdate())
        if arguments.status in {"overdue", "unpaid"}:
            invoices = invoices.order_by(F("due_date").asc(nulls_last=True), "pk")
        return documents.page_of(invoices, arguments, invoice_document) | {
            "status": arguments.status,
            "count": invoices.count(),
            "due": figures.per_currency(figures.sums_of(invoices.filter(status__in=Invoice.UNPAID), "due_minor")),
            "pending": figures.per_currency(figures.sums_of(invoices.filter(status=Invoice.CLEARING), "due_minor")),
            **figures.freshness(connection, Feed.INVOICES),
        }

    def sentence(self, result: dict[str, Any]) -> Message:
        return figures.paragraph(
            _COUNTS[result["status"]](count=result["count"]),
            figures.if_any(_DUE, result["due"]),
            figures.if_any(_PENDING, result["pending"]),
            figures.how_fresh(result, Feed.INVOICES),
        )


class InvoiceId(Arguments):
    invoice_id: HyphenatedId


class GetInvoice(ReadTool[InvoiceId]):
    name = "get_invoice"
    description = _("Show an invoice.")
    arguments = InvoiceId

    def run(self, connection: Connection, arguments: InvoiceId) -> dict[str, Any]:
        return invoice_document(self.need(Invoice, connection, arguments.invoice_id))

    def sentence(self, result: dict[str, Any]) -> Message:
        return figures.paragraph(
            _INVOICE(**documents.in_words(result)),
            figures.if_any(_DUE, [result["due"]] if result["due"] else []),
            _OVERDUE_SINCE(day=date.fromisoformat(result["due_date"])) if result["is_overdue"] else None,
        )

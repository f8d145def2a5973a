"""Invoices."""

from contextlib import suppress

from django.utils import timezone

from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal, Request
from paypal_gateway.errors import Forbidden, Unknown, Unreadable
from paypal_gateway.invoice_numbers import number_for
from paypal_gateway.models import Invoice, Payment
from paypal_gateway.reads.payments import read_payment
from paypal_gateway.selectors import mirrored


def read_invoice(paypal: PayPal, invoice_id: str) -> Invoice:
    """With its new payments, which may have no event of their own."""
    read_at = timezone.now()
    answer = wire.Invoice.read(paypal.get(f"/v2/invoicing/invoices/{invoice_id}"))
    invoice = mirror.store_invoice(paypal.connection, answer, read_at=read_at)
    for capture_id in invoice.capture_ids:
        if not mirrored(Payment, paypal.connection, capture_id):
            with suppress(Unknown, Forbidden, Unreadable):
                read_payment(paypal, capture_id)
    return invoice


def find_invoice(paypal: PayPal, reference: str) -> Invoice | None:
    """The one that an action made. None proves nothing, since the search may lag."""
    number = number_for(reference)
    answer = paypal.send(Request(path="/v2/invoicing/search-invoices", body={"invoice_number": number}))
    found = (one.id for one in wire.InvoiceSearch.read(answer).items if one.number == number)
    return read_invoice(paypal, invoice_id) if (invoice_id := next(found, None)) else None

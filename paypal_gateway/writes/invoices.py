"""Invoices."""

from datetime import date

from django.utils import timezone

from merchants.money import Money
from paypal_gateway.client import Request
from paypal_gateway.invoice_numbers import number_for
from paypal_gateway.writes.base import KEY_HOURS, filled, money

_INVOICES = "/v2/invoicing/invoices"


def create_invoice(
    *, amount: Money, description: str, recipient: str, due_date: date | None = None, reference: str
) -> Request:
    """A draft. PayPal ignores the request id here, but refuses a second invoice with the same number."""
    term = due_date and {"term_type": "DUE_ON_DATE_SPECIFIED", "due_date": due_date.isoformat()}
    # PayPal refuses a due date before the invoice's own, and its day may be ahead of the shop's.
    dated = due_date.isoformat() if due_date and due_date < timezone.now().date() else None
    body = {
        "detail": filled(
            invoice_number=number_for(reference), invoice_date=dated, currency_code=amount.currency, payment_term=term
        ),
        "primary_recipients": [{"billing_info": {"email_address": recipient}}],
        "items": [{"name": description, "quantity": "1", "unit_amount": money(amount)}],
    }
    return Request(path=_INVOICES, body=body, key_hours=KEY_HOURS, shown_at=f"{_INVOICES}/{{id}}")


def send_invoice(*, invoice_id: str, note: str | None = None) -> Request:
    return _notice(invoice_id, "send", note)


def remind_of_invoice(*, invoice_id: str, note: str | None = None) -> Request:
    return _notice(invoice_id, "remind", note)


def cancel_invoice(*, invoice_id: str, note: str | None = None) -> Request:
    return _notice(invoice_id, "cancel", note)


def _notice(invoice_id: str, action: str, note: str | None) -> Request:
    path = f"{_INVOICES}/{invoice_id}"
    return Request(path=f"{path}/{action}", body=filled(send_to_recipient=True, note=note), shown_at=path)

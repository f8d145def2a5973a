"""Invoices."""

from datetime import datetime

from audit import chain
from paypal_gateway import wire
from paypal_gateway.invoice_numbers import reference_of
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Invoice


def store_invoice(connection: Connection, invoice: wire.Invoice, *, read_at: datetime) -> Invoice:
    currency = invoice.amount.currency
    paid = wire.minor_in(currency, invoice.paid)
    due = wire.minor_in(currency, invoice.due_amount) if invoice.due_amount else invoice.amount.minor - paid
    return upsert(
        Invoice,
        connection,
        invoice.id,
        status=invoice.status,
        amount=invoice.amount,
        created_at=invoice.create_time,
        read_at=read_at,
        current={
            "due_date": invoice.due_date,
            "due_minor": max(due, 0) if invoice.status in Invoice.OPEN else 0,
            "paid_minor": paid,
            "refunded_minor": wire.minor_in(currency, invoice.refunded),
            "capture_ids": [one.payment_id for one in invoice.payments if one.type == "PAYPAL" and one.payment_id],
            "last_sent_at": invoice.last_sent_time,
        },
        reference=reference_of(invoice.number or ""),
        number=invoice.number,
        description=", ".join(item.name for item in invoice.items),
        recipient=invoice.recipient,
        recipient_name=invoice.recipient_name,
        payer_url=invoice.payer_url or invoice.link("payer-view"),
        first_sent_at=invoice.first_sent_time,
    )


def note_reminder(connection: Connection, invoice_id: str, *, sent_at: datetime) -> None:
    """For a reminder that PayPal has acknowledged, of which it may keep no trace."""
    with chain.locked(connection.shop_id):
        Invoice.objects.filter(connection=connection, paypal_id=invoice_id).update(reminded_at=sent_at)

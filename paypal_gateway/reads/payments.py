"""Orders, captures and refunds."""

from contextlib import suppress

from django.utils import timezone

from audit import chain
from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Forbidden, Unknown
from paypal_gateway.models import Order, Payment, Refund


def read_payment(paypal: PayPal, capture_id: str) -> Payment:
    """A capture with its buyer and its refunds, which PayPal lists only on the order."""
    read_at = timezone.now()
    capture = wire.Capture.read(paypal.get(f"/v2/payments/captures/{capture_id}"))
    order = None
    if capture.order_id:
        # Another app's order is closed to us.
        with suppress(Unknown, Forbidden):
            order = wire.Order.read(paypal.get(f"/v2/checkout/orders/{capture.order_id}"))
    # Stored together, or a decision made in between would see a payment without its refunds.
    with chain.locked(paypal.connection.shop_id):
        payment = mirror.store_capture(paypal.connection, capture, read_at=read_at)
        if order:
            mirror.store_order(paypal.connection, order, read_at=read_at)
    return payment


def read_order(paypal: PayPal, order_id: str) -> Order:
    read_at = timezone.now()
    order = wire.Order.read(paypal.get(f"/v2/checkout/orders/{order_id}"))
    return mirror.store_order(paypal.connection, order, read_at=read_at)


def read_refund(paypal: PayPal, refund_id: str) -> Refund:
    read_at = timezone.now()
    refund = wire.Refund.read(paypal.get(f"/v2/payments/refunds/{refund_id}"))
    return mirror.store_refund(paypal.connection, refund, read_at=read_at)

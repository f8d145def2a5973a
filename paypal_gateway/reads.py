"""Reading objects from PayPal into the mirror. Only the executor can; the other roles ask it to look one up."""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, is_scheduled, schedule
from merchants.models import Shop
from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Forbidden, Rejected, Unknown, Unreadable
from paypal_gateway.models import Connection, Dispute, Mirrored, Order, Payment, Refund

logger = logging.getLogger(__name__)

LOOK_UP = JobType("paypal_gateway.reads.look_up", Queue.EXECUTOR)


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


def read_dispute(paypal: PayPal, dispute_id: str) -> Dispute:
    read_at = timezone.now()
    dispute = wire.Dispute.read(paypal.get(f"/v1/customer/disputes/{dispute_id}"))
    return mirror.store_dispute(paypal.connection, dispute, read_at=read_at)


def read_disputes_of(paypal: PayPal, capture_id: str) -> None:
    """Also notes whether the account may read disputes at all."""
    connection, read_at = paypal.connection, timezone.now()
    try:
        answer = paypal.get("/v1/customer/disputes", {"disputed_transaction_id": capture_id, "page_size": 50})
    except Forbidden:
        note_dispute_access(connection, allowed=False)
        return
    note_dispute_access(connection, allowed=True)
    for dispute in wire.DisputePage.read(answer).items:
        mirror.store_dispute(connection, dispute, read_at=read_at, capture_id=capture_id)


def note_dispute_access(connection: Connection, *, allowed: bool) -> None:
    if connection.can_read_disputes != allowed:
        connection.can_read_disputes = allowed
        with chain.locked(connection.shop_id):
            connection.save(update_fields=["can_read_disputes"])


READERS: dict[type[Mirrored], Callable[[PayPal, str], Mirrored]] = {
    Payment: read_payment,
    Refund: read_refund,
    Order: read_order,
    Dispute: read_dispute,
}


def request_look_up(connection: Connection, model: type[Mirrored], paypal_id: str) -> None:
    schedule(LOOK_UP, shop_id=connection.shop_id, subject=subject_for(connection, model, paypal_id))


def is_looking_up(connection: Connection, model: type[Mirrored], paypal_id: str) -> bool:
    return is_scheduled(LOOK_UP, subject_for(connection, model, paypal_id))


def look_up(shop: Shop, subject: str) -> None:
    connection, model, paypal_id = named_by(subject)
    with suppress(Unknown):
        read_if_possible(PayPal(connection), model, paypal_id)


def read_if_possible(paypal: PayPal, model: type[Mirrored], paypal_id: str) -> None:
    """Gives up on what asking again would not mend. Raises Unknown, and faults that should pass."""
    try:
        READERS[model](paypal, paypal_id)
    except Unknown:
        raise
    except (Rejected, Unreadable) as error:
        logger.warning("Could not read %s for %s: %r", paypal_id, paypal.connection.shop_id, error)


def subject_for(connection: Connection, model: type[Mirrored], paypal_id: str) -> str:
    """How a job names one of PayPal's objects."""
    return f"{connection.pk}:{model._meta.model_name}:{paypal_id}"


def named_by(subject: str) -> tuple[Connection, type[Mirrored], str]:
    connection_id, kind, paypal_id = subject.split(":")
    model = next(model for model in READERS if model._meta.model_name == kind)
    return Connection.objects.get(pk=connection_id), model, paypal_id

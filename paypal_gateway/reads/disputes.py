"""Disputes."""

from contextlib import suppress

from django.utils import timezone

from audit import chain
from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Forbidden, Unknown
from paypal_gateway.models import Connection, Dispute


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
    for listed in wire.DisputePage.read(answer).items:
        if is_behind(mirror.store_dispute(connection, listed, read_at=read_at, capture_id=capture_id), listed):
            with suppress(Unknown):
                read_dispute(paypal, listed.dispute_id)


def is_behind(known: Dispute | None, listed: wire.ListedDispute) -> bool:
    """Whether the list may know something new. A message can arrive without a change of status."""
    if known is None or known.is_from_search or known.status != listed.status:
        return True
    return bool(listed.update_time and known.updated_at and listed.update_time > known.updated_at)


def note_dispute_access(connection: Connection, *, allowed: bool) -> None:
    if connection.can_read_disputes != allowed:
        connection.can_read_disputes = allowed
        with chain.locked(connection.shop_id):
            connection.save(update_fields=["can_read_disputes"])

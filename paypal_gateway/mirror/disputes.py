"""Disputes."""

from datetime import datetime

from paypal_gateway import wire
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Dispute


def store_dispute(connection: Connection, dispute: wire.Dispute, *, read_at: datetime, capture_id: str = "") -> Dispute:
    return upsert(
        Dispute,
        connection,
        dispute.dispute_id,
        status=dispute.status,
        amount=dispute.dispute_amount,
        created_at=dispute.create_time,
        read_at=read_at,
        capture_id=dispute.capture_id or capture_id,
        reason=dispute.reason,
        respond_by=dispute.seller_response_due_date,
    )

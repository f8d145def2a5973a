"""Batches of payouts, and their items."""

from datetime import datetime

from audit import chain
from paypal_gateway import wire
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Payout, PayoutItem


def store_payout(connection: Connection, batch: wire.Payout, *, read_at: datetime) -> Payout:
    """With its items, in one transaction, so that nobody sees a finished batch without them."""
    header = batch.header
    with chain.locked(connection.shop_id):
        payout = upsert(
            Payout,
            connection,
            header.id,
            status=header.status,
            amount=header.amount,
            created_at=header.time_created,
            read_at=read_at,
            reference=wire.reference_in(header.sender_batch_id),
            sender_batch_id=header.sender_batch_id,
            has_all_items=bool(batch.items) and not batch.has_more,
        )
        # A pay run is read again and again for the sake of one unclaimed item.
        known = set(payout.items.values_list("paypal_id", "status"))
        for item in batch.items:
            if (item.id, item.status) not in known:
                store_payout_item(payout, item, read_at=read_at)
    return payout


def store_payout_item(payout: Payout, item: wire.PayoutItem, *, read_at: datetime) -> PayoutItem:
    return upsert(
        PayoutItem,
        payout.connection,
        item.id,
        status=item.status,
        amount=item.amount,
        created_at=payout.created_at,
        read_at=read_at,
        current={"error": item.error or "", "position": item.position if payout.reference else None},
        payout_id=payout.pk,
        receiver=item.receiver,
        note=item.note,
        transaction_id=item.transaction_id,
        fee_minor=wire.minor_in(item.amount.currency, item.fee),
        processed_at=item.time_processed,
    )

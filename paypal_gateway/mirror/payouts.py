"""Batches of payouts, and their items."""

from datetime import datetime
from typing import Any

from audit import chain
from paypal_gateway import wire
from paypal_gateway.mirror.base import announce, upsert
from paypal_gateway.models import Connection, Payout, PayoutItem


def store_payout(connection: Connection, batch: wire.Payout, *, read_at: datetime) -> Payout:
    """New items come in with the batch and are announced by it, since a pay run has up to a thousand."""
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
        known = dict(payout.items.values_list("paypal_id", "status"))
        if new := [_new_item(payout, item, read_at) for item in batch.items if item.id not in known]:
            PayoutItem.objects.bulk_create(new)
            announce(payout)
    # A transaction each, so that the shop's other work can come between them.
    for item in batch.items:
        if known.get(item.id, item.status) != item.status:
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
        current=_current(payout, item),
        **_details(payout, item),
    )


def _new_item(payout: Payout, item: wire.PayoutItem, read_at: datetime) -> PayoutItem:
    return PayoutItem(
        shop_id=payout.shop_id,
        connection_id=payout.connection_id,
        paypal_id=item.id,
        status=item.status,
        amount_minor=item.amount.minor,
        currency=item.amount.currency,
        created_at=payout.created_at,
        read_at=read_at,
        **_current(payout, item),
        **_details(payout, item),
    )


def _current(payout: Payout, item: wire.PayoutItem) -> dict[str, Any]:
    return {"error": item.error or "", "position": item.position if payout.reference else None}


def _details(payout: Payout, item: wire.PayoutItem) -> dict[str, Any]:
    return {
        "payout_id": payout.pk,
        "receiver": item.receiver,
        "note": item.note or "",
        "transaction_id": item.transaction_id or "",
        "fee_minor": wire.minor_in(item.amount.currency, item.fee),
        "processed_at": item.time_processed,
    }

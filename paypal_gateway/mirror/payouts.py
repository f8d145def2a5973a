"""Batches of payouts, and their items."""

from datetime import datetime
from typing import Any

from audit import chain
from paypal_gateway import wire
from paypal_gateway.mirror.base import announce, upsert
from paypal_gateway.mirror.erased import keep_out
from paypal_gateway.models import Connection, Payout, PayoutItem

_CHANGING = ["status", "amount_minor", "read_at", "error", "transaction_id", "fee_minor", "processed_at"]


def store_payout(connection: Connection, batch: wire.Payout, *, read_at: datetime) -> Payout:
    """Its items are written together and announced by the batch, since a pay run has up to a thousand."""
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
        known = {row.paypal_id: row for row in payout.items.all()}
        changed = [
            _row(payout, item, read_at, earlier)
            for item in batch.items
            if (earlier := known.get(item.id)) is None or (earlier.status != item.status and earlier.read_at <= read_at)
        ]
        if changed:
            keep_out(changed)
            PayoutItem.objects.bulk_create(
                changed, update_conflicts=True, unique_fields=["connection", "paypal_id"], update_fields=_CHANGING
            )
            announce(payout)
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


def _row(payout: Payout, item: wire.PayoutItem, read_at: datetime, earlier: PayoutItem | None) -> PayoutItem:
    """As in `upsert`, a blank never replaces a detail."""
    details = {name: value or getattr(earlier, name, value) for name, value in _details(payout, item).items()}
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
        **details,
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

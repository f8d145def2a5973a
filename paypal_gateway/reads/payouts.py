"""Batches of payouts. PayPal has no list of them, and finds one by our reference only when it is sent again."""

from itertools import count

from django.utils import timezone

from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.models import Payout, PayoutItem
from paypal_gateway.selectors import mirrored

PAGE_SIZE = 1000


def read_payout(paypal: PayPal, payout_batch_id: str) -> Payout:
    read_at = timezone.now()
    items: dict[str, wire.PayoutItem] = {}
    for number in count(1):
        query = {"page": str(number), "page_size": str(PAGE_SIZE), "total_required": "true"}
        page = wire.Payout.read(paypal.get(f"/v1/payments/payouts/{payout_batch_id}", query))
        new = {item.id: item for item in page.items if item.id not in items}
        items |= new
        batch = page.model_copy(update={"items": list(items.values())})
        if not (new and batch.has_more):
            break
    return mirror.store_payout(paypal.connection, batch, read_at=read_at)


def read_payout_item(paypal: PayPal, payout_item_id: str) -> PayoutItem:
    """With its batch, if the mirror lacks that or holds it as unfinished, when no item can be cancelled."""
    read_at = timezone.now()
    item = wire.PayoutItem.read(paypal.get(f"/v1/payments/payouts-item/{payout_item_id}"))
    payout = mirrored(Payout, paypal.connection, item.batch_id)
    if payout is None or payout.status in Payout.IN_FLIGHT:
        payout = read_payout(paypal, item.batch_id)
    return mirror.store_payout_item(payout, item, read_at=read_at)

"""Batches of payouts."""

from collections.abc import Sequence
from dataclasses import dataclass

from merchants.money import Money
from paypal_gateway.client import Request
from paypal_gateway.writes.base import filled

_BATCH_ID_HOURS = 29 * 24  # PayPal remembers it for 30 days.


@dataclass(frozen=True, kw_only=True)
class PayoutLine:
    receiver: str  # An e-mail address.
    amount: Money
    note: str | None = None  # The receiver sees this.


def create_payout(*, lines: Sequence[PayoutLine], reference: str) -> Request:
    """Only `sender_batch_id` stops a second payment. A repeat is answered with the first batch."""
    if len({line.amount.currency for line in lines}) != 1:
        raise ValueError("A batch has at least one item, and one currency.")
    items = [
        filled(
            recipient_type="EMAIL",
            receiver=line.receiver,
            amount={"currency": line.amount.currency, "value": line.amount.amount},
            note=line.note,
            sender_item_id=str(position),
        )
        for position, line in enumerate(lines)
    ]
    return Request(
        path="/v1/payments/payouts",
        body={"sender_batch_header": {"sender_batch_id": reference}, "items": items},
        request_id=reference,
        key_hours=_BATCH_ID_HOURS,
        shown_at="/v1/payments/payouts/{id}?page_size=1000&total_required=true",
    )


def cancel_payout_item(*, payout_item_id: str) -> Request:
    """The answer is the item, which becomes RETURNED."""
    return Request(path=f"/v1/payments/payouts-item/{payout_item_id}/cancel", body=None)

"""Writing PayPal's objects into the mirror. Each is upserted on its id, so repeats and any order end the same."""

from paypal_gateway.mirror.base import MIRROR_CHANGED, Row, upsert
from paypal_gateway.mirror.disputes import store_dispute
from paypal_gateway.mirror.payments import store_capture, store_order, store_refund
from paypal_gateway.mirror.payouts import store_payout, store_payout_item

__all__ = [
    "MIRROR_CHANGED",
    "Row",
    "store_capture",
    "store_dispute",
    "store_order",
    "store_payout",
    "store_payout_item",
    "store_refund",
    "upsert",
]

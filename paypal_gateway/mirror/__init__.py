"""Writing PayPal's objects into the mirror. Each is upserted on its id, so repeats and any order end the same."""

from paypal_gateway.mirror.balances import store_balances
from paypal_gateway.mirror.base import MIRROR_CHANGED, Row, upsert
from paypal_gateway.mirror.disputes import store_dispute
from paypal_gateway.mirror.invoices import note_reminder, store_invoice
from paypal_gateway.mirror.payments import store_capture, store_order, store_refund
from paypal_gateway.mirror.payouts import store_payout, store_payout_item
from paypal_gateway.mirror.shipments import store_shipment
from paypal_gateway.mirror.subscriptions import store_plan, store_product, store_renewal, store_subscription

__all__ = [
    "MIRROR_CHANGED",
    "Row",
    "note_reminder",
    "store_balances",
    "store_capture",
    "store_dispute",
    "store_invoice",
    "store_order",
    "store_payout",
    "store_payout_item",
    "store_plan",
    "store_product",
    "store_refund",
    "store_renewal",
    "store_shipment",
    "store_subscription",
    "upsert",
]

"""The parts of PayPal's answers that we use. Unknown fields are ignored, since PayPal adds them freely."""

from paypal_gateway.wire.base import Amount, Id, Link, Linked, Moment, Resource, Text, Url, minor_in, reference_in
from paypal_gateway.wire.disputes import (
    Dispute,
    DisputeEvidence,
    DisputeMessage,
    DisputeOffer,
    DisputePage,
    ListedDispute,
)
from paypal_gateway.wire.payments import Capture, Item, Order, Payer, Phone, PurchaseUnit, Refund
from paypal_gateway.wire.payouts import Payout, PayoutHeader, PayoutItem

__all__ = [
    "Amount",
    "Capture",
    "Dispute",
    "DisputeEvidence",
    "DisputeMessage",
    "DisputeOffer",
    "DisputePage",
    "Id",
    "Item",
    "Link",
    "Linked",
    "ListedDispute",
    "Moment",
    "Order",
    "Payer",
    "Payout",
    "PayoutHeader",
    "PayoutItem",
    "Phone",
    "PurchaseUnit",
    "Refund",
    "Resource",
    "Text",
    "Url",
    "minor_in",
    "reference_in",
]

"""Reading objects from PayPal into the mirror. Only the executor can; the other roles ask it to look one up."""

from paypal_gateway.reads.disputes import is_behind, note_dispute_access, read_dispute, read_disputes_of
from paypal_gateway.reads.invoices import find_invoice, read_invoice
from paypal_gateway.reads.kinds import KINDS, OWN_ID
from paypal_gateway.reads.looking_up import (
    is_looking_up,
    named_by,
    read_if_possible,
    request_look_up,
    subject_for,
)
from paypal_gateway.reads.payments import read_order, read_payment, read_refund
from paypal_gateway.reads.payouts import read_payout, read_payout_item
from paypal_gateway.reads.shipments import read_shipment
from paypal_gateway.reads.subscriptions import find_plan, read_plan, read_product, read_subscription

__all__ = [
    "KINDS",
    "OWN_ID",
    "find_invoice",
    "find_plan",
    "is_behind",
    "is_looking_up",
    "named_by",
    "note_dispute_access",
    "read_dispute",
    "read_disputes_of",
    "read_if_possible",
    "read_invoice",
    "read_order",
    "read_payment",
    "read_payout",
    "read_payout_item",
    "read_plan",
    "read_product",
    "read_refund",
    "read_shipment",
    "read_subscription",
    "request_look_up",
    "subject_for",
]

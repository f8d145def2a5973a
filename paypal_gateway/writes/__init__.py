"""The requests that change something at PayPal. Every key in them comes from the caller's one `reference`."""

from paypal_gateway.writes.disputes import (
    EVIDENCE_FILE_TYPES,
    accept_claim,
    make_dispute_offer,
    provide_dispute_evidence,
    send_dispute_message,
)
from paypal_gateway.writes.payments import capture_order, create_order, refund
from paypal_gateway.writes.payouts import PayoutLine, cancel_payout_item, create_payout

__all__ = [
    "EVIDENCE_FILE_TYPES",
    "PayoutLine",
    "accept_claim",
    "cancel_payout_item",
    "capture_order",
    "create_order",
    "create_payout",
    "make_dispute_offer",
    "provide_dispute_evidence",
    "refund",
    "send_dispute_message",
]

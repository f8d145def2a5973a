"""The requests that change something at PayPal. Every key in them comes from the caller's one `reference`."""

from paypal_gateway.writes.disputes import (
    EVIDENCE_FILE_TYPES,
    accept_claim,
    make_dispute_offer,
    provide_dispute_evidence,
    send_dispute_message,
)
from paypal_gateway.writes.invoices import cancel_invoice, create_invoice, remind_of_invoice, send_invoice
from paypal_gateway.writes.payments import capture_order, charge_wallet, create_order, refund
from paypal_gateway.writes.payouts import PayoutLine, cancel_payout_item, create_payout
from paypal_gateway.writes.shipments import add_tracker
from paypal_gateway.writes.subscriptions import (
    activate_subscription,
    cancel_subscription,
    create_plan,
    create_product,
    create_subscription,
    suspend_subscription,
)
from paypal_gateway.writes.vault import create_payment_token, create_setup_token, delete_payment_token

__all__ = [
    "EVIDENCE_FILE_TYPES",
    "PayoutLine",
    "accept_claim",
    "activate_subscription",
    "add_tracker",
    "cancel_invoice",
    "cancel_payout_item",
    "cancel_subscription",
    "capture_order",
    "charge_wallet",
    "create_invoice",
    "create_order",
    "create_payment_token",
    "create_payout",
    "create_plan",
    "create_product",
    "create_setup_token",
    "create_subscription",
    "delete_payment_token",
    "make_dispute_offer",
    "provide_dispute_evidence",
    "refund",
    "remind_of_invoice",
    "send_dispute_message",
    "send_invoice",
    "suspend_subscription",
]

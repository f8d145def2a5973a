"""The requests that change something at PayPal. Every key in them comes from the caller's one `reference`."""

from paypal_gateway.writes.payments import capture_order, create_order, refund
from paypal_gateway.writes.payouts import PayoutLine, cancel_payout_item, create_payout

__all__ = ["PayoutLine", "cancel_payout_item", "capture_order", "create_order", "create_payout", "refund"]

"""The mirror's objects as read tools show them."""

from datetime import datetime
from typing import Any

from approvals.balances import balance_of
from approvals.catalogue.arguments import Arguments
from audit.format import timestamp
from merchants.money import Money
from merchants.wording import Value
from paypal_gateway.models import Mirrored, Order, Payment, Refund
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import disputes_of, refunds_of


def listing(results: list[dict[str, Any]], *, following: Arguments | None = None, **more: Any) -> dict[str, Any]:
    """`next` holds the arguments for the following page, which the HTTP API turns into a URL."""
    return {"results": results, "next": following and following.stored(), **more}


def payment_summary(payment: Payment) -> dict[str, Any]:
    texts = ("invoice_id", "custom_id", "payer_name", "payer_email", "payer_phone", "note", "items")
    return _common(payment) | {
        "capture_id": payment.paypal_id,
        "order_id": payment.order_id or None,
        "third_party": {name: getattr(payment, name) for name in texts},
    }


def payment_in_full(payment: Payment) -> dict[str, Any]:
    balance = balance_of(payment)
    return payment_summary(payment) | {
        "refunded": balance.returned.amount,
        "refundable": balance.left.amount,
        "has_unlisted_refund": balance.has_unlisted_refund,
        "refunds": [refund_summary(refund) for refund in refunds_of(payment)],
        "disputes": [_common(dispute) | {"dispute_id": dispute.paypal_id} for dispute in disputes_of(payment)],
    }


def refund_summary(refund: Refund) -> dict[str, Any]:
    return _common(refund) | {"refund_id": refund.paypal_id, "capture_id": refund.capture_id or None}


def order_summary(order: Order) -> dict[str, Any]:
    return _common(order) | {
        "order_id": order.paypal_id,
        "capture_id": order.capture_id or None,
        "approval_url": order.approval_url if order.approval_url and not order.capture_id else None,
    }


def in_words(document: dict[str, Any]) -> dict[str, Value]:
    """What every document has, as the values of a phrase."""
    return {
        "id": document["id"],
        "amount": Money.parse(document["amount"], document["currency"]),
        "at": datetime.fromisoformat(document["created_at"]),
        "status": status_in_words(document["status"]),
    }


def _common(row: Mirrored) -> dict[str, Any]:
    return {
        "id": row.paypal_id,
        "status": row.status,
        "amount": row.amount.amount,
        "currency": row.currency,
        "created_at": timestamp(row.created_at),
    }

"""The mirror's objects as read tools show them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from approvals.balances import balance_of
from approvals.catalogue.arguments import Arguments, Paged
from audit.format import timestamp
from merchants.money import Money
from merchants.wording import Value
from paypal_gateway.models import Mirrored, Order, Payment, Refund
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import disputes_of, refunds_of

Row = TypeVar("Row", bound=Model)


def listing(results: list[dict[str, Any]], *, following: Arguments | None = None, **more: Any) -> dict[str, Any]:
    """`next` holds the arguments for the following page, which the HTTP API turns into a URL."""
    return {"results": results, "next": following and following.stored(), **more}


def page_of(rows: QuerySet[Row], arguments: Paged, document: Callable[[Row], dict[str, Any]]) -> dict[str, Any]:
    end = arguments.page * arguments.page_size
    found = list(rows[end - arguments.page_size : end + 1])
    following = arguments.model_copy(update={"page": arguments.page + 1}) if len(found) > arguments.page_size else None
    return listing([document(row) for row in found[: arguments.page_size]], following=following)


def payment_summary(payment: Payment) -> dict[str, Any]:
    texts = ("invoice_id", "custom_id", "payer_name", "payer_email", "payer_phone", "note", "items")
    return common(payment) | {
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
        "disputes": [common(dispute) | {"dispute_id": dispute.paypal_id} for dispute in disputes_of(payment)],
    }


def refund_summary(refund: Refund) -> dict[str, Any]:
    return common(refund) | {"refund_id": refund.paypal_id, "capture_id": refund.capture_id or None}


def order_summary(order: Order) -> dict[str, Any]:
    return common(order) | {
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


def common(row: Mirrored) -> dict[str, Any]:
    money: Money | None = getattr(row, "amount", None)
    price = {"amount": money.amount, "currency": money.currency} if money else {}
    return {"id": row.paypal_id, "status": row.status, **price, "created_at": timestamp(row.created_at)}

"""Reading the mirror."""

from typing import TypeVar

from django.db.models import QuerySet

from paypal_gateway.mirror import Row
from paypal_gateway.models import (
    AccountBalance,
    Connection,
    Dispute,
    Payment,
    Payout,
    PayoutItem,
    Referenced,
    Refund,
    Subscription,
)

Made = TypeVar("Made", bound=Referenced)


def mirrored(model: type[Row], connection: Connection, paypal_id: str) -> Row | None:
    return model.objects.filter(connection=connection, paypal_id=paypal_id).first()


def made_with(model: type[Made], connection: Connection, reference: str) -> Made | None:
    """What the action with this reference made, even if PayPal's answer to it was lost."""
    rows = model.objects.filter(connection=connection, reference=reference).exclude(reference="")
    return rows.order_by("created_at").first()


def items_of(payout: Payout) -> QuerySet[PayoutItem]:
    return PayoutItem.objects.filter(payout=payout).order_by("position", "pk")


def refunds_of(payment: Payment) -> QuerySet[Refund]:
    return Refund.objects.filter(connection=payment.connection_id, capture_id=payment.paypal_id).order_by("created_at")


def disputes_of(payment: Payment) -> QuerySet[Dispute]:
    return Dispute.objects.filter(connection=payment.connection_id, capture_id=payment.paypal_id).order_by("created_at")


def renewals_of(subscription: Subscription) -> QuerySet[Payment]:
    renewals = Payment.objects.filter(connection=subscription.connection_id, subscription_id=subscription.paypal_id)
    return renewals.order_by("created_at")


def balances(connection: Connection) -> QuerySet[AccountBalance]:
    return AccountBalance.objects.filter(connection=connection).order_by("currency")

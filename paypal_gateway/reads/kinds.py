"""Every kind of object that is read by its id: how it is read, which events name it, and how long it is watched."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Q

from paypal_gateway import models
from paypal_gateway.client import PayPal
from paypal_gateway.reads import disputes, invoices, payments, payouts, shipments, subscriptions

OWN_ID = ""


@dataclass(frozen=True)
class Watch:
    is_open: Q
    longest_wait: timedelta
    longest_life: timedelta


@dataclass(frozen=True)
class Vanishing:
    """PayPal forgets some objects. A 404 for one that fits `when` and is old enough stands for `status`."""

    when: Q
    after: timedelta
    status: str
    clears: str  # The link that no longer works.


@dataclass(frozen=True)
class Kind:
    read: Callable[[PayPal, str], models.Mirrored]
    events: Mapping[str, str] = field(default_factory=dict)  # A family of event types, and where its id is.
    watch: Watch | None = None
    vanishing: Vanishing | None = None


_PENDING = Watch(Q(status="PENDING"), timedelta(hours=3), timedelta(days=180))
_OPEN_ORDER = Q(status__in=models.Order.OPEN)
_OPEN_PAYOUT = (
    Q(status__in=models.Payout.IN_FLIGHT)
    | (Q(has_all_items=False) & ~Q(status__in=models.Payout.VOID))
    | Q(items__status__in=["PENDING", "NEW", "UNCLAIMED", "ONHOLD"])
)

KINDS: dict[type[models.Mirrored], Kind] = {
    models.Payment: Kind(payments.read_payment, {"PAYMENT.CAPTURE": OWN_ID, "PAYMENT.SALE": OWN_ID}, _PENDING),
    models.Refund: Kind(payments.read_refund, {"PAYMENT.REFUND": OWN_ID}, _PENDING),
    models.Order: Kind(
        payments.read_order,
        {"CHECKOUT.ORDER": OWN_ID, "CHECKOUT.PAYMENT-APPROVAL": OWN_ID},
        # An approved order must be captured within 3 hours.
        Watch(_OPEN_ORDER, timedelta(minutes=10), timedelta(days=7)),
        Vanishing(_OPEN_ORDER, models.Order.SHORTEST_LIFE, models.Order.EXPIRED, "approval_url"),
    ),
    models.Dispute: Kind(
        disputes.read_dispute,
        {"CUSTOMER.DISPUTE": OWN_ID, "RISK.DISPUTE": OWN_ID},
        Watch(~Q(status=models.Dispute.CLOSED), timedelta(hours=3), timedelta(days=730)),
    ),
    # Items are followed through their batch, which takes one request however many there are.
    models.Payout: Kind(
        payouts.read_payout,
        {"PAYMENT.PAYOUTSBATCH": OWN_ID, "PAYMENT.PAYOUTS-ITEM": "payout_batch_id"},
        Watch(_OPEN_PAYOUT, timedelta(hours=3), timedelta(days=180)),
    ),
    models.PayoutItem: Kind(payouts.read_payout_item),
    models.Invoice: Kind(
        invoices.read_invoice,
        {"INVOICING.INVOICE": OWN_ID},
        # After that the list shows a change, for one request a hundred invoices.
        Watch(Q(status__in=models.Invoice.OPEN), timedelta(hours=6), timedelta(days=7)),
        Vanishing(Q(status__in=models.Invoice.UNSENT), timedelta(minutes=1), models.Invoice.DELETED, "payer_url"),
    ),
    models.Product: Kind(subscriptions.read_product, {"CATALOG.PRODUCT": OWN_ID}),
    models.Plan: Kind(subscriptions.read_plan, {"BILLING.PLAN": OWN_ID}),
    models.Subscription: Kind(
        subscriptions.read_subscription,
        {"BILLING.SUBSCRIPTION": OWN_ID, "PAYMENT.SALE": "billing_agreement_id"},
        Watch(~Q(status__in=models.Subscription.ENDED), timedelta(days=1), timedelta(days=36_500)),
        Vanishing(
            Q(status=models.Subscription.AWAITING_APPROVAL),
            timedelta(hours=3),
            models.Subscription.EXPIRED,
            "approval_url",
        ),
    ),
    models.Shipment: Kind(shipments.read_shipment),
}

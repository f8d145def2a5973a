"""Products, plans and subscriptions."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from audit import chain
from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Forbidden, Unknown, Unreadable
from paypal_gateway.models import Plan, Product, Subscription
from paypal_gateway.selectors import mirrored

_RENEWALS_BACK_TO = timedelta(days=180)
_CLOCKS_DIFFER_BY = timedelta(minutes=5)
_MOST_PAGES = 25  # Of one product's plans.


def read_product(paypal: PayPal, product_id: str) -> Product:
    read_at = timezone.now()
    product = wire.Product.read(paypal.get(f"/v1/catalogs/products/{product_id}"))
    return mirror.store_product(paypal.connection, product, read_at=read_at)


def read_plan(paypal: PayPal, plan_id: str) -> Plan:
    read_at = timezone.now()
    plan = wire.Plan.read(paypal.get(f"/v1/billing/plans/{plan_id}"))
    return mirror.store_plan(paypal.connection, plan, read_at=read_at)


def find_plan(paypal: PayPal, reference: str, *, product_id: str) -> Plan | None:
    """The one that an action made. None proves nothing."""
    for number in range(1, _MOST_PAGES + 1):
        query = {"product_id": product_id, "page": str(number), "page_size": "20"}
        page = wire.PlanPage.read(paypal.get("/v1/billing/plans", query))
        if plan := next((plan for plan in page.plans if plan.description == reference), None):
            return read_plan(paypal, plan.id)
        if not page.link("next"):
            break
    return None


def read_subscription(paypal: PayPal, subscription_id: str) -> Subscription:
    """With its renewals, and its plan if the mirror lacks it. PayPal's described API lists no subscriptions."""
    read_at = timezone.now()
    answer = wire.Subscription.read(paypal.get(f"/v1/billing/subscriptions/{subscription_id}"))
    subscription = mirror.store_subscription(paypal.connection, answer, read_at=read_at)
    if subscription.plan_id and not mirrored(Plan, paypal.connection, subscription.plan_id):
        with suppress(Unknown, Forbidden, Unreadable):
            read_plan(paypal, subscription.plan_id)
    if subscription.status != Subscription.AWAITING_APPROVAL:
        with suppress(Unknown, Forbidden, Unreadable):
            _read_renewals(paypal, subscription)
    return subscription


def _read_renewals(paypal: PayPal, subscription: Subscription) -> None:
    read_at = timezone.now()
    start = max(subscription.created_at - _CLOCKS_DIFFER_BY, read_at - _RENEWALS_BACK_TO)
    window = {"start_time": wire.in_utc(start), "end_time": wire.in_utc(read_at + _CLOCKS_DIFFER_BY)}
    answer = paypal.get(f"/v1/billing/subscriptions/{subscription.paypal_id}/transactions", window)
    with chain.locked(subscription.shop_id):
        for renewal in wire.Renewals.read(answer).transactions:
            mirror.store_renewal(subscription, renewal, read_at=read_at)

"""Products, plans and subscriptions."""

from merchants.money import Money
from paypal_gateway.client import Request
from paypal_gateway.writes.base import KEY_HOURS, filled, money, return_urls


def create_product(*, name: str, product_type: str, description: str | None = None, reference: str) -> Request:
    """It carries no reference: only an id that PayPal chooses may start with PROD-, which people and the chat know."""
    body = filled(name=name, type=product_type, description=description)
    return Request(path="/v1/catalogs/products", body=body, request_id=reference, key_hours=KEY_HOURS)


def create_plan(*, product_id: str, name: str, amount: Money, interval: str, reference: str) -> Request:
    cycle = {
        "tenure_type": "REGULAR",
        "sequence": 1,
        "total_cycles": 0,  # For ever. Left out, it would charge once.
        "frequency": {"interval_unit": interval, "interval_count": 1},
        "pricing_scheme": {"fixed_price": money(amount)},
    }
    body = {
        "product_id": product_id,
        "name": name,
        "description": reference,  # A plan has no other place for it.
        "status": "ACTIVE",
        "billing_cycles": [cycle],
        "payment_preferences": {"auto_bill_outstanding": True, "payment_failure_threshold": 3},
    }
    return Request(path="/v1/billing/plans", body=body, request_id=reference, key_hours=KEY_HOURS)


def create_subscription(*, plan_id: str, subscriber_email: str | None = None, reference: str) -> Request:
    """After a lost answer only a replay or its event finds it."""
    body = filled(
        plan_id=plan_id,
        custom_id=reference,
        subscriber=filled(email_address=subscriber_email),
        application_context=return_urls() | {"user_action": "SUBSCRIBE_NOW"},
    )
    return Request(path="/v1/billing/subscriptions", body=body, request_id=reference, key_hours=KEY_HOURS)


def suspend_subscription(*, subscription_id: str) -> Request:
    return _change(subscription_id, "suspend", "Paused by the seller")


def activate_subscription(*, subscription_id: str) -> Request:
    return _change(subscription_id, "activate", "Resumed by the seller")


def cancel_subscription(*, subscription_id: str) -> Request:
    return _change(subscription_id, "cancel", "Cancelled by the seller")


def _change(subscription_id: str, action: str, reason: str) -> Request:
    """PayPal requires a reason, and the requester's own stays inside the shop."""
    path = f"/v1/billing/subscriptions/{subscription_id}"
    return Request(path=f"{path}/{action}", body={"reason": reason}, shown_at=path)

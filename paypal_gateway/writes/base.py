"""What the requests have in common."""

from django.conf import settings
from django.urls import reverse

from merchants.money import Money
from paypal_gateway.client import Json

KEY_HOURS = 5  # PayPal's documents give longer times, but they disagree.


def money(amount: Money) -> Json:
    return {"currency_code": amount.currency, "value": amount.amount}


def filled(**fields: object) -> Json:
    """PayPal refuses an empty string where it accepts a missing field."""
    return {name: value for name, value in fields.items() if value}


def return_urls() -> Json:
    back = settings.PUBLIC_URL + reverse("checkout_return")
    return {"return_url": back, "cancel_url": f"{back}?cancelled=1"}

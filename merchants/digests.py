"""Digests that are stored in place of personal text, and must still match years later."""

from django.conf import settings
from django.utils.crypto import salted_hmac


def stable_digest(purpose: str, text: str) -> str:
    """Under the one key that is never rotated: the text is gone, so the digest could not be made again."""
    return salted_hmac(purpose, text, secret=settings.KEYS["digest"], algorithm="sha256").hexdigest()


def customer_digest(address: str) -> str:
    """What limits know a buyer by. Buyers whom PayPal does not name share one."""
    return stable_digest("customer", address.casefold())

"""Keeping the mirror in step with PayPal: the back-fill, and polling."""

from paypal_gateway.sync.scheduling import start

__all__ = ["start"]

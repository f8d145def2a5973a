"""Finding a payment by what a person knows of it."""

from paypal_gateway.search.finding import buyers_among, find_in_text, find_payments

__all__ = ["buyers_among", "find_in_text", "find_payments"]

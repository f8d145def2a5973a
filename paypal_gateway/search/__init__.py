"""Finding a payment by what a person knows of it."""

from paypal_gateway.search.finding import find_in_text, find_payments

__all__ = ["find_in_text", "find_payments"]

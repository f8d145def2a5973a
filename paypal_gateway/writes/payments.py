"""Orders, captures and refunds."""

from merchants.money import Money
from paypal_gateway.client import Request
from paypal_gateway.models import Payment
from paypal_gateway.writes.base import KEY_HOURS, filled, money, return_urls


def refund(*, payment: Payment, amount: Money, note_to_payer: str | None, reference: str) -> Request:
    body = filled(
        amount=money(amount),  # Never optional: without it PayPal refunds everything.
        invoice_id=reference,  # A second guard against repeats, and how we know the refund as ours.
        custom_id=payment.custom_id,  # A web store finds its order by the sale's own value.
        note_to_payer=note_to_payer,
    )
    path = f"/v2/payments/captures/{payment.paypal_id}/refund"
    return Request(path=path, body=body, request_id=reference, key_hours=KEY_HOURS)


def create_order(*, amount: Money, description: str, reference: str, buyer_email: str | None = None) -> Request:
    experience = return_urls() | {"user_action": "PAY_NOW"}
    body = {
        "intent": "CAPTURE",
        "purchase_units": [{"amount": money(amount), "description": description, "invoice_id": reference}],
        "payment_source": {"paypal": filled(experience_context=experience, email_address=buyer_email)},
    }
    return Request(path="/v2/checkout/orders", body=body, request_id=reference, key_hours=KEY_HOURS)


def capture_order(*, order_id: str, reference: str) -> Request:
    return Request(path=f"/v2/checkout/orders/{order_id}/capture", body={}, request_id=reference, key_hours=KEY_HOURS)

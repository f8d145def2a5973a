"""The requests that change something at PayPal. Every key in them comes from the caller's one `reference`."""

from django.conf import settings
from django.urls import reverse

from merchants.money import Money
from paypal_gateway.client import Json, Request
from paypal_gateway.models import Payment


def refund(*, payment: Payment, amount: Money, note_to_payer: str | None, reference: str) -> Request:
    body = {
        "amount": _money(amount),  # Never optional: without it PayPal refunds everything.
        "invoice_id": reference,  # A second guard against repeats, and how we know the refund as ours.
        "custom_id": payment.custom_id,  # A web store finds its order by the sale's own value.
        "note_to_payer": note_to_payer,
    }
    return Request(
        path=f"/v2/payments/captures/{payment.paypal_id}/refund",
        body={name: value for name, value in body.items() if value},
        request_id=reference,
    )


def create_order(*, amount: Money, description: str, reference: str) -> Request:
    back = settings.PUBLIC_URL + reverse("checkout_return")
    experience = {"return_url": back, "cancel_url": f"{back}?cancelled=1", "user_action": "PAY_NOW"}
    body = {
        "intent": "CAPTURE",
        "purchase_units": [{"amount": _money(amount), "description": description, "invoice_id": reference}],
        "payment_source": {"paypal": {"experience_context": experience}},
    }
    return Request(path="/v2/checkout/orders", body=body, request_id=reference)


def capture_order(*, order_id: str, reference: str) -> Request:
    return Request(path=f"/v2/checkout/orders/{order_id}/capture", body={}, request_id=reference)


def _money(amount: Money) -> Json:
    return {"currency_code": amount.currency, "value": amount.amount}

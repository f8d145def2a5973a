"""Orders, captures and refunds."""

from merchants.money import Money
from paypal_gateway.client import Json, Request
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


def create_order(
    *, amount: Money, description: str, reference: str, buyer_email: str | None = None, invoice_id: str = ""
) -> Request:
    wallet = filled(experience_context=return_urls() | {"user_action": "PAY_NOW"}, email_address=buyer_email)
    return _order(amount, description, wallet, invoice_id=invoice_id or reference, reference=reference)


def charge_wallet(*, vault_id: str, amount: Money, description: str, reference: str) -> Request:
    """This moves money: PayPal captures inside the call."""
    unattended = {"payment_initiator": "MERCHANT", "usage": "SUBSEQUENT", "usage_pattern": "UNSCHEDULED_PREPAID"}
    wallet = {"vault_id": vault_id, "stored_credential": unattended}
    return _order(amount, description, wallet, invoice_id=reference, reference=reference)


def _order(amount: Money, description: str, wallet: Json, *, invoice_id: str, reference: str) -> Request:
    body = {
        "intent": "CAPTURE",
        "purchase_units": [{"amount": money(amount), "description": description, "invoice_id": invoice_id}],
        "payment_source": {"paypal": wallet},
    }
    return Request(path="/v2/checkout/orders", body=body, request_id=reference, key_hours=KEY_HOURS)


def capture_order(*, order_id: str, reference: str) -> Request:
    return Request(path=f"/v2/checkout/orders/{order_id}/capture", body={}, request_id=reference, key_hours=KEY_HOURS)

"""Saving a buyer's PayPal account in the vault, and deleting it there."""

from paypal_gateway.client import Request

_KEY_HOURS = 2  # PayPal keeps the vault's keys for 3.


def create_setup_token(*, shop_name: str, back_url: str, reference: str) -> Request:
    experience = {
        "brand_name": shop_name,
        "shipping_preference": "NO_SHIPPING",
        "return_url": back_url,
        "cancel_url": back_url,
    }
    # Otherwise a second link of one account could be given the token that the first is about to delete.
    wallet = {"usage_type": "MERCHANT", "permit_multiple_payment_tokens": True, "experience_context": experience}
    body = {"payment_source": {"paypal": wallet}}
    return Request(path="/v3/vault/setup-tokens", body=body, request_id=f"{reference}-setup", key_hours=_KEY_HOURS)


def create_payment_token(*, setup_token: str, reference: str) -> Request:
    body = {"payment_source": {"token": {"id": setup_token, "type": "SETUP_TOKEN"}}}
    return Request(path="/v3/vault/payment-tokens", body=body, request_id=f"{reference}-token", key_hours=_KEY_HOURS)


def delete_payment_token(*, vault_id: str) -> Request:
    return Request(method="DELETE", path=f"/v3/vault/payment-tokens/{vault_id}", body=None)

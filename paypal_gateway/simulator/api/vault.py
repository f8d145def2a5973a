"""The vault: a buyer agrees once, and the merchant may then charge their account with nobody present."""

from datetime import timedelta
from typing import Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..errors import Refusal, not_found, unprocessable
from ..idempotency import once
from ..inputs import Input, OpenInput, read_body
from ..messages import Json, Response, json_response, present
from ..records import Payer
from ..routing import Routes
from ..store import Record

routes = Routes()

HOLDER_PAGE = "/agreements/approve"
_KEYS_REMEMBERED = timedelta(hours=3)
_SETUP_LIFE = timedelta(days=3)
_SETUP_TOKENS, _PAYMENT_TOKENS = "/v3/vault/setup-tokens", "/v3/vault/payment-tokens"


class SetupToken(Record):
    status: Literal["PAYER_ACTION_REQUIRED", "APPROVED", "VAULTED"] = "PAYER_ACTION_REQUIRED"
    brand_name: str | None
    return_url: str
    payer: Payer | None = None


class PaymentToken(Record):
    payer: Payer


class Experience(OpenInput):
    brand_name: str | None = None
    return_url: str
    cancel_url: str


class NewWallet(OpenInput):
    usage_type: Literal["MERCHANT", "PLATFORM"]
    experience_context: Experience


class SetupSource(Input):
    paypal: NewWallet


class SetupRequest(OpenInput):
    payment_source: SetupSource


class Reference(Input):
    id: str = Field(min_length=1, max_length=255)
    type: Literal["SETUP_TOKEN"]


class TokenSource(Input):
    token: Reference


class TokenRequest(OpenInput):
    payment_source: TokenSource


@routes.api(f"POST {_SETUP_TOKENS}", "create_setup_token")
def create_setup_token(call: Call) -> Response:
    setup, is_new = once(call, SetupToken, _KEYS_REMEMBERED, lambda: _begin(call))
    return json_response(_render_setup(call, setup), 201 if is_new else 200)


@routes.api(f"GET {_SETUP_TOKENS}/{{token_id}}", "get_setup_token")
def get_setup_token(call: Call, token_id: str) -> Response:
    return json_response(_render_setup(call, fetch_setup(call, token_id)))


@routes.api(f"POST {_PAYMENT_TOKENS}", "create_payment_token")
def create_payment_token(call: Call) -> Response:
    token, is_new = once(call, PaymentToken, _KEYS_REMEMBERED, lambda: _exchange(call))
    links = [call.link("delete", f"{_PAYMENT_TOKENS}/{token.id}", "DELETE")]
    return json_response(
        {"id": token.id, "payment_source": _source(token.payer), "links": links}, 201 if is_new else 200
    )


@routes.api(f"DELETE {_PAYMENT_TOKENS}/{{token_id}}", "delete_payment_token")
def delete_payment_token(call: Call, token_id: str) -> Response:
    if _own_token(call, token_id):
        call.store.delete(PaymentToken, token_id)
        call.took_effect(token_id)
    return Response(204)


def fetch_setup(call: Call, token_id: str) -> SetupToken:
    setup = call.fetch(SetupToken, token_id)
    if call.now >= setup.created_at + _SETUP_LIFE:
        raise not_found("setup token", token_id)
    return setup


def approve(call: Call, setup: SetupToken, payer: Payer) -> None:
    if setup.payer is None:
        setup.status, setup.payer = "APPROVED", payer
        call.store.save(setup)


def save(call: Call, account: str, payer: Payer) -> PaymentToken:
    token = PaymentToken(id=ids.vault_id(), account=account, created_at=call.now, payer=payer)
    call.store.save(token)
    return token


def payer_behind(call: Call, vault_id: str) -> Payer:
    """For an order that charges a saved wallet."""
    if call.request.request_id is None:
        raise Refusal(400, "A charge needs a PayPal-Request-Id.", issue="PAYPAL_REQUEST_ID_REQUIRED")
    token = _own_token(call, vault_id)
    if token is None:
        raise unprocessable(
            "BILLING_AGREEMENT_NOT_FOUND", "The vault has no such token.", "/payment_source/paypal/vault_id"
        )
    return token.payer


def _own_token(call: Call, token_id: str) -> PaymentToken | None:
    token = call.store.get(PaymentToken, token_id)
    return token if token and token.account == call.account.id else None


def _begin(call: Call) -> SetupToken:
    asked = read_body(call.request, SetupRequest).payment_source.paypal.experience_context
    setup = SetupToken(
        id=ids.resource_id(),
        account=call.account.id,
        created_at=call.now,
        brand_name=asked.brand_name,
        return_url=asked.return_url,
    )
    call.store.save(setup)
    return setup


def _exchange(call: Call) -> PaymentToken:
    setup = fetch_setup(call, read_body(call.request, TokenRequest).payment_source.token.id)
    if setup.status != "APPROVED" or setup.payer is None:
        raise Refusal(422, "The setup token is not approved, or has been used.")
    setup.status = "VAULTED"
    call.store.save(setup)
    return save(call, setup.account, setup.payer)


def _render_setup(call: Call, setup: SetupToken) -> Json:
    links = [call.link("self", f"{_SETUP_TOKENS}/{setup.id}")]
    if setup.payer is None:
        links.append(call.link("approve", f"{HOLDER_PAGE}?approval_session_id={setup.id}"))
    source = _source(setup.payer) if setup.payer else None
    return present(id=setup.id, status=setup.status, payment_source=source, links=links)


def _source(payer: Payer) -> Json:
    return {"paypal": {"payer_id": payer.id, "email_address": payer.email, "name": payer.name_parts}}

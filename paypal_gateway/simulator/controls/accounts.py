"""Merchant accounts, each with one app."""

import secrets
from typing import Annotated, get_args

from pydantic import Field

from .. import ids
from ..authentication import CLIENT_ID_PREFIX
from ..call import Call
from ..inputs import Input, read_body
from ..messages import Response, json_response
from ..records import Account, Feature
from ..routing import Routes

routes = Routes()


class AccountSettings(Input):
    account: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,100}$")]
    client_secret: Annotated[str, Field(min_length=1, max_length=256)] | None = None
    features: dict[Feature, bool] = Field(default_factory=dict)
    top_up: bool | None = None


@routes.control("POST /_sim/accounts")
def save_account(call: Call) -> Response:
    asked = read_body(call.request, AccountSettings)
    account = call.store.get(Account, asked.account) or Account(
        id=asked.account,
        account=asked.account,
        created_at=call.now,
        client_secret=secrets.token_urlsafe(32),
        merchant_id=ids.party_id(asked.account),
        certificate_id=ids.certificate_id(),
        features=dict.fromkeys(get_args(Feature), True),
    )
    account.client_secret = asked.client_secret or account.client_secret
    account.features |= asked.features
    if asked.top_up is not None:
        account.top_up = asked.top_up
    call.store.save(account)
    return json_response(
        {"account": account.id, "client_id": CLIENT_ID_PREFIX + account.id, "client_secret": account.client_secret}
    )

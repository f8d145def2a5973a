"""The holder's agreement to save their wallet, from its page or from a script."""

from html import escape

from ..api import vault
from ..call import Call
from ..errors import Refusal
from ..inputs import read_body
from ..messages import Response, json_response
from ..records import Account
from ..routing import Routes
from .fields import Buyer
from .pages import button, page, way_back

routes = Routes()

_HOLDER = "wallet@example.com"


class SavedWallet(Buyer):
    account: str


@routes.control("POST /_sim/wallets")
def save_wallet(call: Call) -> Response:
    asked = read_body(call.request, SavedWallet)
    token = vault.save(call, call.fetch(Account, asked.account).id, asked.payer(_HOLDER))
    return json_response({"vault_id": token.id, "payer_id": token.payer.id, "payer_email": token.payer.email})


@routes.control("POST /_sim/setup-tokens/{token_id}/approve")
def approve_setup_token(call: Call, token_id: str) -> Response:
    setup = vault.fetch_setup(call, token_id)
    vault.approve(call, setup, read_body(call.request, Buyer).payer(_HOLDER))
    return json_response({"setup_token": setup.id, "status": setup.status})


@routes.control(f"GET {vault.HOLDER_PAGE}")
@routes.control(f"POST {vault.HOLDER_PAGE}")
def holder_page(call: Call) -> Response:
    try:
        setup = vault.fetch_setup(call, call.request.query.get("approval_session_id", ""))
    except Refusal:
        return page("<h1>This request is unknown, or has expired.</h1>", 404)
    if call.request.method == "POST":
        vault.approve(call, setup, Buyer().payer(_HOLDER))
    asks = f"<h1>Let <bdi>{escape(setup.brand_name or setup.account)}</bdi> charge your PayPal account?</h1>"
    if setup.payer is None:
        return page(asks + button("Agree"))
    return page(f'{asks}<p role="status">You agreed.</p>{way_back(setup.return_url, approval_token_id=setup.id)}')

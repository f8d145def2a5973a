"""Access tokens, for a client id and secret."""

import secrets
from datetime import timedelta
from urllib.parse import parse_qs

from ..authentication import by_secret
from ..call import Call
from ..errors import OAuthRefusal
from ..messages import Response, json_response
from ..records import Feature, Token
from ..routing import Routes

routes = Routes()

_LIFETIME = timedelta(hours=9)
_SCOPES: dict[str, Feature | None] = {
    "https://uri.paypal.com/services/payments/payment/authcapture": None,
    "https://uri.paypal.com/services/payments/refund": None,
    "https://uri.paypal.com/services/applications/webhooks": None,
    "https://uri.paypal.com/services/invoicing": None,
    "https://uri.paypal.com/services/subscriptions": None,
    "https://uri.paypal.com/services/shipping/trackers/readwrite": None,
    "https://uri.paypal.com/services/disputes/read-seller": "disputes",
    "https://uri.paypal.com/services/disputes/update-seller": "disputes",
    "https://uri.paypal.com/services/reporting/search/read": "transaction_search",
    "https://uri.paypal.com/payments/payouts": "payouts",
}


@routes.api("POST /v1/oauth2/token", "token", identify=by_secret, media_type="application/x-www-form-urlencoded")
def issue_token(call: Call) -> Response:
    if parse_qs(call.request.body.decode("latin-1")).get("grant_type") != ["client_credentials"]:
        raise OAuthRefusal(400, "unsupported_grant_type", "Send grant_type=client_credentials.")
    account = call.account
    token = Token(
        id=f"A21AA{secrets.token_urlsafe(48)}", account=account.id, created_at=call.now, expires_at=call.now + _LIFETIME
    )
    call.store.save(token)
    scopes = [scope for scope, feature in _SCOPES.items() if feature is None or account.features[feature]]
    return json_response(
        {
            "scope": " ".join(scopes),
            "access_token": token.id,
            "token_type": "Bearer",
            "app_id": f"APP-{account.merchant_id}",
            "expires_in": int(_LIFETIME.total_seconds()),
        }
    )

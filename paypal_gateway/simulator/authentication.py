"""The ways in which a request shows whose it is."""

import base64
import hmac
from collections.abc import Callable

from .call import Call
from .errors import OAuthRefusal, not_found
from .messages import Request
from .records import Account, Token

CLIENT_ID_PREFIX = "simulator-"

Identify = Callable[[Call], Account]


def by_token(call: Call) -> Account:
    token = _presented_token(call)
    if token is None or token.expires_at <= call.now:
        raise dead_token(token.account if token else None)
    return call.fetch(Account, token.account)


def by_secret(call: Call) -> Account:
    try:
        credentials = base64.b64decode(_credential(call.request, "basic"), validate=True).decode()
    except ValueError:
        raise wrong_secret(None) from None
    client_id, _, secret = credentials.partition(":")
    account = call.store.get(Account, client_id.removeprefix(CLIENT_ID_PREFIX))
    if account is None or not client_id.startswith(CLIENT_ID_PREFIX):
        raise wrong_secret(None)
    if not hmac.compare_digest(secret.encode(), account.client_secret.encode()):
        raise wrong_secret(account.id)
    return account


def by_certificate_id(call: Call) -> Account:
    """The certificate is public. Each account has its own address for it, so that a fault can aim at one account."""
    certificate_id = call.request.path.rpartition("/")[2]
    for account in call.store.every(Account):
        if account.certificate_id == certificate_id:
            return account
    raise not_found("certificate", certificate_id)


def revoke(call: Call) -> OAuthRefusal:
    """Ends the presented token's life, and returns the 401 that this call now earns."""
    token = _presented_token(call)
    if token is None:
        return wrong_secret(call.account.id)
    token.expires_at = call.now
    call.store.save(token)
    return dead_token(token.account)


def dead_token(account: str | None) -> OAuthRefusal:
    return OAuthRefusal(401, "invalid_token", "The access token is unknown or has expired.", account=account)


def wrong_secret(account: str | None) -> OAuthRefusal:
    return OAuthRefusal(401, "invalid_client", "The client id or the secret is wrong.", account=account)


def _presented_token(call: Call) -> Token | None:
    return call.store.get(Token, _credential(call.request, "bearer"))


def _credential(request: Request, scheme: str) -> str:
    given, _, credential = request.headers.get("authorization", "").partition(" ")
    return credential if given.lower() == scheme else ""

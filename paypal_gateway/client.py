"""The one way to PayPal, or to the simulator: OAuth, timeouts and typed errors. It never retries a fault."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx
from django.conf import settings

from audit import chain
from merchants import tallies
from paypal_gateway import errors
from paypal_gateway.answers import Json, linked_id, read_answer
from paypal_gateway.connections import open_secret
from paypal_gateway.models import Connection, Environment
from paypal_gateway.request import Request

__all__ = ["Json", "PayPal", "Request", "base_url", "http"]

# Well under a job's timeout, whose signal could otherwise land inside a call.
_TIMEOUT = httpx.Timeout(8, connect=4)
_RENEW_EARLY_SECONDS = 60
_HOSTS: dict[str, str] = {
    Environment.SANDBOX: "https://api-m.sandbox.paypal.com",
    Environment.LIVE: "https://api-m.paypal.com",
}


@dataclass(frozen=True)
class _AccessToken:
    value: str
    renew_at: float
    scopes: frozenset[str]


_tokens: dict[tuple[str, str], _AccessToken] = {}


def base_url(environment: str) -> str:
    if environment == Environment.LIVE and not settings.ALLOW_LIVE:
        raise errors.LiveRefused
    return settings.SIMULATOR_URL if environment == Environment.SIMULATOR else _HOSTS[environment]


@cache
def http(environment: str) -> httpx.Client:
    """Made on first use, so that forked workers do not share sockets. The host's proxy is not for the simulator."""
    return httpx.Client(timeout=_TIMEOUT, follow_redirects=False, trust_env=environment != Environment.SIMULATOR)


class PayPal:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def get(self, path: str, params: Mapping[str, str | int] | None = None) -> Json:
        return self._authorized("GET", path, renew=True, headers={}, params=params)

    def send(self, request: Request, *, renew: bool = True, contents: Mapping[str, bytes] | None = None) -> Json:
        """`contents` holds the request's files by digest. With `renew`, a request that meets a dead token goes again.

        Where PayPal answers with nothing, a link or "duplicate", the object is read from `shown_at` and returned.
        """
        try:
            answer = self._authorized(request.method, request.path, renew=renew, **request.encoded(contents or {}))
        except errors.AlreadyDone as error:
            if not (request.shown_at and error.linked_id):
                raise
            return self._earlier(request, error)
        made_id = linked_id(answer)
        if request.shown_at and "id" not in answer and (made_id or "{id}" not in request.shown_at):
            # The write was accepted, whatever becomes of this read.
            with suppress(errors.PayPalError):
                return self.get(request.shown_at.format(id=made_id))
        return answer

    def _earlier(self, request: Request, duplicate: errors.AlreadyDone) -> Json:
        try:
            return self.get(request.shown_at.format(id=duplicate.linked_id))
        except errors.PayPalError as error:
            # A refusal of this read must not pass for a write that did nothing.
            raise errors.Unanswered(status=error.status, retry_after=error.retry_after) from error

    def sign_in(self) -> str:
        token = _tokens.get(self._token_key)
        if token is None or time.time() >= token.renew_at:
            token = _tokens[self._token_key] = self._new_token()
        return token.value

    def scopes(self) -> frozenset[str]:
        """Signs in afresh, so it also shows whether the secret is still good."""
        token = _tokens[self._token_key] = self._new_token()
        return token.scopes

    @property
    def _token_key(self) -> tuple[str, str]:
        return base_url(self.connection.environment), self.connection.sealed_secret

    def _new_token(self) -> _AccessToken:
        credentials = (self.connection.client_id, open_secret(self.connection))
        try:
            answer = self._call("POST", "/v1/oauth2/token", auth=credentials, data={"grant_type": "client_credentials"})
            renew_at = time.time() + int(answer["expires_in"]) - _RENEW_EARLY_SECONDS
            return _AccessToken(answer["access_token"], renew_at, frozenset(str(answer.get("scope", "")).split()))
        except errors.Unanswered as error:
            raise errors.NotSignedIn(status=error.status, retry_after=error.retry_after) from error
        except errors.Rejected as error:
            # A 404 from here must not pass for an unknown payment.
            raise errors.BadCredentials(status=error.status, issue=error.issue, debug_id=error.debug_id) from error
        except (KeyError, TypeError, ValueError) as error:
            raise errors.NotSignedIn from error

    def _authorized(self, method: str, path: str, *, renew: bool, headers: dict[str, str], **options: Any) -> Json:
        def attempt(token: str) -> Json:
            return self._call(method, path, headers=headers | {"Authorization": f"Bearer {token}"}, **options)

        token = self.sign_in()
        try:
            return attempt(token)
        except errors.BadCredentials as error:
            _tokens.pop(self._token_key, None)
            if not renew:
                raise errors.NotSignedIn(status=error.status) from error
        return attempt(self.sign_in())

    def _call(self, method: str, path: str, **options: Any) -> Json:
        if chain.holds_a_lock():
            raise RuntimeError("No network call may happen inside a transaction.")
        environment = self.connection.environment
        try:
            response = http(environment).request(method, base_url(environment) + path, **options)
        except httpx.HTTPError as error:
            tallies.add(f"{tallies.PAYPAL_ERRORS}none")
            raise errors.Unanswered from error
        if response.is_error:
            tallies.add(f"{tallies.PAYPAL_ERRORS}{response.status_code}")
        return read_answer(response)

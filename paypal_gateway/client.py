"""The one way to PayPal, or to the simulator: OAuth, timeouts and typed errors. It never retries a fault."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx
from django.conf import settings
from django.utils import timezone

from audit import chain
from paypal_gateway import errors
from paypal_gateway.connections import open_secret
from paypal_gateway.models import Connection, Environment

Json = dict[str, Any]

# Well under a job's timeout, whose signal could otherwise land inside a call.
_TIMEOUT = httpx.Timeout(8, connect=4)
_LONGEST_RETRY_AFTER = timedelta(minutes=15)
_RENEW_EARLY_SECONDS = 60
_HOSTS: dict[str, str] = {
    Environment.SANDBOX: "https://api-m.sandbox.paypal.com",
    Environment.LIVE: "https://api-m.paypal.com",
}
_REJECTIONS = {401: errors.BadCredentials, 403: errors.Forbidden, 404: errors.Unknown}
_BY_ISSUE = {
    "DUPLICATE_INVOICE_ID": errors.AlreadyDone,
    "ORDER_ALREADY_CAPTURED": errors.AlreadyDone,
    "ORDER_COMPLETION_IN_PROGRESS": errors.Unanswered,
    "PREVIOUS_REQUEST_IN_PROGRESS": errors.Unanswered,
}
_CODE = re.compile(r"\w{1,80}", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Request:
    """A write. PayPal takes a repeat of `request_id` as the same request."""

    path: str
    body: Any
    request_id: str = ""
    method: str = "POST"


@dataclass(frozen=True)
class _AccessToken:
    value: str
    renew_at: float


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

    def send(self, request: Request, *, renew: bool = True) -> Json:
        """A body of bytes goes as it is. With `renew`, a request that meets a dead token goes once more."""
        headers = {"Prefer": "return=representation", "Content-Type": "application/json"}
        if request.request_id:
            headers["PayPal-Request-Id"] = request.request_id
        body = {"content" if isinstance(request.body, bytes) else "json": request.body}
        return self._authorized(request.method, request.path, renew=renew, headers=headers, **body)

    def sign_in(self) -> str:
        token = _tokens.get(self._token_key)
        if token is None or time.time() >= token.renew_at:
            token = _tokens[self._token_key] = self._new_token()
        return token.value

    @property
    def _token_key(self) -> tuple[str, str]:
        return base_url(self.connection.environment), self.connection.sealed_secret

    def _new_token(self) -> _AccessToken:
        credentials = (self.connection.client_id, open_secret(self.connection))
        try:
            answer = self._call("POST", "/v1/oauth2/token", auth=credentials, data={"grant_type": "client_credentials"})
            return _AccessToken(answer["access_token"], time.time() + int(answer["expires_in"]) - _RENEW_EARLY_SECONDS)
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
            raise errors.Unanswered from error
        return _read(response)


def _read(response: httpx.Response) -> Json:
    status = response.status_code
    try:
        body = response.json() if response.content or response.status_code in {200, 201} else {}
    except (ValueError, RecursionError):
        body = None
    if response.is_success and isinstance(body, dict):
        return body

    error: type[errors.PayPalError]
    if status == 429:
        error = errors.TurnedAway
    elif response.is_client_error and status not in {408, 409} and isinstance(body, dict):
        error = _BY_ISSUE.get(_issue(body)) or _REJECTIONS.get(status, errors.Rejected)
    else:
        # Including a 4xx in HTML, which is some gateway's word and not PayPal's.
        error = errors.Unanswered
    details = body if isinstance(body, dict) else {}
    raise error(
        status=status,
        issue=_issue(details),
        debug_id=_code(details.get("debug_id") or response.headers.get("Paypal-Debug-Id")),
        retry_after=_retry_after(response.headers.get("Retry-After", "")),
    )


def _issue(body: Json) -> str:
    """The APIs disagree on where the code goes, and some put a sentence in `issue`."""
    match body:
        case {"details": [{"issue": issue}, *_]} if _code(issue):
            return _code(issue)
    return _code(body.get("name") or body.get("error"))


def _code(value: object) -> str:
    return value if isinstance(value, str) and _CODE.fullmatch(value) else ""


def _retry_after(header: str) -> timedelta:
    try:
        wait = timedelta(seconds=int(header)) if header.isdigit() else parsedate_to_datetime(header) - timezone.now()
    except (TypeError, ValueError, OverflowError):
        return timedelta(0)
    return max(timedelta(0), min(wait, _LONGEST_RETRY_AFTER))

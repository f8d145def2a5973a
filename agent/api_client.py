"""The HTTP API from outside, for the MCP server, the commands and the example agent. It needs no Django."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, Self

import httpx

Document = dict[str, Any]

# The API's states, grouped by what a caller does about them.
UNDER_WAY = frozenset({"checking", "queued", "executing", "uncertain", "submitted"})
WAITING = frozenset({"awaiting_confirmation", "pending_approval", "awaiting_release"})
NOT_DONE = frozenset({"denied", "rejected", "cancelled", "expired", "failed", "reversed"})
STATES = sorted({"succeeded", *UNDER_WAY, *WAITING, *NOT_DONE})

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_PREFIX = "/api/v1"
_TOKEN = re.compile(r"[!-~]{1,512}")
_TIMEOUT = httpx.Timeout(30, connect=5)


class ApiError(Exception):
    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.message, self.details = code, message, details

    def as_json(self) -> Document:
        return {"error": {"code": self.code, "message": self.message, **self.details}}


class BadSetup(ApiError):
    """The address or the token is missing or wrong, so trying again will not help."""


class BadToken(BadSetup):
    pass


class Refused(ApiError):
    """It was turned down, and nothing was changed."""


class NoAnswer(ApiError):
    """The request may or may not have been carried out."""


class Server:
    """A pool of connections to one installation. It holds nothing of any caller's, so callers can share it."""

    def __init__(self, url: str) -> None:
        address = _address(url)
        self.url = str(address).rstrip("/").removesuffix(_PREFIX)
        self._http = httpx.Client(
            timeout=_TIMEOUT,
            follow_redirects=False,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
            # A proxy that the environment names has no business with a token meant for this machine.
            trust_env=address.host not in LOOPBACK_NAMES,
        )

    @classmethod
    def named_in(cls, environment: Mapping[str, str]) -> Self:
        return cls(_variable(environment, "TILLGUARD_URL", "Tillguard's address, such as http://127.0.0.1:8000"))

    def send(
        self, method: str, path: str, *, headers: Mapping[str, str], query: Document | None = None, body: object = None
    ) -> Document:
        content = None if body is None else json.dumps(body)
        headers = {"Accept": "application/json", "Content-Type": "application/json", **headers}
        try:
            response = self._http.request(
                method, f"{self.url}{_PREFIX}/{path}", params=query, content=content, headers=headers
            )
        except (httpx.InvalidURL, UnicodeError):
            raise Refused("invalid", "A value is too long for an address, or is not valid text.") from None
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise NoAnswer("unreachable", f"No answer from {self.url}: {cause}") from None
        return self._read(response)

    def _read(self, response: httpx.Response) -> Document:
        status = response.status_code
        if 300 <= status < 400:
            place = response.headers.get("Location", "another address").partition("?")[0][:200]
            message = f"{self.url} redirects to {place}. A token follows no redirect: correct TILLGUARD_URL."
            raise BadSetup("redirect", message)
        document = _json_object(response)
        if response.is_success and document is not None:
            return document
        error = (document or {}).get("error")
        if isinstance(error, dict) and all(isinstance(error.get(name), str) for name in ("code", "message")):
            if status == 401:
                raise BadToken(error["code"], "Tillguard does not know this token. It is mistyped, or was revoked.")
            if (seconds := response.headers.get("Retry-After", "")).isdecimal():
                error["retry_after_seconds"] = int(seconds)
            raise (NoAnswer if status >= 500 else Refused)(**error)
        if status >= 500 or status in {408, 429}:
            raise NoAnswer("unavailable", f"{self.url} answered {status}: Tillguard, or a proxy before it, is failing.")
        if status == 413:
            raise Refused("too_large", "The request is too large.")
        message = f"{self.url} answered {status}, but not as Tillguard's API does. Check TILLGUARD_URL, and any proxy."
        raise BadSetup("not_tillguard", message)


@dataclass(frozen=True)
class Api:
    """One caller."""

    server: Server
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        if not _TOKEN.fullmatch(self.token):
            raise BadToken("not_authenticated", "That is not a token. One is a single word that starts with tg_.")

    @classmethod
    def named_in(cls, environment: Mapping[str, str]) -> Self:
        server = Server.named_in(environment)
        return cls(
            server, _variable(environment, "TILLGUARD_TOKEN", "a token from the pages or `tillguard token create`")
        )

    def get(self, path: str, **query: Any) -> Document:
        given = {name: value for name, value in query.items() if value not in (None, ())}
        return self.server.send("GET", path, headers=self._headers, query=given or None)

    def post(self, path: str, body: Document) -> Document:
        return self.server.send("POST", path, headers=self._headers, body=body)

    def propose(self, tool: str, arguments: Document, *, key: str) -> Document:
        """With the same key, it is the same action however often it is sent."""
        body = {"tool": tool, "arguments": arguments}
        return self.server.send("POST", "actions", headers=self._headers | {"Idempotency-Key": key}, body=body)

    @property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


def next_query(page: Document) -> dict[str, str] | None:
    """Only the query of a list's `next`: behind a proxy its host may be another, and the token must not go there."""
    return dict(httpx.URL(page["next"]).params) if page.get("next") else None


def _variable(environment: Mapping[str, str], name: str, meaning: str) -> str:
    value = environment.get(name, "").strip()
    if not value:
        raise BadSetup("not_set", f"Set {name} to {meaning}.")
    return value


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        is_plain = not (address.userinfo or address.query or address.fragment) and (address.port or 0) < 2**16
        if address.scheme in {"http", "https"} and address.host and is_plain:
            return address
    except (httpx.InvalidURL, UnicodeError):
        pass
    # The value is not repeated, since it may hold a password or a misplaced token.
    raise BadSetup("bad_url", "TILLGUARD_URL must be a plain address, such as https://till.example.com.")


class _Answer(Document):
    """Another service's JSON, or another version's, shows itself by what it lacks."""

    def __missing__(self, name: str) -> Any:
        raise BadSetup("not_tillguard", f"The answer has no “{name}”. Check TILLGUARD_URL, and the server's version.")


def _json_object(response: httpx.Response) -> Document | None:
    try:
        document = response.json(object_hook=_Answer)
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None

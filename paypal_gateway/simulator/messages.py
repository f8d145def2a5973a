"""An HTTP request and its answer, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: Mapping[str, str]
    headers: Mapping[str, str]  # Names are in lower case.
    body: bytes

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def request_id(self) -> str | None:
        return self.headers.get("paypal-request-id") or None


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)
    cut: bool = False  # Announce the whole body, send half of it, and hang up.


def encode(document: Json) -> bytes:
    return to_json(document, inf_nan_mode="null")


def json_response(document: Json, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(status, encode(document), headers=headers or {})


def present(**fields: Any) -> Json:
    """PayPal leaves a field out rather than send null."""
    return {name: value for name, value in fields.items() if value is not None}

"""The simulator's only outgoing HTTP: a POST to this machine, with no proxy and no redirect."""

import re
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from urllib.parse import urlsplit

_TIMEOUT_SECONDS = 10


def is_loopback_url(url: str) -> bool:
    """Only `localhost` and literal addresses count, since any other name could resolve elsewhere later."""
    try:
        parts = urlsplit(url)
        plain = re.fullmatch(r"https?://[!-~]+", url) and parts.username is None and parts.port != 0
        return bool(plain) and (parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback)
    except ValueError:
        return False


def post(url: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether the receiver answered 2xx."""
    if not is_loopback_url(url):
        return False
    parts = urlsplit(url)
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    try:
        with closing(
            connect(parts.hostname or "", parts.port or connect.default_port, timeout=_TIMEOUT_SECONDS)
        ) as link:
            link.request("POST", target, body, headers)
            with link.getresponse() as response:
                return 200 <= response.status < 300
    except (OSError, HTTPException):
        return False

"""Who can reach whom."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from paypal_gateway.models import Environment

_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".lan")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def can_deliver_to(url: str, *, environment: str) -> bool:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if environment == Environment.SIMULATOR:
        return is_loopback(host)
    return parts.scheme == "https" and parts.port in {None, 443} and _is_public(host)


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_ENDINGS)

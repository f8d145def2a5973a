"""The certificate that a delivery names. Whoever sent it chose that name, so fetching is narrow and rationed.

Trust comes from the host that serves the certificate, and from its subject and dates. PayPal changes its issuer, and
may serve the leaf alone, so no chain is pinned.
"""

import re
from datetime import datetime
from urllib.parse import urlsplit

import httpx
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache

from paypal_gateway.client import http
from paypal_gateway.models import Connection, Environment
from paypal_gateway.webhooks.addresses import is_loopback

FETCHES_PER_MINUTE = 10
_LARGEST_BYTES = 32 * 1024
_TIMEOUT_SECONDS = 3
_URL = re.compile(r"(?P<origin>https?://[\w.:\[\]-]+)(?P<path>/v1/notifications/certs/[\w-]{1,100})", re.ASCII)
_ORIGINS: dict[str, set[str]] = {
    Environment.LIVE: {"https://api.paypal.com", "https://api-m.paypal.com"},
    Environment.SANDBOX: {"https://api.sandbox.paypal.com", "https://api-m.sandbox.paypal.com"},
}
_SUBJECTS: dict[str, str] = {
    Environment.LIVE: "messageverificationcerts.paypal.com",
    Environment.SANDBOX: "messageverificationcerts.sandbox.paypal.com",
    Environment.SIMULATOR: "messageverificationcerts.simulator.invalid",
}

# In this process's memory, where nobody who can write to the database can plant a certificate.
_certificates = LocMemCache("paypal-certificates", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 300}})
_fetches = LocMemCache("paypal-certificate-fetches", {"TIMEOUT": 120, "OPTIONS": {"MAX_ENTRIES": 10_000}})


def source_of(cert_url: str, *, environment: str) -> str:
    """Where to fetch the certificate. Raises ValueError when this environment does not trust the address."""
    if match := _URL.fullmatch(cert_url):
        if match["origin"] in _ORIGINS.get(environment, ()):
            return cert_url
        host = urlsplit(cert_url).hostname or ""
        # The simulator names its own port, and we may know it only through a proxy.
        if environment == Environment.SIMULATOR and (
            is_loopback(host) or host == urlsplit(settings.SIMULATOR_URL).hostname
        ):
            return f"{settings.SIMULATOR_URL}{match['path']}"
    raise ValueError("The certificate is not at an address that this connection trusts.")


def signing_key(connection: Connection, source: str, *, now: datetime) -> rsa.RSAPublicKey | None:
    """None when no good certificate can be had just now."""
    environment = connection.environment
    if key := key_in(_certificates.get(source, b""), environment=environment, now=now):
        return key
    if not _may_fetch(connection, now):
        return None
    pem = _fetch(source, environment)
    if key := key_in(pem, environment=environment, now=now):
        _certificates.set(source, pem)
    return key


def key_in(pem: bytes, *, environment: str, now: datetime) -> rsa.RSAPublicKey | None:
    """The key, if this is the environment's signing certificate and is in date."""
    try:
        certificate = x509.load_pem_x509_certificate(pem)
        key = certificate.public_key()
        names = [name.value for name in certificate.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)]
    except (ValueError, UnsupportedAlgorithm):
        return None
    is_in_date = certificate.not_valid_before_utc <= now <= certificate.not_valid_after_utc
    return key if isinstance(key, rsa.RSAPublicKey) and is_in_date and names == [_SUBJECTS[environment]] else None


def _may_fetch(connection: Connection, now: datetime) -> bool:
    counter = f"{connection.webhook_key}:{now:%H%M}"
    _fetches.add(counter, 0)
    return _fetches.incr(counter) <= FETCHES_PER_MINUTE


def _fetch(source: str, environment: str) -> bytes:
    pem = b""
    try:
        with http(environment).stream("GET", source, timeout=_TIMEOUT_SECONDS) as response:
            for chunk in response.raise_for_status().iter_bytes():
                pem += chunk
                if len(pem) > _LARGEST_BYTES:
                    return b""
    except httpx.HTTPError:
        return b""
    return pem

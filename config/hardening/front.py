"""The outermost middleware: who is calling, and the headers of every response."""

import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from config.logs import request_id

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

READING = {"GET", "HEAD", "OPTIONS"}
# `data:` images are the QR codes.
_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "geolocation=(), microphone=(), payment=(), usb=()",
    "X-Frame-Options": "DENY",
}
_LOOPBACK_NAMES = {"127.0.0.1", "localhost", "::1"}


def middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        # Never reset: Django logs a failure after this returns, and the thread's next request sets its own.
        request_id.set(uuid.uuid4().hex[:16])
        began = time.monotonic()
        _see_past_the_proxy(request)
        response = get_response(request)
        for name, value in _HEADERS.items():
            response.setdefault(name, value)
        response["X-Request-Id"] = request_id.get()
        took = {"status_code": response.status_code, "ms": round((time.monotonic() - began) * 1000)}
        logger.info("Answered.", extra={"request": request, **took})
        return response

    return handle


def is_for_a_page(request: HttpRequest) -> bool:
    return not request.path.startswith(("/api/", "/webhooks/"))


def _see_past_the_proxy(request: HttpRequest) -> None:
    meta = request.META
    if settings.PROXY_HEADER:
        # The last is the one that our own proxy wrote. A caller can write any before it.
        given = meta.get(f"HTTP_{settings.PROXY_HEADER.upper().replace('-', '_')}", "").rpartition(",")[2]
        with suppress(ValueError):
            meta["REMOTE_ADDR"] = str(ip_address(given.strip()))
    if settings.SECURE_SSL_REDIRECT:
        # A proxy that says nothing must not cause endless redirects, or links to its own loopback.
        meta.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        with suppress(ValueError):
            if urlsplit(f"//{meta.get('HTTP_HOST', '')}").hostname in _LOOPBACK_NAMES:
                meta["HTTP_HOST"] = urlsplit(settings.PUBLIC_URL).netloc

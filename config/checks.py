"""Settings that are unsafe to run with. An error stops every role's start; `doctor` and `check --deploy` show it."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error
from django.core.checks import Warning as Caution

from merchants.jobs.scheduling import Lane
from paypal_gateway.webhooks.addresses import is_loopback


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    return list(_faults())


def _faults() -> Iterator[CheckMessage]:
    url = settings.PUBLIC_URL
    if not _is_an_origin(url):
        hint = "Set TILLGUARD_PUBLIC_URL as in https://till.example.com, with no path."
        yield Error(f"{url} cannot be the public address.", hint, id="tillguard.E001")
    elif settings.ALLOW_LIVE and is_unencrypted(url):
        hint = "Put an HTTPS proxy in front and set TILLGUARD_PUBLIC_URL, or unset TILLGUARD_ALLOW_LIVE."
        yield Error(f"Live PayPal is allowed, and passwords would reach {url} unencrypted.", hint, id="tillguard.E002")
    if settings.ALLOW_LIVE and settings.DEMO:
        hint = "Unset TILLGUARD_ALLOW_LIVE, or use `tillguard serve`."
        yield Error("Live PayPal is allowed in the demo, where anyone can sign in.", hint, id="tillguard.E003")
    for queue, count in settings.WORKERS.items():
        if count < 1:
            hint = f"Set TILLGUARD_{queue.upper()}_WORKERS to 1 or more."
            yield Error(f"The {queue} would have no worker.", hint, id="tillguard.E004")
    if 0 < settings.WORKERS["executor"] <= len(Lane):
        hint = f"Set TILLGUARD_EXECUTOR_WORKERS to {len(Lane) + 1} or more."
        yield Caution("Mail and chat servers that hang could hold up payments.", hint, id="tillguard.W001")


def is_unencrypted(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "http" and not is_loopback(parts.hostname or "")


def _is_an_origin(url: str) -> bool:
    parts = urlsplit(url)
    try:
        is_reachable = parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_reachable and not (parts.path or parts.query or parts.fragment or parts.username)

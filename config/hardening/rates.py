"""Rate limits that hold across processes."""

import math
import time
from dataclasses import dataclass
from ipaddress import ip_network
from threading import Lock

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from audit.format import keyed_digest
from config.hardening.front import Handler
from config.hardening.refusing import refusal
from merchants import tallies
from merchants.rest import token_of

MINUTE = 60
_UNLIMITED = {"/healthz", "/readyz"}
_FOR_PAGES = 1200  # An open page polls up to twice a second.
_FOR_WEBHOOKS = 6000
_SHARES = 30


@dataclass
class _Share:
    left: int
    ends_at: float
    is_the_last: bool


class Limiter:
    """A process takes a caller's allowance from the database a thirtieth at a time, so most requests write nothing.

    The limit is never passed. It can be met early, by what other processes took and have not used.
    """

    def __init__(self) -> None:
        self._shares: dict[str, _Share] = {}
        self._tidied_at = time.time()
        # By key, so that a caller who waits on the database holds up few others.
        self._locks = [Lock() for _ in range(64)]

    def seconds_to_wait(self, key: str, *, limit: int, period: int = MINUTE) -> int:
        """Zero when the request may go ahead, and is counted."""
        self._tidy()
        with self._locks[hash(key) % len(self._locks)]:
            share = self._shares.get(key)
            if share is None or share.ends_at <= time.time() or not (share.left or share.is_the_last):
                wanted = max(limit // _SHARES, 1)
                count, ends_at = tallies.add(key, wanted, for_seconds=period)
                share = self._shares[key] = _Share(max(wanted - max(count - limit, 0), 0), ends_at, count >= limit)
            if not share.left:
                return max(math.ceil(share.ends_at - time.time()), 1)
            share.left -= 1
            return 0

    def _tidy(self) -> None:
        if (now := time.time()) > self._tidied_at + 10 * MINUTE:
            self._tidied_at = now
            for key in [key for key, share in self._shares.copy().items() if share.ends_at <= now]:
                self._shares.pop(key, None)
            tallies.forget_ended()


limiter = Limiter()


def middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        if settings.RATE_LIMIT and request.path not in _UNLIMITED:
            key, limit = _allowance(request)
            if seconds := limiter.seconds_to_wait(key, limit=limit):
                advice = _("Nothing was done. Seconds to wait before you try again: {count}.").format(count=seconds)
                return too_many(request, advice, seconds=seconds)
        return get_response(request)

    return handle


def too_many(request: HttpRequest, advice: str, *, seconds: int) -> HttpResponse:
    response = refusal(request, 429, "rate_limited", _("Too many requests"), advice)
    response["Retry-After"] = str(seconds)
    return response


def address_of(request: HttpRequest) -> str:
    """As a digest, since an address is personal. One customer of a provider has a whole /64 of IPv6."""
    address = request.META.get("REMOTE_ADDR", "")
    if ":" in address and "." not in address:
        address = str(ip_network(f"{address.partition('%')[0]}/64", strict=False))
    return keyed_digest(address, key=settings.SECRET_KEY)[:32]


def _allowance(request: HttpRequest) -> tuple[str, int]:
    """All of a member's tokens share one, so more tokens give no more. Their browser has another."""
    if request.path.startswith("/webhooks/"):
        return f"webhooks:{address_of(request)}", max(settings.RATE_LIMIT, _FOR_WEBHOOKS)
    if request.path.startswith("/api/"):
        token = token_of(request)
        return f"api:{token.member_id if token else address_of(request)}", settings.RATE_LIMIT
    who = request.user.pk if request.user.is_authenticated else address_of(request)
    return f"pages:{who}", max(settings.RATE_LIMIT, _FOR_PAGES)

"""A demo that strangers can reach: an optional passcode, fixed people and keys, and a cap on a day's changes."""

from hmac import compare_digest
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_protect

from audit.format import keyed_digest
from config.hardening.front import READING, Handler
from config.hardening.rates import address_of, limiter, too_many
from config.hardening.refusing import refusal
from merchants.rest import token_of
from paypal_gateway.webhooks.addresses import is_loopback

_COOKIE = "demo_pass"
_DAY = 24 * 3600
_GUESSES_A_MINUTE = 5
# These have a credential of their own, or need none.
_WITHOUT_A_PASSCODE = ("/healthz", "/readyz", "/metrics", "/api/", "/webhooks/", "/language")
_NEVER_CAPPED = ("/webhooks/", "/language", "/sign-in/demo", "/sign-out")
# Routes with which one visitor could shut others out, spoil the samples, write to a stranger, or leave real keys.
_READ_ONLY = {
    "erasure",
    "people",
    "person",
    "remove_person",
    "reset_link",
    "leave",
    "safeguards",
    "security",
    "sign_out_elsewhere",
}
_CLOSED = {"change_password", "second_factor", "connect_sandbox", "connect_live", "connection_secret"}


def middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        return (settings.DEMO and (_locked(request) or _fixed(request) or _capped(request))) or get_response(request)

    return handle


def _locked(request: HttpRequest) -> HttpResponse | None:
    if not settings.DEMO_PASSCODE or request.path.startswith(_WITHOUT_A_PASSCODE):
        return None
    has_passed = compare_digest(request.COOKIES.get(_COOKIE, "").encode(), _pass(settings.DEMO_PASSCODE).encode())
    return None if has_passed else _ask_for_the_passcode(request)


@csrf_protect
def _ask_for_the_passcode(request: HttpRequest) -> HttpResponse:
    typed = request.POST.get("passcode")
    if typed is not None:
        if seconds := limiter.seconds_to_wait(f"passcode:{address_of(request)}", limit=_GUESSES_A_MINUTE):
            return too_many(request, _("Wait a minute, and try again."), seconds=seconds)
        if compare_digest(_pass(typed), _pass(settings.DEMO_PASSCODE)):
            response = HttpResponseRedirect("/")
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(_COOKIE, _pass(typed), max_age=30 * _DAY, secure=secure, httponly=True, samesite="Lax")
            return response
    return render(request, "passcode.html", {"was_wrong": typed is not None}, status=403)


def _pass(passcode: str) -> str:
    return keyed_digest(f"passcode {passcode.strip()}", key=settings.SECRET_KEY)


def _fixed(request: HttpRequest) -> HttpResponse | None:
    if not settings.DEMO_PASSCODE and is_loopback(urlsplit(settings.PUBLIC_URL).hostname or ""):
        return None
    try:
        route = resolve(request.path_info).view_name
    except Resolver404:
        return None
    if route not in _CLOSED and (route not in _READ_ONLY or request.method in READING):
        return None
    advice = _(
        "Everyone who visits shares this demo, so its people, their accounts and its PayPal keys stay as they are. "
        "Run Tillguard yourself to try this."
    )
    return refusal(request, 403, "shared_demo", _("Not in this demo"), advice, is_framed=True)


def _capped(request: HttpRequest) -> HttpResponse | None:
    changes = request.method not in READING and not request.path.startswith(_NEVER_CAPPED)
    # Or a stranger with no passcode could use up the day.
    is_let_in = not request.path.startswith("/api/") or token_of(request)
    if not (settings.DEMO_DAILY_CAP and changes and is_let_in):
        return None
    seconds = limiter.seconds_to_wait("demo", limit=settings.DEMO_DAILY_CAP, period=_DAY)
    advice = _("This demo has had all of today's requests. You can still look around, and ask again tomorrow.")
    return too_many(request, advice, seconds=seconds) if seconds else None

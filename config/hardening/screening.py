"""Refusing, before any work is done, a request that is from another site, too large, or not text."""

import re
from urllib.parse import unquote_to_bytes, urlsplit

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from config.hardening.front import READING, Handler, is_for_a_page
from config.hardening.refusing import refusal, unreadable

_MULTIPART = "multipart/form-data"
_BOUNDARY = re.compile(r'; *(boundary=(?:"[^";]*"|[^";]*))', re.IGNORECASE)


def without_a_codec(content_type: str) -> str:
    """Only the boundary is kept. Django would decode with any codec named here, and crash before any middleware."""
    return "; ".join([content_type.partition(";")[0], *_BOUNDARY.findall(content_type)[:1]])


def largest_body(content_type: str) -> int:
    is_upload = content_type.lower().startswith(_MULTIPART)
    return settings.LARGEST_UPLOAD if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0


def middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        return _foreign(request) or _too_large(request) or _not_text(request) or get_response(request)

    return handle


def _foreign(request: HttpRequest) -> HttpResponse | None:
    """Browsers say where a request comes from. Programs say nothing, and pass."""
    if request.method in READING:
        return None
    public, origin = urlsplit(settings.PUBLIC_URL), request.headers.get("Origin")
    ours = {f"{request.scheme}://{request.get_host()}", f"{public.scheme}://{public.netloc}"}
    site = request.headers.get("Sec-Fetch-Site")
    if site == "same-origin" or (origin in ours if origin else site in {None, "none"}):
        return None
    advice = _("This request came from another site, so nothing was done.")
    return refusal(request, 403, "foreign_origin", _("You cannot do this"), advice)


def _too_large(request: HttpRequest) -> HttpResponse | None:
    length, largest = str(request.META.get("CONTENT_LENGTH") or "0"), largest_body(request.content_type or "")
    if not (length.isascii() and length.isdigit()):
        return unreadable(request)
    return None if len(length) < 16 and int(length) <= largest else _larger_than(request, largest)


def _larger_than(request: HttpRequest, largest: int) -> HttpResponse:
    advice = _("This is larger than {count} MB, so nothing was done.").format(count=largest // 1024**2)
    return refusal(request, 413, "too_large", _("That is too large"), advice)


def _not_text(request: HttpRequest) -> HttpResponse | None:
    """Django would swap such bytes for others unseen, and PostgreSQL cannot store a NUL."""
    is_form = request.content_type == "application/x-www-form-urlencoded" and is_for_a_page(request)
    try:
        encoded = [request.META.get("QUERY_STRING", "").encode("latin-1"), request.body if is_form else b""]
        texts = [request.path, *request.COOKIES.values(), *(unquote_to_bytes(one).decode() for one in encoded)]
    except UnicodeError:
        return unreadable(request)
    return unreadable(request) if any("\0" in text for text in texts) else None


def fields_middleware(get_response: Handler) -> Handler:
    """The same for the fields beside an upload. Reading those is work, so it comes after the rate limit."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        if request.content_type == _MULTIPART and is_for_a_page(request):
            try:
                fields = request.POST.lists()
            except RequestDataTooBig:
                return _larger_than(request, largest_body(""))
            if any("\0" in text for name, values in fields for text in (name, *values)):
                return unreadable(request)
        return get_response(request)

    return handle
